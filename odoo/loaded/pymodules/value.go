package pymodules

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// File is a module with the names of one of its trees. That may be the whole tree of a file that is being checked.
type File struct {
	*Module
	Names *names.Table
}

func (m *Module) file() File { return File{m, m.source().names} }

// Value is what an expression stands for. The zero Value is unknown.
type Value struct {
	// Module is set for a module.
	Module *Module
	// Node is an *ast.FunctionDef, an *ast.ClassDef or a literal. In is the file that holds it.
	Node ast.Node
	In   File
	// Owner is the class in whose body a function was found.
	Owner *ast.ClassDef
}

// Known is false if nothing is known of the value.
func (v Value) Known() bool { return v.Module != nil || v.Node != nil }

// Class is nil for any other value.
func (v Value) Class() *ast.ClassDef {
	class, _ := v.Node.(*ast.ClassDef)
	return class
}

// Function is nil for any other value.
func (v Value) Function() *ast.FunctionDef {
	function, _ := v.Node.(*ast.FunctionDef)
	return function
}

// OdooName is the name of a function or a class that Odoo itself defines, and "" for any other value.
func (v Value) OdooName() string {
	switch {
	case v.Node == nil || v.In.Origin != OfOdoo:
	case v.Class() != nil:
		return v.Class().Name.Name
	case v.Function() != nil:
		return v.Function().Name.Name
	}
	return ""
}

// Same reports whether two values are one definition, also if they come from two trees of its file.
func (v Value) Same(other Value) bool {
	return v.Node != nil && other.Node != nil && v.In.Module == other.In.Module && v.Node.Where() == other.Node.Where()
}

// Gap is an attribute that a module or a class surely lacks.
type Gap struct {
	Owner     Value
	Attribute *ast.Attribute
}

// search is one question. Its steps are counted, which ends circles of imports and of base classes.
type search struct{ steps int }

func (s *search) isSpent() bool {
	const maxSteps = 1000
	s.steps++
	return s.steps > maxSteps
}

// Evaluate finds what an expression in the file stands for. If an attribute on the way is absent, the gap is set.
func (f File) Evaluate(expression ast.Expr) (Value, *Gap) { return new(search).evaluate(f, expression) }

func (s *search) evaluate(f File, expression ast.Expr) (Value, *Gap) {
	if s.isSpent() {
		return Value{}, nil
	}
	switch node := expression.(type) {
	case *ast.Name:
		if use := f.Names.UseOf(node); use != nil {
			return s.valueOfUse(f, use), nil
		}
	case *ast.Attribute:
		owner, gap := s.evaluate(f, node.Value)
		if !owner.Known() {
			return Value{}, gap
		}
		value, presence := s.member(owner, node.Attr.Name)
		if presence == Absent {
			return Value{}, &Gap{owner, node}
		}
		return value, nil
	case *ast.Constant, *ast.JoinedStr, *ast.List, *ast.Tuple, *ast.Set, *ast.Dict:
		return Value{Node: node, In: f}, nil
	case *ast.Call:
		return madeClass(f, node), nil
	}
	return Value{}, nil
}

func (s *search) valueOfUse(f File, use *names.Use) Value {
	meaning := use.Lookup()
	var value Value
	switch {
	case meaning.State == names.Unbound:
		value, _ = s.throughStars(f, use.Name.ID, nil)
	case meaning.State != names.Bound || meaning.Binding == nil:
	case meaning.Scope == f.Names.Module:
		value = s.unlessHidden(f, use.Name.ID, meaning.Binding)
	default:
		value = s.valueOfBinding(f, meaning.Binding)
	}
	return value
}

// unlessHidden gives the value of a module's binding, unless a later import with a star may have replaced it.
func (s *search) unlessHidden(f File, name string, binding *names.Binding) Value {
	if _, presence := s.throughStars(f, name, binding); presence != Absent {
		return Value{}
	}
	return s.valueOfBinding(f, binding)
}

func (s *search) valueOfBinding(f File, binding *names.Binding) (value Value) {
	switch node := binding.Node.(type) {
	case *ast.FunctionDef, *ast.ClassDef:
		value = Value{Node: node, In: f}
	case *ast.Alias:
		value, _ = s.imported(f, binding.From, node)
	case *ast.Name, *ast.Attribute, *ast.Call:
		value, _ = s.evaluate(f, node.(ast.Expr))
	case *ast.Constant:
		// None mostly stands in for what other code puts there.
		if node.Kind == ast.String || node.Kind == ast.Number {
			value = Value{Node: node, In: f}
		}
	case *ast.List, *ast.Tuple, *ast.Dict:
		value = Value{Node: node, In: f}
	}
	return value
}

// Imported finds what one name of an import brings. The statement is nil for a plain import.
func (f File) Imported(statement *ast.ImportFrom, alias *ast.Alias) (Value, Presence) {
	return new(search).imported(f, statement, alias)
}

