// Package pymodules tells what Python would find if it imported a module: one of Odoo's, of an addon's or, where the
// project's interpreter is known, of a library's. It reads source and runs nothing. Wherever code could make a name
// in a way that the source does not show, the answer is that it is not known.
//
// A Loader is for one snapshot, and is safe for concurrent use.
package pymodules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
)

// AddonsPackage holds every addon.
const AddonsPackage = "odoo.addons"

// Origin is whose code a module is.
type Origin uint8

// The origins.
const (
	OfAddon Origin = iota
	OfOdoo
	OfPython // the standard library
	OfLibrary
)

// Loader finds modules by their full names.
type Loader struct {
	snapshot *index.Snapshot
	// Interpreter is nil if the project's Python is not known.
	Interpreter *Interpreter
	hasOdoo     bool
	modules     sync.Map // by full name, with nil for one that is not found
	compiled    sync.Map
}

// New takes a nil interpreter if that is not known.
func New(snapshot *index.Snapshot, interpreter *Interpreter) *Loader {
	// A project may have base and a few files without the rest of Odoo. Nothing is then known to be absent.
	hasOdoo := snapshot.Addon("base") != nil && isFile(snapshot.OdooPath("sql_db.py"))
	return &Loader{snapshot: snapshot, Interpreter: interpreter, hasOdoo: hasOdoo}
}

// Module is a file or a package.
type Module struct {
	Name   string // in full, with dots
	Path   string // empty for a folder without __init__.py, and for compiled code
	Folder string // of a package, and empty otherwise
	Origin Origin

	loader   *Loader
	isOpaque bool // it is compiled, or may have parts elsewhere
	source   func() *source
	members  sync.Map
}

// Addon is the name of the addon that holds the module, or "".
func (m *Module) Addon() string {
	rest, inAddon := strings.CutPrefix(m.Name, AddonsPackage+".")
	if !inAddon {
		return ""
	}
	addon, _, _ := strings.Cut(rest, ".")
	return addon
}

// Absolute is the full name of the module that an import in this one takes from. It is empty if the dots lead out of
// all packages.
func (m *Module) Absolute(statement *ast.ImportFrom) string {
	if statement.Level == 0 {
		return statement.Module.Name
	}
	parts, up := strings.Split(m.Name, "."), statement.Level
	if m.Folder != "" {
		up--
	}
	if up >= len(parts) {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[:len(parts)-up], ".")+"."+statement.Module.Name, ".")
}

// Import finds a module. If it is not found, the module is the last package on the way to it, or nil.
func (l *Loader) Import(name string) (module *Module, presence Presence) {
	const maxParts = 50
	if strings.Count(name, ".") > maxParts || name == "" {
		return nil, Unknown
	}
	first, rest, _ := strings.Cut(name, ".")
	module, presence = l.top(first)
	for part := range strings.SplitSeq(rest, ".") {
		if part == "" || presence != Present {
			break
		}
		if inner := module.Submodule(part); inner != nil {
			module = inner
		} else if module.mayHideSubmodule(part) {
			presence = Unknown
		} else {
			presence = Absent
		}
	}
	return module, presence
}

// Presence says whether a module or a name exists.
type Presence uint8

// The three answers.
const (
	Unknown Presence = iota
	Present
	Absent
)

func (l *Loader) top(name string) (*Module, Presence) {
	module := l.cached(name, func() *Module {
		if name == "odoo" {
			return &Module{Name: name, Folder: l.snapshot.OdooPath(""), Origin: OfOdoo, isOpaque: !l.hasOdoo}
		}
		return l.Interpreter.find(l, name)
	})
	switch {
	case module != nil:
		return module, Present
	case l.Interpreter.lacks(name):
		return nil, Absent
	}
	return nil, Unknown
}

func (l *Loader) cached(name string, find func() *Module) *Module {
	if known, found := l.modules.Load(name); found {
		return known.(*Module)
	}
	module := find()
	if module != nil {
		if init := filepath.Join(module.Folder, "__init__.py"); module.Folder != "" && l.exists(init) {
			module.Path = init
		}
		module.loader, module.source = l, sync.OnceValue(module.read)
	}
	known, _ := l.modules.LoadOrStore(name, module)
	return known.(*Module)
}

// Submodule finds a file or a folder in a package, or returns nil.
func (m *Module) Submodule(name string) *Module {
	full, l := m.Name+"."+name, m.loader
	return l.cached(full, func() *Module {
		switch {
		case full == AddonsPackage:
			return &Module{Name: full, Origin: OfOdoo, isOpaque: true}
		case m.Name == AddonsPackage:
			if addon := l.snapshot.Addon(name); addon != nil {
				return &Module{Name: full, Folder: addon.Dir}
			}
		case m.Folder != "":
			return l.findIn(m.Folder, name, full, m.Origin)
		}
		return nil
	})
}

// findIn prefers a package to a file, and that to a bare folder, as Python does.
func (l *Loader) findIn(folder, name, full string, origin Origin) *Module {
	path, module := filepath.Join(folder, name), &Module{Name: full, Origin: origin}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	switch {
	case isFolder && l.exists(filepath.Join(path, "__init__.py")):
		module.Folder = path
	case l.exists(path + ".py"):
		module.Path = path + ".py"
	case isFolder:
		module.Folder, module.isOpaque = path, origin != OfAddon || l.hasCompiled(path, "__init__")
	case origin != OfOdoo && l.hasCompiled(folder, name):
		module.isOpaque = true
	default:
		return nil
	}
	return module
}

func (l *Loader) exists(path string) bool {
	if isFile(path) {
		return true
	}
	_, err := l.snapshot.Text(path) // it may be unsaved
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func entriesOf(folder string) (names []string) {
	if dir, err := os.Open(folder + string(os.PathSeparator)); err == nil {
		names, _ = dir.Readdirnames(-1)
		_ = dir.Close()
	}
	slices.Sort(names)
	return names
}

func isCompiled(file string) bool {
	return slices.Contains([]string{".so", ".pyd", ".pyc"}, filepath.Ext(file))
}

// compiledIn lists the files in a folder that Python imports without their source.
func (l *Loader) compiledIn(folder string) []string {
	files, found := l.compiled.Load(folder)
	if !found {
		files = slices.DeleteFunc(entriesOf(folder), func(file string) bool { return !isCompiled(file) })
		l.compiled.Store(folder, files)
	}
	return files.([]string)
}

func (l *Loader) hasCompiled(folder, name string) bool {
	return slices.ContainsFunc(l.compiledIn(folder), func(file string) bool {
		return strings.HasPrefix(file, name+".")
	})
}

// mayHideSubmodule reports whether a submodule that has no file may be importable all the same.
func (m *Module) mayHideSubmodule(name string) bool {
	// Odoo makes these two packages up, for the scripts that upgrade a database.
	isMadeUp := m.Name == "odoo.upgrade" || m.Name == AddonsPackage+".base" && name == "maintenance"
	if m.isOpaque || isMadeUp || m.Origin != OfOdoo && m.source().shiftsModules {
		return true
	}
	return m.Origin >= OfPython && (m.Folder == "" || m.source().names.Module.Bindings(name) != nil)
}

// Submodules lists the names of the files and folders in a package.
func (m *Module) Submodules() []string { return modulesIn(m.Folder) }

func modulesIn(folder string) (names []string) {
	if folder == "" {
		return nil
	}
	for _, file := range entriesOf(folder) {
		name, extension, _ := strings.Cut(file, ".")
		if (extension == "" || extension == "py" || isCompiled(file)) && !strings.HasPrefix(name, "__") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
