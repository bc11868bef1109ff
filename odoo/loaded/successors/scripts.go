package successors

import (
	"path"

	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/scope"
)

// Module is for a module of JavaScript that is gone. Its successor is a new one that exports the same names.
func (f Finder) Module(name string) (s Successor) {
	if f.Earlier == nil {
		return s
	}
	old := assets.ScriptAt(f.Earlier.Snapshot, name)
	if old == nil {
		return s
	}
	s.Was = lineOf(f.Earlier, old.Path(), 1)
	best, exports := 0, exportsOf(f.Earlier, old)
	for _, member := range f.Now.Members() {
		for _, new := range assets.Sources(member, f.Now.Series()) {
			hasName := path.Base(new.Relative) == path.Base(old.Relative)
			if new.Language != assets.Script || !hasName && member.Name != old.Addon.Name ||
				assets.ScriptAt(f.Earlier.Snapshot, new.ModuleName()) != nil {
				continue
			}
			share := likeness(exports, exportsOf(f.Now, new))
			if hasName && share > 0 {
				share += 100
			}
			if share > max(best, likelyShare) {
				best, s.Name, s.Is, s.IsCertain = share, new.ModuleName(), lineOf(f.Now, new.Path(), 1), hasName
				s.Evidence = "it is new, and exports some of the same names"
			}
		}
	}
	if s.IsCertain {
		s.Evidence += " from a file of the same name"
	}
	return s
}

func exportsOf(in *scope.Scope, file *assets.File) map[string]bool {
	exports, _ := assets.Exports(in.Snapshot, file)
	names := map[string]bool{}
	for _, export := range exports {
		names[export.Text] = true
	}
	return names
}
