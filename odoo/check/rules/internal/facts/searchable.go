package facts

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/orm"
)

// searchMethods are those in which a model can take a condition out of a domain, or put another in its place.
var searchMethods = []string{"search", "_search", "search_fetch", "_where_calc", "_field_to_sql", "_condition_to_sql"}

// CannotBeSearched reports whether a field surely is neither stored nor has a way to be searched.
var CannotBeSearched = check.PerKey(func(p *check.Pass, field *orm.Field) bool {
	if searchable, known := field.Searchable(); searchable || !known || IsObscure(p, field.Model) {
		return false
	}
	for _, name := range searchMethods {
		namesField := func(method orm.Method) bool {
			return method.Addon != "" && mayHold(p, method.Path, `"`+field.Name+`"`, "'"+field.Name+"'")
		}
		if slices.ContainsFunc(field.Model.Chain(name), namesField) {
			return false
		}
	}
	return true
})
