package route

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// endpoint is a method with the decorator route.
type endpoint struct {
	method *ast.FunctionDef
	route  *ast.Call
}

// routeOf finds the call of Odoo's route among a function's decorators, or returns nil.
func routeOf(file pymodules.File, function *ast.FunctionDef) *ast.Call {
	for _, decorator := range function.Decorators {
		if call, isCall := decorator.(*ast.Call); isCall {
			if value, _ := file.Evaluate(call.Func); value.OdooName() == "route" {
				return call
			}
		}
	}
	return nil
}

// controller is a class statement of the pass's file.
type controller struct {
	pymodules.Value
	endpoints []endpoint
	// above are the classes that it derives from, and whole is set if those are all.
	above []pymodules.Value
	whole bool
	// isController is set if Odoo's Controller is among them.
	isController bool
}

// controllerOf is nil for a model, and in a file whose names are not known.
var controllerOf = check.PerVisit(func(p *check.Pass, class *ast.ClassDef) *controller {
	file := facts.PythonFile(p)
	if file == nil || p.IsModel(class) {
		return nil
	}
	found := &controller{Value: pymodules.Value{Node: class, In: *file}}
	for _, statement := range class.Body {
		if method, isMethod := statement.(*ast.FunctionDef); isMethod {
			if route := routeOf(*file, method); route != nil {
				found.endpoints = append(found.endpoints, endpoint{method, route})
			}
		}
	}
	ancestors, whole := found.Ancestors()
	found.above, found.whole = ancestors[1:], whole
	found.isController = found.DerivesFrom("Controller")
	return found
})

// inherited lists the routes that the classes above give to a method, nearest first.
func (c *controller) inherited(method string) (routes []*ast.Call) {
	for _, class := range c.above {
		for _, binding := range class.Scope().Bindings(method) {
			if function, isFunction := binding.Node.(*ast.FunctionDef); isFunction {
				if route := routeOf(class.In, function); route != nil {
					routes = append(routes, route)
				}
			}
		}
	}
	return routes
}

// pathsOf gives the expressions of a route's paths. It is empty if the route names none.
func pathsOf(route *ast.Call) []ast.Expr {
	given := route.Argument("route", 0)
	if given == nil {
		given = route.Argument("routes", -1)
	}
	if items, isList := ast.Items(given); isList || given == nil {
		return items
	}
	return []ast.Expr{given}
}

// inside is the span of a part of a plain string's value, or that of the whole string if it is not written plainly.
func inside(p *check.Pass, constant ast.Expr, start, length int) (at text.Span, isExact bool) {
	written := constant.(*ast.Constant)
	if len(written.Pieces) != 1 || p.File.Written(written.Pieces[0]) != written.Value {
		return written.Span, false
	}
	first := written.Pieces[0].Start + int32(start)
	return text.Span{Start: first, End: first + int32(length)}, true
}

// reportPart reports a name within a string, with the known ones that it may be a slip for.
func reportPart(
	p *check.Pass, constant ast.Expr, start int, name, message string, known func() []string,
) *check.Report {
	at, isExact := inside(p, constant, start, len(name))
	report := p.Report(at, "%s", message)
	if !isExact {
		at = text.Span{}
	}
	if choices := known(); len(choices) > 0 && len(choices) <= 12 {
		report.Remedy("Write one of " + strings.Join(choices, ", ") + ".")
	} else {
		report.Remedy("Correct the name.")
	}
	return report.Nearest(name, at, known)
}

// isInCode reports whether the code of the addon or of a dependency other than base holds all these texts in one file.
func isInCode(p *check.Pass, texts ...string) bool {
	return slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		return addon.Name != "base" && slices.ContainsFunc(facts.CodeOf(p, addon), func(src []byte) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !bytes.Contains(src, []byte(text)) })
		})
	})
}
