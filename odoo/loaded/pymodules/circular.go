package pymodules

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// MayBeUnfinished reports whether a module imports a part of its own addon before it binds a name. Only then can an
// import of that name come too early.
func (m *Module) MayBeUnfinished(name string) bool {
	table := m.source().names
	bindings := table.Module.Bindings(name)
	return len(bindings) > 0 && slices.ContainsFunc(table.Imports, func(imported names.Import) bool {
		return imported.Before(&bindings[0].Place) && len(m.ownTargets(imported)) > 0
	})
}

// ownTargets lists the full names of the modules of the same addon that an import may run, in their order.
func (m *Module) ownTargets(imported names.Import) (targets []string) {
	if !imported.OnImport() || imported.Doubtful {
		return nil
	}
	switch statement := imported.Statement.(type) {
	case *ast.Import:
		for _, alias := range statement.Names {
			targets = append(targets, alias.Name.Name)
		}
	case *ast.ImportFrom:
		targets = []string{m.Absolute(statement)}
		for _, alias := range statement.Names {
			targets = append(targets, targets[0]+"."+alias.Name.Name)
		}
	}
	own := AddonsPackage + "." + m.Addon() + "."
	return slices.DeleteFunc(targets, func(target string) bool { return !strings.HasPrefix(target+".", own) })
}

// Early is a name that is imported from a module which has not yet got as far as binding it.
type Early struct {
	Path   string // of the file with the import
	Offset int32  // of the name there
}

// EarlyImports runs the imports of an addon in Python's order, and finds those that a circle makes fail.
func (l *Loader) EarlyImports(addon string) map[Early]bool {
	return l.run(addon, 0).early
}

// Required finds the modules of an addon that it cannot do without. Others are imported only within a try.
func (l *Loader) Required(addon string) map[*Module]bool {
	return l.run(addon, names.ImportError|names.AnyError).started
}

func (l *Loader) run(addon string, passedOver names.Errors) *importRun {
	run := &importRun{
		loader: l, passedOver: passedOver,
		started: map[*Module]bool{}, at: map[*Module]*names.Import{}, early: map[Early]bool{},
	}
	run.load(AddonsPackage + "." + addon)
	return run
}

type importRun struct {
	loader     *Loader
	passedOver names.Errors // an import is not followed if one of these is caught
	started    map[*Module]bool
	at         map[*Module]*names.Import // where each unfinished module stands
	early      map[Early]bool
}

func (r *importRun) load(name string) {
	module, presence := r.loader.Import(name)
	if presence != Present || module.Addon() == "" || r.started[module] {
		return
	}
	if r.load(name[:strings.LastIndexByte(name, '.')]); r.started[module] {
		return
	}
	r.started[module] = true
	imports := module.source().names.Imports
	for i, imported := range imports {
		if imported.Caught&r.passedOver != 0 {
			continue
		}
		r.at[module] = &imports[i]
		targets := module.ownTargets(imported)
		for _, target := range targets {
			r.load(target)
		}
		if statement, isFrom := imported.Statement.(*ast.ImportFrom); isFrom && len(targets) > 0 {
			r.noteEarly(module, statement)
		}
	}
	delete(r.at, module)
}

func (r *importRun) noteEarly(module *Module, statement *ast.ImportFrom) {
	from, presence := r.loader.Import(module.Absolute(statement))
	if presence != Present || r.at[from] == nil || from.source().isOpen {
		return
	}
	for _, alias := range statement.Names {
		name := alias.Name.Name
		bindings := from.source().names.Module.Bindings(name)
		// A package that imports from itself a name which it lacks has no circle, but a file too few.
		isLater := len(bindings) > 0 && r.at[from].Before(&bindings[0].Place) && (from != module || from.Folder == "")
		if isLater && from.Submodule(name) == nil && from.file().FromStars(name) == Absent {
			r.early[Early{module.Path, alias.Span.Start}] = true
		}
	}
}
