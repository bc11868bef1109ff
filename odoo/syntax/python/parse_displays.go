package python

import "oduit-ls/odoo/syntax/python/ast"

// display is what stands between the brackets of a tuple, a list, a set or a dict.
type display struct {
	keys, values  []ast.Expr
	comprehension *ast.Comprehension
	comma         bool
}

// add takes the value that was just read, and the generators that follow it, if any do.
func (d *display) add(p *parser, start int, kind ast.ComprehensionKind, key, value ast.Expr) {
	if p.atGenerator() {
		d.comprehension = p.comprehension(start, kind, key, value)
		key, value = nil, d.comprehension
	}
	if kind == ast.DictComp {
		d.keys = append(d.keys, key)
	}
	d.values = append(d.values, value)
}

// asComprehension returns the comprehension that fills the brackets opened at start, or nil.
func (d *display) asComprehension(p *parser, start int) *ast.Comprehension {
	if d.comprehension == nil {
		return nil
	}
	if d.comma || len(d.values) > 1 {
		p.fail(d.comprehension.Span, "a comprehension must be alone in its brackets",
			"Remove the comma, or put what belongs together in brackets.")
		return nil
	}
	d.comprehension.Span = p.from(start)
	return d.comprehension
}

func (p *parser) parenthesized() ast.Expr {
	start := p.token.start
	var d display
	yields := p.peek(1).text == "yield"
	d.comma = p.items(")", func() {
		if yields && d.values == nil {
			if d.values = append(d.values, p.yield()); !p.at(")") && !p.atEnd() {
				p.unexpected()
			}
			return
		}
		first := p.token.start
		d.add(p, first, ast.GeneratorExp, nil, p.starNamedExpression())
	})
	if comprehension := d.asComprehension(p, start); comprehension != nil {
		return comprehension
	}
	if len(d.values) == 1 && !d.comma {
		if _, starred := d.values[0].(*ast.Starred); starred {
			p.fail(d.values[0].Where(), "a starred expression cannot stand alone in brackets", "Add a comma after it.")
		}
		return d.values[0]
	}
	n := &ast.Tuple{Elts: d.values}
	n.Span = p.from(start)
	return n
}

func (p *parser) list() ast.Expr {
	start := p.token.start
	var d display
	d.comma = p.items("]", func() {
		first := p.token.start
		d.add(p, first, ast.ListComp, nil, p.starNamedExpression())
	})
	if comprehension := d.asComprehension(p, start); comprehension != nil {
		return comprehension
	}
	n := &ast.List{Elts: d.values}
	n.Span = p.from(start)
	return n
}

func (p *parser) dictOrSet() ast.Expr {
	start := p.token.start
	var d display
	d.comma = p.items("}", func() { p.dictOrSetItem(&d) })
	if comprehension := d.asComprehension(p, start); comprehension != nil {
		return comprehension
	}
	if len(d.keys) < len(d.values) {
		n := &ast.Set{Elts: d.values}
		n.Span = p.from(start)
		return n
	}
	n := &ast.Dict{Keys: d.keys, Values: d.values}
	n.Span = p.from(start)
	return n
}

// dictOrSetItem reads one item. As soon as one has a colon, all are items of a dict, and those without a colon are
// keys whose value is not typed yet.
func (p *parser) dictOrSetItem(d *display) {
	start := p.token.start
	if p.take("**") {
		p.turnIntoDict(d)
		d.keys, d.values = append(d.keys, nil), append(d.values, p.operand())
		return
	}
	canBeKey := !p.at("*") && !p.atNamedExpression()
	first := p.starNamedExpression()
	switch {
	case p.at(":"):
		if !canBeKey {
			p.unexpected()
		}
		p.turnIntoDict(d)
		p.advance()
		d.add(p, start, ast.DictComp, first, p.expression())
	case len(d.keys) > 0:
		d.keys, d.values = append(d.keys, first), append(d.values, p.missingValue(first))
	default:
		p.noteBareWalrus(ast.WalrusInSet, first, start)
		d.add(p, start, ast.SetComp, nil, first)
	}
}

func (p *parser) turnIntoDict(d *display) {
	for i := len(d.keys); i < len(d.values); i++ {
		d.keys = append(d.keys, d.values[i])
		d.values[i] = p.missingValue(d.keys[i])
	}
}

func (p *parser) missingValue(key ast.Expr) ast.Expr {
	p.fail(key.Where(), "the key has no value", "Add a colon and the value.")
	bad := &ast.BadExpr{}
	bad.Span.Start, bad.Span.End = key.Where().End, key.Where().End
	return bad
}

func (p *parser) atGenerator() bool { return p.at("for") || p.at("async") && p.peek(1).text == "for" }

// comprehension reads the generators after element.
func (p *parser) comprehension(start int, kind ast.ComprehensionKind, key, element ast.Expr) *ast.Comprehension {
	if _, starred := element.(*ast.Starred); starred {
		p.fail(element.Where(), "a comprehension cannot unpack with a star", "Add a second for in its place.")
	}
	n := &ast.Comprehension{Kind: kind, Key: key, Elt: element}
	for p.atGenerator() {
		first := p.token.start
		generator := &ast.Generator{Async: p.take("async")}
		p.advance()
		generator.Target = p.loopTarget()
		p.expect("in")
		generator.Iter = p.disjunction()
		for p.take("if") {
			generator.Ifs = append(generator.Ifs, p.disjunction())
		}
		generator.Span = p.from(first)
		n.Generators = append(n.Generators, generator)
	}
	if p.at("=") {
		p.unexpectedInCondition()
	}
	n.Span = p.from(start)
	return n
}
