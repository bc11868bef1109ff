package python

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/syntax/python/ast"
)

// statementsOfLine appends what starts on the current line: one compound statement, or simple ones.
func (p *parser) statementsOfLine(body []ast.Stmt) []ast.Stmt {
	if p.at("@") {
		return p.decorated(body)
	}
	if compound := p.compound(); compound != nil {
		return append(body, compound)
	}
	body = p.simpleStatements(body)
	// A header whose keyword is mistyped keeps its block.
	if p.failed && p.nextIsDeeperThan(p.marginOf(&p.line)) {
		body = append(body, p.badStatement())
	}
	return body
}

// compound returns nil if the line is no header.
func (p *parser) compound() ast.Stmt {
	keyword := p.token.text
	if keyword == "async" {
		keyword = p.peek(1).text
		if keyword != "def" && keyword != "for" && keyword != "with" {
			return nil
		}
	}
	switch keyword {
	case "def":
		return p.function(nil)
	case "class":
		return p.class(nil)
	case "if":
		return p.ifStatement()
	case "for":
		return p.forLoop()
	case "while":
		return p.whileLoop()
	case "with":
		return p.with()
	case "try":
		return p.try()
	case "match":
		if p.startsMatch() {
			return p.match()
		}
	case "elif", "else", "except", "finally":
		p.fail(p.token.span(), fmt.Sprintf("this %s belongs to no statement above", keyword),
			"Indent it as the statement that it goes on with, and put nothing else between the two.")
		return p.badStatement()
	}
	return nil
}

func (p *parser) decorated(body []ast.Stmt) []ast.Stmt {
	var decorators []ast.Expr
	for level := p.marginOf(&p.line); p.take("@"); p.readLine() {
		decorators = append(decorators, p.decorator())
		if !p.atEnd() {
			p.unexpected()
		}
		word, _ := p.nextWord()
		goesOn := word == "def" || word == "class" || word == "async" || p.src[p.nextLine.start] == '@'
		if !p.more || !goesOn {
			return p.strayDecorators(body, decorators)
		}
		if p.marginOf(&p.nextLine) != level {
			p.reportIndentation()
		}
	}
	switch {
	case p.at("class"):
		return append(body, p.class(decorators))
	case p.at("def") || p.at("async") && p.peek(1).text == "def":
		return append(body, p.function(decorators))
	}
	return p.statementsOfLine(p.strayDecorators(body, decorators))
}

// strayDecorators keeps the decorators that no definition follows as expression statements.
func (p *parser) strayDecorators(body []ast.Stmt, decorators []ast.Expr) []ast.Stmt {
	p.fail(decorators[len(decorators)-1].Where(), "no def or class follows the decorator", "Add one, or remove it.")
	for _, decorator := range decorators {
		statement := &ast.ExprStmt{Value: decorator}
		statement.Span = decorator.Where()
		body = append(body, statement)
	}
	return body
}

func (p *parser) function(decorators []ast.Expr) ast.Stmt {
	start := p.token.start
	n := &ast.FunctionDef{Decorators: decorators, Async: p.take("async")}
	p.advance()
	n.Name = p.ident()
	n.TypeParams = p.typeParameters()
	if p.at("(") {
		n.Args = p.functionParameters()
	} else {
		p.fail(n.Name.Span, "the brackets for the parameters are missing", "Add them after the name.")
	}
	if p.take("->") {
		n.Returns = p.expression()
	}
	n.Body = p.block()
	n.Span = p.from(start)
	return n
}

func (p *parser) class(decorators []ast.Expr) ast.Stmt {
	start, n := p.token.start, &ast.ClassDef{Decorators: decorators}
	p.advance()
	n.Name = p.ident()
	n.TypeParams = p.typeParameters()
	if p.at("(") {
		n.Bases, n.Keywords = p.arguments(false)
	}
	n.Body = p.block()
	n.Span = p.from(start)
	return n
}

