package python

import (
	"fmt"

	"oduit-ls/odoo/syntax/python/ast"
)

// primary reads an atom with the attributes, calls and subscripts that follow it.
func (p *parser) primary() ast.Expr {
	start, outer := p.token.start, p.startChain()
	value := p.atom()
	for {
		switch p.token.text {
		case ".":
			n := &ast.Attribute{Value: value, Attr: p.attributeName()}
			n.Span, value = p.from(start), n
		case "(":
			n := &ast.Call{Func: value}
			n.Args, n.Keywords = p.arguments(true)
			n.Span, value = p.from(start), n
		case "[":
			n := &ast.Subscript{Value: value, Slice: p.slices()}
			n.Span, value = p.from(start), n
		default:
			p.endChain(outer)
			return value
		}
		p.addLink()
	}
}

// attributeName reads a dot and the name after it, which the user may be about to type.
func (p *parser) attributeName() ast.Ident {
	dot := p.token
	p.advance()
	switch {
	case p.token.kind == keywordToken && p.token.start == dot.end:
		// "record.in" is on its way to "record.invoice_id".
		p.ident()
		name := ast.Ident{Name: p.token.text, Span: p.token.span()}
		p.advance()
		return name
	case p.token.kind != nameToken:
	case p.brackets > 0 && p.peek(1).text == "=" && p.breaksLine(&dot, &p.token):
		// The name is that of the next keyword argument.
	default:
		return p.ident()
	}
	if !p.atEnd() {
		p.fail(dot.span(), "a name is missing after the dot", "Add the name, or remove the dot.")
	}
	p.unexpected()
	return ast.Ident{Span: span(dot.end, dot.end)}
}

func (p *parser) atom() ast.Expr {
	switch p.token.kind {
	case nameToken:
		return p.name()
	case stringToken, openStringToken:
		return p.strings()
	case numberToken:
		return p.constant(ast.Number, p.token.text)
	}
	switch p.token.text {
	case "True":
		return p.constant(ast.True, "")
	case "False":
		return p.constant(ast.False, "")
	case "None":
		return p.constant(ast.None, "")
	case "...":
		return p.constant(ast.Ellipsis, "")
	case "(":
		return p.parenthesized()
	case "[":
		return p.list()
	case "{":
		return p.dictOrSet()
	}
	return p.badExpression()
}

func (p *parser) badExpression() ast.Expr {
	n := &ast.BadExpr{}
	n.Span = p.missing()
	return n
}

// name reads the current token, which is a name.
func (p *parser) name() *ast.Name {
	n := &ast.Name{ID: p.token.text}
	n.Span = p.token.span()
	p.advance()
	return n
}

func (p *parser) constant(kind ast.ConstantKind, value string) ast.Expr {
	n := &ast.Constant{Kind: kind, Value: value}
	n.Span = p.token.span()
	p.advance()
	return n
}

// items reads from the current opening bracket to closer, and calls item for what is between the commas. It goes on
// after damage, so that one broken item does not cost the others. It reports whether there was a comma.
func (p *parser) items(closer string, item func()) (comma bool) {
	opener := p.token
	p.advance()
	if p.brackets++; p.brackets > MaxDepth {
		p.fail(opener.span(), fmt.Sprintf("brackets are nested deeper than the limit of %d", MaxDepth),
			"Split the expression into several statements.")
		p.skipRest()
	}
	for !p.atEnd() && !p.token.isCloser() {
		before := p.position
		if item(); p.take(",") {
			comma = true
		} else if !p.atEnd() && !p.token.isCloser() {
			p.unexpected()
			if p.position == before || !p.atExpression() {
				p.advance()
				p.take(",")
			}
		}
	}
	p.brackets--
	switch {
	case p.take(closer):
	case p.atEnd():
		p.fail(opener.span(), fmt.Sprintf("%q was never closed", opener.text[0]), "Close it.")
		// The node reaches to where the user would type on.
		p.lastEnd = p.token.start
	default:
		p.fail(p.token.span(), fmt.Sprintf("%q closes no bracket of its kind", p.token.text[0]),
			"Make the brackets pair.")
	}
	return comma
}

// arguments reads the brackets of a call or, if isCall is false, of a class.
func (p *parser) arguments(isCall bool) (args []ast.Expr, keywords []*ast.Keyword) {
	opener, unpacked := p.token.start, false
	var generator *ast.Comprehension // one without brackets of its own
	comma := p.items(")", func() {
		start := p.token.start
		switch {
		case p.at("**") || p.token.kind == nameToken && p.peek(1).text == "=":
			keyword := &ast.Keyword{}
			if p.at("**") {
				unpacked = true
			} else {
				keyword.Arg = p.ident()
			}
			p.advance()
			keyword.Value = p.expression()
			keyword.Span, keywords = p.from(start), append(keywords, keyword)
		case p.at("*"):
			if unpacked {
				p.fail(p.token.span(), "an argument with * follows one with **", "Move it before that one.")
			}
			args = append(args, p.starred(p.expression))
		default:
			value := p.namedExpression()
			if p.atGenerator() {
				p.noteBareWalrus(ast.WalrusInGenerator, value, start)
				generator = p.comprehension(start, ast.GeneratorExp, nil, value)
				value = generator
			}
			if p.at("=") {
				p.fail(value.Where(), "the name of a keyword argument must be a plain name",
					"Remove the quotes or the dots from it. To compare, write ==.")
			} else if len(keywords) > 0 {
				p.fail(value.Where(), "a positional argument follows a keyword argument",
					"Give it its name, or move it before the keyword arguments.")
			}
			args = append(args, value)
		}
	})
	if generator != nil && isCall && !comma && len(args)+len(keywords) == 1 {
		generator.Span = p.from(opener)
	} else if generator != nil {
		p.fail(generator.Span, "a generator needs brackets of its own unless it is the only argument",
			"Put it in brackets.")
	}
	return args, keywords
}

// slices reads the brackets of a subscript.
func (p *parser) slices() ast.Expr {
	var parts []ast.Expr
	start, end := p.peek(1).start, 0
	comma := p.items("]", func() {
		parts = append(parts, p.slice())
		if end = p.lastEnd; p.at(",") {
			end = p.token.end
		}
	})
	if len(parts) == 0 {
		bad := &ast.BadExpr{}
		bad.Span = span(min(start, p.lastEnd), min(start, p.lastEnd))
		p.fail(span(int(bad.Span.Start), p.lastEnd), "the square brackets are empty",
			"Put an index or a key between them.")
		return bad
	}
	if _, starred := parts[0].(*ast.Starred); len(parts) == 1 && !comma && !starred {
		return parts[0]
	}
	n := &ast.Tuple{Elts: parts}
	n.Span = span(start, end)
	return n
}

func (p *parser) slice() ast.Expr {
	if p.at("*") {
		value := p.starred(p.expression)
		p.note(ast.StarInSubscript, value.Where())
		return value
	} else if p.atNamedExpression() {
		value := p.namedExpression()
		p.note(ast.WalrusInSubscript, value.Where())
		return value
	}
	start := p.token.start
	var lower ast.Expr
	if !p.at(":") {
		lower = p.expression()
	}
	if !p.take(":") {
		return lower
	}
	n := &ast.Slice{Lower: lower}
	if p.atExpression() {
		n.Upper = p.expression()
	}
	if p.take(":") && p.atExpression() {
		n.Step = p.expression()
	}
	n.Span = p.from(start)
	return n
}
