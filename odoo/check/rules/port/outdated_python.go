package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports calls and values, in code and in tests.

func portPython(p *check.Pass) {
	if len(p.File.SyntaxErrors()) > 0 {
		return
	}
	portHooks(p)
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportFrom:
			portImport(p, n)
		case *ast.ClassDef:
			portModelClass(p, n)
		case *ast.Call:
			portCall(p, n)
		case *ast.Attribute:
			portAttribute(p, n)
		case *ast.Subscript:
			portFirstName(p, n)
		case *ast.Dict:
			portValues(p, n)
		case *ast.Tuple:
			portCondition(p, n)
		case *ast.Compare:
			portProductComparison(p, n)
		}
		return true
	})
}

// rewrite reports an old form that has a plain successor, unless the series still has it.
func rewrite(p *check.Pass, old series.Range, name ast.Ident, successor string, edits ...edit.Edit) {
	if !p.On(old) && !isRewritten(p)[name.Span.End] {
		isRewritten(p)[name.Span.End] = true
		changed(p, old, name.Span, name.Name, "Write "+successor).SafeFix("Write "+successor, edits...)
	}
}

func rename(p *check.Pass, old series.Range, name ast.Ident, successor string) {
	rewrite(p, old, name, successor, fix.Replace(name.Span, successor))
}

// modelAt is the model whose member a name certainly is, or empty.
func modelAt(p *check.Pass, end int32) string {
	if ref := membersByEnd(p)[end]; ref != nil && ref.Certainty == refs.Certain && ref.Owner.In(p.Schema()) != nil {
		return ref.Owner.In(p.Schema()).Name
	}
	return ""
}

func keywordOf(call *ast.Call, name string) *ast.Keyword {
	if at := slices.IndexFunc(call.Keywords, func(keyword *ast.Keyword) bool { return keyword.Arg.Name == name }); at >= 0 {
		return call.Keywords[at]
	}
	return nil
}

func isSuper(e ast.Expr) bool {
	call, isCall := e.(*ast.Call)
	return isCall && facts.IsName(call.Func, "super")
}

func portCall(p *check.Pass, call *ast.Call) {
	renameKeyword := func(old series.Range, name, successor string) {
		if keyword := keywordOf(call, name); keyword != nil {
			rename(p, old, keyword.Arg, successor)
		}
	}
	switch ast.LastName(call.Func) {
	case "Many2one", "One2many", "Many2many":
		renameKeyword(series.AutoJoin, "auto_join", "bypass_search_access")
	}
	method, isMethod := call.Func.(*ast.Attribute)
	if !isMethod {
		return
	}
	name, model := method.Attr, modelAt(p, method.Attr.Span.End)
	// An override passes on what it is given, so its call of super changes with its own parameters.
	if isSuper(method.Value) {
		return
	}
	ofEnvironment := func(old series.Range, successor string) {
		rewrite(p, old, name, successor, fix.Replace(text.Span{Start: name.Span.Start, End: call.Span.End}, successor))
	}
	switch name.Name {
	case "flush", "recompute":
		if model != "" || keywordOf(call, "fnames") != nil {
			ofEnvironment(series.OneFlushMethod, "env.flush_all()")
		}
	case "invalidate_cache", "refresh":
		if model != "" || name.Name != "refresh" {
			ofEnvironment(series.OneFlushMethod, "env.invalidate_all()")
		}
	case "clear_caches":
		if model != "" {
			ofEnvironment(series.ModelsClearCaches, "env.registry.clear_cache()")
		}
	case "user_has_groups":
		rewrite(p, series.UserHasGroups, name, "env.user.has_groups", fix.Replace(name.Span, "env.user.has_groups"))
		renameKeyword(series.UserHasGroups, "groups", "group_spec")
	case "name_get":
		pairs := "[(record.id, record.display_name) for record in " + p.File.Written(text.Span{Start: call.Span.Start, End: name.Span.Start - 1}) + "]"
		rewrite(p, series.NameGetIsCalled, name, "display_name", fix.Replace(call.Span, pairs))
	case "get_xml_id":
		rename(p, series.GetXMLID, name, "get_external_id")
	case "xmlid_to_res_id", "xmlid_to_res_model_res_id", "xmlid_lookup":
		rename(p, series.PublicXMLIDMethods, name, "_"+name.Name)
	case "get_object_reference":
		rename(p, series.PublicXMLIDMethods, name, "check_object_reference")
	case "get":
		if model == "ir.default" {
			rename(p, series.PublicDefaultsGet, name, "_get")
		}
	case "message_post_with_view":
		rename(p, series.PostsWithView, name, "message_post_with_source")
		fallthrough
	case "message_post_with_source":
		renameKeyword(series.PostsWithView, "values", "render_values")
	case "name_search":
		renameKeyword(series.NameSearchTakesArgs, "args", "domain")
	case "search":
		renameKeyword(series.SearchTakesArgs, "args", "domain")
		if count := keywordOf(call, "count"); count != nil && len(call.Args) == 1 && len(call.Keywords) == 1 && p.File.Written(count.Value.Where()) == "True" {
			rewrite(p, series.SearchCounts, count.Arg, "search_count", fix.Replace(name.Span, "search_count"), fix.Remove(call.Args[0].Where().End, count.Span.End))
		}
	}
}

