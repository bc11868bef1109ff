package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:        "demo-xmlid",
	Severity:    check.Error,
	Summary:     "Ordinary data needs a record that is only in demo data.",
	Explanation: "The addon installs in a database with demo data, and fails in one without, such as production.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="first_book" model="library.book">
        <field name="author_id" ref="base.partner_demo"/>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="first_book" model="library.book">
        <field name="author_id" ref="base.main_partner"/>
    </record>
</odoo>
`,
	},
	Reference: checkDemoRecord,
})

func checkDemoRecord(p *check.Pass, ref *refs.Reference) {
	if verdict := facts.Judge(p, ref); verdict.Fault == facts.OnlyInDemo {
		p.Report(ref.Span, "%s is demo data of %s, so it is missing without that", ref.Name, verdict.Record.Addon).
			Remedy("Move the record out of the demo data, or this into it.")
	}
}
