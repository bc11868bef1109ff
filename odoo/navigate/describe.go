package navigate

import (
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
)

// Description is what the source says of a thing, as plain text.
type Description struct {
	Name   string
	Traits []string
	Help   string
}

// Describe is empty for what is not found, and for what has nothing to tell.
func (f *Found) Describe() (d Description) {
	if len(f.Places) == 0 {
		return d
	} else if f.Kind.IsFrontEnd() {
		return f.describeFrontEnd()
	}
	var addons []string
	schema := f.Scope.Schema()
	switch model := schema.Model(f.Model); {
	case f.Kind == refs.Field && model != nil && model.Field(f.Name) != nil:
		field := model.Field(f.Name)
		d = Description{f.Model + ":" + f.Name, traitsOf(field), field.Attribute("help").AsString()}
		for _, definition := range slices.Backward(field.Definitions) {
			addons = append(addons, definition.Class.Addon)
		}
	case f.Kind == refs.Method && model != nil:
		d.Name = f.Model + ":" + f.Name + "()"
		for _, method := range slices.Backward(model.Chain(f.Name)) {
			addons = append(addons, method.Addon)
		}
	case f.Kind == refs.Model:
		if d.Name = f.Name; schema.Model(f.Name) != nil {
			d.Traits = []string{schema.Model(f.Name).Setting("_description").AsString()}
		}
		for _, class := range schema.Classes(f.Name) {
			addons = append(addons, class.Addon)
		}
	case f.Kind == refs.XMLID:
		if records := f.Scope.Records(f.Name, nil); records != nil {
			d.Traits = []string{records[0].Model}
		}
		d.Name = f.Name
	case f.Kind == refs.Addon:
		m := f.Scope.Addon(f.Name).Manifest()
		d = Description{f.Name, []string{m.Name, m.Version}, m.Summary}
	}
	if addons = slices.Compact(slices.DeleteFunc(addons, func(addon string) bool { return addon == "" })); len(addons) > 0 {
		d.Traits = append(d.Traits, "from "+strings.Join(addons, ", "))
	}
	d.Traits = slices.DeleteFunc(d.Traits, func(trait string) bool { return trait == "" })
	return d
}

func traitsOf(field *orm.Field) []string {
	traits := []string{strings.TrimSpace(field.Type() + " " + field.Comodel()), field.Attribute("string").AsString()}
	for _, name := range []string{"related", "compute"} {
		if value := field.Attribute(name).AsString(); value != "" {
			traits = append(traits, name+" "+value)
		}
	}
	if field.Attribute("required").Truthy() {
		traits = append(traits, "required")
	}
	return traits
}