func (s *search) imported(f File, statement *ast.ImportFrom, alias *ast.Alias) (Value, Presence) {
	name := alias.Name.Name
	if statement != nil {
		name = f.Absolute(statement)
	} else if alias.AsName.Name == "" {
		name, _, _ = strings.Cut(name, ".")
	}
	module, presence := f.loader.Import(name)
	switch {
	case presence != Present:
		return Value{}, presence
	case statement == nil && module.source().shiftsModules && module.Origin == OfLibrary:
		return Value{}, Present
	case statement == nil:
		return Value{Module: module}, Present
	case module == f.Module:
		if inner := module.Submodule(alias.Name.Name); inner != nil {
			return Value{Module: inner}, Present
		}
	}
	return s.member(Value{Module: module}, alias.Name.Name)
}

// Member finds an attribute of a module or a class.
func (v Value) Member(name string) (Value, Presence) { return new(search).member(v, name) }

type answer struct {
	value    Value
	presence Presence
}

func (s *search) member(owner Value, name string) (Value, Presence) {
	switch {
	case s.isSpent() || name == "":
	case owner.Class() != nil:
		return s.classMember(owner, name)
	case owner.Module != nil:
		if known, found := owner.Module.members.Load(name); found {
			return known.(answer).value, known.(answer).presence
		}
		value, presence := s.moduleMember(owner.Module, name)
		if !s.isSpent() {
			owner.Module.members.Store(name, answer{value, presence})
		}
		return value, presence
	}
	return Value{}, Unknown
}

func (s *search) moduleMember(m *Module, name string) (Value, Presence) {
	src, inner := m.source(), m.Submodule(name)
	binding, isBound := src.names.Module.Final(name)
	var value Value
	presence := Present
	switch {
	case binding != nil:
		value = s.unlessHidden(m.file(), name, binding)
	case !isBound:
		value, presence = s.throughStars(m.file(), name, nil)
	}
	switch {
	case inner != nil && (presence == Absent || m.isOpaque || value.Module == inner):
		return Value{Module: inner}, Present
	case inner != nil && value.Node != nil && value.In.Path == inner.Path:
		return value, Present // as after "from .hook import hook", which binds the name once the file is imported
	case inner != nil:
		return Value{}, Present // the order of the imports decides between the file and the other thing
	case presence == Present:
		return value, Present
	case src.isOpen || strings.HasPrefix(name, "__") || slices.Contains(src.all, name):
		return Value{}, Unknown
	case presence == Unknown && m.Origin == OfPython && src.all != nil && name[0] != '_':
		// Its star is for a faster form of the same names, in C.
		return Value{}, Absent
	}
	return Value{}, presence
}

// FromStars tells whether the file's imports with a star bring a name.
func (f File) FromStars(name string) Presence {
	_, presence := new(search).throughStars(f, name, nil)
	return presence
}

// throughStars looks among the imports with a star: all of them, or those after a binding.
func (s *search) throughStars(f File, name string, after *names.Binding) (Value, Presence) {
	presence := Absent
	for _, star := range slices.Backward(f.Names.Stars) {
		if after != nil && star.Before(&after.Place) {
			break
		}
		if s.isSpent() {
			return Value{}, Unknown
		}
		value, found := s.starred(f, star.Statement.(*ast.ImportFrom), name)
		switch {
		case found == Present && presence == Absent && !star.Conditional && star.Caught == 0:
			return value, Present
		case found == Present:
			return Value{}, Present
		case found == Unknown:
			presence = Unknown
		}
	}
	return Value{}, presence
}

func (s *search) starred(f File, statement *ast.ImportFrom, name string) (Value, Presence) {
	module, presence := f.loader.Import(f.Absolute(statement))
	if presence != Present {
		return Value{}, Unknown
	}
	src := module.source()
	isListed := src.all != nil && slices.Contains(src.all, name)
	if src.all != nil && !isListed || src.all == nil && !src.allIsComputed && !module.isOpaque && name[0] == '_' {
		return Value{}, Absent
	}
	value, presence := s.member(Value{Module: module}, name)
	if src.allIsComputed {
		value = Value{}
	}
	return value, presence
}

// Members lists the names that a module or a class is known to have, for a suggestion.
func (v Value) Members() (found []string) {
	if v.Module == nil {
		ancestors, _ := v.Ancestors()
		for _, class := range ancestors {
			found = append(found, class.Scope().Names()...)
		}
		return found
	}
	found = slices.Concat(v.Module.Submodules(), v.Module.source().names.Module.Names(), v.Module.source().all)
	for _, star := range v.Module.source().names.Stars {
		from, presence := v.Module.loader.Import(v.Module.Absolute(star.Statement.(*ast.ImportFrom)))
		if presence != Present {
			continue
		}
		found = append(found, slices.DeleteFunc(from.source().names.Module.Names(), func(name string) bool {
			_, presence := v.Member(name)
			return presence != Present
		})...)
	}
	return found
}

// Defines reports whether a module has a name of its own making, and not through an import.
func (m *Module) Defines(name string) bool {
	binding, _ := m.source().names.Module.Final(name)
	if binding == nil {
		return false
	}
	_, isImported := binding.Node.(*ast.Alias)
	return !isImported
}
