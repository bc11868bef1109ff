package frontend

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-client-template",
	Severity: check.Error,
	Summary:  "A script or a client template names a template that its page does not have.",
	Explanation: "This is for `static template`, `renderToElement`, `t-call` and `t-inherit`. The browser fails with " +
		"\"Missing template\". Up to Odoo 17, a parent must come before its heir in the same bundle.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "export class Shelf {\n    static template = \"library.Shelves\";\n}\n",
		Good: "export class Shelf {\n    static template = \"library.Shelf\";\n}\n",
	},
	Fix:       check.UnsafeFix,
	Bundled:   checkParents,
	Reference: checkTemplateName,
})

func templateNames(p *check.Pass) func() []string {
	return func() []string { return namesIn(facts.OwnTables(p, assets.TemplateNames), nil) }
}

func checkTemplateName(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.ClientTemplate {
		return
	}
	switch verdict := facts.Judge(p, ref); verdict.Fault {
	case facts.Unknown:
		p.Report(ref.Span, "there is no client template %s", ref.Name).Remedy("Give a template this t-name.").
			Nearest(ref.Name, ref.Span, templateNames(p))
	case facts.NotInBundle:
		where, remedy := absence(p, verdict)
		p.Report(ref.Span, "the template %s %s", ref.Name, where).WarningIf(verdict.Tolerated).Remedy(remedy)
	}
}

func checkParents(p *check.Pass) {
	if p.File.Asset.Language != assets.Templates {
		return
	}
	for _, page := range p.Pages() {
		for _, template := range page.Templates().In(p.File.Asset) {
			if template.Parent.Text != "" && !template.IsNested && template.Inherited == nil && p.First(template.Parent.Text) {
				reportParent(p, page, template)
			}
		}
	}
}

func reportParent(p *check.Pass, page *assets.Page, template *assets.Template) {
	parent := template.Parent
	own := assets.Find(facts.OwnTables(p, assets.TemplateNames), parent.Text)
	switch all := assets.Find(facts.AllTables(p, assets.TemplateNames), parent.Text); {
	case facts.MayDeclare(p, facts.OwnTables(p, assets.TemplateNames), parent.Text) && len(own) == 0:
	case len(all) == 0:
		p.Report(parent.Span, "there is no client template %s", parent.Text).Remedy("Name a template of this series.").
			Nearest(parent.Text, parent.Span, templateNames(p))
	case len(own) == 0:
		p.Report(parent.Span, "the template %s is in %s, which %s does not depend on", parent.Text, all[0].File.Addon.Name,
			p.Addon.Name).Remedy("Add it to depends in the manifest.")
	case page.Holds(own[0].File):
		p.Report(parent.Span, "the template %s comes after this one, or not from the addon that its name starts with",
			parent.Text).Remedy("List " + own[0].File.URL() + " before this file.")
	case !page.IsWhole && len(p.Assets().Holders(own[0].File)) > 0:
	default:
		where, remedy := absence(p, facts.Verdict{Holder: own[0].File, Page: page})
		// The browser only logs an extension without a parent, and fails on a primary heir when that is used.
		isLogged := p.On(series.ClientInheritsTemplates) && len(p.Pages()) > 1 && !template.Extends()
		p.Report(parent.Span, "the template %s %s", parent.Text, where).WarningIf(isLogged).Remedy(remedy)
	}
}