// portFirstName is for name_get()[0][1].
func portFirstName(p *check.Pass, outer *ast.Subscript) {
	if inner, isSubscript := outer.Value.(*ast.Subscript); isSubscript && strings.HasSuffix(p.File.Written(outer.Span), ".name_get()[0][1]") {
		if method := inner.Value.(*ast.Call).Func.(*ast.Attribute); !isSuper(method.Value) {
			rewrite(p, series.NameGetIsCalled, method.Attr, "display_name", fix.Replace(text.Span{Start: method.Attr.Span.Start, End: outer.Span.End}, "display_name"))
		}
	}
}

func portAttribute(p *check.Pass, attribute *ast.Attribute) {
	switch name := attribute.Attr; name.Name {
	case "_cr", "_uid", "_context":
		if modelAt(p, name.Span.End) != "" {
			rename(p, series.ShortEnvironmentAttributes, name, "env."+name.Name[1:])
		}
	case "jsonrequest":
		rename(p, series.JSONRequestAttribute, name, "get_json_data()")
	case "SavepointCase", "HttpSavepointCase":
		rename(p, series.SavepointCases, name, testCases[name.Name])
	case "Form":
		if facts.IsName(attribute.Value, "common") && isTest(p) && !p.On(series.FormInCommon) {
			edits := append(importOf(p, "odoo.tests", "Form"), fix.Replace(attribute.Span, "Form"))
			rewrite(p, series.FormInCommon, name, "the Form of odoo.tests", edits...)
		}
	}
}

// isProductType reports whether a string or an attribute, which ends at an offset, names the type of a product.
// Beside the value "product", a type of an unknown model is taken for one.
func isProductType(p *check.Pass, name string, end int32, value ast.Expr) bool {
	last, model := name[strings.LastIndexByte(name, '.')+1:], modelAt(p, end)
	written, _ := ast.StringValue(value)
	isOne := written == "product" && !p.On(series.StorableIsAType) && p.Schema().Model("product.template") != nil &&
		(last == "detailed_type" || last == "type") && (model == "" || isOfProduct(model))
	isRewritten(p)[end] = isRewritten(p)[end] || isOne
	return isOne
}

func reportProductType(p *check.Pass, value ast.Expr, at text.Span, replacement string) {
	changed(p, series.StorableIsAType, value.Where(), "the type product", "Write consu, with is_storable").
		PortFix("Write is_storable", fix.Replace(at, replacement))
}

func portValues(p *check.Pass, dict *ast.Dict) {
	for i, key := range dict.Keys {
		if value := dict.Values[i].Where(); isCompanyOfAccount(p, key) {
			reportCompanyOfAccount(p, key, fix.Insert(value.Start, "[(4, "), fix.Insert(value.End, ")]"))
		}
		if name, _ := facts.StringOf(key); key != nil && len(dict.Keys) > 1 && !slices.Contains(dict.Keys, nil) {
			end := key.Where().End - 1
			portNeedless(p, modelAt(p, end), name, text.Span{Start: end - int32(len(name)), End: end}, pairsOf(p.File.Source(), dict).Remove(i)...)
		}
		if name, _ := facts.StringOf(key); key != nil && isProductType(p, name, key.Where().End-1, dict.Values[i]) {
			written := `"type": "consu"`
			if isStorableKnown(p) {
				written += "," + separatorAt(p.File.Source(), key.Where().Start) + `"is_storable": True`
			}
			reportProductType(p, dict.Values[i], text.Span{Start: key.Where().Start, End: dict.Values[i].Where().End}, written)
		}
	}
}

func portCondition(p *check.Pass, condition *ast.Tuple) {
	if len(condition.Elts) == 3 && isCompanyOfAccount(p, condition.Elts[0]) {
		reportCompanyOfAccount(p, condition.Elts[0])
	}
	if len(condition.Elts) != 3 || !isStorableKnown(p) {
		return
	}
	path, _ := ast.StringValue(condition.Elts[0])
	operator, _ := ast.StringValue(condition.Elts[1])
	if value := condition.Elts[2]; (operator == "=" || operator == "!=") && isProductType(p, path, condition.Elts[0].Where().End-1, value) {
		reportProductType(p, value, text.Span{Start: condition.Elts[0].Where().Start, End: value.Where().End},
			`"`+path[:strings.LastIndexByte(path, '.')+1]+`is_storable", "`+operator+`", True`)
	}
}

func portProductComparison(p *check.Pass, comparison *ast.Compare) {
	field, isAttribute := comparison.Left.(*ast.Attribute)
	negation, isEquality := map[string]string{"==": "", "!=": "not "}[comparison.Ops[0]]
	if isAttribute && isEquality && len(comparison.Ops) == 1 && isStorableKnown(p) &&
		isProductType(p, field.Attr.Name, field.Span.End, comparison.Comparators[0]) {
		reportProductType(p, comparison.Comparators[0], comparison.Span,
			negation+p.File.Written(text.Span{Start: field.Span.Start, End: field.Attr.Span.Start})+"is_storable")
	}
}

// isCompanyOfAccount reports whether a string names the one company that an account no longer has.
func isCompanyOfAccount(p *check.Pass, key ast.Expr) bool {
	name, _ := facts.StringOf(key)
	return name == "company_id" && modelAt(p, key.Where().End-1) == "account.account" && p.Schema().Model("account.account").Field(name) == nil
}

func reportCompanyOfAccount(p *check.Pass, key ast.Expr, edits ...edit.Edit) {
	isRewritten(p)[key.Where().End-1] = true
	p.Report(key.Where(), "an account now has several companies").Remedy("Write company_ids.").
		PortFix("Write company_ids", append(edits, fix.Insert(key.Where().End-1, "s"))...)
}
