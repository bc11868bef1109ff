package orm

import (
	"oduit-ls/odoo/syntax/python/ast"
)

// CallsSuper reports whether the method, in the text of its file, goes on to the next of its name.
func (m Method) CallsSuper(src []byte) (found bool) {
	holdsSuper := map[string]bool{}
	// The result of super() may be kept under a name, or given a context, before the call.
	var isSuper func(value ast.Expr) bool
	isSuper = func(value ast.Expr) bool {
		switch value := value.(type) {
		case *ast.Name:
			return holdsSuper[value.ID]
		case *ast.IfExp:
			return isSuper(value.Body) || isSuper(value.OrElse)
		case *ast.Call:
			if method, isMethod := value.Func.(*ast.Attribute); isMethod {
				return keepsRecords[method.Attr.Name] && isSuper(method.Value)
			}
			return ast.LastName(value.Func) == "super"
		}
		return false
	}
	for _, statement := range m.Function.Body(src) {
		ast.Walk(statement, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Assign:
				if target, isPlain := n.Targets[0].(*ast.Name); isPlain && isSuper(n.Value) {
					holdsSuper[target.ID] = true
				}
			case *ast.Attribute:
				found = found || n.Attr.Name == m.Function.Name && isSuper(n.Value)
			}
			return !found
		})
	}
	return found
}

// keepsRecords holds the methods that give the same records in another environment.
var keepsRecords = map[string]bool{
	"sudo": true, "with_company": true, "with_context": true, "with_env": true, "with_user": true,
}
