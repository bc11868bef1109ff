package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-method",
	Severity: check.Error,
	Summary:  "A method is named that its model does not have.",
	Explanation: "No addon of the project gives the model a method of this name. For a button or a `<function>`, " +
		"that stops the install. In the code of a server action or a scheduled action it is a warning, " +
		"since it fails only when that runs.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form><button type="object" name="action_lent"/></form>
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
	Fix:       check.UnsafeFix,
	Reference: checkMethod,
})

func checkMethod(p *check.Pass, ref *refs.Reference) {
	if ref.Kind == refs.Method && !facts.InAFieldsDefinition(ref) {
		checkMember(p, ref)
	}
}
