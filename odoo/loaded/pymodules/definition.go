package pymodules

import (
	"path/filepath"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// FileOf finds one of an addon's files by its path. Its functions have no bodies. It is false if no import leads there.
func (l *Loader) FileOf(addon *index.Addon, path string) (File, bool) {
	relative, _ := addon.Relative(path)
	name := strings.TrimSuffix(filepath.ToSlash(filepath.Join(addon.Name, relative)), ".py")
	name = strings.ReplaceAll(strings.TrimSuffix(name, "/__init__"), "/", ".")
	module, presence := l.Import(AddonsPackage + "." + name)
	if presence != Present {
		return File{}, false
	}
	return module.file(), true
}

// ImportedName is the full name that the file's own imports give to a name or an attribute, such as odoo.http.route
// for http.route. It opens no other file, and is empty for what is not imported.
func (f File) ImportedName(expression ast.Expr) string {
	if attribute, isAttribute := expression.(*ast.Attribute); isAttribute {
		if owner := f.ImportedName(attribute.Value); owner != "" {
			return owner + "." + attribute.Attr.Name
		}
		return ""
	}
	binding := f.bindingOf(expression)
	if binding == nil {
		return ""
	}
	alias, isImported := binding.Node.(*ast.Alias)
	switch {
	case !isImported:
		return ""
	case binding.From != nil:
		return f.Absolute(binding.From) + "." + alias.Name.Name
	case alias.AsName.Name != "":
		return alias.Name.Name
	}
	top, _, _ := strings.Cut(alias.Name.Name, ".")
	return top
}

// bindingOf is nil unless the expression is a name, and one statement surely gives it its value.
func (f File) bindingOf(expression ast.Expr) *names.Binding {
	name, isName := expression.(*ast.Name)
	if !isName || f.Names.UseOf(name) == nil {
		return nil
	}
	if meaning := f.Names.UseOf(name).Lookup(); meaning.State == names.Bound {
		return meaning.Binding
	}
	return nil
}

// Assigned finds the expression that is assigned to a name, or to an attribute of a module or a class, and the file
// that holds it. It follows imports. The expression is nil if it is not known.
func (f File) Assigned(expression ast.Expr) (ast.Expr, File) {
	binding := f.bindingOf(expression)
	if attribute, isAttribute := expression.(*ast.Attribute); isAttribute {
		owner, _ := f.Evaluate(attribute.Value)
		binding, f = owner.binding(attribute.Attr.Name)
	}
	for s := new(search); binding != nil && !s.isSpent(); {
		alias, isImported := binding.Node.(*ast.Alias)
		if !isImported || binding.From == nil {
			assigned, _ := binding.Node.(ast.Expr)
			return assigned, f
		}
		module, presence := f.loader.Import(f.Absolute(binding.From))
		if presence != Present {
			break
		}
		binding, f = Value{Module: module}.binding(alias.Name.Name)
	}
	return nil, File{}
}

// binding finds the statement that gives a module or a class one of its attributes, or returns nil.
func (v Value) binding(name string) (*names.Binding, File) {
	if v.Module != nil {
		binding, _ := v.Module.source().names.Module.Final(name)
		return binding, v.Module.file()
	}
	ancestors, _ := v.Ancestors()
	for _, class := range ancestors {
		if binding, isBound := class.Scope().Final(name); isBound {
			return binding, class.In
		}
	}
	return nil, File{}
}
