package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-field",
	Severity: check.Error,
	Summary:  "A field is named that its model does not have.",
	Explanation: "No addon of the project gives the model a field of this name. In a view, a record or the header of " +
		"a CSV file, that stops the install. In a method, a report, a page or a mail it fails when that line " +
		"runs, and is reported only where the model is certain and the code does not ask for the field first. " +
		"A report's `docs` are followed through `t-call` within their file, and into extensions.\n\n" +
		"Names that start with `x_`, and the fields of a model whose classes cannot be read in full, are " +
		"not judged. Nor is what a mixin reads of `self`, since its models may supply that.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form><field name="isbm"/></form>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form><field name="isbn"/></form>
        </field>
    </record>
</odoo>
`,
	},
	Fix:       check.UnsafeFix,
	Reference: checkField,
})

func checkField(p *check.Pass, ref *refs.Reference) {
	if ref.Kind == refs.Field && !facts.InAFieldsDefinition(ref) {
		checkMember(p, ref)
	}
}
