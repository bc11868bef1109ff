package port

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the code that reads or sets what a field holds for a company by default.

// portProperties rewrites a function that uses ir.property for such defaults alone.
func portProperties(p *check.Pass, function *ast.FunctionDef) {
	const properties = "ir.property"
	if p.On(series.PropertiesAreRecords) || !slices.Contains(ast.Strings(function), properties) {
		return
	}
	var edits []edit.Edit
	var first text.Span
	isWhole := true
	ast.Walk(function, func(node ast.Node) bool {
		if constant, isConstant := node.(*ast.Constant); isConstant && constant.Value == properties && len(constant.Pieces) == 1 {
			first, edits = constant.Pieces[0], append(edits, fix.Replace(constant.Pieces[0], "ir.default"))
		} else if call, isCall := node.(*ast.Call); isCall {
			method, isMethod := call.Func.(*ast.Attribute)
			if isMethod && ownerAt(p, method.Attr.Span.End) == properties && !slices.Contains([]string{"sudo", "with_company", "with_context"}, method.Attr.Name) {
				rewritten := asDefault(p, call, method)
				isWhole, edits = isWhole && rewritten != nil, append(edits, rewritten...)
			}
		}
		return true
	})
	if isWhole && len(edits) > 1 {
		isRewritten(p)[first.End] = true
		changed(p, series.PropertiesAreRecords, first, properties, "Keep the defaults in ir.default").PortFix("Write ir.default", edits...)
	}
}

// ownerAt is like modelAt, for a model that need not exist.
func ownerAt(p *check.Pass, end int32) string {
	if ref := membersByEnd(p)[end]; ref != nil && len(ref.Owner.Via) == 0 {
		return ref.Owner.Model
	}
	return ""
}

// asDefault is nil for a call that does more than read or set a default.
func asDefault(p *check.Pass, call *ast.Call, method *ast.Attribute) []edit.Edit {
	field, model, env := call.Argument("name", 0), call.Argument("model", 1), environmentOf(p, method)
	if field == nil || model == nil || env == "" {
		return nil
	}
	name, modelName := p.File.Written(field.Where()), p.File.Written(model.Where())
	fromName := text.Span{Start: method.Attr.Span.Start, End: call.Span.End}
	switch value := call.Argument("value", 2); {
	case method.Attr.Name == "_get" && len(call.Args)+len(call.Keywords) == 2:
		// A new record has the defaults, as records where the field holds such.
		return []edit.Edit{fix.Replace(fromName, "env["+modelName+"].new()["+name+"]")}
	case method.Attr.Name == "_set_default" && value != nil && isRepeatable(p, value):
		company := "False"
		if given := call.Argument("company", 3); given != nil {
			company = "int(" + p.File.Written(given.Where()) + ")"
		}
		written := p.File.Written(value.Where())
		return []edit.Edit{fix.Replace(method.Attr.Span, "set"), inBrackets(p, text.Span{Start: method.Span.End, End: call.Span.End},
			[]string{modelName, name, "getattr(" + written + `, "id", ` + written + ")", "company_id=" + company})}
	}
	return nil
}