func (p *parser) ifStatement() ast.Stmt {
	start, level, n := p.token.start, p.marginOf(&p.line), &ast.If{}
	p.advance()
	n.Test = p.namedExpression()
	n.Body = p.block()
	// Past the limit, each elif is an error already, and the chain must not grow.
	if p.depth < MaxNesting && p.clause(level, "elif") {
		p.depth++
		n.OrElse = []ast.Stmt{p.ifStatement()}
		p.depth--
	} else {
		n.OrElse = p.optionalBlock(level, "else")
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) forLoop() ast.Stmt {
	start, level := p.token.start, p.marginOf(&p.line)
	n := &ast.For{Async: p.take("async")}
	p.advance()
	n.Target = p.loopTarget()
	p.expect("in")
	n.Iter = p.starExpressions()
	p.noteBareStar(ast.StarInIterable, n.Iter)
	n.Body = p.block()
	n.OrElse = p.optionalBlock(level, "else")
	n.Span = p.from(start)
	return n
}

func (p *parser) whileLoop() ast.Stmt {
	start, level, n := p.token.start, p.marginOf(&p.line), &ast.While{}
	p.advance()
	n.Test = p.namedExpression()
	n.Body = p.block()
	n.OrElse = p.optionalBlock(level, "else")
	n.Span = p.from(start)
	return n
}

func (p *parser) with() ast.Stmt {
	start := p.token.start
	n := &ast.With{Async: p.take("async")}
	p.advance()
	if p.bracketsHoldWithItems() {
		p.items(")", func() { n.Items = append(n.Items, p.withItem()) })
		// Without an as, an older Python reads the brackets as those of an expression.
		if slices.ContainsFunc(n.Items, func(item *ast.WithItem) bool { return item.Target != nil }) {
			p.note(ast.BracketedWith, p.from(start))
		}
	} else {
		for more := true; more; more = p.take(",") {
			n.Items = append(n.Items, p.withItem())
		}
	}
	n.Body = p.block()
	n.Span = p.from(start)
	return n
}

// bracketsHoldWithItems tells "with (a, b as c):" from a with whose first expression starts with a bracket.
func (p *parser) bracketsHoldWithItems() bool {
	if !p.at("(") || p.peek(1).text == ")" {
		return false
	}
	for ahead, depth := 1, 1; ; ahead++ {
		switch t := p.peek(ahead); {
		case t.kind == endToken:
			return true
		case t.isOpener():
			depth++
		case t.isCloser():
			if depth--; depth == 0 {
				return p.peek(ahead+1).text == ":" || p.peek(ahead+1).kind == endToken
			}
		case depth > 1:
		case t.text == "for" || t.text == "yield" || t.text == ":=":
			return false
		case t.text == "*" && (ahead == 1 || p.peek(ahead-1).text == ","):
			return false
		}
	}
}

func (p *parser) withItem() *ast.WithItem {
	start := p.token.start
	item := &ast.WithItem{Context: p.expression()}
	if p.take("as") {
		item.Target = p.starOperand()
		p.checkTarget(item.Target, assigning)
	}
	item.Span = p.from(start)
	return item
}

func (p *parser) try() ast.Stmt {
	keyword, level, n := p.token, p.marginOf(&p.line), &ast.Try{}
	p.advance()
	n.Body = p.block()
	for p.clause(level, "except") {
		star := p.peek(1).text == "*"
		if len(n.Handlers) == 0 {
			n.Star = star
		} else if star != n.Star {
			p.fail(p.token.span(), "a try cannot have both except and except*", "Use one of the two.")
		}
		n.Handlers = append(n.Handlers, p.handler())
	}
	n.OrElse = p.optionalBlock(level, "else")
	hasFinally := p.clause(level, "finally")
	if hasFinally {
		p.advance()
		n.Final = p.block()
		p.noteContinues(n.Final)
	}
	if len(n.Handlers) == 0 && n.OrElse != nil {
		p.report(Error{keyword.span(), "the try has an else but no except", "Add an except before the else."})
	} else if len(n.Handlers) == 0 && !hasFinally {
		p.report(Error{keyword.span(), "the try has no except and no finally", "Add one, indented as the try is."})
	}
	n.Span = p.from(keyword.start)
	return n
}

func (p *parser) handler() *ast.ExceptHandler {
	start, n := p.token.start, &ast.ExceptHandler{}
	p.advance()
	if p.at("*") {
		p.note(ast.ExceptStar, span(start, p.token.end))
	}
	if p.take("*") || !p.at(":") && !p.atEnd() {
		first := p.token.start
		n.Type = p.expression()
		if p.at(",") {
			n.Type = p.restOfTuple(first, n.Type, p.expression)
			p.newer = append(p.newer, ast.FormUse{Form: ast.BareExceptions, Span: n.Type.Where(), Node: n.Type})
			if p.at("as") {
				p.fail(n.Type.Where(), "several exceptions before as must be in brackets", "Put them in brackets.")
			}
		}
		if p.take("as") {
			n.Name = p.ident()
		}
	}
	n.Body = p.block()
	n.Span = p.from(start)
	return n
}
