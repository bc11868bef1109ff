package successors

import (
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

// Parameter is one of a method's, other than self.
type Parameter struct {
	Name string
	Kind ast.ArgKind
	// Default is as it is written, and empty for a parameter that is required.
	Default string
	// IsPlain is set unless the default names something, which another file may not have.
	IsPlain bool
}

// Parameters are those that a method has had, and those that it has now.
type Parameters struct{ Old, New []Parameter }

// ParametersOf lists those of a method.
func ParametersOf(method orm.Method) (found []Parameter) {
	parsed, _ := method.Parameters()
	header := "def f" + method.Header // the text that the spans count in
	for _, one := range parsed[min(1, len(parsed)):] {
		parameter := Parameter{Name: one.Name.Name, Kind: one.Kind, IsPlain: true}
		if one.Default != nil {
			parameter.Default = header[one.Default.Where().Start:one.Default.Where().End]
			ast.Walk(one.Default, func(node ast.Node) bool {
				_, isName := node.(*ast.Name)
				parameter.IsPlain = parameter.IsPlain && !isName
				return true
			})
		}
		found = append(found, parameter)
	}
	return found
}

// Parameters compares the first definitions of a method in the two Odoos. It is false if either lacks the method, or if
// they take the same.
func (f Finder) Parameters(model *orm.Model, method string) (change Parameters, hasChanged bool) {
	earlier := f.earlierHolder(model, method)
	if earlier == nil || earlier.Chain(method) == nil || model.Chain(method) == nil {
		return change, false
	}
	old, new := firstOf(earlier, method), firstOf(model, method)
	if old.Header == new.Header {
		return change, false
	}
	change = Parameters{ParametersOf(old), ParametersOf(new)}
	return change, !slices.EqualFunc(change.Old, change.New, func(a, b Parameter) bool { return a.Name == b.Name && a.Kind == b.Kind })
}

// PlaceOf is the position of a name among some parameters, or -1.
func PlaceOf(parameters []Parameter, name string) int {
	return slices.IndexFunc(parameters, func(parameter Parameter) bool { return parameter.Name == name })
}

// synonyms are the names that Odoo has given to one parameter, though they have no word in common.
var synonyms = pairs(`args domain  orderby order  groups group_spec  values render_values  vals values  values vals`)

// Successor is the position of the new parameter that means what an old one did, or -1 if there is none.
func (c Parameters) Successor(old int) int {
	was := c.Old[old]
	if same := PlaceOf(c.New, was.Name); same >= 0 {
		return same
	} else if old >= len(c.New) || PlaceOf(c.Old, c.New[old].Name) >= 0 || c.New[old].Kind == ast.KwArg || c.New[old].Kind == ast.VarArg {
		return -1
	}
	// Another name has taken its place, which may be a new name for the same thing.
	is := c.New[old]
	isInBoth := func(word string) bool { return len(word) > len("ids") && strings.Contains(is.Name, word) }
	areRequired := was.Default == "" && is.Default == "" && len(c.Old) <= len(c.New)
	if areRequired || synonyms[was.Name] == is.Name || slices.ContainsFunc(strings.Split(was.Name, "_"), isInBoth) {
		return old
	}
	return -1
}

// Takes reports whether the new parameters include *args or **kwargs, by which the method may still take what it has named.
func (c Parameters) Takes(kind ast.ArgKind) bool {
	return slices.ContainsFunc(c.New, func(parameter Parameter) bool { return parameter.Kind == kind })
}
