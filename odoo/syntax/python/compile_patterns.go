package python

import (
	"fmt"
	"maps"

	"oduit-ls/odoo/syntax/python/ast"
)

func (c *compiler) match(n *ast.Match) {
	c.node(n.Subject)
	for i, branch := range n.Cases {
		c.pattern(branch.Pattern, captures{}, branch.Guard != nil || i == len(n.Cases)-1)
		c.node(branch.Guard)
		c.statements(branch.Body)
	}
}

// captures is the names that a pattern binds.
type captures map[string]ast.Ident

func (c *compiler) capture(name ast.Ident, bound captures) {
	if name.Name == "" {
		return
	}
	if _, repeated := bound[name.Name]; repeated {
		c.report(name.Span, fmt.Sprintf("the pattern binds %s twice", name.Name),
			"Use another name, and compare in a guard.")
	}
	bound[name.Name] = name
	c.bind(name, assigned)
}

// pattern visits a pattern. One that matches everything is allowed only where nothing else would be tried after it.
func (c *compiler) pattern(n ast.Pattern, bound captures, mayMatchAll bool) {
	switch n := n.(type) {
	case *ast.MatchValue:
		c.patternValue(n.Value)
	case *ast.MatchStar:
		c.capture(n.Name, bound)
	case *ast.MatchAs:
		if n.Pattern == nil && !mayMatchAll {
			c.report(n.Span, "this pattern matches everything, so those after it are never tried",
				"Move it to the end. To compare with a constant, use a dotted name.")
		}
		c.pattern(n.Pattern, bound, mayMatchAll)
		c.capture(n.Name, bound)
	case *ast.MatchOr:
		c.alternatives(n, bound, mayMatchAll)
	case *ast.MatchSequence:
		stars := 0
		for _, part := range n.Patterns {
			if _, starred := part.(*ast.MatchStar); starred {
				if stars++; stars == 2 {
					c.report(part.Where(), "only one part of a pattern can have a star", "Remove one of the stars.")
				}
			}
		}
		c.patterns(n.Patterns, bound)
	case *ast.MatchMapping:
		c.mappingKeys(n.Keys)
		c.patterns(n.Patterns, bound)
		c.capture(n.Rest, bound)
	case *ast.MatchClass:
		c.node(n.Class)
		seen := map[string]bool{}
		for _, attribute := range n.KwdAttrs {
			if seen[attribute.Name] {
				c.report(attribute.Span, fmt.Sprintf("the pattern repeats the attribute %s", attribute.Name),
					"Remove one.")
			}
			seen[attribute.Name] = true
		}
		c.patterns(n.Patterns, bound)
		c.patterns(n.KwdPatterns, bound)
	}
}

func (c *compiler) patterns(parts []ast.Pattern, bound captures) {
	for _, part := range parts {
		c.pattern(part, bound, true)
	}
}

func (c *compiler) patternValue(value ast.Expr) {
	if _, formatted := value.(*ast.JoinedStr); formatted {
		c.report(value.Where(), "a pattern cannot hold an f-string", "Compare in a guard.")
	}
	c.node(value)
}

// mappingKeys finds the keys that are written alike. Python also takes 1, 1.0 and True for the same key.
func (c *compiler) mappingKeys(keys []ast.Expr) {
	type literal struct {
		kind  ast.ConstantKind
		value string
	}
	seen := map[literal]bool{}
	for _, key := range keys {
		c.patternValue(key)
		if constant, isConstant := key.(*ast.Constant); isConstant {
			written := literal{constant.Kind, constant.Value}
			if seen[written] {
				c.report(constant.Span, "the pattern repeats a key", "Remove one of the two.")
			}
			seen[written] = true
		}
	}
}

func (c *compiler) alternatives(n *ast.MatchOr, bound captures, mayMatchAll bool) {
	var first captures
	for i, alternative := range n.Patterns {
		own := captures{}
		c.pattern(alternative, own, mayMatchAll && i == len(n.Patterns)-1)
		if i == 0 {
			first = own
		} else if !maps.EqualFunc(first, own, func(_, _ ast.Ident) bool { return true }) {
			c.report(alternative.Where(), "the alternatives of a pattern must bind the same names",
				"Write a case for each.")
		}
	}
	for _, name := range first {
		c.capture(name, bound)
	}
}
