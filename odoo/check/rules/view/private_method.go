package view

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "private-method",
	Severity: check.Error,
	Summary:  "A button calls a method whose name starts with an underscore.",
	Explanation: "The client may call only public methods, so Odoo refuses the view. Add a public method that calls " +
		"the private one, and check the user's rights in it.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form><button type="object" name="_lend"/></form>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form><button type="object" name="action_lend"/></form>
        </field>
    </record>
</odoo>
`,
	},
	Reference: checkButton,
})

func checkButton(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Method || ref.Use != refs.View || !ref.MustExist() || ref.Name[0] != '_' {
		return
	}
	if model := ref.Owner.In(p.Schema()); model != nil && facts.Has(model, ref) {
		p.Report(ref.Span, "a button cannot call the private method %s", ref.Name).WarningIf(ref.Optional).
			OnUseIf(ref.OnUse).Remedy("Call a method whose name does not start with an underscore.")
	}
}
