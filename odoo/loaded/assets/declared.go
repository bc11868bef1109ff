package assets

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/syntax/scss"
	"oduit-ls/odoo/text"
)

// Declaration is a name with the file that gives it. A module that has its name by its path has no span.
type Declaration struct {
	text.Named
	File *File
	// Entry is set for the key of an entry in a registry.
	Entry *script.Entry
	// Module is set for an export in a table.
	Module string
}

// Kind is a sort of name that the files of an addon declare.
type Kind uint8

// The kinds.
const (
	ModuleNames Kind = iota
	ExportNames
	EntryKeys
	TemplateNames
	StyleNames // variables with their "$", and mixins
)

// Table holds an addon's declarations of one kind.
type Table struct {
	All    []Declaration
	byName map[string][]Declaration
	// Unsure are the files that may declare more, because they are damaged or compute names.
	Unsure []*File
}

// Named lists the declarations of one name.
func (t *Table) Named(name string) []Declaration { return t.byName[name] }

// Declared reads those files of an addon that can declare names of a kind.
func Declared(addon *index.Addon, kind Kind, number int) *Table {
	return tables(addon, tableKey{kind, number})
}

type tableKey struct {
	kind   Kind
	series int
}

var tables = index.PerAddonKey(func(addon *index.Addon, key tableKey) *Table {
	table := &Table{byName: map[string][]Declaration{}}
	type found struct {
		declarations []Declaration
		isUnsure     bool
	}
	files := Sources(addon, key.series)
	for i, in := range parallel.Each(files, func(file *File) (in found) {
		in.declarations, in.isUnsure = file.declarations(key.kind, key.series)
		return in
	}) {
		if table.All = append(table.All, in.declarations...); in.isUnsure {
			table.Unsure = append(table.Unsure, files[i])
		}
	}
	for _, declaration := range table.All {
		name := declaration.Text
		if key.kind == StyleNames {
			name = scss.Key(name)
		}
		table.byName[name] = append(table.byName[name], declaration)
	}
	return table
})

func (f *File) declarations(kind Kind, number int) (found []Declaration, isUnsure bool) {
	switch {
	case kind == ModuleNames && f.Language == Script:
		for _, name := range f.Provides(number) {
			found = append(found, Declaration{Named: name, File: f})
		}
	case kind == ExportNames && f.IsSource() && f.Language == Script:
		module := f.ModuleName()
		for _, name := range f.Script().Exports {
			if name.Text != script.Default {
				found = append(found, Declaration{Named: name, File: f, Module: module})
			}
		}
	case kind == EntryKeys && f.Language == Script && f.Skim().MayRegister:
		outline := f.Script()
		for i := range outline.Entries {
			found = append(found, Declaration{Named: outline.Entries[i].Key, File: f, Entry: &outline.Entries[i]})
		}
		return found, outline.Strings != nil
	case kind == TemplateNames && f.Language == Templates:
		for _, template := range f.Templates().Templates {
			if template.Name.Text != "" && !template.Extends() {
				found = append(found, Declaration{Named: template.Name, File: f})
			}
		}
		return found, f.Templates().IsDamaged
	case kind == StyleNames && strings.HasSuffix(f.Relative, ".scss"):
		for _, step := range f.Style().Steps {
			if step.Action == scss.Define {
				found = append(found, Declaration{Named: step.Named, File: f})
			}
		}
	}
	return found, false
}

// Sources lists the assets under an addon's static/src, and those elsewhere that its own manifest puts into bundles
// other than those of tests. In Odoo 14 it lists all but tests.
func Sources(addon *index.Addon, number int) []*File {
	return sources(addon, series.ManifestAssets.In(number))
}

var sources = index.PerAddonKey(func(addon *index.Addon, inManifest bool) []*File {
	patterns := []string{"static/src/**"}
	if !inManifest {
		patterns = []string{"static/**"}
	}
	for _, command := range ManifestCommands(addon, false) {
		name, relative := Split(command.Path.Text)
		isElsewhere := strings.HasPrefix(relative, "static/") && !strings.HasPrefix(relative, "static/src/")
		if name == addon.Name && isElsewhere && command.Places() && !IsTestBundle(command.Bundle.Text) {
			patterns = append(patterns, relative)
		}
	}
	var files []*File
	seen := map[*File]bool{}
	for _, pattern := range patterns {
		for _, file := range matched(addon, pattern) {
			if !seen[file] && !file.IsTest() {
				seen[file], files = true, append(files, file)
			}
		}
	}
	return files
})

// Tables gives the table of each addon of a scope, in the order of their names.
func Tables(s *scope.Scope, kind Kind) []*Table {
	addons := slices.DeleteFunc(slices.Clone(s.Addons()), func(addon *index.Addon) bool { return !s.Has(addon.Name) })
	return parallel.Each(addons, func(addon *index.Addon) *Table { return Declared(addon, kind, s.Series()) })
}

// Find lists the declarations of a name in some tables.
func Find(tables []*Table, name string) (found []Declaration) {
	for _, table := range tables {
		found = append(found, table.Named(name)...)
	}
	return found
}

// Registered lists the entries that a key of a registry may mean. For a field widget, those are also the entries for one
// type or class of view, such as list.text, and the formatters, which lists and cards fall back on.
func Registered(tables []*Table, category, key string) (found []Declaration) {
	for _, table := range tables {
		for _, declaration := range table.Named(key) {
			if declaration.IsIn(category) {
				found = append(found, declaration)
			}
		}
		if category != script.Fields {
			continue
		}
		for _, declaration := range table.All {
			if prefix, isFor := strings.CutSuffix(declaration.Text, key); isFor && strings.HasSuffix(prefix, ".") && declaration.IsIn(category) {
				found = append(found, declaration)
			}
		}
	}
	return found
}

// IsIn reports whether an entry is one of a registry, or may be.
func (d Declaration) IsIn(category string) bool {
	own := d.Entry.Category
	return own == category || own == "" || category == script.Fields && own == script.Formatters
}

// Module finds the script that defines a module, and says whether the scope has one.
func Module(s *scope.Scope, name string) (Declaration, bool) {
	if file := ScriptAt(s.Snapshot, name); file != nil && file.IsModule(s.Series()) {
		return Declaration{Named: text.Named{Text: name}, File: file}, s.Has(file.Addon.Name)
	}
	// A name mostly starts with that of its addon, so that the others need not be read.
	prefix, _, _ := strings.Cut(strings.Replace(name, "@odoo/", "web.", 1), ".")
	if addon := s.Addon(prefix); addon != nil && s.Has(prefix) {
		if found := Declared(addon, ModuleNames, s.Series()).Named(name); len(found) > 0 {
			return found[0], true
		}
	}
	if found := Find(Tables(s, ModuleNames), name); len(found) > 0 {
		return found[0], true
	}
	return Declaration{}, false
}

// SupportedTypes lists the types of field that a widget is for. It is nil if the source does not show them.
func SupportedTypes(snapshot *index.Snapshot, widget Declaration) []string {
	const longestChain = 20
	file, value := widget.File, widget.Entry.Value
	for range longestChain {
		if value.Types != nil || value.Like == "" {
			break
		}
		name := value.Like
		if bound, isImported := file.Script().Bindings[name]; isImported {
			if file, name = ScriptAt(snapshot, file.Imported(bound.Module)), bound.Export; file == nil {
				return nil
			}
		}
		value = file.Script().Values[name]
	}
	return value.Types
}
