package frontend

import (
	"path"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "not-in-bundle",
	Severity: check.Warning,
	Summary:  "A file under `static/src` is in no bundle.",
	Explanation: "No manifest and no record of `ir.asset` has a path or a glob for the file, so no browser gets it. " +
		"Its imports and names are then not checked.\n\n" +
		"A file that another file of the addon names is passed over, since that may load it.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad:  manifestWith(`"web.assets_backend": ["library/static/src/**/*.js"]`),
		Good: manifestWith(`"web.assets_backend": ["library/static/src/**/*"]`),
	},
	Static: checkBundled,
})

// placedByOthers holds, by an addon's name, the paths of its files in the manifests of all addons.
var placedByOthers = check.PerProject(func(snapshot *index.Snapshot) map[string][]string {
	byAddon := map[string][]string{}
	for _, addon := range snapshot.Addons() {
		for _, command := range assets.ManifestCommands(addon, false) {
			if name, _ := assets.Split(command.Path.Text); name != addon.Name && command.Places() {
				byAddon[name] = append(byAddon[name], command.Path.Text)
			}
		}
	}
	return byAddon
})

func checkBundled(p *check.Pass) {
	file := p.File.Asset
	if !p.Addon.Manifest().Readable() || len(p.Assets().Placing(file)) > 0 || !p.Whole() && !p.On(series.ManifestAssets) {
		return
	}
	for _, written := range placedByOthers(p)[p.Addon.Name] {
		if assets.Matches(written, file) {
			return
		}
	}
	// A style sheet is imported without its extension and its first underscore.
	name := strings.TrimPrefix(path.Base(file.Relative), "_")
	if stem, isSCSS := strings.CutSuffix(name, ".scss"); isMentioned(p, p.Addon.Name, name) ||
		isSCSS && (isMentioned(p, p.Addon.Name, stem+`";`) || isMentioned(p, p.Addon.Name, stem+"';")) {
		return
	}
	remedy := "List it under assets in the manifest, or delete it."
	if !p.On(series.ManifestAssets) {
		remedy = "Add it to a bundle's template, or list a file of templates under qweb in the manifest."
	}
	p.ReportLine(1, "no bundle holds this file, so no browser gets it").Remedy(remedy)
}
