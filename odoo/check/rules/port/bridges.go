package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file makes the fixes for overrides that Odoo no longer calls, and whose successors take and give other things.
// Each keeps the old method under another name, and adds an override of the successor that calls it.

// bridgeFor is nil for a method that has none.
func bridgeFor(p *check.Pass, class *ast.ClassDef, method *ast.FunctionDef) []edit.Edit {
	switch method.Name.Name {
	case "name_get":
		return displayName(p, class, method)
	case "_name_search":
		return bridgeOfNameSearch(p, method)
	case "check_access_rights", "check_access_rule":
		return bridgeOfAccessCheck(p, method)
	}
	return nil
}

// keptName is what an old override is called behind its bridge. The addon's name keeps others from overriding it.
func keptName(p *check.Pass, method *ast.FunctionDef) string {
	return "_" + strings.TrimPrefix(method.Name.Name, "_") + "_in_" + p.Addon.Name
}

// bridged writes a method before an old one, and renames that.
func bridged(p *check.Pass, method *ast.FunctionDef, lines ...string) []edit.Edit {
	src, start := p.File.Source(), method.Name.Span.Start
	if len(method.Decorators) > 0 {
		start = method.Decorators[0].Where().Start
	}
	indentation := fix.Indentation(src, start)
	return []edit.Edit{
		fix.Insert(fix.LineStart(src, start), indentation+strings.Join(lines, "\n"+indentation)+"\n\n"),
		fix.Replace(method.Name.Span, keptName(p, method)),
	}
}

func bridgeOfNameSearch(p *check.Pass, method *ast.FunctionDef) []edit.Edit {
	own := namedParameters(method)
	if len(own) < 4 || own[2].Name.Name != "operator" || own[3].Name.Name != "limit" {
		return nil
	}
	edits := slices.Concat(importOf(p, "odoo", "api"), bridged(p, method, "@api.model", "def _search_display_name(self, operator, value):",
		"    if not isinstance(value, str):", "        return super()._search_display_name(operator, value)",
		"    found = self."+keptName(p, method)+"(value, [], operator, None)", `    return [("id", "in", found)]`))
	for _, call := range callsOfSuper(method) {
		search := searchByName(p, call, "self", func(operator, name string) string {
			return "*" + p.File.Written(call.Func.(*ast.Attribute).Value.Where()) + "._search_display_name(" + operator + ", " + name + ")"
		})
		if search == nil {
			return nil
		}
		edits = append(edits, search...)
	}
	return edits
}

// searchByName writes a call of _name_search as one of _search. It is nil if the call unpacks its arguments.
func searchByName(p *check.Pass, call *ast.Call, records string, condition func(operator, name string) string) []edit.Edit {
	if strings.Contains(p.File.Written(call.Span), "*") {
		return nil
	}
	argument := func(position int, fallback string, keywords ...string) string {
		for _, keyword := range keywords {
			if given := call.Argument(keyword, position); given != nil {
				return strings.ReplaceAll(primary(p, given), "\r", "")
			}
		}
		return fallback
	}
	domain := condition(argument(2, `"ilike"`, "operator"), argument(0, `""`, "name"))
	if further := argument(1, "", "args", "domain"); further != "" {
		domain += ", *(" + further + " or [])"
	}
	return []edit.Edit{fix.Replace(call.Span, records+"._search(["+domain+"], limit="+argument(3, "100", "limit")+")")}
}

func portNameSearchCall(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	edits := searchByName(p, call, primary(p, method.Value), func(operator, name string) string {
		return `("display_name", ` + operator + ", " + name + ")"
	})
	rewrite(p, series.NameSearchIsCalled, method.Attr, "a search by display_name", edits...)
}

// bridgeOfAccessCheck has the old method raise its error. Odoo's own check has passed by then.
func bridgeOfAccessCheck(p *check.Pass, method *ast.FunctionDef) []edit.Edit {
	edits := slices.Concat(importOf(p, "odoo.exceptions", "AccessError"), bridged(p, method, "def _check_access(self, operation):",
		"    refusal = super()._check_access(operation)", "    try:", "        if not refusal:",
		"            self."+keptName(p, method)+"(operation)", "    except AccessError as error:",
		"        refusal = self, lambda error=error: error", "    return refusal"))
	for _, call := range callsOfSuper(method) {
		edits = append(edits, fix.Replace(call.Span, map[string]string{"check_access_rights": "True", "check_access_rule": "None"}[method.Name.Name]))
	}
	return edits
}
