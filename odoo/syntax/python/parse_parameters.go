package python

import (
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// signature is the parameters that have been read, and what they allow next.
type signature struct {
	args      []*ast.Arg
	annotated bool // false in a lambda

	slash, star, defaults, closed bool
	bareStar                      *text.Span // a star that no parameter has followed yet
}

func (p *parser) functionParameters() []*ast.Arg {
	s := signature{annotated: true}
	p.items(")", func() { p.parameter(&s) })
	p.checkBareStar(&s)
	return s.args
}

func (p *parser) lambdaParameters() []*ast.Arg {
	var s signature
	for more := true; more && !p.at(":") && !p.atEnd(); more = p.take(",") {
		p.parameter(&s)
	}
	p.checkBareStar(&s)
	return s.args
}

func (p *parser) checkBareStar(s *signature) {
	if s.bareStar != nil {
		p.fail(*s.bareStar, "a named parameter must follow a bare *", "Add one, or remove the star.")
	}
}

func (p *parser) parameter(s *signature) {
	first := p.token.span()
	if s.closed {
		p.fail(first, "no parameter can follow the one with **", "Move it before that one.")
	}
	switch {
	case p.take("/"):
		if s.slash || s.star || len(s.args) == 0 {
			p.fail(first, "a / must follow a parameter, only once, and before any *", "Move it, or remove it.")
			return
		}
		s.slash = true
		p.note(ast.PositionalOnlySlash, first)
		for _, arg := range s.args {
			arg.Kind = ast.PositionalOnly
		}
	case p.take("**"):
		s.closed = true
		p.namedParameter(s, ast.KwArg)
	case p.take("*"):
		if s.star {
			p.fail(first, "only one parameter can have a single *", "Remove this star.")
		}
		s.star = true
		if p.token.kind == nameToken {
			p.namedParameter(s, ast.VarArg)
		} else {
			bare := first
			s.bareStar = &bare
		}
	case s.star:
		s.bareStar = nil
		p.namedParameter(s, ast.KeywordOnly)
	default:
		arg := p.namedParameter(s, ast.Positional)
		if arg.Default == nil && s.defaults {
			p.fail(arg.Span, "a parameter without a default follows one with a default",
				"Give it a default, or move it before those that have one.")
		}
		s.defaults = s.defaults || arg.Default != nil
	}
}

func (p *parser) namedParameter(s *signature, kind ast.ArgKind) *ast.Arg {
	start := p.token.start
	arg := &ast.Arg{Kind: kind, Name: p.ident()}
	if s.annotated && p.take(":") {
		if kind == ast.VarArg {
			arg.Annotation = p.starExpression()
			if isStarred(arg.Annotation) {
				p.note(ast.StarInAnnotation, arg.Annotation.Where())
			}
		} else {
			arg.Annotation = p.expression()
		}
	}
	arg.Span = p.from(start)
	if p.take("=") {
		if kind == ast.VarArg || kind == ast.KwArg {
			p.fail(arg.Span, "a parameter with a star cannot have a default", "Remove the default.")
		}
		arg.Default = p.expression()
	}
	s.args = append(s.args, arg)
	return arg
}

// typeParameters reads the square brackets after the name of a function, a class or a type, if they are there.
func (p *parser) typeParameters() (parameters []*ast.TypeParam) {
	start := p.token.start
	if !p.at("[") {
		return nil
	}
	if p.items("]", func() { parameters = append(parameters, p.typeParameter()) }); len(parameters) == 0 {
		p.fail(p.from(start), "the list of type parameters is empty", "Remove the square brackets.")
	}
	p.note(ast.TypeParameters, p.from(start))
	return parameters
}

func (p *parser) typeParameter() *ast.TypeParam {
	start, n := p.token.start, &ast.TypeParam{}
	if p.at("*") || p.at("**") {
		n.Stars = len(p.token.text)
		p.advance()
	}
	n.Name = p.ident()
	if n.Stars == 0 && p.take(":") {
		n.Bound = p.expression()
	}
	if p.take("=") {
		if n.Stars == 1 {
			n.Default = p.starExpression()
		} else {
			n.Default = p.expression()
		}
		p.note(ast.TypeParameterDefault, p.from(start))
	}
	n.Span = p.from(start)
	return n
}
