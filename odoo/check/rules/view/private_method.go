package view

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "private-method",
	Severity: check.Error,
	Summary:  "A button or a script calls a method whose name starts with an underscore, or that has `@api.private`.",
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
	if ref.Kind != refs.Method || ref.Use != refs.View && ref.Use != refs.Script || !ref.MustExist() {
		return
	}
	model := ref.Owner.In(p.Schema())
	if model == nil || !facts.Has(model, ref) {
		return
	}
	caller := "a button"
	if ref.Use == refs.Script {
		caller = "a script"
	}
	if ref.Name[0] == '_' {
		p.Report(ref.Span, "%s cannot call the private method %s", caller, ref.Name).WarningIf(ref.Optional).
			OnUseIf(ref.OnUse).Remedy("Call a method whose name does not start with an underscore.")
	} else if slices.ContainsFunc(model.Chain(ref.Name)[0].Decorators, isPrivate) {
		p.Report(ref.Span, "%s cannot call %s, which has @api.private", caller, ref.Name).WarningIf(ref.Optional).
			OnUseIf(ref.OnUse || !p.On(series.ButtonsHeedPrivate)).Remedy("Call a public method.")
	}
}

func isPrivate(decorator python.Value) bool { return decorator.Text == "api.private" }
