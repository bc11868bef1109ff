package names

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "wrong-xmlid",
	Severity: check.Error,
	Summary:  "An XML id names a record of another model than is needed there.",
	Explanation: "The `action` of a menu must be an action, its `parent` a menu, an `inherit_id` a view, and each of " +
		"`groups` a group. Odoo takes the record's number without asking for its model, so it fails or " +
		"links another record. Which of the two happens depends on the numbers in the database, so only a menu's " +
		"action, an `inherit_id` and a cell of CSV are errors. For a group, a menu's parent and any other relation " +
		"of a record in XML it is a warning.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <menuitem id="books" name="Books" action="base.view_partner_form"/>
</odoo>
`,
		Good: `<odoo>
    <menuitem id="books" name="Books" action="base.action_partner_form"/>
</odoo>
`,
	},
	Reference: checkModelOfRecord,
})

func checkModelOfRecord(p *check.Pass, ref *refs.Reference) {
	if verdict := facts.Judge(p, ref); verdict.Fault == facts.WrongModel {
		mayLinkAnother := ref.Use != refs.CSV && (verdict.Expected == "res.groups" || verdict.Expected == "ir.ui.menu")
		p.Report(ref.Span, "%s is a record of %s", ref.Name, verdict.Record.Model).
			WarningIf(verdict.Tolerated || mayLinkAnother).
			Remedy("Name a record of " + strings.TrimSuffix(verdict.Expected, ".") + ".")
	}
}
