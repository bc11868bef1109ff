package frontend

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
)

// checkBorrowedScripts judges what the manifest does to the scripts of other addons.
func checkBorrowedScripts(p *check.Pass) {
	if !p.Whole() || !p.On(series.BundlesHoldTheirLoader) {
		return
	}
	var bundles []string
	removes := false
	for _, command := range commandsOf(p) {
		if addon, _ := assets.Split(command.Path.Text); addon != p.Addon.Name || !command.Places() {
			bundles = append(bundles, command.Bundle.Text)
			removes = removes || command.Directive.Text == assets.Remove || command.Directive.Text == assets.Replace
		}
	}
	for _, name := range p.Assets().Around(slices.DeleteFunc(bundles, assets.IsTestBundle)...) {
		if assets.IsTestBundle(name) || !p.Assets().Page(name).IsWhole {
			continue
		}
		page := p.Assets().Page(name)
		for _, entry := range page.Entries {
			isOurs := entry.Command.File == p.File.Path
			if entry.Language == assets.Script && entry.Addon != p.Addon && (isOurs || removes) && entry.IsModule(p.Series()) {
				checkBorrowed(p, page, entry)
			}
		}
	}
}

func checkBorrowed(p *check.Pass, page *assets.Page, entry assets.Entry) {
	for _, taken := range entry.Script().Imports {
		name := entry.Imported(taken.From.Text)
		provider := assets.ScriptAt(p.Snapshot, name)
		if provider == nil || page.Provider(name) != nil {
			continue
		}
		if removal := page.Bundle.Removed[provider]; removal != nil && removal.File == p.File.Path && p.First("removed "+name) {
			p.Report(removal.Span, "this removes %s from %s, but %s imports it", name, page.Bundle.Name, entry.URL()).
				OnUse().Remedy("Remove that script too, or patch the module instead.")
		} else if removal == nil && entry.Command.File == p.File.Path && p.First(name) {
			p.Report(entry.Command.Path.Span, "%s imports %s, which %s does not hold", entry.URL(), name, page.Bundle.Name).
				OnUse().Remedy("Add " + provider.URL() + " to the bundle.")
		}
	}
}
