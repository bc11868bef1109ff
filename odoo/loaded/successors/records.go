package successors

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
)

// XMLID is for a record that is gone.
func (f Finder) XMLID(id string) (s Successor) {
	addon, local, _ := strings.Cut(id, ".")
	if stem, isOfModel := strings.CutPrefix(local, "model_"); isOfModel {
		if new := f.Model(strings.ReplaceAll(stem, "_", ".")); new.IsCertain {
			new.Name = scope.ModelID(f.Now.Schema().Declarations(new.Name)[0].Addon, new.Name)
			return new
		}
	}
	if stem, name, isOfField := strings.Cut(strings.TrimPrefix(local, "field_"), "__"); isOfField && strings.HasPrefix(local, "field_") {
		for _, model := range f.Now.Schema().Models() {
			if strings.ReplaceAll(model, ".", "_") == stem {
				if s = f.Field(f.Now.Schema().Model(model), name); s.Name != "" {
					s.Name = strings.TrimSuffix(id, name) + s.Name
				}
				return s
			}
		}
	}
	if s.fromList("id/", id, f.isDeclared) {
		new := f.Now.Records(s.Name, nil)[0]
		s.Is = lineOf(f.Now, new.Path, new.Line)
	}
	if f.Earlier == nil || len(f.Earlier.Records(id, nil)) == 0 {
		return s
	}
	old := f.Earlier.Records(id, nil)[0]
	if s.Was = lineOf(f.Earlier, old.Path, old.Line); s.Name != "" {
		return s
	}
	oldName, count := nameOfRecord(f.Earlier, old), 0
	for _, member := range f.Now.Members() {
		declarations := f.Now.Declarations(member)
		candidates := []string{member.Name + "." + local}
		if member.Name == addon {
			candidates = slices.Sorted(maps.Keys(declarations))
		}
		for _, other := range candidates {
			if len(declarations[other]) == 0 || !strings.HasPrefix(other, member.Name+".") || !f.isOfOdoo(member) {
				continue
			}
			new := declarations[other][0]
			if new.Model != old.Model || len(f.Earlier.Records(other, nil)) > 0 {
				continue
			}
			evidence := "it is new, and has the same id in another addon"
			if other != member.Name+"."+local {
				if evidence = "it is new, and has the same name"; oldName == "" || nameOfRecord(f.Now, new) != oldName {
					continue
				}
			}
			count++
			s.Name, s.Evidence, s.Is, s.IsCertain = other, evidence, lineOf(f.Now, new.Path, new.Line), count == 1
		}
	}
	if count > 0 {
		return s
	}
	// It may have gone to an addon that has been split off, and is not among the dependencies.
	for dependent := range f.Now.Graph().Dependents(addon) {
		other := f.Now.Snapshot.Addon(dependent)
		if !f.isOfOdoo(other) || f.Earlier.Snapshot.Addon(dependent) != nil {
			continue
		}
		if new := f.Now.Declarations(other)[dependent+"."+local]; len(new) > 0 && new[0].Model == old.Model {
			s.Name, s.Evidence, s.IsCertain = dependent+"."+local, "it has the same id in a new addon", true
			s.Is = lineOf(f.Now, new[0].Path, new[0].Line)
		}
	}
	return s
}

func (f Finder) isDeclared(id string) bool { return len(f.Now.Records(id, nil)) > 0 }

// maxAncestors ends a circle of parents.
const maxAncestors = 8

// Parent is like XMLID, for a menu or a view that the addon puts something under. If that has no successor, the nearest one
// that it was itself under takes its place.
func (f Finder) Parent(id string) Successor {
	s := f.XMLID(id)
	for range maxAncestors {
		if s.Name != "" || s.Was == "" {
			break
		}
		old := f.Earlier.Records(id, nil)
		if len(old) == 0 {
			break
		} else if id = parentOf(f.Earlier, old[0]); f.isDeclared(id) {
			new := f.Now.Records(id, nil)[0]
			s.Name, s.Evidence, s.IsCertain = id, "the other was a part of this one", true
			s.Is = lineOf(f.Now, new.Path, new.Line)
		}
	}
	return s
}

// parentOf is the full XML id of the menu above a menu, or of the view that a view inherits from.
func parentOf(in *scope.Scope, record scope.Declaration) string {
	parent := ""
	if element := in.Element(record.Record); record.View != nil {
		parent = record.View.InheritID
	} else if element != nil && element.Tag == "menuitem" {
		if parent = element.Get("parent"); element.Parent.Tag == "menuitem" {
			parent = element.Parent.Get("id")
		}
	}
	if parent == "" {
		return ""
	}
	return index.Qualify(record.Addon, parent)
}

// nameOfRecord is a record's name with the model that it is about, as a view is.
func nameOfRecord(s *scope.Scope, record scope.Declaration) (name string) {
	element := s.Element(record.Record)
	if element == nil {
		return ""
	}
	name = element.Get("name")
	for _, field := range element.Children {
		if key := field.Get("name"); field.Tag == "field" && (key == "name" || key == "model" || key == "res_model") {
			name += strings.ReplaceAll(strings.TrimSpace(field.Text), "tree", "list") + " "
		}
	}
	return name
}

// WasSetting reports whether a field of the earlier Odoo's settings has put all users in a group.
func (f Finder) WasSetting(group string) bool {
	if settings := f.earlierModel("res.config.settings"); settings != nil {
		for _, field := range settings.Fields() {
			if field.Attribute("implied_group").AsString() == group {
				return true
			}
		}
	}
	return false
}
