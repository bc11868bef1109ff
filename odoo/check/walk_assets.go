package check

import (
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/syntax/js"
)

// Assets is the front end of the addon and its dependencies, with the addons that bring the pages which it adds to.
func (p *Pass) Assets() *assets.Catalog { return assetsOf(p) }

var assetsOf = PerAddon(func(p *Pass) *assets.Catalog { return assets.For(p.Snapshot, p.Addon) })

// Pages lists those that hold the pass's file, which must be an asset.
func (p *Pass) Pages() []*assets.Page { return pagesOf(p) }

var pagesOf = PerFile(func(p *Pass) []*assets.Page { return p.Assets().Pages(p.File.Asset) })

// ScriptFault is the first syntax error of the pass's file. It is nil if that is no script, or is past a limit.
func (p *Pass) ScriptFault() *js.Error { return scriptFaultOf(p) }

var scriptFaultOf = PerFile(func(p *Pass) *js.Error {
	if file := p.File.Asset; file.Language != assets.Script || file.Script().IsPastLimit {
		return nil
	}
	return js.Fault(p.File.Source())
})

// asset shows a file under static to the rules, unless it is a test or a library.
func (w *walk) asset() {
	file := w.file.Asset
	if file == nil || file.IsTest() || file.IsLibrary() && !file.IsModule(w.Series()) {
		return
	}
	if !w.addon.Manifest().Installable || !file.IsSource() && len(w.own.Pages()) == 0 {
		return
	}
	w.each(func(rule *Rule) func(*Pass) { return rule.Static })
	if len(w.own.Pages()) == 0 {
		return
	}
	if file.Language == assets.Script && !file.Script().IsParsed && w.own.ScriptFault() == nil {
		w.Skipped.Scripts = append(w.Skipped.Scripts, w.file.Path)
	}
	isDamaged := file.Language == assets.Templates && file.Templates().IsDamaged || w.own.ScriptFault() != nil
	if w.whole && !isDamaged && w.Snapshot.Addon("web") != nil {
		w.each(func(rule *Rule) func(*Pass) { return rule.Bundled })
		w.references()
	}
}
