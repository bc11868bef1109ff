package orm

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
)

// Recomputation is a field that Odoo computes again after a change.
type Recomputation struct {
	*Field
	Because *Field // the nearest field that it depends on
	Path    string // that dependency, as written
	Depth   int    // 1 if that is the changed field
}

// Recomputed lists what follows a change of a field, the nearest first.
func (s *Schema) Recomputed(changed *Field) (found []Recomputation) {
	dependents := map[*Field][]Recomputation{}
	for _, name := range s.Models() {
		model := s.Model(name)
		if model == nil || model.Kind == index.Abstract && model != changed.Model {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(model.Fields())) {
			if field := model.Field(key); field.Delegate == nil {
				s.noteDependent(dependents, field)
			}
		}
	}
	seen := map[*Field]bool{changed.stands(): true}
	for queue := []Recomputation{{Field: changed.stands()}}; len(queue) > 0; queue = queue[1:] {
		for _, next := range dependents[queue[0].Field] {
			if !seen[next.Field] {
				seen[next.Field], next.Depth = true, queue[0].Depth+1
				found, queue = append(found, next), append(queue, next)
			}
		}
	}
	return found
}

func (s *Schema) noteDependent(dependents map[*Field][]Recomputation, field *Field) {
	for _, path := range field.Dependencies() {
		owner := field.Model
		for step := range strings.SplitSeq(path, ".") {
			if owner == nil || owner.Field(step) == nil {
				break
			}
			link := owner.Field(step).stands()
			causes := []*Field{link}
			// A one2many changes with the many2one behind it.
			if owner = s.Model(link.Comodel()); owner != nil && link.Kind() == "one2many" {
				if inverse := owner.Field(link.Attribute("inverse_name").AsString()); inverse != nil {
					causes = append(causes, inverse.stands())
				}
			}
			for _, cause := range causes {
				dependents[cause] = append(dependents[cause], Recomputation{Field: field, Because: cause, Path: path})
			}
		}
	}
}

// stands is the field itself, or the one that it stands for by _inherits.
func (f *Field) stands() *Field {
	for f.Delegate != nil {
		f = f.Delegate
	}
	return f
}
