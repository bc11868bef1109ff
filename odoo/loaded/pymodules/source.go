package pymodules

import (
	"bytes"
	"path/filepath"
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// source is what is kept of a module's file. Its functions have lost their bodies.
type source struct {
	names *names.Table
	// isOpen is set if the module may have names that its statements do not show.
	isOpen bool
	// shiftsModules is set if it may add to Python's table of modules, or to its own path.
	shiftsModules bool
	// all is __all__. It is nil if there is none, or if allIsComputed.
	all           []string
	allIsComputed bool
}

var (
	emptySource      = scan(nil)
	unreadableSource = &source{names: emptySource.names, isOpen: true, shiftsModules: true}
	readSource       = index.Derived(scan)
)

func (m *Module) read() *source {
	switch {
	case m.isOpaque:
		return unreadableSource
	case m.Path == "":
		return emptySource
	}
	read := readSource(m.loader.snapshot, m.Path)
	switch {
	case read == nil:
		return unreadableSource
	case m.Origin == OfLibrary && m.Folder == "" && len(m.loader.compiledIn(filepath.Dir(m.Path))) > 0:
		// Compiled code may add to the modules beside it, as that of psycopg2 does to its errors.
		opened := *read
		opened.isOpen = true
		return &opened
	}
	return read
}

func scan(src []byte) *source {
	tree, faults := python.Parse(src)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(src, []byte(word)) })
	}
	ast.Walk(tree, func(node ast.Node) bool {
		function, isFunction := node.(*ast.FunctionDef)
		if isFunction && !bytes.Contains(src[function.Span.Start:function.Span.End], []byte("global")) {
			function.Body = nil
		}
		_, isExpression := node.(ast.Expr)
		return !isFunction && !isExpression
	})
	s := &source{names: names.Resolve(tree)}
	s.shiftsModules = len(faults) > 0 || mentions("sys.modules[", "sys.meta_path", "__path__")
	// The module enum can put its members among the names of the module that uses it.
	s.isOpen = len(faults) > 0 || s.names.Module.Open || s.names.Module.Bindings("__getattr__") != nil ||
		mentions("sys.modules[__name__]", "Enum._convert", "Flag._convert")
	s.readAll()
	return s
}

func (s *source) readAll() {
	bindings := s.names.Module.Bindings("__all__")
	if len(bindings) == 0 {
		return
	}
	isAmended := slices.ContainsFunc(s.names.Uses, func(use names.Use) bool { return use.Name.ID == "__all__" })
	value, _ := bindings[0].Node.(ast.Expr)
	items, isList := ast.Items(value)
	all := append([]string{}, ast.Strings(value)...)
	if s.allIsComputed = len(bindings) > 1 || isAmended || !isList || len(all) != len(items); !s.allIsComputed {
		s.all = all
	}
}
