package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
)

// FillsRows reports whether the install surely gives a field a value in rows that its table already has. It then calls
// the field's default or its compute method, so that a fault in those stops it.
func FillsRows(p *check.Pass, field *orm.Field) bool {
	stored, known := field.Stored()
	isOfDependency := func(definition orm.Definition) bool { return definition.Class.Addon != p.Addon.Name }
	isNew := !slices.ContainsFunc(field.Definitions, isOfDependency)
	hasColumn := field.Kind() != "one2many" && field.Kind() != "many2many" && field.Kind() != "binary"
	return stored && known && isNew && hasColumn && hasRows(p, field.Model.Name)
}

// hasRows reports whether the data of a dependency has a record of a model.
var hasRows = check.PerKey(func(p *check.Pass, model string) bool {
	isOfModel := func(record datafile.Record) bool { return record.Model == model }
	for _, addon := range p.Members() {
		for _, file := range addon.Data().Files {
			if addon != p.Addon && !file.Demo && slices.ContainsFunc(file.Records, isOfModel) {
				return true
			}
		}
	}
	return false
})

// NeedsComodelAtInstall reports whether Odoo refuses to load a relational field whose comodel is missing. Otherwise the
// field fails when it is used.
func NeedsComodelAtInstall(p *check.Pass, field *orm.Field) bool {
	stored, _ := field.Stored()
	hasInverse := field.Kind() == "one2many" && field.IsGiven("inverse_name")
	if field.IsGiven("related") {
		return stored || hasInverse && p.On(series.StrictComodels)
	}
	return hasInverse || p.On(series.StrictComodels) || passedThrough(p, field.Model)[field.Name]
}

// passedThrough holds the fields of a model by way of which others are related or have a dependency.
var passedThrough = check.PerKey(func(_ *check.Pass, model *orm.Model) map[string]bool {
	names := map[string]bool{}
	for _, field := range model.Fields() {
		for _, path := range field.Dependencies() {
			first, _, goesOn := strings.Cut(path, ".")
			names[first] = names[first] || goesOn && (model.Kind == index.Regular || field.IsGiven("related"))
		}
	}
	return names
})
