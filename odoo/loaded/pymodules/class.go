package pymodules

import (
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

// Scope holds the names in the body of a class.
func (v Value) Scope() *names.Scope {
	if scope := v.In.Names.Class(v.Class()); scope != nil {
		return scope
	}
	return new(names.Scope) // of a class that a call has made
}

// madeClass is for a class that Odoo makes by calling its metaclass, as in Type("Controller", (object,), {}).
// The value is unknown for any other call.
func madeClass(f File, call *ast.Call) Value {
	const parts = 3
	if f.Origin != OfOdoo || len(call.Args) != parts {
		return Value{}
	}
	name, isNamed := ast.StringValue(call.Args[0])
	bases, hasBases := call.Args[1].(*ast.Tuple)
	if body, hasBody := call.Args[2].(*ast.Dict); !isNamed || !hasBases || !hasBody || len(body.Keys) > 0 {
		return Value{}
	}
	class := &ast.ClassDef{Name: ast.Ident{Name: name}, Bases: bases.Elts}
	class.Span, class.Keywords = call.Span, []*ast.Keyword{{Value: call.Func}}
	return Value{Node: class, In: f}
}

// Ancestors lists a class and those that it derives from, depth first. The list is whole if every base is known,
// or is one of Python's that gives a class no attributes worth the name.
func (v Value) Ancestors() (classes []Value, whole bool) { return new(search).ancestors(v) }

// plainBases are classes of Python's whose public attributes code does not reach through a subclass.
var plainBases = []string{"object", "Generic", "IntEnum", "Enum", "type"}

// maxAncestors keeps an absurd chain of classes from taking quadratic time.
const maxAncestors = 40

func (s *search) ancestors(class Value) (classes []Value, whole bool) {
	whole = true
	var visit func(Value)
	visit = func(class Value) {
		if slices.ContainsFunc(classes, class.Same) {
			return
		}
		if len(classes) == maxAncestors {
			whole = false
			return
		}
		classes = append(classes, class)
		for _, written := range class.Class().Bases {
			if generic, isGeneric := written.(*ast.Subscript); isGeneric {
				written = generic.Value
			}
			base, _ := s.evaluate(class.In, written)
			if base.Class() != nil && base.In.Origin != OfPython {
				visit(base)
			} else if !slices.Contains(plainBases, ast.LastName(written)) {
				whole = false
			}
		}
	}
	if class.Class() != nil {
		visit(class)
	}
	return classes, whole && len(classes) > 0
}

// DerivesFrom reports whether a class is one of Odoo's own by that name, or is known to derive from it.
func (v Value) DerivesFrom(odooClass string) bool {
	ancestors, _ := v.Ancestors()
	return slices.ContainsFunc(ancestors, func(class Value) bool { return class.OdooName() == odooClass })
}

// classAttributes are those that a class has from type or from an enumeration of numbers.
var classAttributes = []string{"mro", "name", "value", "from_bytes", "to_bytes"}

func (s *search) classMember(owner Value, name string) (Value, Presence) {
	ancestors, whole := s.ancestors(owner)
	// With one base each, the nearest definition is the one that Python finds.
	isLine := true
	for _, class := range ancestors {
		definition := class.Class()
		isLine = isLine && len(definition.Decorators) == 0
		if binding, isBound := class.Scope().Final(name); isBound {
			var value Value
			if binding != nil && isLine {
				value = s.valueOfBinding(class.In, binding)
			}
			if value.Class() == nil && (value.Function() == nil || value.Node != binding.Node) {
				return Value{}, Present // an enumeration or a descriptor may turn it into something else
			}
			value.Owner = definition
			return value, Present
		}
		isLine = isLine && len(definition.Bases) <= 1
		whole = whole && !class.Scope().Open && len(definition.Decorators) == 0 && !s.metaclassMayGive(class, name)
	}
	if !whole || owner.In.Origin >= OfPython || strings.HasPrefix(name, "_") || slices.Contains(classAttributes, name) {
		return Value{}, Unknown
	}
	return Value{}, Absent
}

func (s *search) metaclassMayGive(class Value, name string) bool {
	return slices.ContainsFunc(class.Class().Keywords, func(keyword *ast.Keyword) bool {
		metaclass, _ := s.evaluate(class.In, keyword.Value)
		if metaclass.OdooName() == "" || metaclass.Class() == nil || metaclass.OdooName() == "MetaModel" {
			return true
		}
		_, presence := s.member(metaclass, name)
		return presence != Absent || metaclass.Scope().Bindings("__getattr__") != nil
	})
}
