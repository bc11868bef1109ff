package successors

import (
	"iter"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
)

// Owners holds, by the name of a field or a method that no model has any more, the models that had it, sorted.
// Such a name is gone whatever the value is that it is asked of.
func (f Finder) Owners() map[string][]string {
	owners := map[string][]string{}
	for old := range known {
		if model, name, isMember := strings.Cut(old, ":"); isMember && f.Now.Schema().Model(model) != nil {
			owners[name] = append(owners[name], model)
		}
	}
	if f.Earlier != nil {
		for class, name := range membersIn(f.Earlier) {
			owners[name] = append(owners[name], class.Model)
		}
	}
	for _, name := range membersIn(f.Now) {
		delete(owners, name)
	}
	for name, models := range owners {
		slices.Sort(models)
		owners[name] = slices.Compact(models)
	}
	return owners
}

func membersIn(in *scope.Scope) iter.Seq2[*index.Class, string] {
	return func(yield func(*index.Class, string) bool) {
		for _, member := range in.Members() {
			for _, class := range in.Code(member).Classes {
				for _, field := range class.Fields {
					if !yield(class, field.Name) {
						return
					}
				}
				for _, method := range class.Methods {
					if !yield(class, method.Name) {
						return
					}
				}
			}
		}
	}
}

// LostFields holds, by the name of a field, the models whose classes have declared it, and no longer do.
func (f Finder) LostFields() map[string][]string {
	type member struct{ model, name string }
	declared, lost := map[member]bool{}, map[string][]string{}
	for class, name := range membersIn(f.Now) {
		declared[member{class.Model, name}] = true
	}
	for class, name := range membersIn(f.Earlier) {
		if !declared[member{class.Model, name}] && class.Field(name) != nil {
			lost[name] = append(lost[name], class.Model)
		}
	}
	// A model may have lost the fields of another, along with its _inherits.
	for _, addon := range f.Earlier.Members() {
		for _, class := range f.Earlier.Code(addon).Classes {
			for _, parent := range class.Delegates {
				for name := range declaredFields(f.Earlier.Registry().Classes(parent)) {
					lost[name] = append(lost[name], class.Model)
				}
			}
		}
	}
	return lost
}

// ModelWithFields is the one model that had fields of all these names in the earlier Odoo. It is empty if several had, and
// if any model still has. The second argument is the result of LostFields.
func (f Finder) ModelWithFields(names []string, lost map[string][]string) string {
	hasAll := func(in *scope.Scope) func(string) bool {
		return func(name string) bool {
			model := in.Schema().Model(name)
			return model != nil && !slices.ContainsFunc(names, func(field string) bool { return model.Field(field) == nil })
		}
	}
	var candidates []string
	for _, name := range names {
		candidates = append(candidates, lost[name]...)
	}
	slices.Sort(candidates)
	candidates = slices.DeleteFunc(slices.Compact(candidates), func(name string) bool {
		return !hasAll(f.Earlier)(name) || f.Now.Schema().Model(name) == nil || hasAll(f.Now)(name)
	})
	if len(candidates) != 1 || slices.ContainsFunc(f.Now.Schema().Models(), hasAll(f.Now)) {
		return ""
	}
	return candidates[0]
}
