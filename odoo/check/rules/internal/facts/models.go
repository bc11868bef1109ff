package facts

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

// Declaration is the first class that declares a model in the addon and its dependencies, or nil.
var Declaration = check.PerKey(func(p *check.Pass, model string) *index.Class {
	if classes := p.Schema().Declarations(model); len(classes) > 0 {
		return classes[0]
	}
	return nil
})

// IsNewByAccident reports whether a class makes a new model from an ordinary one without giving it a name, so that it
// was most likely meant to extend that one.
func IsNewByAccident(p *check.Pass, class *check.Class) bool {
	isNamed := slices.ContainsFunc(class.Assignments, func(assignment python.Assignment) bool {
		return assignment.Name == "_name" || assignment.Name == "_description"
	})
	if class.Extends || isNamed || len(class.Inherit) == 0 {
		return false
	}
	parent := p.Schema().Model(class.Inherit[0])
	return parent != nil && parent.Kind != index.Abstract
}

// WithHeirs lists a model, and those that inherit from it in the addon and its dependencies.
var WithHeirs = check.PerKey(func(p *check.Pass, name string) (models []*orm.Model) {
	const maxHeirs = 200
	seen := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0 && len(models) < maxHeirs; queue = queue[1:] {
		if model := p.Schema().Model(queue[0]); model != nil {
			models = append(models, model)
		}
		for _, heir := range p.Schema().Users(queue[0]) {
			if !seen[heir.Model] && slices.Contains(heir.Inherit, queue[0]) {
				seen[heir.Model], queue = true, append(queue, heir.Model)
			}
		}
	}
	return models
})

// LinksTo lists, sorted, the Many2one of a model that lead to another.
func LinksTo(model *orm.Model, comodel string) (names []string) {
	for name, field := range model.Fields() {
		if field.Kind() == "many2one" && field.Comodel() == comodel && len(field.Definitions) > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Lacks reports whether no definition of a field gives it an attribute.
func Lacks(field *orm.Field, attribute string) bool {
	return field.Attribute(attribute).Kind == python.Absent
}
