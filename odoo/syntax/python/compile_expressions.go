package python

import (
	"fmt"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

func (c *compiler) expression(n ast.Expr) {
	switch n := n.(type) {
	case *ast.Name:
		c.scope.note(n.ID, used)
	case *ast.Starred:
		c.report(n.Span, "a starred expression must be in a list, a tuple, a set or a call",
			"Remove the star, or add a comma.")
		c.node(n.Value)
	case *ast.Tuple:
		c.elements(n.Elts)
	case *ast.List:
		c.elements(n.Elts)
	case *ast.Set:
		c.elements(n.Elts)
	case *ast.Call:
		c.node(n.Func)
		c.arguments(n.Args, n.Keywords)
	case *ast.Lambda:
		c.enterFunction(n.Args, false)
		c.node(n.Body)
		c.leave()
	case *ast.Comprehension:
		c.comprehension(n)
	case *ast.NamedExpr:
		c.namedExpression(n)
	case *ast.Await:
		c.awaits(keywordSpan(n, "await"), "await")
		c.node(n.Value)
	case *ast.Yield:
		c.yield(n)
	default:
		ast.Children(n, c.visit)
	}
}

// element visits an expression that may have a star.
func (c *compiler) element(n ast.Expr) {
	if starred, hasStar := n.(*ast.Starred); hasStar {
		n = starred.Value
	}
	c.node(n)
}

func (c *compiler) elements(all []ast.Expr) {
	for _, n := range all {
		c.element(n)
	}
}

func (c *compiler) arguments(args []ast.Expr, keywords []*ast.Keyword) {
	c.elements(args)
	seen := map[string]bool{}
	for _, keyword := range keywords {
		name := keyword.Arg.Name
		if name != "" && seen[name] {
			c.report(keyword.Arg.Span, fmt.Sprintf("the keyword argument %s is repeated", name),
				"Remove one of the two.")
		}
		seen[name] = true
		c.refuseDebug(keyword.Arg)
		c.node(keyword.Value)
	}
}

func (c *compiler) yield(n *ast.Yield) {
	switch keyword := keywordSpan(n, "yield"); {
	case c.scope.kind == comprehensionScope:
		c.report(keyword, "yield is not allowed in a comprehension", "Write a loop in its place.")
	case c.scope.kind != functionScope:
		c.report(keyword, "yield is outside a function", "Indent it into the function.")
	case c.scope.async && n.From:
		c.report(keyword, "yield from is not allowed in an async function", "Write a loop that yields each value.")
	}
	c.scope.yields = true
	c.node(n.Value)
}

// awaits notes what needs an async function. A comprehension passes that need on to the scope around it.
func (c *compiler) awaits(where text.Span, what string) {
	if c.scope.kind == comprehensionScope {
		c.scope.async = true
	} else {
		c.needAsync(true, where, what)
	}
}

func (c *compiler) comprehension(n *ast.Comprehension) {
	for i, generator := range n.Generators {
		outer := c.inIterable
		c.inIterable = true
		c.node(generator.Iter)
		c.inIterable = outer
		// The first iterable is evaluated outside the comprehension.
		if i == 0 {
			c.enter(comprehensionScope)
		}
		c.scope.async = c.scope.async || generator.Async
		c.target(generator.Target)
		c.elements(generator.Ifs)
	}
	c.node(n.Key)
	c.element(n.Elt)
	async := c.scope.async
	c.leave()
	if async && n.Kind != ast.GeneratorExp {
		c.awaits(n.Span, "an async comprehension")
	}
}

func (c *compiler) namedExpression(n *ast.NamedExpr) {
	const remedy = "Assign the value in a statement of its own."
	if c.inIterable {
		c.report(n.Target.Span, ":= is not allowed in what a comprehension loops over", remedy)
	}
	owner := c.scope
	for ; owner.kind == comprehensionScope; owner = owner.parent {
		if owner.names[n.Target.ID]&assigned != 0 {
			c.report(n.Target.Span, fmt.Sprintf(":= cannot assign to the loop variable %s", n.Target.ID),
				"Use another name.")
		}
	}
	if owner != c.scope && owner.kind == classScope {
		c.report(n.Target.Span, ":= is not allowed in a comprehension in the body of a class", remedy)
	}
	c.refuseDebug(ast.Ident{Name: n.Target.ID, Span: n.Target.Span})
	owner.note(n.Target.ID, assigned)
	c.node(n.Value)
}

// target visits what is assigned to or deleted.
func (c *compiler) target(n ast.Expr) {
	switch n := n.(type) {
	case *ast.Name:
		c.bind(ast.Ident{Name: n.ID, Span: n.Span}, assigned)
	case *ast.Tuple:
		c.unpack(n.Elts)
	case *ast.List:
		c.unpack(n.Elts)
	case *ast.Starred:
		c.report(n.Span, "a starred target must be in a list or a tuple", "Remove the star, or add a comma.")
		c.target(n.Value)
	default:
		c.node(n)
	}
}

func (c *compiler) unpack(targets []ast.Expr) {
	stars := 0
	for _, target := range targets {
		if starred, hasStar := target.(*ast.Starred); hasStar {
			if stars++; stars == 2 {
				c.report(starred.Span, "only one target of an assignment can have a star", "Remove one of the stars.")
			}
			target = starred.Value
		}
		c.target(target)
	}
}
