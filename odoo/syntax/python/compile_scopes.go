package python

import (
	"fmt"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope // also that of a lambda
	comprehensionScope
)

// nameUse is a set of flags for what a scope has done with a name so far.
type nameUse uint8

const (
	used nameUse = 1 << iota
	assigned
	imported
	parameter
	declaredGlobal
	declaredNonlocal
)

type scope struct {
	kind   scopeKind
	parent *scope
	names  map[string]nameUse

	async, yields        bool
	inLoop, inExceptStar bool
	returnsValue         *text.Span // a return that has a value
}

func (s *scope) note(name string, use nameUse) {
	if s.names == nil {
		s.names = map[string]nameUse{}
	}
	s.names[name] |= use
}

func (c *compiler) enter(kind scopeKind) { c.scope = &scope{kind: kind, parent: c.scope} }

func (c *compiler) leave() { c.scope = c.scope.parent }

func (c *compiler) bind(name ast.Ident, use nameUse) {
	if name.Name != "" {
		c.refuseDebug(name)
		c.scope.note(name.Name, use)
	}
}

func (c *compiler) refuseDebug(name ast.Ident) {
	if name.Name == "__debug__" {
		c.report(name.Span, "__debug__ cannot be changed", "Use another name.")
	}
}

func (c *compiler) bindImports(aliases []*ast.Alias) {
	for _, alias := range aliases {
		name := alias.AsName
		if name.Name == "" {
			name = alias.Name
			name.Name, _, _ = strings.Cut(name.Name, ".")
		}
		if name.Name == "*" && c.scope.kind != moduleScope {
			c.report(name.Span, "import * is not allowed in a function or a class", "Import the names one by one.")
		}
		c.bind(name, imported)
	}
}

func (c *compiler) annotatedAssignment(n *ast.AnnAssign) {
	if name, plain := n.Target.(*ast.Name); plain && c.scope.kind != moduleScope && name.Span.Start == n.Span.Start {
		if c.scope.names[name.ID]&(declaredGlobal|declaredNonlocal) != 0 {
			c.report(name.Span, fmt.Sprintf("%s is global or nonlocal, and cannot be annotated here", name.ID),
				"Remove the annotation.")
		}
	}
	c.target(n.Target)
	c.node(n.Annotation)
	c.node(n.Value)
}

// nonlocalName can be judged only at the end, since the outer function may bind it further down.
type nonlocalName struct {
	ast.Ident
	scope *scope
}

func (c *compiler) declare(n *ast.Global) {
	keyword, own, other := "global", declaredGlobal, declaredNonlocal
	if n.Nonlocal {
		keyword, own, other = "nonlocal", declaredNonlocal, declaredGlobal
	}
	for _, name := range n.Names {
		switch before := c.scope.names[name.Name]; {
		case name.Name == "":
		case before&parameter != 0:
			c.report(name.Span, fmt.Sprintf("%s is a parameter and cannot be %s", name.Name, keyword),
				"Rename the parameter.")
		case before&(used|assigned) != 0:
			c.report(name.Span, fmt.Sprintf("%s is used before it is declared %s", name.Name, keyword),
				"Move the declaration above the first use.")
		case before&other != 0:
			c.report(name.Span, fmt.Sprintf("%s is both global and nonlocal", name.Name), "Remove one declaration.")
		case n.Nonlocal:
			c.nonlocals = append(c.nonlocals, nonlocalName{name, c.scope})
		}
		c.scope.note(name.Name, own)
	}
}

func (c *compiler) resolveNonlocals() {
	for _, name := range c.nonlocals {
		if !name.isBound() {
			c.report(name.Span, fmt.Sprintf("%s is nonlocal, but no function around it has such a variable", name.Name),
				"Assign it in the outer function, or write global.")
		}
	}
}

func (n nonlocalName) isBound() bool {
	for outer := n.scope.parent; outer != nil; outer = outer.parent {
		switch use := outer.names[n.Name]; {
		case outer.kind == classScope && (n.Name == "__class__" || n.Name == "__classdict__"):
			return true
		case outer.kind != functionScope:
		case use&declaredGlobal != 0:
			return false
		case use&^used != 0:
			return true
		}
	}
	return false
}
