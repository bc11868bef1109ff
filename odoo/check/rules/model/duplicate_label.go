package model

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "duplicate-label",
	Severity: check.Warning,
	Summary:  "Two fields of a model have the same label.",
	Explanation: "Odoo logs this at each install and update, and users cannot tell the two apart in filters, " +
		"exports and imports. A field without `string` is labelled after its name, less `_id` or `_ids`; a related one " +
		"has the label of its target.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    author_ids = fields.Many2many("res.partner")`),
		Good: bookWith("fields, models", `    author_ids = fields.Many2many("res.partner", string="Co-authors")`),
	},
	Field: checkLabel,
})

func checkLabel(p *check.Pass, field *check.Field) {
	if !isFinal(p, field) || !isFirst(field) && !gives(field, "string") || hasWrongPositionals(p, field) {
		return
	}
	label := labelOf(field.Joined)
	if first := firstByLabel(p, field.Class.Joined)[label]; first != nil && first != field.Joined {
		p.Report(placeOf(field, "string"), "%s has the same label as %s: %q", field.Name, first.Name, label).
			Remedy("Give one of them another string.")
	}
}

// labelOf is empty if the source does not decide the label.
func labelOf(field *orm.Field) string {
	const maxHops = 8
	for hops := 0; field != nil && hops < maxHops; hops++ {
		switch {
		case field.Delegate != nil:
			field = field.Delegate
		case len(field.Definitions) == 0:
			return automaticLabels[field.Name]
		case field.Attribute("related").Kind == python.String && facts.Lacks(field, "string") && field.IsPlain():
			field = field.Related()
		default:
			if label, known := field.Label(); known && automaticLabels[field.Name] == "" {
				return label
			}
			return ""
		}
	}
	return ""
}

var automaticLabels = map[string]string{
	"id": "ID", "display_name": "Display Name", "create_uid": "Created by", "create_date": "Created on",
	"write_uid": "Last Updated by", "write_date": "Last Updated on",
}

// firstByLabel holds, for each label in a model, the field that was defined first.
var firstByLabel = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]*orm.Field {
	first := make(map[string]*orm.Field, len(model.Fields()))
	for _, field := range model.Fields() {
		label := labelOf(field)
		if other := first[label]; label != "" && (other == nil || compareByDefinition(p, field, other) < 0) {
			first[label] = field
		}
	}
	return first
})
