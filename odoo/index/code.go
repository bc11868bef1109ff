package index

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python"
)

// Code is the Python that runs when Odoo imports an addon.
type Code struct {
	Classes  []*Class // of models, in the order in which they run
	Files    []string // in the order of their import
	Problems []Problem

	consulted map[string]*Addon
}

// Code reads one addon, and of others only the files that its classes derive from.
func (s *Snapshot) Code(addon *Addon) *Code {
	if known := addon.code.Load(); known != nil && s.agreesWith(known.consulted) {
		return known
	}
	r := newResolver(s)
	code := &Code{consulted: r.consulted}
	im := newImporter(addon, func(m *module, declared *python.Class) {
		if class := r.modelClass(m, declared); class != nil {
			code.Classes = append(code.Classes, class)
		}
	})
	im.load("")
	code.Files, code.Problems = im.files, im.problems
	addon.code.Store(code)
	return code
}

func (s *Snapshot) agreesWith(consulted map[string]*Addon) bool {
	for name, addon := range consulted {
		if s.byName[name] != addon {
			return false
		}
	}
	return true
}

// notImported are the folders whose Python is not meant to run with the addon.
var notImported = []string{"tests", "static", "migrations", "upgrades", "doc", "docs", "i18n", "populate"}

// Unimported returns the model classes in files that the addon never imports,
// which Odoo therefore ignores.
func (s *Snapshot) Unimported(addon *Addon) []*Class {
	imported := map[string]bool{}
	for _, path := range s.Code(addon).Files {
		imported[path] = true
	}
	r := newResolver(s)
	var classes []*Class
	for _, relative := range addon.pythonFiles() {
		if imported[addon.Path(relative)] {
			continue
		}
		m := addon.module(moduleName(relative))
		if m == nil || m.path != addon.Path(relative) {
			continue
		}
		for _, declared := range m.Classes {
			if class := r.modelClass(m, declared); class != nil {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

func moduleName(relative string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(relative, ".py"), "__init__")
	return strings.ReplaceAll(strings.TrimSuffix(name, "/"), "/", ".")
}

// pythonFiles lists the files that the addon could be meant to import.
func (a *Addon) pythonFiles() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	const maxDepth = 4
	var files []string
	var walk func(folder string, depth int)
	walk = func(folder string, depth int) {
		for name, isFolder := range a.listing(folder) {
			relative := strings.TrimPrefix(folder+"/"+name, "./")
			if strings.HasSuffix(name, ".py") {
				files = append(files, relative)
			} else if isFolder && depth < maxDepth && name != "__pycache__" && !strings.Contains(name, ".") && !slices.Contains(notImported, relative) {
				walk(relative, depth+1)
			}
		}
	}
	walk(".", 0)
	slices.Sort(files)
	return files
}
