package index

import (
	"fmt"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// importer runs an addon's own imports in Python's order.
type importer struct {
	addon    *Addon
	seen     map[string]bool
	onClass  func(*module, *python.Class)
	files    []string
	problems []Problem
}

func newImporter(addon *Addon, onClass func(*module, *python.Class)) *importer {
	return &importer{addon: addon, seen: map[string]bool{}, onClass: onClass}
}

// load imports a module after its packages. It returns nil if there is none.
func (im *importer) load(name string) *module {
	m := im.addon.module(name)
	if m == nil || im.seen[name] {
		return m
	}
	if name != "" {
		if im.load(parentOf(name)); im.seen[name] {
			return m
		}
	}
	im.seen[name] = true
	if m.path != "" {
		im.files = append(im.files, m.path)
		im.problems = append(im.problems, problemsIn(m.path, m.Problems)...)
	}
	classes := m.Classes
	for i, imported := range m.Imports {
		for ; len(classes) > 0 && classes[0].Lines.Last < imported.Line; classes = classes[1:] {
			im.onClass(m, classes[0])
		}
		im.follow(m, &m.Imports[i])
	}
	for _, class := range classes {
		im.onClass(m, class)
	}
	return m
}

func (im *importer) follow(from *module, imported *python.Import) {
	addon, name, inAddon := splitAddon(from.absolute(imported))
	if !inAddon || addon != im.addon.Name {
		return
	}
	target := im.load(name)
	if target != nil && target.isPackage && imported.Name != "" && imported.Name != "*" {
		// In a package's own __init__.py, a name that it imports from itself can only be a module.
		if name = join(name, imported.Name); im.load(name) == nil && target == from {
			target = nil
		}
	}
	if target == nil {
		im.problems = append(im.problems, Problem{from.path, text.Problem{
			Line: imported.Line, Message: fmt.Sprintf("%s is imported, but there is no such file", name),
		}})
	}
}
