package model

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
)

// need is a field of a dependency that Odoo cannot set up without another field.
type need struct {
	field *orm.Field
	// name is that of the other field, in the model that is asked about.
	name string
}

// needsOf lists the needs for the fields of a model: as an inverse, or on a related path or one of a dependency. It
// takes a look at every field, so ask for it only when something seems wrong.
func needsOf(p *check.Pass, model *orm.Model) []need { return needsByModel(p)[model] }

var needsByModel = check.PerAddon(func(p *check.Pass) map[*orm.Model][]need {
	byModel, schema := map[*orm.Model][]need{}, p.Schema()
	for _, addon := range p.Members() {
		if addon == p.Addon {
			continue // its own references are reported one by one
		}
		for _, class := range p.Code(addon).Classes {
			model := schema.Model(class.Model)
			for i := 0; model != nil && i < len(class.Fields); i++ {
				if field := model.Field(class.Fields[i].Name); field != nil {
					noteNeeds(schema, field, byModel)
				}
			}
		}
	}
	return byModel
})

func noteNeeds(schema *orm.Schema, field *orm.Field, byModel map[*orm.Model][]need) {
	if inverse := field.Attribute("inverse_name").AsString(); inverse != "" && field.Kind() == "one2many" {
		comodel := schema.Model(field.Comodel())
		byModel[comodel] = append(byModel[comodel], need{field, inverse})
	}
	if field.Model.Kind != index.Regular && !field.IsGiven("related") {
		return
	}
	for _, path := range field.Dependencies() {
		owner := field.Model
		for name := range strings.SplitSeq(path, ".") {
			byModel[owner] = append(byModel[owner], need{field, name})
			if owner = schema.Follow(owner.Name, name); owner == nil {
				break
			}
		}
	}
}
