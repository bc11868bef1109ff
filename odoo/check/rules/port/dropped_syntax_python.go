package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

func checkOldDecorators(p *check.Pass, function *ast.FunctionDef) {
	src := p.File.Source()
	for _, decorator := range function.Decorators {
		member := facts.MemberOf("api", decorator)
		if member == nil || member.Attr.Name != "multi" && member.Attr.Name != "one" {
			continue
		}
		at := decorator.Where()
		at.Start = int32(max(bytes.LastIndexByte(src[:at.Start], '@'), 0))
		if !fix.EndsLine(src, at.End) {
			at.End = fix.LineEnd(src, at.End) - int32(len(bytes.TrimLeft(src[at.End:fix.LineEnd(src, at.End)], " \t")))
		}
		p.Report(member.Attr.Span, "Odoo 13 has dropped api.%s", member.Attr.Name).
			Remedy("Remove the decorator; a method gets all its records.").
			Fix(edit.Fix{
				Title: "Remove @api." + member.Attr.Name, Safe: member.Attr.Name == "multi",
				Edits: []edit.Edit{fix.RemoveWithLine(src, at)},
			})
	}
}

func checkWarningImport(p *check.Pass, statement *ast.ImportFrom) {
	if statement.Module.Name != "odoo.exceptions" || p.On(series.WarningException) || statement.Level > 0 ||
		!facts.RunsOnImport(p) {
		return
	}
	for i, alias := range statement.Names {
		if alias.Name.Name == "Warning" {
			p.Report(alias.Name.Span, "odoo.exceptions no longer has Warning").Remedy("Use UserError.").
				SafeFix("Use UserError", useUserError(p, statement, i)...)
		}
	}
}

// useUserError renames the import and its uses. Warning was only another name for UserError.
func useUserError(p *check.Pass, statement *ast.ImportFrom, at int) (edits []edit.Edit) {
	alias := statement.Names[at]
	isUserError := func(other *ast.Alias) bool { return other.Name.Name == "UserError" && other.AsName.Name == "" }
	switch {
	case alias.AsName.Name == "UserError":
		return []edit.Edit{fix.Replace(alias.Span, "UserError")}
	case alias.AsName.Name != "":
		return []edit.Edit{fix.Replace(alias.Name.Span, "UserError")}
	case !slices.ContainsFunc(statement.Names, isUserError):
		edits = append(edits, fix.Replace(alias.Span, "UserError"))
	case at > 0:
		edits = append(edits, fix.Remove(statement.Names[at-1].Span.End, alias.Span.End))
	default:
		edits = append(edits, fix.Remove(alias.Span.Start, statement.Names[1].Span.Start))
	}
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		if name, isName := node.(*ast.Name); isName && name.ID == "Warning" {
			edits = append(edits, fix.Replace(name.Span, "UserError"))
		}
		return true
	})
	return edits
}

func checkSQLConstraints(p *check.Pass, assignment *ast.Assign) {
	target, isName := assignment.Targets[0].(*ast.Name)
	if !isName || target.ID != "_sql_constraints" || !p.On(series.ConstraintObjects) {
		return
	}
	ancestors, isEmpty := p.Ancestors(), true
	ast.Children(assignment.Value, func(ast.Node) { isEmpty = false })
	if class, inClass := ancestors[len(ancestors)-1].(*ast.ClassDef); inClass && p.IsModel(class) && !isEmpty {
		p.Report(target.Span, "Odoo %d ignores _sql_constraints", series.ConstraintObjects.First).WarningIf(true).
			Remedy("Write a models.Constraint for each.").SafeFix("Write models.Constraint", constraintObjects(p, assignment)...)
	}
}

// oldOverrides are the methods that Odoo once called, with those that it calls in their place.
var oldOverrides = map[string]struct {
	called    series.Range
	successor string
}{
	"fields_view_get": {series.FieldsViewGetIsCalled, "get_view"},
	"name_get":        {series.NameGetIsCalled, "_compute_display_name"},
	"_name_search":    {series.NameSearchIsCalled, "_search_display_name"},
	// These are still there for their callers, but the ORM is no longer among those.
	"check_access_rights":  {series.SeparateAccessChecks, "_check_access"},
	"check_access_rule":    {series.SeparateAccessChecks, "_check_access"},
	"_filter_access_rules": {series.SeparateAccessChecks, "_check_access"},
}

func checkOldOverrides(p *check.Pass, function *ast.FunctionDef) {
	name, ancestors := function.Name.Name, p.Ancestors()
	old, isOld := oldOverrides[name]
	class, inClass := ancestors[len(ancestors)-1].(*ast.ClassDef)
	if !isOld || p.On(old.called) || !inClass || !p.IsModel(class) {
		return
	}
	// Where Odoo lacks the method, unknown-method reports the call on super().
	base := p.Schema().Model("base")
	isRewritable := p.WrittenFor() != 0 && bridgeFor(p, class, function) != nil
	if strings.Contains(p.File.Written(function.Span), ")."+name+"(") && (base == nil || base.Chain(name) == nil) && !isRewritable {
		return
	}
	// In a port, a compute that only calls super has had its names from name_get.
	isBehind := name == "name_get" && crosses(p, old.called) && computeIn(class) != nil && len(callsOfSuper(computeIn(class))) > 0
	if isBehind || !bytes.Contains(p.File.Source(), []byte("def "+old.successor+"(")) {
		p.Report(function.Name.Span, "Odoo no longer calls %s", name).WarningIf(true).
			Remedy("Override `"+old.successor+"` in its place.").PortFix("Override "+old.successor, bridgeFor(p, class, function)...)
	}
}
