package facts

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

// announcedFields holds the names that a model's overrides of fields_get may add to their result: the keys that they
// assign to, and the keys whose value is a dict. Odoo lets a view show such a field.
var announcedFields = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]bool {
	names := map[string]bool{}
	for _, method := range model.Chain("fields_get") {
		if method.Addon == "" {
			continue // Odoo's own lists the fields that there are
		}
		ast.Walk(p.Open(method.Path).Python(), func(node ast.Node) bool {
			function, isFunction := node.(*ast.FunctionDef)
			if isFunction && function.Name.Span == method.Function.NameSpan {
				noteKeys(function, names)
			}
			return !isFunction
		})
	}
	return names
})

func noteKeys(function *ast.FunctionDef, names map[string]bool) {
	note := func(key ast.Node) {
		if name, ok := StringOf(key); ok {
			names[name] = true
		}
	}
	ast.Walk(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Assign:
			for _, target := range node.Targets {
				if subscript, ok := target.(*ast.Subscript); ok {
					note(subscript.Slice)
				}
			}
		case *ast.Dict:
			for i, value := range node.Values {
				if _, describes := value.(*ast.Dict); describes {
					note(node.Keys[i])
				}
			}
		case *ast.Call:
			if CalleeName(node) == "setdefault" && len(node.Args) > 0 {
				note(node.Args[0])
			}
		case *ast.For:
			// The key may be the variable of a loop over names.
			ast.Children(node.Iter, note)
		}
		return true
	})
}
