package project

import (
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/text"
)

func isAddon(dir string) bool { return manifest.FindAny(dir) != "" }

// versionOf returns an addon's manifest file and the version that it states.
func versionOf(addon string) (file, version string) {
	file = manifest.FindAny(addon)
	src, _ := text.ReadFile(file)
	return file, manifest.Parse(src).Version
}

// Addons lists what is in AddonRoots now.
func (p *Project) Addons() []*roots.Location { return roots.List(p.AddonRoots, p.Picks, p.Series) }
