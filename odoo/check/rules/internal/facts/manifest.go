package facts

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
)

// Manifest edits the addon's manifest. If that has a syntax error, it gives no edits.
var Manifest = check.PerAddon(func(p *check.Pass) *fix.Manifest {
	file := p.Open(p.Addon.ManifestPath)
	if len(file.SyntaxErrors()) > 0 {
		return fix.NewManifest(file.Path, file.Source(), nil)
	}
	return fix.NewManifest(file.Path, file.Source(), file.Python())
})
