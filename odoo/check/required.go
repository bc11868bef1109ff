package check

import (
	"slices"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

var (
	// nullWhenEmpty are the kinds of field whose column is NULL if they have no value.
	nullWhenEmpty = []string{"char", "text", "selection", "date", "datetime", "many2one"}
	// fillingMethods are those in which an addon can supply a value that a data file lacks.
	fillingMethods = []string{
		"create", "_create", "default_get", "load", "_load_records", "_load_records_create", "_add_missing_default_values",
	}
)

// cannotBeEmpty reports whether the database surely refuses a record that leaves a field empty.
func cannotBeEmpty(field *orm.Field) bool {
	stored, known := field.Stored()
	derived := field.Attribute("compute").Kind != python.Absent || field.Attribute("related").Kind != python.Absent
	required := field.Attribute("required").Kind == python.True
	if !stored || !known || derived || !required || !slices.Contains(nullWhenEmpty, field.Kind()) {
		return false
	}
	model := field.Model
	// Odoo's own create of access lines supplies no value.
	return model.Name == "ir.model.access" || !model.Unsure("") && model.Setting("_inherits").Kind == python.Absent &&
		!slices.ContainsFunc(fillingMethods, func(name string) bool {
			return slices.ContainsFunc(model.Chain(name), func(method orm.Method) bool { return method.Addon != "" })
		})
}

// mustBeGiven is cannotBeEmpty for a field that a new record does not mention, and so may have its default.
func mustBeGiven(field *orm.Field) bool {
	return field.Attribute("default").Kind == python.Absent && cannotBeEmpty(field)
}
