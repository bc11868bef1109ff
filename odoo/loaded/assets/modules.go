package assets

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/parallel"
)

// IsModule reports whether Odoo transpiles a script.
func (f *File) IsModule(number int) bool {
	if f.Language != Script || f.Addon == nil || !series.NativeModules.In(number) {
		return false
	}
	header := f.Skim().Header
	if series.ModulesNeedNoMark.In(number) {
		return !header.Ignore && (header.IsMarked || f.IsSource() || f.IsTest())
	}
	return header.IsMarked || header.IsMarkedBelow && series.ModuleMarkMayBeBelow.In(number)
}

// ModuleName is the name that a script has if it is a module. It is empty outside static's src, lib and tests.
func (f *File) ModuleName() string {
	folder, rest, _ := strings.Cut(strings.TrimPrefix(f.Relative, "static/"), "/")
	if f.Addon == nil || folder != "src" && folder != "lib" && folder != "tests" {
		return ""
	}
	rest = strings.TrimSuffix(strings.TrimSuffix("/"+rest, ".js"), "/index")
	if folder != "src" {
		rest = "/../" + folder + rest
	}
	return "@" + f.Addon.Name + rest
}

// Imported gives the full name of the module that a script imports by some text, which may be a relative path.
func (f *File) Imported(written string) string {
	if !strings.HasPrefix(written, ".") || !strings.Contains(written, "/") {
		if whole, isIndex := strings.CutSuffix(strings.TrimSuffix(written, "/"), "/index"); isIndex {
			return whole
		}
		return written
	}
	relative := path.Join(path.Dir(f.Relative), written)
	target := File{Addon: f.Addon, Relative: relative + "/"}
	if relative != "static/src" {
		target.Relative = relative
	}
	if name := strings.TrimSuffix(target.ModuleName(), "/"); name != "" {
		return name
	}
	return written
}

// Provides lists the names under which a script defines modules.
func (f *File) Provides(number int) (names []script.Name) {
	if f.IsModule(number) {
		names = append(names, script.Name{Text: f.ModuleName()})
		if alias := f.Skim().Alias; alias.Text != "" {
			names = append(names, alias)
		}
	}
	for _, define := range f.Skim().Defines {
		names = append(names, define.Name)
	}
	return names
}

// ScriptAt is the existing script that would have a module's name by its path, or nil.
func ScriptAt(snapshot *index.Snapshot, module string) *File {
	name, rest, _ := strings.Cut(strings.TrimPrefix(module, "@"), "/")
	addon := snapshot.Addon(name)
	if addon == nil || !strings.HasPrefix(module, "@") || IsGlob(rest) {
		return nil
	}
	for _, ending := range []string{".js", "/index.js"} {
		file := FileOf(addon, path.Join("static/src", rest)+ending)
		if file.ModuleName() == module && file.Exists() {
			return file
		}
	}
	return nil
}

// Provider is the script of the page that defines a module, or nil.
func (p *Page) Provider(module string) *File {
	number := p.catalog.Series()
	if file := ScriptAt(p.catalog.Snapshot, module); file != nil && p.Holds(file) && file.IsModule(number) {
		return file
	}
	if p.modules == nil {
		p.modules = map[string]*File{}
		scripts := slices.DeleteFunc(slices.Clone(p.Entries), func(entry Entry) bool { return entry.Language != Script })
		provided := parallel.Each(scripts, func(entry Entry) []script.Name { return entry.Provides(number) })
		for i, names := range slices.Backward(provided) {
			for _, name := range names {
				p.modules[name.Text] = scripts[i].File
			}
		}
	}
	return p.modules[module]
}

// Exported finds the place where a module gives a name, also through "export * from". The result is not known unless
// every module on the way is one whose exports the source shows.
func Exported(snapshot *index.Snapshot, module *File, name string) (place Declaration, isKnown bool) {
	exports, isKnown := Exports(snapshot, module)
	if at := slices.IndexFunc(exports, func(export Declaration) bool { return export.Text == name }); at >= 0 {
		return exports[at], true
	}
	return Declaration{}, isKnown
}

// Exports lists what a module gives, and says whether that is all.
func Exports(snapshot *index.Snapshot, module *File) (exports []Declaration, areAll bool) {
	areAll = true
	seen := map[*File]bool{}
	for queue := []*File{module}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if file == nil || seen[file] {
			areAll = areAll && file != nil
			continue
		}
		seen[file] = true
		if file.IsOwl() {
			return owlExports(file)
		}
		outline := file.Script()
		areAll = areAll && file.IsModule(snapshot.Series()) && outline.IsParsed && !outline.HasHiddenExports()
		for _, export := range outline.Exports {
			if file == module || export.Text != script.Default {
				exports = append(exports, Declaration{Named: export, File: file})
			}
		}
		for _, from := range outline.Imports {
			if from.ExportsAll {
				queue = append(queue, ScriptAt(snapshot, file.Imported(from.From.Text)))
			}
		}
	}
	return exports, areAll
}

// IsOwl reports whether the file makes OWL's library a module.
func (f *File) IsOwl() bool { return f.URL() == "web/static/lib/owl/odoo_module.js" }

var exportsOfLibrary = index.PerFile(script.AssignedExports)

func owlExports(module *File) (exports []Declaration, areAll bool) {
	library := FileOf(module.Addon, "static/lib/owl/owl.js")
	names, err := exportsOfLibrary(library.Addon, library.Relative)
	if err != nil {
		return nil, false
	}
	for _, name := range *names {
		exports = append(exports, Declaration{Named: name, File: library})
	}
	return exports, len(exports) > 0
}
