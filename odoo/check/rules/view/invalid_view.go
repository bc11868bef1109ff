package view

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-view",
	Severity: check.Error,
	Summary:  "A view's record or its arch lacks what Odoo demands.",
	Explanation: "The field `arch` needs `type=\"xml\"`, and `inherit_id` takes its view as `ref`. A view that " +
		"changes another needs `inherit_id`, and a view of a model needs `model`. In the arch, each " +
		"`<field>` and each `<filter>` of a search view needs a name, and a button names an action as " +
		"`%(id)d` or with its addon.\n\n" +
		"A view has one root, which is a type of view that the addon or a dependency defines. An extension has " +
		"no groups on its record. A `<label>` is for a field or a button of the view, a `<page>` is in a " +
		"`<notebook>`, a list or a graph has only certain children, and a search view has at most one panel. " +
		"Only a field that leads to records has a domain or an embedded view. `col` and `colspan` are numbers. " +
		"From Odoo 17, only kanban views and their like have `t-` attributes, and only some.\n\n" +
		"From Odoo 15, Odoo passes over some of these when it installs an extension, and finds them on an " +
		"update. They are warnings then.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch">
            <form/>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="book_form" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            <form/>
        </field>
    </record>
</odoo>
`,
	},
	Fix:         check.SafeAndUnsafeFix,
	Record:      checkViewRecord,
	ViewElement: checkViewElement,
	View:        onShare(checkElements),
})

var bareAction = lazyregexp.Compile(`^[a-zA-Z_]\w*$`)

func checkViewElement(p *check.Pass, element check.ViewElement) {
	if !element.ShowsModel() {
		return
	}
	name := element.Attr("name")
	switch {
	case name == nil && (element.Tag == "field" || element.Tag == "filter" && facts.ViewType(p, element) == "search"):
		report := p.Report(element.TagSpan, "a <%s> must have a name", element.Tag).Remedy("Give it one.")
		suggestAttribute(report, element.Node, "name")
	case name != nil && element.Tag == "button" && element.Get("type") == "action" &&
		bareAction.MatchString(name.Value):
		meant := "%(" + name.Value + ")d"
		// If the addon has no such record, the author may have meant type="object".
		exists := p.Declarations(p.Addon)[index.Qualify(p.Addon.Name, name.Value)] != nil
		report := p.Report(name.Span, "an action needs its addon's name, or %%(…)d around it").
			Remedy(`Write name="` + meant + `".`)
		if exists {
			report.SafeFix("Write "+meant, fix.Replace(name.Span, meant))
		}
	}
}
