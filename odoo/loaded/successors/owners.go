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
