package orm

import (
	"bytes"
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// Unsure reports whether the model may have a field or a method of this name that the source does not show as one.
// For an empty name, it reports whether the model's parents are in doubt.
func (m *Model) Unsure(name string) bool {
	if m.hasAttribute(name) || m.schema.snapshot.Core("BaseModel").Class == nil {
		return true
	}
	for _, model := range append(slices.Clip(m.delegates()), m) {
		isOtherAttribute := model.hasAttribute(name) && model.Field(name) == nil
		if isOtherAttribute || model.hasUnknownParents() || name != "" && model.getsMembersByCode() {
			return true
		}
	}
	return false
}

// hasAttribute is false for what a slip has kept from being a field, which is then as good as missing.
func (m *Model) hasAttribute(name string) bool {
	value := m.Setting(name)
	return value.Kind != python.Absent && index.TypeOfLostField(value) == ""
}

func (m *Model) hasUnknownParents() bool {
	if !m.unknownParents.known {
		isMissing := func(parent string) bool { return m.schema.Model(parent) == nil }
		m.unknownParents = memo[bool]{m.isRebuiltByHeir() || m.hasClass(func(class *index.Class) bool {
			return class.Obscure || class.BuildsItself ||
				slices.ContainsFunc(class.Inherit, isMissing) || slices.ContainsFunc(class.Delegates, isMissing)
		}), true}
	}
	return m.unknownParents.value
}

// isRebuiltByHeir is for a mixin of a class that builds itself. That class may give the mixin other parents, or take
// its place as a comodel.
func (m *Model) isRebuiltByHeir() bool {
	return m.Kind == index.Abstract && slices.ContainsFunc(m.schema.Users(m.Name), func(heir *index.Class) bool {
		return heir.BuildsItself && slices.Contains(heir.Inherit, m.Name)
	})
}

func (m *Model) getsMembersByCode() bool {
	if !m.membersByCode.known {
		m.membersByCode = memo[bool]{m.hasClass(func(class *index.Class) bool {
			return m.schema.dynamicClassesOf(class.Path)[class.Name]
		}), true}
	}
	return m.membersByCode.value
}

func (m *Model) hasClass(test func(*index.Class) bool) bool {
	return slices.ContainsFunc(m.Parts, func(part *Part) bool { return part.Declared != nil && test(part.Declared) })
}

// dynamicClassesOf holds the names of the classes to which a file's code gives members that no statement declares.
func (s *Schema) dynamicClassesOf(path string) map[string]bool {
	if classes, known := s.dynamic[path]; known {
		return classes
	}
	s.dynamic[path] = nil
	if classes := dynamicClassesIn(s.snapshot, path); classes != nil { // the index reports a file that cannot be read
		s.dynamic[path] = *classes
	}
	return s.dynamic[path]
}

var dynamicClassesIn = index.Derived(func(src []byte) *map[string]bool {
	// Few files have any of these words, and the others need no tree.
	isInFile := func(word string) bool { return bytes.Contains(src, []byte(word)) }
	if !slices.ContainsFunc([]string{"setattr", "locals", "vars", "._add_field("}, isInFile) {
		return nil
	}
	module, _ := python.Parse(src)
	return new(dynamicClasses(module))
})

// dynamicClasses finds the classes that are given to setattr, those whose body uses its own namespace, and those
// that add fields to themselves.
func dynamicClasses(module *ast.Module) map[string]bool {
	classes := map[string]bool{}
	ast.Walk(module, func(node ast.Node) bool {
		if class, ok := node.(*ast.ClassDef); ok && (usesOwnNamespace(class) || addsOwnFields(class)) {
			classes[class.Name.Name] = true
		}
		if call, ok := node.(*ast.Call); ok && ast.LastName(call.Func) == "setattr" && len(call.Args) == 3 {
			// Odoo gives ir.rule its field "global" in this way, which MakesAtRunTime knows.
			if member, _ := ast.StringValue(call.Args[1]); member != "global" {
				classes[ast.LastName(call.Args[0])] = true
			}
		}
		return true
	})
	return classes
}

// addsOwnFields reports whether a class calls _add_field on self or cls.
func addsOwnFields(class *ast.ClassDef) (adds bool) {
	ast.Walk(class, func(node ast.Node) bool {
		if method, ok := node.(*ast.Attribute); ok && method.Attr.Name == "_add_field" {
			receiver := ast.LastName(method.Value)
			adds = adds || receiver == "self" || receiver == "cls"
		}
		return !adds
	})
	return adds
}

// usesOwnNamespace reports whether a class calls locals() or vars() outside its methods.
func usesOwnNamespace(class *ast.ClassDef) (uses bool) {
	for _, statement := range class.Body {
		ast.Walk(statement, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FunctionDef, *ast.ClassDef, *ast.Lambda:
				return false
			case *ast.Call:
				name := ast.LastName(node.Func)
				uses = uses || len(node.Args) == 0 && (name == "locals" || name == "vars")
			}
			return true
		})
	}
	return uses
}
