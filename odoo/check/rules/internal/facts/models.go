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

// Lacks reports whether no definition of a field gives it an attribute.
func Lacks(field *orm.Field, attribute string) bool {
	return field.Attribute(attribute).Kind == python.Absent
}

var (
	// nullWhenEmpty are the kinds of field whose column is NULL if they have no value.
	nullWhenEmpty = []string{"char", "text", "selection", "date", "datetime", "many2one"}
	// fillingMethods are those in which an addon can supply a value that a data file lacks.
	fillingMethods = []string{
		"create", "_create", "default_get", "load", "_load_records", "_load_records_create",
		"_add_missing_default_values",
	}
)

// CannotBeEmpty reports whether the database surely refuses a record that leaves a field empty.
var CannotBeEmpty = check.PerKey(func(p *check.Pass, field *orm.Field) bool {
	stored, known := field.Stored()
	isPlain := stored && known && Lacks(field, "compute") && Lacks(field, "related")
	isRequired := field.Attribute("required").Kind == python.True
	return isPlain && isRequired && slices.Contains(nullWhenEmpty, field.Kind()) && !maySupplyValues(p, field.Model)
})

var maySupplyValues = check.PerKey(func(p *check.Pass, model *orm.Model) bool {
	if model.Name == "ir.model.access" {
		return false // Odoo's own create of access lines supplies no value
	}
	isOverridden := func(name string) bool {
		return slices.ContainsFunc(model.Chain(name), func(method orm.Method) bool { return method.Addon != "" })
	}
	return IsObscure(p, model) || model.Setting("_inherits").Kind != python.Absent ||
		slices.ContainsFunc(fillingMethods, isOverridden)
})

// MustBeGiven is CannotBeEmpty for a field that a new record does not mention, and that may thus have its default.
func MustBeGiven(p *check.Pass, field *orm.Field) bool {
	return Lacks(field, "default") && CannotBeEmpty(p, field)
}
