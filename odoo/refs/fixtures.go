package refs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/syntax/python/ast"
)

// attributesOf works out on first need what the setUp methods of a class, and of its bases in this folder, give to self.
func (w *walker) attributesOf(s *ast.ClassDef, outer *frame) func() assignments {
	var inherited []func() assignments
	for _, base := range s.Bases {
		if known := w.instances[ast.LastName(base)]; known != nil {
			inherited = append(inherited, known)
		} else if name, isName := base.(*ast.Name); isName && w.isFile {
			inherited = append(inherited, func() assignments { return w.importedAttributes(name.ID) })
		}
	}
	attributes := sync.OnceValue(func() assignments {
		all := assignments{}
		for _, ofBase := range slices.Backward(inherited) {
			maps.Copy(all, ofBase())
		}
		outerFrame, wasRehearsing := w.frame, w.rehearsing
		defer func() { w.frame, w.rehearsing = outerFrame, wasRehearsing }()
		for _, statement := range s.Body {
			if method, ok := statement.(*ast.FunctionDef); ok && strings.HasPrefix(method.Name.Name, "setUp") {
				w.frame, w.rehearsing = newFrame(functionFrame, &frame{variables: all, outer: outer}), true
				w.parameters(method.Args, value{form: instance})
				w.block(method.Body)
				for name, v := range w.frame.variables {
					if strings.HasPrefix(name, instancePrefix) && len(all) < maxAttributes {
						all[name] = v
					}
				}
			}
		}
		return all
	})
	if w.instances == nil {
		w.instances = map[string]func() assignments{}
	}
	w.instances[s.Name.Name] = attributes
	return attributes
}

// maxAttributes keeps a long chain of classes, each of which copies those of its base, from taking quadratic time.
const maxAttributes = 500

// maxImportDepth is how many files are followed from a test to its last base class.
const maxImportDepth = 3

// importedAttributes is attributesOf for a class that the file has from another beside it, as tests do from common.py.
func (w *walker) importedAttributes(class string) assignments {
	for _, statement := range w.Python.Body {
		from, isImport := statement.(*ast.ImportFrom)
		if !isImport || from.Level != 1 || w.importDepth == maxImportDepth ||
			!slices.ContainsFunc(from.Names, func(alias *ast.Alias) bool { return alias.Name.Name == class }) {
			continue
		}
		if known := w.instancesIn(filepath.Join(filepath.Dir(w.path), from.Module.Name+".py"))[class]; known != nil {
			attributes := maps.Clone(known())
			for name, v := range attributes {
				// Dicts and lists are places in the other file, so only records come along.
				if attributes[name] = unknown; v.isRecords() {
					attributes[name] = value{owners: v.owners, open: v.open}
				}
			}
			return attributes
		}
	}
	return nil
}

func (w *walker) instancesIn(path string) map[string]func() assignments {
	if known, isRead := w.imported[path]; isRead {
		return known
	} else if w.imported == nil {
		w.imported = map[string]map[string]func() assignments{}
	}
	// No text has this filter, so no method's body is walked.
	other := &reader{Scope: w.Scope, addon: w.addon, path: path, cursor: -1, filter: "\x00", importDepth: w.importDepth + 1}
	other.Source, _ = w.Text(path)
	w.imported[path] = other.python().instances
	return w.imported[path]
}
