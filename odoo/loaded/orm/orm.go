// Package orm builds models from the index's classes as Odoo's registry does:
// the order of their classes, and the fields and methods that result. It runs
// nothing. A Schema is for one goroutine.
package orm

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// Schema holds the models of a registry, each built when first asked for.
type Schema struct {
	*index.Registry
	snapshot *index.Snapshot
	models   map[string]*Model
	parts    map[*python.Class]*Part
	dynamic  map[*index.Class]bool
}

// New builds nothing yet.
func New(snapshot *index.Snapshot, registry *index.Registry) *Schema {
	return &Schema{registry, snapshot, map[string]*Model{}, map[*python.Class]*Part{}, map[*index.Class]bool{}}
}

// Part is one class in a model's order.
type Part struct {
	index.PlacedClass              // its Addon is empty for Odoo's own
	Declared          *index.Class // nil for a class that is only a Python base
}

// Model is a model with all its classes.
type Model struct {
	Name  string
	Kind  index.ModelKind
	Parts []*Part // in the order in which Python looks for a method

	schema *Schema
	order  []*Part // with a blank part for each model, as Odoo makes a class for each
	fields map[string]*Field
}

// Model returns nil for a name that no class declares.
func (s *Schema) Model(name string) *Model {
	model, known := s.models[name]
	if !known {
		s.models[name] = nil // for one that inherits from itself by way of others
		model = s.build(name)
		s.models[name] = model
	}
	return model
}

// Follow returns the model that a path of relational fields leads to, or nil.
func (s *Schema) Follow(name string, path ...string) *Model {
	model := s.Model(name)
	for _, step := range path {
		if model == nil || model.Field(step) == nil {
			return nil
		}
		model = s.Model(model.Field(step).Comodel())
	}
	return model
}

// Method is a method as one class has it.
type Method struct {
	*python.Function
	*Part
}

// Chain lists the methods of a name, in the order in which super() reaches them.
func (m *Model) Chain(name string) (chain []Method) {
	defined := false
	for _, part := range m.Parts {
		if method := part.method(name); method != nil {
			chain, defined = append(chain, Method{method, part}), true
			continue
		}
		// A function may also be given the name by an assignment.
		for _, given := range part.Assignments {
			if given.Name == name && given.Value.Kind == python.Name {
				chain = append(chain, Method{&python.Function{Name: name, NameSpan: given.NameSpan, Lines: given.Lines}, part})
				defined = defined || part.method(given.Value.Text) != nil
				break
			}
		}
	}
	if !defined {
		return nil
	}
	return chain
}

func (p *Part) method(name string) *python.Function {
	for i := range slices.Backward(p.Methods) {
		if p.Methods[i].Name == name {
			return &p.Methods[i]
		}
	}
	return nil
}

// addsByCode reports whether a class's file gives it members under computed names.
func (s *Schema) addsByCode(class *index.Class) bool {
	if _, known := s.dynamic[class]; !known {
		src, _ := s.snapshot.Text(class.Path)
		_, set, _ := bytes.Cut(src, []byte("setattr("+class.Name+", "))
		s.dynamic[class] = len(set) > 0 && !bytes.HasPrefix(set, []byte("'global'")) ||
			slices.ContainsFunc([]string{"locals()[", "vars()[", "locals().update"}, func(sign string) bool { return bytes.Contains(src, []byte(sign)) })
	}
	return s.dynamic[class]
}

// MethodNames is sorted.
func (m *Model) MethodNames() (names []string) {
	for _, part := range m.Parts {
		for _, method := range part.Methods {
			names = append(names, method.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Setting is the value that the model has for a class attribute such as _table.
func (m *Model) Setting(name string) python.Value {
	for _, part := range m.Parts {
		for _, assignment := range slices.Backward(part.Assignments) {
			if assignment.Name == name && part.Addon != "" {
				return assignment.Value
			}
		}
	}
	return python.Value{}
}

// Unsure reports whether the model may have a field or a method of this name
// that the source does not show as one.
func (m *Model) Unsure(name string) bool {
	if m.Setting(name).Kind != python.Absent || m.schema.snapshot.Core("BaseModel").Class == nil {
		return true
	}
	for _, model := range append(m.delegates(), m) {
		if model.Setting(name).Kind != python.Absent && model.Field(name) == nil {
			return true
		}
		for _, part := range model.Parts {
			if class := part.Declared; class != nil && (class.Obscure || name != "" && m.schema.addsByCode(class)) {
				return true
			} else if class != nil && slices.ContainsFunc(slices.Concat(class.Inherit, class.Delegates), func(parent string) bool { return m.schema.Model(parent) == nil }) {
				return true
			}
		}
	}
	return false
}

// Table is the name of the model's table, or "" if Odoo makes none for it.
func (m *Model) Table() string {
	if auto := m.Setting("_auto"); m.Kind == index.Abstract || auto.Kind != python.Absent && !auto.Truthy() {
		return ""
	}
	for _, class := range slices.Backward(m.schema.Classes(m.Name)) {
		if class.Table() != "" {
			return class.Table()
		}
	}
	return strings.ReplaceAll(m.Name, ".", "_")
}

// CallsSuper reports whether the method, in the text of its file, goes on to the next of its name.
func (m Method) CallsSuper(src []byte) bool {
	if int(m.Span.End) > len(src) {
		return false
	}
	words := python.Words(src[m.Span.Start:m.Span.End])
	// The result of super() may be kept under a name, or given a context, before the call.
	start := slices.IndexFunc(words, func(word python.Word) bool { return word.Is("super") })
	for i := start + 1; start >= 0 && i < len(words); i++ {
		if words[i].Is(m.Function.Name) && words[i-1].Is(".") && !words[i-2].Is("self") {
			return true
		}
	}
	return false
}

// MakesAtRunTime is for the fields that Odoo or data adds to a model.
func (m *Model) MakesAtRunTime(field string) bool {
	return strings.HasPrefix(field, "x_") || m.Name == "ir.rule" && field == "global" ||
		m.Name == "res.users" && (strings.HasPrefix(field, "in_group_") || strings.HasPrefix(field, "sel_groups_"))
}
