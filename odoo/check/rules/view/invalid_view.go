package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-view",
	Severity: check.Error,
	Summary:  "A view's record or its arch lacks what Odoo demands.",
	Explanation: "The field `arch` needs `type=\"xml\"`, and `inherit_id` takes its view as `ref`. A view that " +
		"changes another needs `inherit_id`, and a view of a model needs `model`. In the arch, each " +
		"`<field>` and each `<filter>` of a search view needs a name, and a button names an action as " +
		"`%(id)d` or with its addon.",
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
	Fix:         check.SafeFix,
	Record:      checkViewRecord,
	ViewElement: checkViewElement,
})

func checkViewRecord(p *check.Pass, record *check.Record) {
	view := record.Loaded
	if view == nil || record.Kind != datafile.KindRecord {
		return
	}
	parent, arch := record.Field("inherit_id"), record.Field("arch")
	parentIsText := parent != nil && len(parent.Attrs) == 1 && strings.Contains(parent.Text, ".")
	if parentIsText {
		reportParentAsText(p, parent)
	}
	if arch == nil || len(arch.Children) == 0 {
		return
	}
	if facts.IsUntypedArch(arch) {
		p.Report(arch.TagSpan, "without a type, Odoo takes the arch for text").Remedy(`Add type="xml".`).
			SafeFix(`Add type="xml"`, fix.AddAttribute(p.File.Source(), arch, "type", "xml"))
	}
	isComputed := func(field *xml.Node) bool { return field.Attr("search") != nil || field.Attr("eval") != nil }
	isOwn := strings.HasPrefix(view.ID, p.Addon.Name+".")
	if view.Parent != "" || parentIsText || !isOwn || slices.ContainsFunc(record.Element.Children, isComputed) {
		return
	}
	if first, root := arch.Children[0], record.View.ArchRoot; root == "xpath" || first.Attr("position") != nil {
		p.Report(first.TagSpan, "the arch changes another view, but the record names none").
			Remedy("Add the field inherit_id.")
	} else if view.Model == "" && (views.Embeds(root) || root == "search") {
		p.Report(record.IDSpan, "the view has no model").Remedy("Add the field model.")
	}
}

var xmlID = lazyregexp.Compile(`^[\w.-]+$`)

func reportParentAsText(p *check.Pass, field *xml.Node) {
	src, id := p.File.Source(), strings.TrimSpace(field.Text)
	report := p.Report(field.TextSpan, "inherit_id takes an XML id only as its attribute ref").
		Remedy(`Write ref="` + id + `".`)
	content := p.File.Written(text.Span{Start: field.StartTag.End,
		End: max(field.StartTag.End, field.EndTagSpan.Start-2)})
	// A comment beside the id would be lost.
	if xmlID.MatchString(id) && strings.TrimSpace(content) == id {
		report.SafeFix(`Write ref="`+id+`"`, fix.AddAttribute(src, field, "ref", id),
			fix.Replace(text.Span{Start: field.StartTag.End - 1, End: field.Span.End}, "/>"))
	}
}

var bareAction = lazyregexp.Compile(`^[a-zA-Z_]\w*$`)

func checkViewElement(p *check.Pass, element check.ViewElement) {
	if !element.ShowsModel() {
		return
	}
	name := element.Attr("name")
	switch {
	case name == nil && (element.Tag == "field" || element.Tag == "filter" && facts.ViewType(p, element) == "search"):
		p.Report(element.TagSpan, "a <%s> must have a name", element.Tag).Remedy("Give it one.")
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
