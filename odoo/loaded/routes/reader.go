package routes

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// class is a class statement, with all its methods.
type class struct {
	index.PlacedClass
	methods []*Method
}

// reader reads the decorators in one addon.
type reader struct {
	snapshot *index.Snapshot
	addon    *index.Addon
	// needsOthers is set once a result may change with the files of another addon.
	needsOthers bool
}

// class parses the file only if a method has a decorator with arguments.
func (r *reader) class(outline index.PlacedClass) *class {
	read := &class{PlacedClass: outline}
	var statement pymodules.Value
	for _, function := range outline.Methods {
		method := &Method{
			Addon: outline.Addon, File: outline.Path, Class: outline.Name,
			Name: function.Name, NameSpan: function.NameSpan, Line: function.Lines.First,
		}
		read.methods = append(read.methods, method)
		if !slices.ContainsFunc(function.Decorators, func(d python.Value) bool { return d.Kind == python.Call }) {
			continue
		}
		if !statement.Known() {
			statement = statementOf(r.snapshot, r.addon, outline)
		}
		if statement.Known() {
			r.readDecorators(statement, method)
		}
	}
	return read
}

// statementOf finds the tree of a class. The value is unknown if the tree does not have what the outline has.
func statementOf(s *index.Snapshot, addon *index.Addon, outline index.PlacedClass) pymodules.Value {
	file, isFound := loaderOf(s).FileOf(addon, outline.Path)
	if !isFound {
		return pymodules.Value{}
	}
	scope := file.Names.Module
	if outline.Outer != nil {
		outer := statementOf(s, addon, index.PlacedClass{Class: outline.Outer, Path: outline.Path})
		if !outer.Known() {
			return outer
		}
		scope = outer.Scope()
	}
	for _, binding := range scope.Bindings(outline.Name) {
		if statement, isClass := binding.Node.(*ast.ClassDef); isClass && statement.Name.Span == outline.NameSpan {
			return pymodules.Value{Node: statement, In: file}
		}
	}
	return pymodules.Value{}
}

func (r *reader) readDecorators(owner pymodules.Value, method *Method) {
	for _, binding := range owner.Scope().Bindings(method.Name) {
		function, isFunction := binding.Node.(*ast.FunctionDef)
		if !isFunction || function.Name.Span != method.NameSpan {
			continue
		}
		// Of several routes on one method, the outermost replaces the others.
		for _, decorator := range function.Decorators {
			call, isCall := decorator.(*ast.Call)
			switch {
			case !isCall:
			case r.isRoute(owner.In, call.Func):
				r.readRoute(owner.In, call, method)
				return
			case strings.Contains(ast.LastName(call.Func), "route"):
				method.wrapper = ast.LastName(call.Func)
			}
		}
	}
}

func (r *reader) isRoute(file pymodules.File, callee ast.Expr) bool {
	imported := file.ImportedName(callee)
	if imported == "odoo.http.route" {
		return true
	}
	if imported != "" && !isOfAddon(imported) {
		return false
	}
	r.needsOthers = true
	value, _ := file.Evaluate(callee)
	return value.OdooName() == "route"
}

func (r *reader) readRoute(file pymodules.File, call *ast.Call, method *Method) {
	method.IsDecorated, method.wrapper = true, ""
	given := call.Argument("route", 0)
	if given == nil {
		given = call.Argument("routes", -1)
	}
	if items, isList := ast.Items(given); isList {
		for _, item := range items {
			method.addPaths(r.fold(file, item), spanOfPath(item))
		}
	} else if given != nil {
		method.addPaths(r.fold(file, given), spanOfPath(given))
	} else if len(call.Args) > 0 {
		method.HasComputedPath = true
	}
	for _, keyword := range call.Keywords {
		switch name := keyword.Arg.Name; name {
		case "route", "routes":
		case "":
			method.unpack(r.fold(file, keyword.Value), keyword.Value.Where(), given != nil)
		default:
			method.Options = append(method.Options, Option{name, r.fold(file, keyword.Value)})
		}
	}
}

// unpack takes the dict after **.
func (m *Method) unpack(value any, at text.Span, hasPaths bool) {
	options, isShown := value.(map[string]any)
	if !isShown {
		m.HasComputedOptions, m.HasComputedPath = true, m.HasComputedPath || !hasPaths
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if name == "route" || name == "routes" {
			m.addPaths(options[name], at)
		} else {
			m.Options = append(m.Options, Option{name, options[name]})
		}
	}
}

func (m *Method) addPaths(value any, at text.Span) {
	switch value := value.(type) {
	case nil:
	case string:
		if value != "" {
			m.Paths = append(m.Paths, Path{value, at})
		}
	case []any:
		for _, item := range value {
			m.addPaths(item, at)
		}
	default:
		m.HasComputedPath = true
	}
}

func spanOfPath(written ast.Expr) text.Span {
	if constant, isConstant := written.(*ast.Constant); isConstant && len(constant.Pieces) > 0 {
		return text.Span{Start: constant.Pieces[0].Start, End: constant.Pieces[len(constant.Pieces)-1].End}
	}
	return written.Where()
}
