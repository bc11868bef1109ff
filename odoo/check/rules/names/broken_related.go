package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-related",
	Severity: check.Error,
	Summary:  "A related field's path does not lead to a field of its type.",
	Explanation: "Each step of the path must be a field, each but the last must lead to records, and the last must " +
		"be of the same type as the related field. Otherwise Odoo refuses to load the model.",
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
	Field:     checkRelatedType,
	Reference: membersUsedAs(refs.Related),
})

func checkRelatedType(p *check.Pass, field *check.Field) {
	kind := field.Joined.Kind()
	if !field.IsLatest() || kind == "" {
		return
	}
	target := field.Joined.Related()
	if target == nil || target.Kind() == "" || target.Kind() == kind {
		return
	}
	report := p.Report(field.NameSpan, "%s is of type %s, but the field that it is related to is of type %s",
		field.Name, kind, target.Kind()).Remedy("Make it a " + target.Type() + ".")
	// Arguments without a keyword mean something else to each type.
	if field.Node != nil && len(field.Node.Args) == 0 {
		if written := facts.MemberOf("fields", field.Node); written != nil {
			report.UnsafeFix("Write fields."+target.Type(), fix.Replace(written.Attr.Span, target.Type()))
		}
	}
}
