package python

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// note records syntax that Python 3.7 does not have.
func (p *parser) note(form *ast.Form, where text.Span) {
	p.newer = append(p.newer, ast.FormUse{Form: form, Span: where})
}

// isBareTuple reports whether the value that was just read is a tuple without brackets.
func (p *parser) isBareTuple(value ast.Expr) bool {
	tuple, isTuple := value.(*ast.Tuple)
	return isTuple && tuple == p.lastBareTuple
}

// noteBareStar notes a form if the value that was just read is a tuple without brackets that has a star.
func (p *parser) noteBareStar(form *ast.Form, value ast.Expr) {
	if !p.isBareTuple(value) {
		return
	}
	if at := slices.IndexFunc(p.lastBareTuple.Elts, isStarred); at >= 0 {
		p.note(form, p.lastBareTuple.Elts[at].Where())
	}
}

func isStarred(value ast.Expr) bool {
	_, starred := value.(*ast.Starred)
	return starred
}

// noteBareWalrus notes a form if a value is a := that starts at start, and so has no brackets of its own.
func (p *parser) noteBareWalrus(form *ast.Form, value ast.Expr, start int) {
	if named, isNamed := value.(*ast.NamedExpr); isNamed && int(named.Span.Start) == start {
		p.note(form, named.Span)
	}
}

// decorator reads what follows an @.
func (p *parser) decorator() ast.Expr {
	start := p.token.start
	value := p.namedExpression()
	head := value
	if call, isCall := head.(*ast.Call); isCall {
		head = call.Func
	}
	for {
		attribute, isAttribute := head.(*ast.Attribute)
		if !isAttribute {
			break
		}
		head = attribute.Value
	}
	if name, isName := head.(*ast.Name); !isName || int(name.Span.Start) != start {
		p.note(ast.FreeDecorator, p.from(start))
	}
	return value
}

// noteContinues notes each continue that leaves a finally block. A finally block inside it has noted its own.
func (p *parser) noteContinues(block []ast.Stmt) {
	for _, statement := range block {
		switch n := statement.(type) {
		case *ast.Continue:
			p.note(ast.ContinueInFinally, n.Span)
		case *ast.If:
			p.noteContinues(n.Body)
			p.noteContinues(n.OrElse)
		case *ast.For:
			p.noteContinues(n.OrElse)
		case *ast.While:
			p.noteContinues(n.OrElse)
		case *ast.With:
			p.noteContinues(n.Body)
		case *ast.Try:
			p.noteContinues(n.Body)
			for _, handler := range n.Handlers {
				p.noteContinues(handler.Body)
			}
			p.noteContinues(n.OrElse)
		}
	}
}

// noteFieldText notes what a field could not hold before Python 3.12, which first sought the end of the string and
// only then read its fields. The head is the field without its braces and its format specification.
func (p *parser) noteFieldText(field *ast.FormattedValue, head text.Span, showsSource bool) {
	written := p.source[head.Start:head.End]
	if !strings.ContainsAny(written, "'\"\\\r\n") {
		return
	}
	prefix, body := p.partsOfString()
	quote := p.source[p.token.start+len(prefix) : body.Start]
	switch outermost := p.fields == 0; {
	case strings.Contains(written, quote):
		use := ast.FormUse{Form: ast.OwnQuoteInField, Span: head}
		if outermost && !showsSource {
			use.Node = field
		}
		p.newer = append(p.newer, use)
	case outermost && strings.Contains(written, `\`):
		p.note(ast.BackslashInField, head)
	case len(quote) == 1 && strings.ContainsAny(written, "\r\n"):
		p.note(ast.LineBreakInField, head)
	}
}
