package orm

import (
	"slices"

	"oduit-ls/odoo/index"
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
	var bases [][]*Part // the order of each base, which starts with itself
	for _, class := range classes[declared:] {
		next := [][]*Part{s.orderOf(class)}
		for _, parent := range append(slices.Clone(class.Inherit), everyModelsParent) {
			if parent == name {
				next = moveLast(next, bases...)
			} else if other := s.Model(parent); other != nil {
				next = moveLast(next, other.order)
			}
		}
		bases = next
	}
	model.order = append([]*Part{{}}, merge(bases)...)
	model.Parts = slices.DeleteFunc(slices.Clone(model.order), func(part *Part) bool { return part.Class == nil })
	return model
}

func moveLast(bases [][]*Part, more ...[]*Part) [][]*Part {
	moved := make(map[*Part]bool, len(more))
	for _, order := range more {
		moved[order[0]] = true
	}
	return append(slices.DeleteFunc(bases, func(order []*Part) bool { return moved[order[0]] }), more...)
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
	for _, name := range coreClasses[class.Kind] {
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

// merge is Python's C3. Where Python would refuse the bases, the first one goes on.
func merge(bases [][]*Part) (order []*Part) {
	lists := append(slices.Clone(bases), nil)
	for _, base := range bases {
		lists[len(bases)] = append(lists[len(bases)], base[0])
	}
	behind, taken := map[*Part]int{}, map[*Part]bool{}
	for _, list := range lists {
		for _, part := range list[1:] {
			behind[part]++
		}
	}
	for len(lists) > 0 {
		next := lists[max(0, slices.IndexFunc(lists, func(list []*Part) bool { return behind[list[0]] == 0 }))][0]
		order, taken[next] = append(order, next), true
		for i := range lists {
			for len(lists[i]) > 0 && taken[lists[i][0]] {
				if lists[i] = lists[i][1:]; len(lists[i]) > 0 {
					behind[lists[i][0]]--
				}
			}
		}
		lists = slices.DeleteFunc(lists, func(list []*Part) bool { return len(list) == 0 })
	}
	return order
}
