package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (c *comparison) addons() {
	for _, name := range slices.Sorted(maps.Keys(c.stored.modules)) {
		if row := c.stored.modules[name]; row.Installed() {
			c.addon(name)
		} else if row.State == "to install" && c.Addon(name) != nil {
			c.note(blame{module: name}, unmendable, ahead, name, "an install of %s is pending, and Odoo finishes it in any update", name)
		}
	}
}

func (c *comparison) addon(name string) {
	row, addon := c.stored.modules[name], c.Addon(name)
	if addon == nil {
		// Studio keeps its records under a module that has no source.
		if name != "studio_customization" {
			c.note(blame{module: name}, unmendable, behind, name, "%s is installed, but its source is not in the project", name)
		}
		return
	}
	m := addon.Manifest()
	at := func(key string) blame { return blame{name, addon.ManifestPath, max(m.Line(key), 1)} }
	if !m.Readable() || !m.Installable || len(m.Problems) > 0 {
		c.note(at("installable"), unmendable, differs, name, "%s is installed, but its manifest is broken or not installable", name)
		return
	}
	switch row.State {
	case "to upgrade":
		c.note(blame{module: name}, "state", ahead, name, "an update of %s is pending or has failed", name)
	case "to remove":
		c.note(blame{module: name}, unmendable, differs, name, "an uninstall of %s is pending, and Odoo finishes it in any update", name)
	}
	if version := m.FullVersion(c.source.Config.Version); version != row.Version && c.source.Config.Version != "" {
		c.note(at("version"), "version", compareVersions(version, row.Version), name, "the source has version %s, the database %s", version, row.Version)
	}
	required := m.Requires(name)
	for _, dependency := range required {
		if !c.Set[dependency] {
			c.note(at("depends"), "dependency", ahead, dependency, "%s depends on %s, which is not installed", name, dependency)
		} else if !slices.Contains(row.Depends, dependency) && dependency != "base" {
			c.note(at("depends"), "dependency", ahead, dependency, "the dependency on %s is new", dependency)
		}
	}
	for _, dependency := range row.Depends {
		if !slices.Contains(required, dependency) && dependency != "base" {
			c.note(at("depends"), "dependency", behind, dependency, "the dependency on %s is no longer in the manifest", dependency)
		}
	}
}

func compareVersions(source, stored string) Direction {
	if slices.CompareFunc(strings.Split(source, "."), strings.Split(stored, "."), func(a, b string) int {
		return strings.Compare(fmt.Sprintf("%20s", a), fmt.Sprintf("%20s", b))
	}) < 0 {
		return behind
	}
	return ahead
}
