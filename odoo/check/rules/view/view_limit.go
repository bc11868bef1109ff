package view

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "view-limit",
	Severity: check.Error,
	Summary:  "A combined view grows past a limit.",
	Explanation: "Each `$0` in a replacement copies the element that is replaced, so a few extensions can multiply a " +
		"view until it fills any memory. oduit-ls stops combining at a limit on the copies and on the " +
		"depth. The names in such a view are not checked.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
            <sheet position="replace"><sheet><p>$0</p><p>$0</p><p>$0</p><p>$0</p><p>$0</p></sheet></sheet>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <sheet position="replace"><div>$0</div></sheet>
        </field>
    </record>
</odoo>
`,
	},
	View: checkLimits,
})

func checkLimits(p *check.Pass, view *check.View) {
	// The file's later views mostly build on the first that passes a limit.
	if refusal := view.Refusal; refusal != nil && p.First("refusal") {
		p.Report(text.Span{Start: view.Start, End: view.Start}, "this view cannot be combined: at %s, %s",
			refusal.Spec.Origin.ID, refusal.Message).Remedy(views.LimitRemedy)
	}
}
