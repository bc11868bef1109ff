package python

import "oduit-ls/odoo/syntax/python/ast"

// atExpression reports whether the current token can start an expression, with or without a star.
func (p *parser) atExpression() bool {
	switch p.token.kind {
	case endToken:
		return false
	case signToken, keywordToken:
		switch p.token.text {
		case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False":
			return true
		}
		return false
	}
	return true
}

// tupleOf reads one element, or several with commas and without brackets.
func (p *parser) tupleOf(element func() ast.Expr) ast.Expr {
	start := p.token.start
	first := element()
	if !p.at(",") {
		return first
	}
	return p.restOfTuple(start, first, element)
}

func (p *parser) restOfTuple(start int, first ast.Expr, element func() ast.Expr) ast.Expr {
	n := &ast.Tuple{Elts: []ast.Expr{first}}
	for p.take(",") && p.atExpression() {
		n.Elts = append(n.Elts, element())
	}
	p.lastBareTuple = n
	n.Span = p.from(start)
	return n
}

func (p *parser) starExpressions() ast.Expr { return p.tupleOf(p.starExpression) }

func (p *parser) yieldOrExpressions() ast.Expr {
	if p.at("yield") {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) yield() ast.Expr {
	start := p.token.start
	p.advance()
	n := &ast.Yield{From: p.take("from")}
	if n.From {
		n.Value = p.expression()
	} else if p.atExpression() {
		n.Value = p.starExpressions()
		p.noteBareStar(ast.StarInResult, n.Value)
	}
	n.Span = p.from(start)
	return n
}

// starred reads the current star and the value after it.
func (p *parser) starred(value func() ast.Expr) ast.Expr {
	start := p.token.start
	p.advance()
	n := &ast.Starred{Value: value()}
	n.Span = p.from(start)
	return n
}

func (p *parser) starExpression() ast.Expr {
	if p.at("*") {
		return p.starred(p.operand)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() ast.Expr {
	if p.at("*") {
		return p.starred(p.operand)
	}
	return p.namedExpression()
}

func (p *parser) starOperand() ast.Expr {
	if p.at("*") {
		return p.starred(p.operand)
	}
	return p.operand()
}

func (p *parser) atNamedExpression() bool { return p.token.kind == nameToken && p.peek(1).text == ":=" }

func (p *parser) namedExpression() ast.Expr {
	if !p.atNamedExpression() {
		return p.expression()
	}
	start := p.token.start
	n := &ast.NamedExpr{Target: p.name()}
	p.note(ast.Walrus, p.token.span())
	p.advance()
	n.Value = p.expression()
	n.Span = p.from(start)
	return n
}

func (p *parser) expression() ast.Expr {
	p.descend()
	defer p.ascend()
	if p.at("lambda") {
		return p.lambda()
	}
	start := p.token.start
	body := p.disjunction()
	if !p.at("if") {
		return body
	}
	keyword := p.token.span()
	p.advance()
	n := &ast.IfExp{Body: body, Test: p.disjunction()}
	if p.take("else") {
		n.OrElse = p.expression()
	} else {
		if !p.at("=") {
			p.fail(keyword, "the if in this expression has no else", "Add else and the value for that case.")
		}
		p.unexpectedInCondition()
		n.OrElse = p.badExpression()
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) lambda() ast.Expr {
	start := p.token.start
	p.advance()
	n := &ast.Lambda{Args: p.lambdaParameters()}
	p.expect(":")
	n.Body = p.expression()
	n.Span = p.from(start)
	return n
}

func (p *parser) disjunction() ast.Expr { return p.joinedBy("or", (*parser).conjunction) }

func (p *parser) conjunction() ast.Expr { return p.joinedBy("and", (*parser).inversion) }

func (p *parser) joinedBy(operator string, value func(*parser) ast.Expr) ast.Expr {
	start := p.token.start
	first := value(p)
	if p.token.kind != keywordToken || !p.at(operator) {
		return first
	}
	n := &ast.BoolOp{Op: operator, Values: []ast.Expr{first}}
	for p.take(operator) {
		n.Values = append(n.Values, value(p))
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) inversion() ast.Expr {
	if p.at("not") {
		return p.unary((*parser).inversion)
	}
	return p.comparison()
}

// unary reads the current operator and the operand after it.
func (p *parser) unary(operand func(*parser) ast.Expr) ast.Expr {
	start, n := p.token.start, &ast.UnaryOp{Op: p.token.text}
	p.advance()
	p.descend()
	n.Operand = operand(p)
	p.ascend()
	n.Span = p.from(start)
	return n
}

func (p *parser) comparison() ast.Expr {
	start := p.token.start
	left := p.operand()
	operator := p.comparisonOperator()
	if operator == "" {
		return left
	}
	n := &ast.Compare{Left: left}
	for ; operator != ""; operator = p.comparisonOperator() {
		n.Ops, n.Comparators = append(n.Ops, operator), append(n.Comparators, p.operand())
	}
	n.Span = p.from(start)
	return n
}

// comparisonOperator reads one, or returns "".
func (p *parser) comparisonOperator() string {
	switch operator := p.token.text; operator {
	case "==", "!=", "<", "<=", ">", ">=", "in":
		p.advance()
		return operator
	case "is":
		if p.advance(); p.take("not") {
			return "is not"
		}
		return operator
	case "not":
		p.advance()
		p.expect("in")
		return "not in"
	}
	return ""
}

// precedence is higher for a binary operator that binds more tightly, and 0 for any other text.
func precedence(operator string) int {
	switch operator {
	case "|":
		return 1
	case "^":
		return 2
	case "&":
		return 3
	case "<<", ">>":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "//", "%", "@":
		return 6
	}
	return 0
}

// operand reads what may stand on one side of a comparison.
func (p *parser) operand() ast.Expr { return p.binary(1) }

// binary reads the operators that have at least the precedence lowest.
func (p *parser) binary(lowest int) ast.Expr {
	start, outer := p.token.start, p.startChain()
	left := p.factor()
	for precedence(p.token.text) >= lowest {
		n := &ast.BinOp{Left: left, Op: p.token.text}
		p.advance()
		n.Right = p.binary(precedence(n.Op) + 1)
		n.Span, left = p.from(start), n
		p.addLink()
	}
	p.endChain(outer)
	return left
}

func (p *parser) factor() ast.Expr {
	if p.at("-") || p.at("+") || p.at("~") {
		return p.unary((*parser).factor)
	}
	start := p.token.start
	base := p.awaited()
	if !p.take("**") {
		return base
	}
	p.descend()
	n := &ast.BinOp{Left: base, Op: "**", Right: p.factor()}
	p.ascend()
	n.Span = p.from(start)
	return n
}

func (p *parser) awaited() ast.Expr {
	start := p.token.start
	if !p.take("await") {
		return p.primary()
	}
	n := &ast.Await{Value: p.primary()}
	n.Span = p.from(start)
	return n
}
