package drift

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
)

// lastUpdate is when an addon was last installed or updated. The database gives an age and not a
// time, so its clock need not agree with this machine's.
func (stored *Stored) lastUpdate(module string) time.Time {
	return stored.Read.Add(-time.Duration(stored.modules[module].Age * float64(time.Second)))
}

// newer reports whether a file has changed since an addon's last update.
func (c *comparison) newer(module, path string) bool {
	key := module + "\x00" + path
	if _, known := c.isNewer[key]; !known {
		c.isNewer[key] = !c.stored.modules[module].Installed() || paths.Changed(path).After(c.stored.lastUpdate(module))
	}
	return c.isNewer[key]
}

// mayBeEdited is false only for a file of Odoo's own that the last update has seen. Where such a
// file differs from the database, Odoo's code has had its say, and another update would not mend it.
func (c *comparison) mayBeEdited(on blame) bool {
	return c.isOwn(on.module) || c.newer(on.module, on.path)
}

func (c *comparison) hasNewerCode(module string) bool {
	addon := c.Addon(module)
	return addon != nil && slices.ContainsFunc(c.Code(addon).Files, func(path string) bool { return c.newer(module, path) })
}

func (c *comparison) hasNewerData(addon *index.Addon) bool {
	return c.newer(addon.Name, addon.ManifestPath) ||
		slices.ContainsFunc(addon.Data().Files, func(file index.DataFile) bool { return c.newer(addon.Name, file.Path) })
}

// doubt notes that a part of a file was not compared, if the file is newer than the last update.
func (c *comparison) doubt(on blame, why string) {
	if c.concerns(on.module) && c.newer(on.module, on.path) {
		c.caveats = append(c.caveats, Caveat{on.module, on.path, on.line, "it is newer than the last update, and " + why})
	}
}

// doubtWholeFiles covers the files of which only a part, or nothing, is ever compared.
func (c *comparison) doubtWholeFiles(addon *index.Addon, languages []string) {
	file := func(path string) blame { return blame{module: addon.Name, path: path} }
	c.doubt(file(addon.ManifestPath), "only its version, dependencies and data files were compared")
	for _, path := range c.Code(addon).Files {
		c.doubt(file(path), "of Python only the models, fields and constraints were compared")
	}
	for _, entry := range addon.Manifest().Data {
		if strings.EqualFold(filepath.Ext(entry.Text), ".sql") {
			c.doubt(file(addon.Path(entry.Text)), "SQL is not compared")
		}
	}
	for _, code := range languages {
		general, _, _ := strings.Cut(code, "_")
		for _, name := range []string{"i18n/" + code, "i18n/" + general, "i18n_extra/" + code, "i18n_extra/" + general} {
			c.doubt(file(addon.Path(name+".po")), "translations are not compared")
		}
	}
}

// notCompared has one caveat for each file, those of the project's own addons first.
func (c *comparison) notCompared() []Caveat {
	rank := func(caveat Caveat) int {
		if c.isOwn(caveat.Module) {
			return 0
		}
		return 1
	}
	caveats := slices.Clone(c.caveats)
	slices.SortStableFunc(caveats, func(a, b Caveat) int {
		return cmp.Or(rank(a)-rank(b), c.Graph().Compare(a.Module, b.Module), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return slices.CompactFunc(caveats, func(a, b Caveat) bool { return a.Path == b.Path })
}
