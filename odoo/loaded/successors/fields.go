package successors

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
)

func placeOfField(s *scope.Scope, field *orm.Field) string {
	if field == nil || len(field.Definitions) == 0 {
		return ""
	}
	first := field.Definitions[len(field.Definitions)-1]
	return placeOf(s, first.Path, first.NameSpan)
}

// stemOf is a field's name without what says how many records it holds.
func stemOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "_ids"), "_id"), "s")
}

// Field is for a field that a model no longer has.
func (f Finder) Field(model *orm.Model, name string) (s Successor) {
	var old *orm.Field
	earlier := f.earlierHolder(model, name)
	if earlier != nil && earlier.Name != model.Name && f.earlierModel(model.Name) == nil && f.Now.Schema().Model(earlier.Name) != nil {
		model = f.Now.Schema().Model(earlier.Name) // What it has from other parents may be as old.
	}
	if earlier != nil {
		old = earlier.Field(name)
		s.Was = placeOfField(f.Earlier, old)
	}
	if !s.fromList(model.Name+":", name, func(name string) bool { return model.Field(name) != nil }) && old != nil {
		label, _ := old.Label()
		for _, other := range slices.Sorted(maps.Keys(model.Fields())) {
			new := model.Field(other)
			newLabel, _ := new.Label()
			hasLabel, hasStem := label != "" && newLabel == label, stemOf(other) == stemOf(name)
			if earlier.Field(other) != nil || !hasLabel && !hasStem {
				continue
			}
			// A field that only computes a value cannot take over from one that has held it.
			wasStored, _ := old.Stored()
			isStored, _ := new.Stored()
			hasType := new.Kind() == old.Kind() && new.Comodel() == old.Comodel() && (isStored || !wasStored || new.Related() != nil)
			switch {
			case s.Name != "" && (s.IsCertain || !hasType):
				s.IsCertain = s.IsCertain && !hasType // Of two that are as good, neither is certain.
			case hasType && hasLabel:
				s.Name, s.Evidence, s.IsCertain = other, "it is new, and has the same type and label", true
			case hasType:
				s.Name, s.Evidence, s.IsCertain = other, "it is new, and has the same type and nearly the same name", true
			default:
				s.Name, s.Evidence = other, "it is new, and has the same label or nearly the same name, but another type or no column"
				s.IsReadAlike = hasStem && new.Relational() && new.Comodel() == old.Comodel()
			}
		}
	}
	s.Is = placeOfField(f.Now, model.Field(s.Name))
	if s.Name == "" && old != nil && old.Delegate != nil {
		link := earlier.Setting("_inherits").Get(old.Delegate.Model.Name).AsString()
		if parent := f.Now.Schema().Follow(model.Name, link); parent != nil && parent.Field(name) != nil {
			s.Name, s.Evidence, s.IsCertain = link+"."+name, "the model no longer takes on the fields of "+parent.Name, true
			s.Is = placeOfField(f.Now, parent.Field(name))
		}
	}
	return s
}

// Choice is for a value that a selection no longer has.
func (f Finder) Choice(field *orm.Field, value string) (s Successor) {
	field = field.Origin()
	choices, _ := field.Choices()
	s.fromList(field.Model.Name+":"+field.Name+"=", value, field.HasChoice)
	var earlierChoices []orm.Choice
	if earlier := f.earlierModel(field.Model.Name); earlier != nil && earlier.Field(field.Name) != nil {
		earlierChoices, _ = earlier.Field(field.Name).Choices()
	}
	find := func(value string) int {
		return slices.IndexFunc(earlierChoices, func(choice orm.Choice) bool { return choice.Value == value })
	}
	label := ""
	if at := find(value); at >= 0 {
		old := earlierChoices[at]
		label, s.Was = old.Label, placeOf(f.Earlier, old.Definition.Path, old.Definition.NameSpan)
	}
	for _, new := range choices {
		if s.Name == "" && label != "" && new.Label == label && find(new.Value) < 0 {
			s.Name, s.Evidence, s.IsCertain = new.Value, "it is new, and has the same label", true
		}
		if s.Name != "" && new.Value == s.Name {
			s.Is = placeOf(f.Now, new.Definition.Path, new.Definition.NameSpan)
		}
	}
	return s
}

// sameToCode are the kinds of field that code reads in one way.
var sameToCode = [][]string{{"char", "text", "html"}, {"integer", "float", "monetary"}, {"one2many", "many2many"}, {"binary", "image"}}

// ChangeOfType says how a field that both Odoos have is of another kind now, and where. It is empty if it is not.
func (f Finder) ChangeOfType(model *orm.Model, name string) (change, places string) {
	earlier := f.earlierModel(model.Name)
	if earlier == nil || earlier.Field(name) == nil || model.Field(name) == nil {
		return "", ""
	}
	old, new := earlier.Field(name), model.Field(name)
	areAlike := func(kinds []string) bool {
		return slices.Contains(kinds, old.Kind()) && slices.Contains(kinds, new.Kind())
	}
	if old.Kind() == new.Kind() || old.Kind() == "" || new.Kind() == "" || slices.ContainsFunc(sameToCode, areAlike) {
		return "", ""
	}
	return "was a " + old.Kind() + " field, and is now a " + new.Kind() + " field",
		"The earlier Odoo has it at " + placeOfField(f.Earlier, old) + ", and this one at " + placeOfField(f.Now, new) + "."
}

// WasFlag reports whether a field was a Boolean in the earlier Odoo.
func (f Finder) WasFlag(model, name string) bool {
	earlier := f.earlierModel(model)
	return earlier != nil && earlier.Field(name) != nil && earlier.Field(name).Kind() == "boolean"
}

// EarlierFiles lists the files with the classes of a model in the earlier Odoo.
func (f Finder) EarlierFiles(model string) (paths []string) {
	if f.Earlier != nil {
		for _, class := range f.Earlier.Registry().Classes(model) {
			paths = append(paths, class.Path)
		}
	}
	return paths
}
