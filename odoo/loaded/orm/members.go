package orm

import (
	"iter"
	"slices"

	"oduit-ls/odoo/syntax/python"
)

// manyParts is the number of classes above which a model is not searched class by class for a name.
const manyParts = 128

// members holds the methods and the assignments of one class by name. Of several, a later one wins.
type members struct {
	methods     map[string]*python.Function
	assignments map[string]*python.Assignment
}

func (p *Part) members() *members {
	if p.byName == nil {
		p.byName = &members{map[string]*python.Function{}, map[string]*python.Assignment{}}
		for i := range p.Methods {
			p.byName.methods[p.Methods[i].Name] = &p.Methods[i]
		}
		for i := range p.Assignments {
			p.byName.assignments[p.Assignments[i].Name] = &p.Assignments[i]
		}
	}
	return p.byName
}

// partsWith lists, in order, at least those parts that have a method or an assignment of a name.
func (m *Model) partsWith(name string) []*Part {
	if len(m.Parts) <= manyParts {
		return m.Parts
	}
	if m.partsByMember == nil {
		m.partsByMember = map[string][]*Part{}
		for _, part := range m.Parts {
			own := part.members()
			for member := range own.methods {
				m.partsByMember[member] = append(m.partsByMember[member], part)
			}
			for member := range own.assignments {
				if own.methods[member] == nil {
					m.partsByMember[member] = append(m.partsByMember[member], part)
				}
			}
		}
	}
	return m.partsByMember[name]
}

// Chain lists the methods of a name, in the order in which super() reaches them.
func (m *Model) Chain(name string) (chain []Method) {
	defined := false
	for _, part := range m.partsWith(name) {
		own := part.members()
		if method := own.methods[name]; method != nil {
			chain, defined = append(chain, Method{method, part}), true
		} else if given := own.assignments[name]; given != nil && given.Value.Kind == python.Name {
			// A function may also be given the name by an assignment.
			chain = append(chain, Method{&python.Function{Name: name, NameSpan: given.NameSpan, Lines: given.Lines}, part})
			defined = defined || own.methods[given.Value.Text] != nil
		}
	}
	if !defined {
		return nil
	}
	return chain
}

// Binders yields the classes that have a method or an assignment of a name.
func (m *Model) Binders(name string) iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		for _, part := range m.partsWith(name) {
			if own := part.members(); (own.methods[name] != nil || own.assignments[name] != nil) && !yield(part) {
				return
			}
		}
	}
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
	for _, part := range m.partsWith(name) {
		if given := part.members().assignments[name]; given != nil && part.Addon != "" {
			return given.Value
		}
	}
	return python.Value{}
}
