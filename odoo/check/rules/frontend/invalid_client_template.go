package frontend

import (
	"cmp"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/owl"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-client-template",
	Severity: check.Error,
	Summary:  "A client template cannot be put together or compiled.",
	Explanation: "A template needs a name of its own, and each xpath of an heir must find an element in the parent, as " +
		"the extensions before it in the bundle have left that.\n\n" +
		"From Odoo 16, the result is also held to what OWL's compiler demands: known directives, a `t-key` with " +
		"each `t-foreach`, a `t-if` before each `t-else`, and expressions that are JavaScript. Variables and " +
		"components that a template uses are not judged.",
	Example: check.Example{
		File: "static/src/shelf.xml",
		Bad:  shelfTemplate(`<li t-foreach="books" t-as="book" t-esc="book.name"/>`),
		Good: shelfTemplate(`<li t-foreach="books" t-as="book" t-key="book.id" t-esc="book.name"/>`),
	},
	Fix:     check.UnsafeFix,
	Bundled: checkTemplates,
})

func shelfTemplate(content string) string {
	return "<templates>\n    <t t-name=\"library.Shelf\">\n        " + content + "\n    </t>\n</templates>\n"
}

func checkTemplates(p *check.Pass) {
	if p.File.Asset.Language != assets.Templates {
		return
	}
	for _, page := range p.Pages() {
		set := page.Templates()
		for _, template := range set.In(p.File.Asset) {
			if element := set.Element(template); element != nil && !template.IsNested {
				checkHead(p, page, template, element)
				checkCombined(p, set, template)
			}
		}
	}
}

func checkHead(p *check.Pass, page *assets.Page, template *assets.Template, element *xml.Node) {
	mode := element.Attr("t-inherit-mode")
	switch {
	case template.Parent.Text != "" && mode != nil && mode.Value != "primary" && mode.Value != "extension":
		p.Report(mode.Span, "t-inherit-mode must be primary or extension").Remedy("Write one of the two.").
			Nearest(mode.Value, mode.Span, func() []string { return []string{"primary", "extension"} })
	case template.Name.Text == "" && template.Parent.Text != "" && !template.Extends():
		p.Report(element.TagSpan, "a primary template needs a t-name").
			Remedy(`Give it one, or change its parent with t-inherit-mode="extension".`)
	case template.Name.Text == "" && !template.Extends():
		isLegacy := template.IsLegacyExtension && !p.On(series.ClientInheritsTemplates)
		if !isLegacy && p.On(series.TemplatesInBundles) {
			p.Report(element.TagSpan, "<%s> has no t-name, so Odoo refuses all templates of the bundle", element.Tag).
				Remedy("Give it a t-name, or move it into a template.")
		}
	case template.Twin != nil && page.IsWhole && isRefusedTwin(p, page.Templates(), template):
		p.Report(template.Name.Span, "%s has a template %s already", template.Twin.File.URL(), template.Name.Text).
			Remedy("Give this one another name, or change the first with t-inherit.")
	}
}

// isRefusedTwin leaves out a primary heir, which the server lets take its parent's place, and an exact repetition,
// which the browser passes over.
func isRefusedTwin(p *check.Pass, set *assets.TemplateSet, template *assets.Template) bool {
	if !p.On(series.ClientInheritsTemplates) {
		return template.Parent.Text == "" && p.On(series.TemplatesInBundles)
	}
	first := set.Element(template.Twin)
	return template.Twin.File != template.File || first != nil && first.String() != set.Element(template).String()
}

func checkCombined(p *check.Pass, set *assets.TemplateSet, template *assets.Template) {
	combined, origin := set.Combined(template), set.Origin(template)
	if combined == nil || combined.Arch == nil || combined.IsUndecided() {
		return
	}
	if len(combined.Faults) > 0 {
		// A later fault may only seek what the first was to add.
		if fault := combined.Faults[0]; fault.Spec.Origin == origin {
			reportLocator(p, template, fault)
		}
		return
	}
	if !p.On(series.OwlTwo) || !p.On(series.EveryTemplateIsOwl) && combined.Arch.Attr("owl") == nil {
		return
	}
	for _, fault := range compileFaults(p, combined)[origin] {
		at := fault.Attr.NameSpan
		if fault.InValue {
			at = fault.Attr.Span
		}
		report := p.Report(at, "%s", fault.Message).Remedy("Correct the template.")
		if fault.Known != nil {
			report.Nearest(fault.Attr.Name, at, func() []string { return fault.Known })
		}
	}
}

var readDialect = index.Derived(owl.DialectOf)

// dialect is that of the project's OWL, which Odoo updates within a series.
var dialect = check.PerProject(func(snapshot *index.Snapshot) owl.Dialect {
	return *cmp.Or(readDialect(snapshot, snapshot.Addon("web").Path("static/lib/owl/owl.js")), &owl.Dialect{TranslatedProps: true})
})

// compileFaults holds those of a combined template by the template that has written the attribute.
var compileFaults = check.PerKey(func(p *check.Pass, combined *views.Combination) map[*xml.Origin][]owl.Fault {
	byOrigin := map[*xml.Origin][]owl.Fault{}
	for _, fault := range owl.Faults(combined.Arch, dialect(p)) {
		origin := cmp.Or(fault.Attr.Origin, fault.Element.Origin)
		byOrigin[origin] = append(byOrigin[origin], fault)
	}
	return byOrigin
})

func reportLocator(p *check.Pass, template *assets.Template, fault views.Fault) {
	at := cmp.Or(fault.Spec.Attr("expr"), &xml.Attr{Span: fault.Spec.TagSpan}).Span
	message := strings.Replace(fault.Message, "the view as inherited", template.Parent.Text+" as inherited", 1)
	// The browser makes something of any <attribute>.
	isPassedOver := fault.Spec.Tag == "attribute" && fault.Spec.Get("name") == "" && p.On(series.ClientInheritsTemplates)
	p.Report(at, "%s", message).WarningIf(isPassedOver).Remedy("`explain-view " + template.Parent.Text + "` shows what the template has.")
}
