package python

import (
	"cmp"
	"fmt"
	"slices"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// CompileErrors lists what Python accepts when it parses a file but refuses when it compiles it, such as a return
// outside a function. These stop an import just as the errors of Parse do. At most 50 are listed, in the order of the
// file. Python's limit of about 20 loops and try blocks within each other is not checked, since it differs by version.
func CompileErrors(module *ast.Module) []Error {
	c := &compiler{scope: &scope{kind: moduleScope}, futureImports: leadingFutureImports(module)}
	c.visit = c.node
	c.statements(module.Body)
	c.resolveNonlocals()
	slices.SortStableFunc(c.errors, func(a, b Error) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return c.errors
}

// compiler walks a tree in the order in which Python's compiler does.
type compiler struct {
	scope         *scope
	visit         func(ast.Node) // the method node, bound once
	inIterable    bool           // whether the walk is in what a comprehension loops over
	futureImports map[*ast.ImportFrom]bool
	nonlocals     []nonlocalName
	errors        []Error
}

func (c *compiler) report(where text.Span, message, remedy string) {
	if len(c.errors) < maxProblems {
		c.errors = append(c.errors, Error{where, message, remedy})
	}
}

func (c *compiler) statements(body []ast.Stmt) {
	for _, statement := range body {
		c.node(statement)
	}
}

func (c *compiler) node(n ast.Node) {
	switch n := n.(type) {
	case nil:
	case ast.Stmt:
		c.statement(n)
	case ast.Expr:
		c.expression(n)
	case *ast.WithItem:
		c.node(n.Context)
		c.target(n.Target)
	case *ast.ExceptHandler:
		c.node(n.Type)
		c.bind(n.Name, assigned)
		c.statements(n.Body)
	default:
		ast.Children(n, c.visit)
	}
}

func (c *compiler) statement(n ast.Stmt) {
	switch n := n.(type) {
	case *ast.BadStmt:
		// Nobody knows what its block is in.
	case *ast.FunctionDef:
		c.function(n)
	case *ast.ClassDef:
		c.class(n)
	case *ast.TypeAlias:
		c.target(n.Name)
		c.typeParameters(n.TypeParams)
		c.node(n.Value)
	case *ast.Assign:
		for _, target := range n.Targets {
			c.target(target)
		}
		c.node(n.Value)
	case *ast.AugAssign:
		c.target(n.Target)
		c.node(n.Value)
	case *ast.AnnAssign:
		c.annotatedAssignment(n)
	case *ast.Delete:
		for _, target := range n.Targets {
			c.target(target)
		}
	case *ast.For:
		c.needAsync(n.Async, keywordSpan(n, "async"), "async for")
		c.target(n.Target)
		c.node(n.Iter)
		c.loop(n.Body, n.OrElse)
	case *ast.While:
		c.node(n.Test)
		c.loop(n.Body, n.OrElse)
	case *ast.With:
		c.needAsync(n.Async, keywordSpan(n, "async"), "async with")
		ast.Children(n, c.visit)
	case *ast.Try:
		c.try(n)
	case *ast.Match:
		c.match(n)
	case *ast.Return:
		c.returnStatement(n)
	case *ast.Break:
		c.leaveLoop(n.Span, "break")
	case *ast.Continue:
		c.leaveLoop(n.Span, "continue")
	case *ast.Global:
		c.declare(n)
	case *ast.Import:
		c.bindImports(n.Names)
	case *ast.ImportFrom:
		c.futureImport(n)
		c.bindImports(n.Names)
	default:
		ast.Children(n, c.visit)
	}
}

// keywordSpan is the span of the keyword that starts a node.
func keywordSpan(n ast.Node, keyword string) text.Span {
	return span(int(n.Where().Start), int(n.Where().Start)+len(keyword))
}

func (c *compiler) loop(body, orElse []ast.Stmt) {
	outer := c.scope.inLoop
	c.scope.inLoop = true
	c.statements(body)
	c.scope.inLoop = outer
	c.statements(orElse)
}

const leavesExceptStar = "%s cannot leave an except* block"

func (c *compiler) leaveLoop(where text.Span, keyword string) {
	switch {
	case c.scope.inLoop:
	case c.scope.inExceptStar:
		c.report(where, fmt.Sprintf(leavesExceptStar, keyword), "Move it after the try.")
	default:
		c.report(where, keyword+" is outside a loop", "Indent it into the loop, or use return.")
	}
}

func (c *compiler) returnStatement(n *ast.Return) {
	keyword := keywordSpan(n, "return")
	if c.scope.kind != functionScope {
		c.report(keyword, "return is outside a function", "Indent it into the function.")
	} else if c.scope.inExceptStar {
		c.report(keyword, fmt.Sprintf(leavesExceptStar, "return"), "Move it after the try.")
	}
	if n.Value != nil {
		c.scope.returnsValue = &keyword
	}
	c.node(n.Value)
}

func (c *compiler) try(n *ast.Try) {
	c.statements(n.Body)
	c.statements(n.OrElse)
	inLoop, inExceptStar := c.scope.inLoop, c.scope.inExceptStar
	if n.Star {
		c.scope.inLoop, c.scope.inExceptStar = false, true
	}
	for i, handler := range n.Handlers {
		if handler.Type == nil && i < len(n.Handlers)-1 {
			c.report(keywordSpan(handler, "except"), "an except that names no exception must be the last",
				"Move it down.")
		}
		c.node(handler)
	}
	c.scope.inLoop, c.scope.inExceptStar = inLoop, inExceptStar
	c.statements(n.Final)
}

func (c *compiler) needAsync(needed bool, where text.Span, what string) {
	if needed && !c.scope.async {
		c.report(where, what+" is outside an async function", "Remove the keyword, or write async def.")
	}
}

func (c *compiler) function(n *ast.FunctionDef) {
	c.bind(n.Name, assigned)
	c.elements(n.Decorators)
	c.typeParameters(n.TypeParams)
	c.node(n.Returns)
	c.enterFunction(n.Args, n.Async)
	c.statements(n.Body)
	if s := c.scope; s.async && s.yields && s.returnsValue != nil {
		c.report(*s.returnsValue, "an async function that yields cannot return a value",
			"Yield the value, then return.")
	}
	c.leave()
}

// enterFunction visits what the outer scope evaluates of the parameters, and opens the function's scope.
func (c *compiler) enterFunction(args []*ast.Arg, async bool) {
	for _, arg := range args {
		c.element(arg.Annotation)
		c.node(arg.Default)
	}
	c.enter(functionScope)
	c.scope.async = async
	for _, arg := range args {
		if c.scope.names[arg.Name.Name]&parameter != 0 {
			c.report(arg.Name.Span, fmt.Sprintf("the parameter %s is repeated", arg.Name.Name), "Rename or remove one.")
		}
		c.bind(arg.Name, parameter)
	}
}

func (c *compiler) class(n *ast.ClassDef) {
	c.bind(n.Name, assigned)
	c.elements(n.Decorators)
	c.typeParameters(n.TypeParams)
	c.arguments(n.Bases, n.Keywords)
	c.enter(classScope)
	c.statements(n.Body)
	c.leave()
}

func (c *compiler) typeParameters(parameters []*ast.TypeParam) {
	seen, defaults := map[string]bool{}, false
	for _, n := range parameters {
		if seen[n.Name.Name] {
			c.report(n.Name.Span, fmt.Sprintf("the type parameter %s is repeated", n.Name.Name),
				"Rename or remove one.")
		} else if defaults && n.Default == nil {
			c.report(n.Name.Span, "a type parameter without a default follows one with a default", "Give it a default.")
		}
		seen[n.Name.Name], defaults = true, defaults || n.Default != nil
		c.node(n.Bound)
		c.element(n.Default)
	}
}

func isFutureImport(n *ast.ImportFrom) bool { return n.Level == 0 && n.Module.Name == "__future__" }

// leadingFutureImports returns those that only a docstring comes before.
func leadingFutureImports(module *ast.Module) map[*ast.ImportFrom]bool {
	leading, body := map[*ast.ImportFrom]bool{}, module.Body
	if ast.Docstring(body) != nil {
		body = body[1:]
	}
	for _, statement := range body {
		n, isImport := statement.(*ast.ImportFrom)
		if !isImport || !isFutureImport(n) {
			break
		}
		leading[n] = true
	}
	return leading
}

var futureFeatures = wordSet(`nested_scopes generators division absolute_import with_statement print_function
	unicode_literals barry_as_FLUFL generator_stop annotations`)

func (c *compiler) futureImport(n *ast.ImportFrom) {
	if !isFutureImport(n) {
		return
	}
	if !c.futureImports[n] {
		c.report(n.Span, "an import from __future__ must be the first statement of the file", "Move it to the top.")
	}
	for _, alias := range n.Names {
		if name := alias.Name.Name; name != "" && !futureFeatures[name] {
			c.report(alias.Name.Span, fmt.Sprintf("__future__ has no feature %s", name),
				"Correct the name, or remove it.")
		}
	}
}
