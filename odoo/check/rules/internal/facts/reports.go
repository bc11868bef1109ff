package facts

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/syntax/python/ast"
)

// IsRenderedByCode reports whether the addon's own way of rendering reports asks for a name. A report of that name
// then needs no template.
func IsRenderedByCode(p *check.Pass, name string) bool {
	names := namesInRenderers(p)
	return names[name] || names[strings.TrimPrefix(name, p.Addon.Name+".")]
}

// namesInRenderers holds the strings in the conditions of the methods by which the addon renders reports.
var namesInRenderers = check.PerAddon(func(p *check.Pass) wordSet {
	names := wordSet{}
	for _, class := range p.Code(p.Addon).Classes {
		if class.Model != "ir.actions.report" {
			continue
		}
		ast.Walk(p.Open(class.Path).Python(), func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FunctionDef:
				return strings.HasPrefix(node.Name.Name, "_render")
			case *ast.If:
				names.fromStrings(node.Test)
			}
			return true
		})
	}
	return names
})
