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
		"that stops the install. In a method, a template or the code of an action it fails when that line " +
		"runs. The methods of every model are read from the project's Odoo, so `name_get` and `flush` are " +
		"reported in the series that dropped them.\n\n" +
		"A method that calls its own name on `super()`, where no other class has it, is a warning: it overrides " +
		"nothing, so Odoo never calls it.",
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
