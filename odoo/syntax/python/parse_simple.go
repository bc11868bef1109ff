package python

import (
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// simpleStatements appends the statements that the rest of the line holds.
func (p *parser) simpleStatements(body []ast.Stmt) []ast.Stmt {
	for !p.atEnd() {
		first := p.token
		body = append(body, p.simpleStatement())
		if !p.atEnd() && !p.at(";") {
			if first.text == "print" && first.end == p.lastEnd {
				p.fail(first.span(), "print is a function in Python 3", "Put what it prints in brackets.")
			}
			p.unexpected()
			p.skipStatement()
		}
		p.take(";")
	}
	return body
}

func (p *parser) skipStatement() {
	for !p.atStatementEnd() {
		p.advance()
	}
}

func (p *parser) atStatementEnd() bool { return p.atEnd() || p.at(";") }

func (p *parser) simpleStatement() ast.Stmt {
	start := p.token.start
	switch {
	case p.token.kind == nameToken:
		if p.at("type") && p.peek(1).kind == nameToken {
			return p.typeAlias()
		}
	case p.take("return"):
		n := &ast.Return{}
		if !p.atStatementEnd() {
			n.Value = p.starExpressions()
			p.noteBareStar(ast.StarInResult, n.Value)
		}
		n.Span = p.from(start)
		return n
	case p.take("pass"):
		n := &ast.Pass{}
		n.Span = p.from(start)
		return n
	case p.take("break"):
		n := &ast.Break{}
		n.Span = p.from(start)
		return n
	case p.take("continue"):
		n := &ast.Continue{}
		n.Span = p.from(start)
		return n
	case p.at("raise"):
		return p.raise()
	case p.at("assert"):
		return p.assert()
	case p.at("del"):
		return p.delete()
	case p.at("global") || p.at("nonlocal"):
		return p.global()
	case p.at("import"):
		return p.importModules()
	case p.at("from"):
		return p.importFrom()
	case !p.atExpression() && !p.at("yield"):
		n := &ast.BadStmt{}
		p.missing()
		p.skipStatement()
		n.Span = p.from(start)
		return n
	}
	return p.assignmentOrExpression()
}

func (p *parser) assignmentOrExpression() ast.Stmt {
	start := p.token.start
	first := p.yieldOrExpressions()
	switch {
	case p.at("="):
		n := &ast.Assign{Value: first}
		for p.take("=") {
			p.checkTarget(n.Value, assigning)
			n.Targets = append(n.Targets, n.Value)
			n.Value = p.yieldOrExpressions()
		}
		n.Span = p.from(start)
		return n
	case p.take(":"):
		p.checkSingleTarget(first)
		n := &ast.AnnAssign{Target: first, Annotation: p.expression()}
		if p.take("=") {
			yields := p.at("yield")
			n.Value = p.yieldOrExpressions()
			if yields || p.isBareTuple(n.Value) {
				p.note(ast.BareAnnotatedValue, n.Value.Where())
			}
		}
		n.Span = p.from(start)
		return n
	case p.token.kind == signToken && augmented[p.token.text]:
		p.checkSingleTarget(first)
		n := &ast.AugAssign{Target: first, Op: strings.TrimSuffix(p.token.text, "=")}
		p.advance()
		n.Value = p.yieldOrExpressions()
		p.noteBareStar(ast.StarInAugmented, n.Value)
		n.Span = p.from(start)
		return n
	}
	n := &ast.ExprStmt{Value: first}
	n.Span = p.from(start)
	return n
}

// targetUse is what a statement does with its target, in the words of a message.
type targetUse string

const (
	assigning targetUse = "assigned to"
	deleting  targetUse = "deleted"
)

func (p *parser) checkTarget(target ast.Expr, use targetUse) {
	var parts []ast.Expr
	switch target := target.(type) {
	case *ast.Name, *ast.Attribute, *ast.Subscript:
		return
	case *ast.Tuple:
		parts = target.Elts
	case *ast.List:
		parts = target.Elts
	case *ast.Starred:
		if use == deleting {
			p.fail(target.Span, "a starred name cannot be deleted", "Remove the star.")
		}
		parts = []ast.Expr{target.Value}
	default:
		p.fail(target.Where(), "only a name, an attribute or an item can be "+string(use),
			"Name one of those. To compare, write ==.")
	}
	for _, part := range parts {
		p.checkTarget(part, use)
	}
}

func (p *parser) checkSingleTarget(target ast.Expr) {
	switch target.(type) {
	case *ast.Tuple, *ast.List, *ast.Starred:
		p.fail(target.Where(), "this kind of assignment takes a single target", "Write one statement for each target.")
	}
	p.checkTarget(target, assigning)
}

// loopTarget reads what stands between "for" and "in".
func (p *parser) loopTarget() ast.Expr {
	target := p.tupleOf(p.starOperand)
	p.checkTarget(target, assigning)
	return target
}

func (p *parser) typeAlias() ast.Stmt {
	p.note(ast.TypeStatement, p.token.span())
	start := p.token.start
	p.advance()
	n := &ast.TypeAlias{Name: p.name(), TypeParams: p.typeParameters()}
	p.expect("=")
	n.Value = p.expression()
	n.Span = p.from(start)
	return n
}

func (p *parser) raise() ast.Stmt {
	start, n := p.token.start, &ast.Raise{}
	if p.advance(); !p.atStatementEnd() {
		n.Exc = p.expression()
		if p.take("from") {
			n.Cause = p.expression()
		}
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) assert() ast.Stmt {
	start := p.token.start
	p.advance()
	n := &ast.Assert{Test: p.expression()}
	if p.take(",") {
		n.Msg = p.expression()
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) delete() ast.Stmt {
	start, n := p.token.start, &ast.Delete{}
	p.advance()
	for more := true; more; more = p.take(",") && !p.atStatementEnd() {
		target := p.starExpression()
		p.checkTarget(target, deleting)
		n.Targets = append(n.Targets, target)
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) global() ast.Stmt {
	start, n := p.token.start, &ast.Global{Nonlocal: p.at("nonlocal")}
	p.advance()
	for more := true; more; more = p.take(",") {
		n.Names = append(n.Names, p.ident())
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) importModules() ast.Stmt {
	start, n := p.token.start, &ast.Import{}
	p.advance()
	for more := true; more; more = p.take(",") {
		n.Names = append(n.Names, p.alias(p.dottedName()))
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) importFrom() ast.Stmt {
	start, n := p.token.start, &ast.ImportFrom{}
	for p.advance(); p.at(".") || p.at("..."); p.advance() {
		n.Level += len(p.token.text)
	}
	if n.Level == 0 || !p.at("import") {
		n.Module = p.dottedName()
	}
	p.expect("import")
	readName := func() { n.Names = append(n.Names, p.alias(p.ident())) }
	switch {
	case p.at("*"):
		all := &ast.Alias{Name: ast.Ident{Name: "*", Span: p.token.span()}}
		all.Span, n.Names = all.Name.Span, []*ast.Alias{all}
		p.advance()
	case p.at("("):
		if p.items(")", readName); len(n.Names) == 0 {
			p.fail(p.from(start), "the import names nothing", "Name what to import between the brackets.")
		}
	default:
		for more := true; more; more = p.take(",") {
			readName()
		}
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) dottedName() ast.Ident {
	start := p.token.start
	parts := []string{p.ident().Name}
	for p.take(".") {
		parts = append(parts, p.ident().Name)
	}
	return ast.Ident{Name: strings.Join(parts, "."), Span: p.from(start)}
}

func (p *parser) alias(name ast.Ident) *ast.Alias {
	n := &ast.Alias{Name: name}
	if p.take("as") {
		n.AsName = p.ident()
	}
	n.Span = p.from(int(name.Span.Start))
	return n
}
