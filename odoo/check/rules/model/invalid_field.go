package model

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-field",
	Severity: check.Error,
	Summary:  "A field's definition is one that Odoo refuses or does not see.",
	Explanation: "These are errors: a misspelt type, a relational field without a comodel, a Selection without " +
		"values, a Monetary without a currency, a required Many2one with `ondelete=\"set null\"`, and two " +
		"Many2many that would share a table.\n\n" +
		"A comma after the definition makes it a tuple. That is a warning, since Odoo passes over it " +
		"without a word.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    pages = fields.Integer(),
`,
		Good: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    pages = fields.Integer()
`,
	},
	Fix:    check.SafeAndUnsafeFix,
	Python: []check.NodeHook{check.On(checkFieldType), check.On(checkFieldInTuple)},
	Field:  checkDefinition,
})

func checkFieldType(p *check.Pass, assignment *ast.Assign) {
	written := facts.MemberOf("fields", assignment.Value)
	if written == nil || written.Attr.Name == "" || written.Attr.Name[0] >= 'a' ||
		index.KindOfField(written.Attr.Name) != "" {
		return
	}
	// An addon may add types of its own, so only a near miss counts.
	name := written.Attr.Name
	for _, meant := range spelling.Closest(name, index.FieldTypes()) {
		startsAlike := strings.EqualFold(meant[:min(3, len(meant))], name[:min(3, len(name))])
		if longer := len(meant) - len(name); startsAlike && -1 <= longer && longer <= 1 {
			rename := []edit.Edit{fix.Replace(written.Attr.Span, meant)}
			p.Report(written.Attr.Span, "there is no type of field called %s", name).
				Remedy(spelling.DidYouMean([]string{meant})).
				Fix(edit.Fix{Title: "Write " + meant, Safe: strings.EqualFold(name, meant), Edits: rename})
			return
		}
	}
}

func checkFieldInTuple(p *check.Pass, assignment *ast.Assign) {
	ancestors := p.Ancestors()
	class, inClass := ancestors[len(ancestors)-1].(*ast.ClassDef)
	tuple, isTuple := assignment.Value.(*ast.Tuple)
	target, isName := assignment.Targets[0].(*ast.Name)
	if !inClass || !isTuple || !isName || len(tuple.Elts) != 1 || !p.IsModel(class) {
		return
	}
	call, isCall := tuple.Elts[0].(*ast.Call)
	if !isCall || facts.MemberOf("fields", call) == nil {
		return
	}
	report := p.Report(target.Span, "%s is a tuple, so Odoo sees no field", target.ID).
		WarningIf(true).Remedy("Remove the comma after it.")
	after := p.File.Written(text.Span{Start: call.Span.End, End: tuple.Span.End})
	if gap := len(after) - len(strings.TrimLeft(after, " \t")); strings.HasPrefix(after[gap:], ",") {
		report.SafeFix("Remove the comma", fix.Remove(call.Span.End, call.Span.End+int32(gap)+1))
	}
}

func checkDefinition(p *check.Pass, field *check.Field) {
	joined, model := field.Joined, field.Class.Joined
	if !field.IsLatest() || model.Kind == index.Abstract || !facts.Lacks(joined, "related") {
		return
	}
	if !showsAllArguments(field.Node) || facts.IsObscure(p, model) {
		return
	}
	// What this definition lacks may come from another: of this model, of one that it delegates to, or of an addon
	// that Odoo installs by itself.
	standsAlone := len(joined.Definitions) == 1 && !delegates(p, model) && facts.AmendedByAutoInstall(p, field) == ""
	if joined.Relational() && standsAlone && field.Call.Argument("comodel_name", 0).Kind == python.Absent {
		p.Report(field.NameSpan, "the field %s has no comodel", field.Name).
			Remedy("Give the model as its first argument.")
	}
	switch joined.Kind() {
	case "many2one":
		if joined.Attribute("required").Truthy() && joined.Attribute("ondelete").AsString() == "set null" {
			p.Report(field.NameSpan, "the required field %s cannot have ondelete set null", field.Name).
				Remedy("Use restrict or cascade.").UnsafeFix("Use restrict", restrictDeletion(field.Node)...)
		}
	case "monetary":
		if facts.Lacks(joined, "currency_field") && model.Field("currency_id") == nil && !mayHaveCurrency(p, model) {
			p.Report(field.NameSpan, "the monetary field %s has no currency", field.Name).
				Remedy("Add a field currency_id, or give currency_field.")
		}
	case "many2many":
		if other := sharesTable(p, joined); other != "" && len(joined.Definitions) == 1 {
			p.Report(field.NameSpan, "%s would use the same table as %s", field.Name, other).
				Remedy("Give it a relation of its own.")
		}
	case "selection":
		if facts.Lacks(joined, "selection") && standsAlone {
			p.Report(field.NameSpan, "the field %s has no selection", field.Name).
				Remedy("Give it a selection, or depend on the addon that defines the field.")
		}
	}
}

// showsAllArguments is false for a call with *arguments or **keywords.
func showsAllArguments(call *ast.Call) bool {
	isSpread := func(argument ast.Expr) bool {
		_, starred := argument.(*ast.Starred)
		return starred
	}
	return call != nil && !slices.ContainsFunc(call.Args, isSpread) &&
		!slices.ContainsFunc(call.Keywords, func(keyword *ast.Keyword) bool { return keyword.Arg.Name == "" })
}

func restrictDeletion(call *ast.Call) []edit.Edit {
	for _, keyword := range call.Keywords {
		if value, ok := keyword.Value.(*ast.Constant); ok && keyword.Arg.Name == "ondelete" && len(value.Pieces) == 1 {
			return []edit.Edit{fix.Replace(value.Pieces[0], "restrict")}
		}
	}
	return nil
}

var delegates = check.PerKey(func(p *check.Pass, model *orm.Model) bool {
	return slices.ContainsFunc(p.Schema().Parts(model.Name), index.Part.Delegated)
})

var mayHaveCurrency = check.PerKey(func(_ *check.Pass, model *orm.Model) bool { return model.Unsure("currency_id") })

// sharesTable names another Many2many to the same comodel that also leaves the name of its table to Odoo, or is "".
func sharesTable(p *check.Pass, field *orm.Field) string {
	if names := defaultTables(p, field.Model)[field.Comodel()]; len(names) > 1 && hasDefaultTable(field) {
		if names[0] == field.Name {
			return names[1]
		}
		return names[0]
	}
	return ""
}

func hasDefaultTable(field *orm.Field) bool {
	stored, known := field.Stored()
	return field.Kind() == "many2many" && stored && known && facts.Lacks(field, "relation_table") &&
		facts.Lacks(field, "related")
}

// defaultTables lists, by comodel and sorted, a model's Many2many that leave the name of their table to Odoo.
var defaultTables = check.PerKey(func(_ *check.Pass, model *orm.Model) map[string][]string {
	if model.Table() == "" {
		return nil
	}
	byComodel := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(model.Fields())) {
		if field := model.Field(name); hasDefaultTable(field) && field.Comodel() != "" {
			byComodel[field.Comodel()] = append(byComodel[field.Comodel()], name)
		}
	}
	return byComodel
})
