package frontend

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
)

// checkCircle reports an import of a script of the same addon that needs the pass's file.
func checkCircle(p *check.Pass, ref *refs.Reference) {
	imported := assets.ScriptAt(p.Snapshot, ref.Name)
	if imported == nil || imported.Addon != p.Addon || importers(p)[imported] == nil {
		return
	}
	through := ""
	if next := importers(p)[imported]; next != p.File.Asset {
		through = ", through " + next.Relative
	}
	p.Report(ref.Span, "%s imports this file in turn%s, so neither loads", ref.Name, through).
		Remedy("Move what both need into a third file.")
}

// importers maps each script of the addon that needs the pass's file to the next one on the way there.
var importers = check.PerFile(func(p *check.Pass) map[*assets.File]*assets.File {
	next := map[*assets.File]*assets.File{}
	for queue := []*assets.File{p.File.Asset}; len(queue) > 0; queue = queue[1:] {
		for _, importer := range directImporters(p)[queue[0]] {
			if next[importer] == nil {
				next[importer], queue = queue[0], append(queue, importer)
			}
		}
	}
	return next
})

var directImporters = check.PerAddon(func(p *check.Pass) map[*assets.File][]*assets.File {
	byImported := map[*assets.File][]*assets.File{}
	for _, file := range assets.Sources(p.Addon, p.Series()) {
		if !file.IsModule(p.Series()) {
			continue
		}
		for _, taken := range file.Script().Imports {
			if other := assets.ScriptAt(p.Snapshot, file.Imported(taken.From.Text)); other != nil {
				byImported[other] = append(byImported[other], file)
			}
		}
	}
	return byImported
})
