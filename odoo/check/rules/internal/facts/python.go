package facts

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// StringOf gives the value of a node that is a plain string.
func StringOf(node ast.Node) (value string, ok bool) {
	if constant, isConstant := node.(*ast.Constant); isConstant && constant.Kind == ast.String {
		return constant.Value, true
	}
	return "", false
}

// CalleeName is the last name of what a call calls, such as ref in self.env.ref(…), or "".
func CalleeName(call *ast.Call) string {
	switch callee := call.Func.(type) {
	case *ast.Name:
		return callee.ID
	case *ast.Attribute:
		return callee.Attr.Name
	}
	return ""
}

// MemberOf gives the attribute of a module that an expression starts with, such as fields.Date in fields.Date.today(),
// or nil.
func MemberOf(module string, expression ast.Expr) *ast.Attribute {
	switch node := expression.(type) {
	case *ast.Call:
		return MemberOf(module, node.Func)
	case *ast.Attribute:
		if name, isName := node.Value.(*ast.Name); isName && name.ID == module {
			return node
		}
		return MemberOf(module, node.Value)
	}
	return nil
}

// expressionOf reads as much of an expression as can be read.
func expressionOf(written string) ast.Expr {
	tree, _ := python.ParseExpression([]byte(written))
	return tree
}

// StringsIn lists the strings in the text of an expression, as far as it can be read.
func StringsIn(expression string) (found []string) {
	ast.Walk(expressionOf(expression), func(node ast.Node) bool {
		if value, ok := StringOf(node); ok {
			found = append(found, value)
		}
		return true
	})
	return found
}

// RunsOnImport is for a Python hook. It reports whether its statement is at the top of the file, and not in a block
// such as a try, which may catch its failure or never run.
func RunsOnImport(p *check.Pass) bool { return len(p.Ancestors()) == 1 }

// ImportedAddon gives the addon in "from odoo.addons.NAME import …", if that surely runs.
// Otherwise the name is empty.
func ImportedAddon(p *check.Pass, statement *ast.ImportFrom) ast.Ident {
	const prefix = "odoo.addons."
	within, ofAddon := strings.CutPrefix(statement.Module.Name, prefix)
	if !ofAddon || statement.Level > 0 || !RunsOnImport(p) || !p.Whole() {
		return ast.Ident{}
	}
	name, _, _ := strings.Cut(within, ".")
	module := statement.Module.Span
	start := module.Start + int32(len("odoo"))
	start += int32(strings.Index(p.File.Written(text.Span{Start: start, End: module.End}), "addons") + len("addons"))
	start += int32(max(strings.Index(p.File.Written(text.Span{Start: start, End: module.End}), name), 0))
	return ast.Ident{Name: name, Span: text.Span{Start: start, End: start + int32(len(name))}}
}

// NamesAny reports whether one of some variables is named under a node.
func NamesAny(top ast.Node, names ...string) (found bool) {
	ast.Walk(top, func(node ast.Node) bool {
		if name, isName := node.(*ast.Name); isName {
			for _, sought := range names {
				found = found || name.ID == sought
			}
		}
		return !found
	})
	return found
}

// WalkOwn is ast.Walk for the statements of a function, without its inner functions and classes.
func WalkOwn(function *ast.FunctionDef, visit func(ast.Node)) {
	for _, statement := range function.Body {
		ast.Walk(statement, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.FunctionDef, *ast.ClassDef, *ast.Lambda:
				return false
			}
			visit(node)
			return true
		})
	}
}
