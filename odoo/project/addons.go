package project

import (
	"os"
	"path/filepath"
	"regexp"

	"oduit-ls/odoo/text"
)

// manifestOf returns the manifest file in dir, or "" if dir is no addon.
func manifestOf(dir string) string {
	for _, name := range []string{"__manifest__.py", "__openerp__.py"} {
		if isFile(dir, name) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func isAddon(dir string) bool { return manifestOf(dir) != "" }

var versionEntry = regexp.MustCompile(`(?m)^[^#\n]*?['"]version['"]\s*:\s*['"]([^'"]*)`)

// versionOf returns an addon's manifest file and the version that it states.
func versionOf(addon string) (file, version string) {
	file = manifestOf(addon)
	src, _ := text.ReadFile(file)
	if match := versionEntry.FindSubmatch(src); match != nil {
		version = string(match[1])
	}
	return file, version
}

// AddonLocations lists, by name, the folders of the addons that are in
// AddonRoots now; the first is the one that Odoo uses. Links to one folder
// count once. It reads no manifest.
func (p *Project) AddonLocations() map[string][]string {
	locations := map[string][]string{}
	for _, root := range p.AddonRoots {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if name, dir := entry.Name(), filepath.Join(root, entry.Name()); name[0] != '.' && isAddon(dir) {
				if locations[name] = append(locations[name], dir); len(locations[name]) > 1 {
					locations[name] = distinct(locations[name])
				}
			}
		}
	}
	return locations
}
