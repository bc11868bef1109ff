package orm

import (
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/mro"
)

const everyModelsParent = "base"

// build follows add_to_registry in Odoo's model_classes.py.
func (s *Schema) build(name string) *Model {
	classes := s.Classes(name)
	declared := -1
	for i, class := range classes {
		if !class.Extends {
			declared = i // a second declaration replaces the first
		}
	}
	if declared < 0 {
		return nil
	}
	model := &Model{Name: name, Kind: classes[declared].Kind, schema: s}
	bases := s.basesOf(name, classes[declared:])
	order, ok := mro.Merge(bases)
	model.order, model.Unordered = append([]*Part{{}}, order...), !ok
	for _, parent := range classes[declared].Inherit {
		// TransientModel derives from Model, so what it says of a model wins.
		if other := s.Model(parent); other != nil && other.Kind == index.Transient && model.Kind == index.Regular {
			model.Kind = index.Transient
		}
	}
	model.Parts = slices.DeleteFunc(slices.Clone(model.order), func(part *Part) bool { return part.Class == nil })
	return model
}

// basesOf gives the order of each base of a model, which starts with that base. Each class puts itself and its
// parents around the bases that the model had before, which stand where the class names the model.
func (s *Schema) basesOf(name string, classes []*index.Class) [][]*Part {
	var before, after [][]*Part // before is in reverse
	for _, class := range classes {
		parents := append(slices.Clone(class.Inherit), everyModelsParent)
		own := [][]*Part{s.orderOf(class)}
		split := len(own)
		for _, parent := range parents {
			if parent == name {
				split = len(own)
			} else if other := s.Model(parent); other != nil {
				own = append(own, other.order)
			}
		}
		slices.Reverse(own[:split])
		before, after = append(before, own[:split]...), append(after, own[split:]...)
	}
	// A base that comes several times keeps its last place.
	slices.Reverse(after)
	seen := map[*Part]bool{}
	bases := slices.DeleteFunc(append(after, before...), func(order []*Part) bool {
		repeated := seen[order[0]]
		seen[order[0]] = true
		return repeated
	})
	slices.Reverse(bases)
	return bases
}

var coreClasses = map[index.ModelKind][]string{
	index.Transient: {"TransientModel", "Model", "BaseModel"}, index.Regular: {"Model", "BaseModel"}, index.Abstract: {"BaseModel"},
}

// orderOf is that of one class statement.
func (s *Schema) orderOf(class *index.Class) []*Part {
	order := []*Part{s.part(index.PlacedClass{Class: class.Class, Addon: class.Addon, Path: class.Path})}
	order[0].Declared = class
	for _, base := range class.Above {
		order = append(order, s.part(base))
	}
	names := coreClasses[class.Kind]
	if class.IsCached {
		names = slices.Concat([]string{index.CachedModel}, names)
	}
	for _, name := range names {
		if core := s.snapshot.Core(name); core.Class != nil {
			order = append(order, s.part(core))
		}
	}
	return order
}

func (s *Schema) part(class index.PlacedClass) *Part {
	if s.parts[class.Class] == nil {
		s.parts[class.Class] = &Part{PlacedClass: class}
	}
	return s.parts[class.Class]
}
