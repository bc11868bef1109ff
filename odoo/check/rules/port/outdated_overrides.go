package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file ports the overrides of methods that are gone, or that give something else.

// portClass finds the overrides whose base is gone, whether or not they call it.
func portClass(p *check.Pass, class *check.Class) {
	if class.Joined == nil || class.Node == nil || !p.Whole() {
		return
	}
	for _, statement := range class.Node.Body {
		method, isMethod := statement.(*ast.FunctionDef)
		if !isMethod || len(method.Args) == 0 || isRewritten(p)[method.Name.Span.End] {
			continue
		}
		name := method.Name.Name
		chain := class.Joined.Chain(name)
		if _, hasRule := oldOverrides[name]; hasRule && !p.On(oldOverrides[name].called) || len(chain) == 0 {
			continue
		} else if first := chain[len(chain)-1]; first.Addon != p.Addon.Name {
			portParameters(p, class.Joined, method, first)
			portQueryPart(p, class.Joined, method, first)
			portLogin(p, method)
		} else if successor := facts.Finder(p).Method(class.Joined, name); successor.Was != "" && !standsAlone(method) {
			report := p.Report(method.Name.Span, "this overrides %s of %s, which Odoo no longer has or calls", name, class.Model).
				Remedy(successor.String())
			if successor.IsCertain && class.Joined.Chain(successor.Name)[0].Addon != p.Addon.Name {
				report.PortFix("Override "+successor.Name, renameOverride(method, successor.Name)...)
			} else {
				report.PortFix("Let it stand alone", standingAlone(p, class.Joined, method)...)
			}
		}
	}
}

func isTrigger(decorator ast.Expr) bool {
	name := ast.LastName(calleeOf(decorator))
	return name == "onchange" || name == "constrains"
}

func standsAlone(method *ast.FunctionDef) bool {
	return slices.ContainsFunc(method.Decorators, isTrigger) && len(callsOfSuper(method)) == 0
}

// standingAlone is for an onchange or a constraint, which Odoo calls for its decorator whether or not it overrides another.
// It takes out the calls of super, and is nil for any other method.
func standingAlone(p *check.Pass, model *orm.Model, method *ast.FunctionDef) (edits []edit.Edit) {
	if !slices.ContainsFunc(method.Decorators, isTrigger) {
		trigger := facts.Finder(p).TriggerOf(model, method.Name.Name)
		if trigger == "" || len(method.Decorators) > 0 {
			return nil
		}
		src := p.File.Source()
		edits = append(importOf(p, "odoo", "api"), fix.Insert(fix.LineStart(src, method.Name.Span.Start), fix.Indentation(src, method.Name.Span.Start)+trigger+"\n"))
	}
	for _, call := range callsOfSuper(method) {
		if statementAt(p, call.Span) == call.Span {
			edits = append(edits, withoutStatement(p, call.Span))
		} else {
			edits = append(edits, fix.Replace(call.Span, "{}"))
		}
	}
	return edits
}

// renameOverride renames a method, and its calls of super.
func renameOverride(method *ast.FunctionDef, successor string) []edit.Edit {
	edits := []edit.Edit{fix.Replace(method.Name.Span, successor)}
	for _, call := range callsOfSuper(method) {
		edits = append(edits, fix.Replace(call.Func.(*ast.Attribute).Attr.Span, successor))
	}
	return edits
}

// portLogin is for an override that checks a password. Its parameter has kept its place, and holds something else.
func portLogin(p *check.Pass, method *ast.FunctionDef) {
	if own := namedParameters(method); method.Name.Name == "_check_credentials" && len(own) > 0 && own[0].Name.Name == "password" &&
		!p.On(series.LoginsGivePasswords) {
		changed(p, series.LoginsGivePasswords, own[0].Span, "a password for _check_credentials",
			"Take a dict with the keys type and password, and return one with uid, auth_method and mfa")
	}
}

// portQueryPart is for an override of a method that gave a part of a query as a string, and now gives an SQL object.
func portQueryPart(p *check.Pass, model *orm.Model, method *ast.FunctionDef, first orm.Method) {
	isOfSQL := strings.HasSuffix(strings.TrimSpace(first.Header), "-> SQL")
	if !isOfSQL || strings.Contains(p.File.Written(method.Span), "SQL") || facts.Finder(p).GaveSQL(model, method.Name.Name) {
		return
	}
	edits := importOf(p, "odoo.tools", "SQL")
	for _, call := range callsOfSuper(method) {
		edits = append(edits, fix.Insert(call.Span.Start, "self.env.cr.mogrify("), fix.Insert(call.Span.End, ").decode()"))
	}
	for _, result := range returnsOf(method) {
		if result.Value == nil {
			continue
		}
		// Brackets around the value are not in its span, and stay around it.
		start := result.Span.Start + int32(len("return "))
		edits = slices.Insert(edits, 0, fix.Insert(start, "SQL(("))
		edits = append(edits, fix.Insert(result.Span.End, `).replace("%", "%%"))`))
	}
	p.Report(method.Name.Span, "%s now gives an SQL object, and this override a string", method.Name.Name).
		Remedy("Build the result with odoo.tools.SQL.").PortFix("Give an SQL object", joinInsertions(edits)...)
}
