package names

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
)

// flow visits the nodes whose parts may be passed over or repeated, and any other node.
func (r *resolver) flow(node ast.Node) {
	switch node := node.(type) {
	case *ast.If:
		r.expressions(node.Test)
		doubtful := asksAboutTheSystem(node.Test)
		r.branch(doubtful, func() { r.statements(node.Body) })
		if len(node.OrElse) > 0 {
			r.branch(doubtful, func() { r.statements(node.OrElse) })
		}
	case *ast.IfExp:
		r.expressions(node.Test)
		doubtful := asksAboutTheSystem(node.Test)
		r.branch(doubtful, func() { r.expressions(node.Body) })
		r.branch(doubtful, func() { r.expressions(node.OrElse) })
	case *ast.BoolOp:
		r.expressions(node.Values[0])
		for _, value := range node.Values[1:] {
			r.branch(false, func() { r.expressions(value) })
		}
	case *ast.For:
		r.expressions(node.Iter)
		r.repeat(func() {
			r.assign(node.Target, Binding{})
			r.statements(node.Body)
		})
		r.branch(false, func() { r.statements(node.OrElse) })
	case *ast.While:
		r.repeat(func() {
			r.expressions(node.Test)
			r.statements(node.Body)
		})
		r.branch(false, func() { r.statements(node.OrElse) })
	case *ast.With:
		r.with(node)
	case *ast.Try:
		r.try(node)
	case *ast.Assert:
		r.expressions(node.Test)
		r.branch(false, func() { r.expressions(node.Msg) })
	case *ast.MatchCase:
		r.branch(false, func() { ast.Children(node, r.visitChild) })
	case *ast.Return:
		r.expressions(node.Value)
		r.returned = true
	default:
		ast.Children(node, r.visitChild)
	}
}

// inBlock runs some steps in a block of their own. What they change of the place holds only there.
func (r *resolver) inBlock(steps func()) {
	outer, inner := r.here, &block{start: r.clock + 1}
	r.here.block = inner
	steps()
	inner.end, r.here = r.clock, outer
}

func (r *resolver) branch(doubtful bool, steps func()) {
	r.inBlock(func() {
		r.here.Conditional, r.here.Doubtful = true, r.here.Doubtful || doubtful
		steps()
	})
}

func (r *resolver) repeat(steps func()) {
	r.branch(false, func() {
		if r.here.loop == nil {
			r.here.loop = r.here.block
		}
		steps()
	})
}

func (r *resolver) with(statement *ast.With) {
	var suppressed Errors
	for _, item := range statement.Items {
		r.visit(item)
		if call, isCall := item.Context.(*ast.Call); isCall && ast.LastName(call.Func) == "suppress" {
			suppressed |= errorsIn(call.Args...)
		}
	}
	if suppressed == 0 {
		r.statements(statement.Body)
		return
	}
	r.catching(suppressed, statement.Body)
}

func (r *resolver) catching(caught Errors, body []ast.Stmt) {
	r.inBlock(func() {
		r.here.Caught |= caught
		r.statements(body)
	})
}

func (r *resolver) try(statement *ast.Try) {
	var caught Errors
	for _, handler := range statement.Handlers {
		if handler.Type == nil {
			caught |= AnyError
		}
		caught |= errorsIn(handler.Type)
	}
	r.catching(caught, statement.Body)
	for _, handler := range statement.Handlers {
		// What follows a failed import is mostly meant for another version.
		r.branch(errorsIn(handler.Type)&(NameError|AttributeError) != 0, func() {
			r.here.Caught |= errorsIn(handler.Type) & ImportError
			r.expressions(handler.Type)
			r.bind(handler.Name.Name, Binding{only: r.here.block})
			r.statements(handler.Body)
		})
	}
	r.branch(false, func() { r.statements(statement.OrElse) })
	r.statements(statement.Final)
}

var errorsByName = map[string]Errors{
	"NameError": NameError, "UnboundLocalError": NameError, "ImportError": ImportError,
	"ModuleNotFoundError": ImportError, "AttributeError": AttributeError, "TypeError": TypeError,
	"Exception": AnyError, "BaseException": AnyError,
}

func errorsIn(types ...ast.Expr) (found Errors) {
	for _, written := range types {
		items, _ := ast.Items(written)
		found |= errorsByName[ast.LastName(written)] | errorsIn(items...)
	}
	return found
}

var systemQuestions = []string{
	"TYPE_CHECKING", "__name__", "hasattr", "getattr", "platform", "os", "sys", "release", "locals", "globals",
	"PY2", "PY3",
}

// asksAboutTheSystem reports whether a test seems to choose between platforms or versions, or is a constant.
func asksAboutTheSystem(test ast.Expr) (asks bool) {
	if _, isConstant := test.(*ast.Constant); isConstant {
		return true
	}
	ast.Walk(test, func(node ast.Node) bool {
		if expression, isExpression := node.(ast.Expr); isExpression {
			name := ast.LastName(expression)
			asks = asks || slices.Contains(systemQuestions, name) || strings.Contains(name, "version") ||
				strings.Contains(name, "VERSION")
		}
		_, isChoice := node.(*ast.IfExp) // it has asked for itself
		return !asks && !isChoice
	})
	return asks
}
