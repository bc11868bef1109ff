package facts

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// Unimported holds, by path, the classes of models in the files that the addon never imports.
var Unimported = check.PerAddon(func(p *check.Pass) map[string][]*index.Class {
	byPath := map[string][]*index.Class{}
	for _, class := range p.Unimported(p.Addon) {
		byPath[class.Path] = append(byPath[class.Path], class)
	}
	return byPath
})

// UnimportedModels maps the models that such files declare to the path of one that does.
var UnimportedModels = check.PerAddon(func(p *check.Pass) map[string]string {
	byModel := map[string]string{}
	for file, classes := range Unimported(p) {
		for _, class := range classes {
			if !class.Extends {
				byModel[class.Model] = max(byModel[class.Model], file)
			}
		}
	}
	return byModel
})

// UnimportedModelIDs maps the XML ids of those models to the same paths.
var UnimportedModelIDs = check.PerAddon(func(p *check.Pass) map[string]string {
	byID := map[string]string{}
	for model, file := range UnimportedModels(p) {
		id := scope.ModelID(p.Addon.Name, model)
		byID[id] = max(byID[id], file)
	}
	return byID
})

var moduleName = lazyregexp.Compile(`^[\pL_][\pL\pN_]*$`)

// ImportOf is the fix that has a file imported: by the __init__.py beside it and, as far as is needed, by those above.
// It is for a file of tests, or one that declares what loaded code or data refers to. It is safe unless something
// shows that the file was left out on purpose, or would not load.
var ImportOf = check.PerKey(func(p *check.Pass, file string) edit.Fix {
	relative := p.Within(file)
	imports := edit.Fix{Title: "Import " + relative, Safe: len(p.Open(file).SyntaxErrors()) == 0 &&
		fitsTheModels(p, file)}
	module := strings.TrimSuffix(strings.TrimSuffix(relative, ".py"), "/__init__")
	// Odoo imports the package of tests by itself.
	for ; module != "." && module != "tests"; module = path.Dir(module) {
		name, init := path.Base(module), p.Open(p.Addon.Path(path.Join(path.Dir(module), "__init__.py")))
		if !moduleName.MatchString(name) || name == "__init__" || len(init.SyntaxErrors()) > 0 {
			return edit.Fix{}
		}
		switch _, err := p.Text(init.Path); {
		case errors.Is(err, fs.ErrNotExist):
			if MisspeltInits(p)[path.Dir(module)] != "" {
				return edit.Fix{}
			}
			created := edit.Edit{Path: init.Path, Create: true, NewText: "from . import " + name + "\n"}
			imports.Edits = append(imports.Edits, created)
		case !importsIn(p, init).live[name]:
			imports.Safe = imports.Safe && !importsIn(p, init).commentedOut[name]
			imports.Edits = append(imports.Edits,
				fix.In(init.Path, fix.ImportModule(init.Source(), init.Python(), name)...)...)
		}
		if init.Role == check.Code {
			break
		}
	}
	return imports
})

// fitsTheModels reports whether a file's classes only add to what there is. They must inherit from models that exist,
// declare no model again, and override no method: a file that does may be left over from an older version.
func fitsTheModels(p *check.Pass, file string) bool {
	isUnknown := func(parent string) bool {
		return p.Schema().Model(parent) == nil && UnimportedModels(p)[parent] == ""
	}
	for _, class := range Unimported(p)[file] {
		if slices.ContainsFunc(class.Inherit, isUnknown) {
			return false
		}
		model := p.Schema().Model(class.Model)
		overrides := func(method python.Function) bool { return model.Chain(method.Name) != nil }
		if model != nil && (!class.Extends || slices.ContainsFunc(class.Methods, overrides)) {
			return false
		}
	}
	return true
}

// packageImports are the modules of its own that an __init__.py imports, in any block, and those that its comments do.
type packageImports struct{ live, commentedOut map[string]bool }

var importsIn = check.PerKey(func(_ *check.Pass, init *check.File) packageImports {
	found := packageImports{map[string]bool{}, map[string]bool{}}
	noteImports(init.Python(), found.live)
	for _, comment := range init.Python().Comments {
		tree, _ := python.Parse([]byte(strings.TrimLeft(init.Written(comment), "# \t")))
		noteImports(tree, found.commentedOut)
		// A name may also be commented out of a list in brackets.
		found.commentedOut[strings.Trim(init.Written(comment), "#, \t")] = true
	}
	return found
})

func noteImports(tree *ast.Module, modules map[string]bool) {
	ast.Walk(tree, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ImportFrom); ok && statement.Level == 1 {
			first, _, _ := strings.Cut(statement.Module.Name, ".")
			modules[first] = true
			for _, alias := range statement.Names {
				modules[alias.Name.Name] = modules[alias.Name.Name] || first == ""
			}
		}
		return true
	})
}
