package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-field",
	Severity: check.Error,
	Summary:  "A field's definition is one that Odoo refuses or does not see.",
	Explanation: "These are errors:\n\n" +
		"- a relational field without a comodel, a One2many without an inverse, a Selection without values, " +
		"a Monetary without a currency, and a Properties whose `definition` leads nowhere;\n" +
		"- an `ondelete` that Odoo does not know or that contradicts `required`, a Many2one from a lasting model " +
		"to a transient one, and a `delegate` that the series refuses;\n" +
		"- a Many2many whose table has a name that is too long or is no name, has the same column twice, or is " +
		"that of another Many2many, also by way of `_inherit`;\n" +
		"- a name too long for a column, and the names `env` and `ids`.\n\n" +
		"A comma after the definition makes it a tuple, and without brackets it is only the class. These are " +
		"warnings, since Odoo passes over them without a word.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    pages = fields.Integer(),`),
		Good: bookWith("fields, models", `    pages = fields.Integer()`),
	},
	Fix:    check.SafeAndUnsafeFix,
	Python: []check.NodeHook{check.On(checkFieldType)},
	Class:  checkFieldsOfClass,
	Field:  checkDefinition,
})

func checkFieldType(p *check.Pass, assignment *ast.Assign) {
	written := facts.MemberOf("fields", assignment.Value)
	if written == nil {
		return
	}
	// An addon may add types of its own, so only a near miss counts.
	name := written.Attr.Name
	if meant := facts.FieldTypeMeantBy(name); meant != "" {
		rename := []edit.Edit{fix.Replace(written.Attr.Span, meant)}
		p.Report(written.Attr.Span, "there is no type of field called %s", name).
			Remedy(spelling.DidYouMean([]string{meant})).
			Fix(edit.Fix{Title: "Write " + meant, Safe: strings.EqualFold(name, meant), Edits: rename})
	}
}

func checkFieldsOfClass(p *check.Pass, class *check.Class) {
	for _, given := range class.Assignments {
		meant, value := index.TypeOfLostField(given.Value), given.Value
		if meant == "" || value.Kind == python.Name && strings.HasPrefix(given.Name, "_") {
			continue
		}
		var report *check.Report
		if value.Kind == python.Tuple {
			report = p.Report(given.NameSpan, "%s is a tuple, so Odoo sees no field", given.Name).
				Remedy("Remove the comma after it.").SafeFix("Remove the comma", removeComma(p, value)...)
		} else {
			report = p.Report(given.NameSpan, "%s is a class of fields, so Odoo sees no field", given.Name).
				Remedy("Call the class, with brackets.")
			if slices.Contains(needNoArguments, meant) {
				report.UnsafeFix("Add the brackets", fix.Insert(value.Span.End, "()"))
			}
		}
		report.WarningIf(true).Loses(check.Name{Kind: refs.Field, Model: class.Model, Text: given.Name})
	}
	checkInheritedTables(p, class)
}

var needNoArguments = []string{"Binary", "Boolean", "Char", "Date", "Datetime", "Float", "Html", "Integer", "Text"}

func checkDefinition(p *check.Pass, field *check.Field) {
	if !isFinal(p, field) || hasWrongPositionals(p, field) {
		return
	}
	checkFieldName(p, field)
	switch joined := field.Joined; {
	case joined.Kind() == "monetary":
		checkCurrency(p, field)
	case joined.Kind() == "properties":
		checkProperties(p, field)
	case joined.Relational():
		checkRelation(p, field)
	case joined.Kind() == "selection" || joined.Kind() == "reference":
		if facts.Lacks(joined, "selection") && !joined.IsGiven("related") && standsAlone(p, field) {
			p.Report(field.NameSpan, "the field %s has no selection", field.Name).
				Remedy("Give it a selection, or depend on the addon that defines the field.")
		}
	}
}

// standsAlone reports whether nothing else can give a definition what it lacks: no other definition in the model, and
// none in an addon that Odoo installs by itself.
func standsAlone(p *check.Pass, field *check.Field) bool {
	return isFirst(field) && facts.AmendedByAutoInstall(p, field) == ""
}

func checkFieldName(p *check.Pass, field *check.Field) {
	model := field.Class.Joined
	hasColumn := model.Table() != "" && isStored(field.Joined) && field.Joined.ColumnType(p.Series()) != ""
	switch name := field.Name; {
	case name == "env" || name == "ids":
		p.Report(field.NameSpan, "this field hides the attribute %s, which Odoo needs on every record", name).
			OnUseIf(name == "ids" || model.Kind == index.Abstract).Remedy("Rename it.")
	case name == "id" && field.Type != "Id" && !field.Class.Extends && model.Kind != index.Abstract &&
		p.On(series.IDCannotBeRedefined):
		p.Report(field.NameSpan, "the field id must be a fields.Id").Remedy("Remove it: every model has one.")
	case len(name) > maxNameLength && hasColumn:
		p.Report(field.NameSpan, "the name of a column may have %d characters, and this has %d", maxNameLength,
			len(name)).OnUseIf(field.Class.Extends).Remedy("Shorten it.")
	}
}

func checkCurrency(p *check.Pass, field *check.Field) {
	model, named := field.Class.Joined, field.Joined.Attribute("currency_field")
	lacks := func(name string) bool { return model.Field(name) == nil && !facts.MayHave(p, model, name) }
	switch {
	case named.Kind == python.Absent && lacks("currency_id") && model.Field("x_currency_id") == nil:
		p.Report(field.NameSpan, "the monetary field %s has no currency", field.Name).
			Remedy("Add a field currency_id, or give currency_field.")
	case named.AsString() != "" && gives(field, "currency_field") && lacks(named.Text):
		p.Report(named.Span, "%s has no field %s to give the currency", model.Name, named.Text).
			Remedy("Name a Many2one to res.currency.").
			Nearest(named.Text, contentOf(p, named), func() []string { return facts.LinksTo(model, "res.currency") })
	}
}

func checkProperties(p *check.Pass, field *check.Field) {
	path, model := field.Argument("definition"), field.Class.Joined
	link, holder, _ := strings.Cut(path.AsString(), ".")
	switch owner := p.Schema().Follow(model.Name, link); {
	case path.AsString() == "":
	case strings.Count(path.Text, ".") != 1:
		p.Report(path.Span, "the definition of properties is a path of two fields").
			Remedy("Name a Many2one, and after a dot the PropertiesDefinition of its comodel.")
	case model.Field(link) == nil && !facts.MayHave(p, model, link) && model.Kind != index.Abstract:
		p.Report(path.Span, "%s has no field %s", model.Name, link).Remedy("Start the path with a Many2one.")
	case owner != nil && owner.Field(holder) == nil && !facts.MayHave(p, owner, holder):
		p.Report(path.Span, "%s has no field %s", owner.Name, holder).
			OnUseIf(!p.On(series.DefinitionsOfPropertiesResolved)).Remedy("End the path with a PropertiesDefinition.")
	}
}
