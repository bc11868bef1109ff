package index

import (
	"path/filepath"

	"oduit-ls/odoo/project/roots"
)

// coreFiles are where BaseModel and its kinds are, in one series or another.
var coreFiles = []string{"models.py", "orm/models.py", "orm/models_transient.py", "orm/models_cached.py"}

// Core finds a class of Odoo's own, such as BaseModel. Its Class is nil if
// the project has no Odoo.
func (s *Snapshot) Core(name string) PlacedClass { return s.core()[name] }

// OdooPath gives the place of a file in Odoo's own package, such as tools/convert.py. It is empty if the project has
// no Odoo.
func (s *Snapshot) OdooPath(relative string) string {
	base := s.Addon("base")
	if base == nil {
		return ""
	}
	return filepath.Join(filepath.Dir(filepath.Dir(base.Real)), filepath.FromSlash(relative))
}

func (s *Snapshot) readCore() map[string]PlacedClass {
	base := s.Addon("base")
	if base == nil {
		return nil
	}
	odoo := newAddon(s.index, roots.Location{Dir: filepath.Dir(base.Root), Real: filepath.Dir(filepath.Dir(base.Real))}, nil)
	classes := map[string]PlacedClass{}
	for _, relative := range coreFiles {
		if scanned, err := factsOf(odoo, filepath.FromSlash(relative), scanSource); err == nil {
			for _, class := range scanned.Classes {
				if class.Outer == nil {
					classes[class.Name] = PlacedClass{Class: class, Path: odoo.Path(relative)}
				}
			}
		}
	}
	return classes
}
