package index

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// module is a Python module or package of an addon.
type module struct {
	addon     *Addon
	name      string // dotted, within the addon; empty for the addon itself
	path      string // empty for a folder without __init__.py
	isPackage bool
	*source
}

// source is a scanned file with its names.
type source struct {
	*python.File
	bindings map[string][]binding // in the order of the file
	stars    []python.Import
}

// binding is one statement that gives a name its meaning; one pointer is set.
type binding struct {
	line     int
	imported *python.Import
	class    *python.Class
	value    *python.Value
}

func scanSource(src []byte) *source {
	s := &source{File: python.Scan(src), bindings: map[string][]binding{}}
	for i, imported := range s.Imports {
		name, _, _ := strings.Cut(imported.Module, ".")
		switch {
		case imported.Name == "*":
			s.stars = append(s.stars, imported)
			continue
		case imported.Alias != "":
			name = imported.Alias
		case imported.Name != "":
			name = imported.Name
		}
		s.bindings[name] = append(s.bindings[name], binding{line: imported.Line, imported: &s.Imports[i]})
	}
	for _, class := range s.Classes {
		name := nameWithin(class.Outer, class.Name)
		s.bindings[name] = append(s.bindings[name], binding{line: class.Lines.First, class: class})
	}
	for i, assignment := range s.Assignments {
		s.bindings[assignment.Name] = append(s.bindings[assignment.Name], binding{line: assignment.Lines.First, value: &s.Assignments[i].Value})
	}
	for _, bindings := range s.bindings {
		slices.SortStableFunc(bindings, func(a, b binding) int { return a.line - b.line })
	}
	return s
}

// nameWithin is the key among a file's bindings for a name in the body of a class, or of the module if that is nil.
// The line tells two classes of one name apart.
func nameWithin(class *python.Class, name string) string {
	if class == nil {
		return name
	}
	return strconv.Itoa(class.Lines.First) + "." + name
}

// module returns nil if the addon has no module of that dotted name.
func (a *Addon) module(name string) *module {
	a.mu.Lock()
	defer a.mu.Unlock()
	found, known := a.modules[name]
	if !known {
		if a.modules == nil {
			a.modules = map[string]*module{}
		}
		found = a.findModule(name)
		a.modules[name] = found
	}
	return found
}

// findModule prefers a package to a file, and that to a bare folder, as Python does.
func (a *Addon) findModule(name string) *module {
	const initFile = "__init__.py"
	folder := strings.ReplaceAll(name, ".", string(filepath.Separator))
	siblings, base := a.listing(filepath.Dir(folder)), filepath.Base(folder)
	isFolder := name == "" || siblings[base]
	m := &module{addon: a, name: name, isPackage: true, source: &source{File: &python.File{}}}
	relative := ""
	if _, hasFile := siblings[base+".py"]; hasFile && name != "" {
		relative, m.isPackage = folder+".py", false
	}
	if isFolder {
		if _, hasInit := a.listing(filepath.Clean(folder))[initFile]; hasInit {
			relative, m.isPackage = filepath.Join(folder, initFile), true
		}
	}
	if relative == "" && !isFolder {
		return nil
	} else if relative == "" {
		return m
	}
	m.path = a.Path(relative)
	if scanned, err := factsOf(a, relative, scanSource); err == nil {
		m.source = scanned
	} else {
		m.Problems = []text.Problem{unreadable(err)}
	}
	return m
}

func join(parent, child string) string {
	if parent == "" || child == "" {
		return parent + child
	}
	return parent + "." + child
}

func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

const addonsPackage = "odoo.addons"

// absolute is the full dotted name of the module that an import takes from.
func (m *module) absolute(imported *python.Import) string {
	if imported.Level == 0 {
		if rest, legacy := strings.CutPrefix(imported.Module, "openerp"); legacy && (rest == "" || rest[0] == '.') {
			return "odoo" + rest
		}
		return imported.Module
	}
	base := join(addonsPackage+"."+m.addon.Name, m.name)
	up := imported.Level
	if m.isPackage {
		up--
	}
	for ; up > 0 && base != ""; up-- {
		base = parentOf(base)
	}
	return join(base, imported.Module)
}

// splitAddon cuts odoo.addons.sale.models into sale and models.
func splitAddon(absolute string) (addon, within string, inAddon bool) {
	rest, inAddon := strings.CutPrefix(absolute, addonsPackage+".")
	addon, within, _ = strings.Cut(rest, ".")
	return addon, within, inAddon
}
