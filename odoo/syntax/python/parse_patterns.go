package python

import (
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// startsMatch tells the statement from a line that starts with a variable called match.
func (p *parser) startsMatch() bool {
	last, subject := p.tokens[len(p.tokens)-2], p.peek(1)
	if last.text == ":" {
		return len(p.tokens) > 3
	}
	// The colon is missing.
	return subject.kind == nameToken
}

func (p *parser) match() ast.Stmt {
	p.note(ast.MatchStatement, p.token.span())
	start := p.token.start
	p.advance()
	n := &ast.Match{Subject: p.tupleOf(p.starNamedExpression)}
	if _, starred := n.Subject.(*ast.Starred); starred {
		p.fail(n.Subject.Where(), "a starred expression cannot stand alone here", "Add a comma after it.")
	}
	if p.colon(); !p.atEnd() {
		p.unexpected()
	}
	p.indented(func(outer, level margin) {
		p.eachLine(outer, level, func() { n.Cases = append(n.Cases, p.matchCase()) })
	})
	n.Span = p.from(start)
	return n
}

func (p *parser) matchCase() *ast.MatchCase {
	start, n := p.token.start, &ast.MatchCase{}
	if p.take("case") {
		n.Pattern = p.casePatterns()
		if p.take("if") {
			n.Guard = p.namedExpression()
		}
		n.Body = p.block()
	} else {
		p.fail(p.token.span(), "only a case can stand directly in a match", "Put the statement under a case.")
		n.Pattern = p.valuePattern(p.badExpression())
		n.Body = p.statementsOfLine(nil)
	}
	n.Span = p.from(start)
	return n
}

// casePatterns reads one pattern, or several with commas and without brackets.
func (p *parser) casePatterns() ast.Pattern {
	start := p.token.start
	first := p.starPattern()
	if !p.at(",") {
		return p.withoutStar(first)
	}
	n := &ast.MatchSequence{Patterns: []ast.Pattern{first}}
	for p.take(",") && p.atExpression() {
		n.Patterns = append(n.Patterns, p.starPattern())
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) withoutStar(pattern ast.Pattern) ast.Pattern {
	if _, starred := pattern.(*ast.MatchStar); starred {
		p.fail(pattern.Where(), "a starred pattern must be in a sequence", "Add a comma after it.")
	}
	return pattern
}

func (p *parser) starPattern() ast.Pattern {
	start := p.token.start
	if !p.take("*") {
		return p.pattern()
	}
	n := &ast.MatchStar{}
	if !p.take("_") {
		n.Name = p.ident()
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) pattern() ast.Pattern {
	start := p.token.start
	pattern := p.closedPattern()
	if p.at("|") {
		n := &ast.MatchOr{Patterns: []ast.Pattern{pattern}}
		for p.take("|") {
			n.Patterns = append(n.Patterns, p.closedPattern())
		}
		n.Span, pattern = p.from(start), n
	}
	if !p.take("as") {
		return pattern
	}
	n := &ast.MatchAs{Pattern: pattern, Name: p.captureName()}
	n.Span = p.from(start)
	return n
}

func (p *parser) captureName() ast.Ident {
	if p.at("_") {
		p.fail(p.token.span(), "_ cannot be the name of a capture", "Choose another name.")
	}
	return p.ident()
}

func (p *parser) closedPattern() ast.Pattern {
	start := p.token.start
	switch {
	case p.at("(") || p.at("["):
		return p.sequencePattern()
	case p.at("{"):
		return p.mappingPattern()
	case p.token.kind == nameToken && p.peek(1).text != "." && p.peek(1).text != "(":
		n := &ast.MatchAs{}
		if !p.take("_") {
			n.Name = p.ident()
		}
		n.Span = p.from(start)
		return n
	case p.token.kind == nameToken:
		name := p.dottedValue()
		if p.at("(") {
			return p.classPattern(name)
		}
		return p.valuePattern(name)
	}
	return p.valuePattern(p.patternLiteral())
}

func (p *parser) valuePattern(value ast.Expr) ast.Pattern {
	n := &ast.MatchValue{Value: value}
	n.Span = value.Where()
	return n
}

func (p *parser) dottedValue() ast.Expr {
	start, outer := p.token.start, p.startChain()
	var value ast.Expr = p.name()
	for p.at(".") {
		n := &ast.Attribute{Value: value, Attr: p.attributeName()}
		n.Span, value = p.from(start), n
		p.addLink()
	}
	p.endChain(outer)
	return value
}

func (p *parser) patternLiteral() ast.Expr {
	if p.token.isString() || p.at("None") || p.at("True") || p.at("False") {
		return p.atom()
	}
	start := p.token.start
	var number ast.Expr
	if p.at("-") {
		number = p.unary((*parser).number)
	} else {
		number = p.number()
	}
	if !p.at("+") && !p.at("-") {
		return number
	}
	n := &ast.BinOp{Left: number, Op: p.token.text}
	p.advance()
	n.Right = p.number()
	n.Span = p.from(start)
	if p.isImaginary(n.Left) || !p.isImaginary(n.Right) {
		p.fail(n.Span, "a pattern cannot calculate", "Write the result, or a complex number such as 1 + 2j.")
	}
	return n
}

func (p *parser) number() ast.Expr {
	if p.token.kind != numberToken {
		return p.badExpression()
	}
	return p.atom()
}

func (p *parser) isImaginary(number ast.Expr) bool {
	return strings.ContainsAny(p.source[number.Where().Start:number.Where().End], "jJ")
}

func (p *parser) sequencePattern() ast.Pattern {
	start, closer, n := p.token.start, string(closerOf[p.token.text[0]]), &ast.MatchSequence{}
	comma := p.items(closer, func() { n.Patterns = append(n.Patterns, p.starPattern()) })
	if closer == ")" && len(n.Patterns) == 1 && !comma {
		return p.withoutStar(n.Patterns[0])
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) mappingPattern() ast.Pattern {
	start, n := p.token.start, &ast.MatchMapping{}
	p.items("}", func() {
		if n.Rest.Name != "" {
			p.fail(p.token.span(), "nothing can follow the pattern with **", "Move it before that one.")
		}
		if p.take("**") {
			n.Rest = p.captureName()
			return
		}
		if p.token.kind == nameToken && p.peek(1).text == "." {
			n.Keys = append(n.Keys, p.dottedValue())
		} else {
			n.Keys = append(n.Keys, p.patternLiteral())
		}
		p.expect(":")
		n.Patterns = append(n.Patterns, p.pattern())
	})
	n.Span = p.from(start)
	return n
}

func (p *parser) classPattern(class ast.Expr) ast.Pattern {
	n := &ast.MatchClass{Class: class}
	p.items(")", func() {
		if p.token.kind == nameToken && p.peek(1).text == "=" {
			n.KwdAttrs = append(n.KwdAttrs, p.ident())
			p.advance()
			n.KwdPatterns = append(n.KwdPatterns, p.pattern())
			return
		}
		if len(n.KwdAttrs) > 0 {
			p.fail(p.token.span(), "a positional pattern follows a keyword pattern",
				"Move it before the keyword patterns.")
		}
		n.Patterns = append(n.Patterns, p.pattern())
	})
	n.Span = p.from(int(class.Where().Start))
	return n
}
