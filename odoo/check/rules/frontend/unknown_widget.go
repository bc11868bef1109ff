package frontend

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-widget",
	Severity: check.Error,
	Summary:  "A widget, a `js_class`, the tag of a client action or a service is in no registry.",
	Explanation: "No script adds this key to the registry, or the one that does is in no bundle. The view, the action or " +
		"the component then fails to open.\n\n" +
		"For the `widget` of a field it is a warning, since the web client takes the field's usual widget. So " +
		"it is for a `js_class` before Odoo 18. A key that a script may compute is not judged.",
	Example: check.Example{
		File: "views/views.xml",
		Bad:  bookForm(`<field name="author_id" widget="many2one_avtar"/>`),
		Good: bookForm(`<field name="author_id" widget="many2one_avatar"/>`),
	},
	Fix:       check.UnsafeFix,
	Reference: checkKey,
})

func bookForm(field string) string {
	return `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form>` + field + `</form>
        </field>
    </record>
</odoo>
`
}

func checkKey(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Entry {
		return
	}
	switch verdict := facts.Judge(p, ref); verdict.Fault {
	case facts.Unknown:
		remedy := "Correct the name, or add it to the registry " + ref.Within + "."
		if ref.Within == script.Fields {
			remedy = "The web client shows the field with its usual widget. Correct the name, or remove the attribute."
		}
		p.Report(ref.Span, "there is no %s %s", ref.Noun(), ref.Name).OnUse().WarningIf(verdict.Tolerated).Remedy(remedy).
			Nearest(ref.Name, ref.Span, func() []string {
				return namesIn(facts.OwnTables(p, assets.EntryKeys), func(declared assets.Declaration) bool {
					return declared.Entry.Category == ref.Within
				})
			})
	case facts.NotInBundle:
		where, remedy := absence(p, verdict)
		p.Report(ref.Span, "the %s %s %s", ref.Noun(), ref.Name, where).OnUse().WarningIf(verdict.Tolerated).Remedy(remedy)
	}
}
