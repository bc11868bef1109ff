// Package names tells what each name in a Python file is bound to, by Python's own rules for scopes. It works on one
// tree. It opens no file, follows no import and knows nothing of Odoo.
package names

import (
	"maps"
	"slices"
	"sort"

	"oduit-ls/odoo/syntax/python/ast"
)

// Table holds the scopes of a file and the names that its code reads. It is never modified.
type Table struct {
	Module *Scope
	// Uses are in the order of the file.
	Uses []Use
	// Imports are the import statements of all scopes, in the order of the file.
	Imports []Import
	// Stars are the statements "from … import *".
	Stars []Import
	// Literals are the calls and subscripts that are applied to a literal.
	Literals []Literal
	// Asked holds the attributes that the file asks for with hasattr or getattr.
	Asked map[string]bool

	classes map[*ast.ClassDef]*Scope
}

// Class is the scope of a class's body.
func (t *Table) Class(class *ast.ClassDef) *Scope { return t.classes[class] }

// UseOf finds the use of a name. It is nil for a name that is only written.
func (t *Table) UseOf(name *ast.Name) *Use {
	at := sort.Search(len(t.Uses), func(i int) bool { return t.Uses[i].Name.Span.Start >= name.Span.Start })
	if at < len(t.Uses) && t.Uses[at].Name == name {
		return &t.Uses[at]
	}
	return nil
}

// Place says when and how surely a piece of code runs.
type Place struct {
	Scope *Scope
	// Conditional is set if the code may be passed over when its function, or else the module, runs.
	Conditional bool
	// Doubtful is set under a test of the platform, of a version or of what exists. The code may be for another Python.
	Doubtful bool
	// Caught holds the errors that a try around the code catches.
	Caught Errors

	time  int32
	block *block // the innermost that may be passed over or repeated
	loop  *block // the outermost loop of the scope
}

// OnImport reports whether the code is outside all functions.
func (p *Place) OnImport() bool { return p.Scope.Function == nil }

// Before reports whether the code comes before another in the order in which Python runs them.
func (p *Place) Before(other *Place) bool { return p.time < other.time }

// Errors is a set of Python's exceptions.
type Errors uint8

// The exceptions that tell of something absent. AnyError stands for a handler that takes them all.
const (
	NameError Errors = 1 << iota
	ImportError
	AttributeError
	TypeError
	AnyError
)

// block is a run of code, by the times of its start and its end.
type block struct{ start, end int32 }

func (b *block) holds(time int32) bool { return b != nil && b.start <= time && time <= b.end }

// Use is one place where a name is read.
type Use struct {
	Name *ast.Name
	// Path is the name with the attributes that follow it, such as fields.Date.today.
	Path ast.Expr
	// Call is the call of Path, if it is called.
	Call *ast.Call
	// Annotation is set in an annotation, which Python evaluates only up to 3.13.
	Annotation bool
	Place
}

// Literal is an *ast.Call or an *ast.Subscript of a literal, such as "a"(b).
type Literal struct {
	Node ast.Expr
	Place
}

// Import is an *ast.Import or an *ast.ImportFrom.
type Import struct {
	Statement ast.Stmt
	Place
}

// Binding is one statement that gives a name a value, or deletes it.
type Binding struct {
	// Node is an *ast.Alias, an *ast.FunctionDef, an *ast.ClassDef, the value of a plain assignment, or nil.
	Node ast.Node
	// From is the statement of an *ast.Alias. It is nil for a plain import.
	From    *ast.ImportFrom
	Deletes bool
	Place

	only *block // the handler outside which the name of its exception is gone
}

// Scope is a module, a class's body, a function or a comprehension.
type Scope struct {
	Node   ast.Node
	Parent *Scope
	// Function is the innermost def or lambda that holds the scope, or is the scope. It is nil if there is none.
	Function ast.Node
	// Open is set if code adds names that the source does not show, as by globals() or exec.
	Open bool

	bindings map[string][]*Binding // in the order in which they run
	shared   map[string]bool       // the names that another scope binds, through global or nonlocal
	declared map[string]*ast.Global
	lazy     bool // it runs later than the code around it
}

// Names lists, sorted, what the scope binds.
func (s *Scope) Names() []string {
	return slices.Compact(slices.Sorted(slices.Values(
		slices.AppendSeq(slices.Collect(maps.Keys(s.bindings)), maps.Keys(s.shared)))))
}

// Bindings lists the statements of the scope itself that bind a name.
func (s *Scope) Bindings(name string) []*Binding { return s.bindings[name] }

// Final tells what a name is once the scope has run. The binding is nil unless it is surely the one that holds.
func (s *Scope) Final(name string) (binding *Binding, mayBeBound bool) {
	all := s.bindings[name]
	if s.shared[name] || len(all) == 0 {
		return nil, s.shared[name]
	}
	last := all[len(all)-1]
	switch {
	case last.block != nil:
		return nil, true
	case last.Deletes:
		return nil, false
	}
	return last, true
}
