package names

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-related",
	Severity: check.Error,
	Summary:  "A related field's path does not lead to a field of its type.",
	Explanation: "Each step of the path must be a field, each but the last must lead to records, and the last must " +
		"be of the same type as the related field. Otherwise Odoo refuses to load the model. So it does if the " +
		"path leads back to the field itself. A comodel other than that of the last field fails on each read.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    author_email = fields.Char(related="author_id.emial")
`,
		Good: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    author_email = fields.Char(related="author_id.email")
`,
	},
	Fix:       check.UnsafeFix,
	Field:     checkRelated,
	Reference: membersUsedAs(refs.Related),
})

func checkRelated(p *check.Pass, field *check.Field) {
	kind := field.Joined.Kind()
	if !field.IsLatest() || kind == "" {
		return
	}
	path, target := field.Argument("related"), field.Joined.Related()
	switch {
	case path.AsString() != "" && hasEmptyStep(path.Text):
		p.Report(path.Span, "the path %q has a dot or a blank where a name should be", path.Text).
			Remedy("Complete the path.")
	case path.AsString() != "" && leadsBack(field.Joined):
		p.Report(path.Span, "%s is related to itself", field.Name).Remedy("Lead the path to another field.")
	case target == nil || target.Kind() == "":
	case target.Kind() != kind:
		reportRelatedType(p, field, target)
	case p.Schema().Model(field.Comodel) != nil && p.Schema().Model(target.Comodel()) != nil &&
		field.Comodel != target.Comodel() && field.Class.Joined.Kind != index.Abstract:
		p.Report(field.Argument("comodel_name").Span, "%s is related to a field that leads to %s, and not to %s",
			field.Name, target.Comodel(), field.Comodel).OnUse().
			Remedy("Leave the comodel out: a related field takes that of its target.")
	}
}

// leadsBack reports whether a field is on its own path, or on that of the field that it is related to, and so on.
func leadsBack(field *orm.Field) bool {
	const maxHops = 8
	for hops, next := 0, field; next != nil && hops < maxHops; hops, next = hops+1, next.Related() {
		first, _, _ := strings.Cut(next.Attribute("related").AsString(), ".")
		if next.Model.Field(first) == field || next.Related() == field {
			return true
		}
	}
	return false
}

func reportRelatedType(p *check.Pass, field *check.Field, target *orm.Field) {
	report := p.Report(field.NameSpan, "%s is of type %s, but the field that it is related to is of type %s",
		field.Name, field.Joined.Kind(), target.Kind()).Remedy("Make it a " + target.Type() + ".")
	// Arguments without a keyword mean something else to each type.
	if field.Node != nil && len(field.Node.Args) == 0 {
		if written := facts.MemberOf("fields", field.Node); written != nil {
			report.UnsafeFix("Write fields."+target.Type(), fix.Replace(written.Attr.Span, target.Type()))
		}
	}
}
