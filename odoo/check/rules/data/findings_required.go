package data

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// ownerOf is the field in whose table a field of _inherits has its column. For another it is the field itself.
func ownerOf(field *orm.Field) *orm.Field {
	for field.Delegate != nil {
		field = field.Delegate
	}
	return field
}

// demands is what the database asks of a model's records.
type demands struct {
	// notNull are the fields that must have a value, by name. Those of _inherits are among them.
	notNull []*orm.Field
	// parents are the many2one fields of _inherits, which Odoo fills with new records unless they are given.
	parents []*orm.Field
}

var demandsOf = check.PerKey(func(p *check.Pass, model *orm.Model) (found demands) {
	isParent := map[string]bool{}
	for _, part := range model.Parts {
		if part.Declared != nil {
			for _, name := range part.Declared.Delegates {
				isParent[name] = true
			}
		}
	}
	for _, field := range model.Fields() {
		if field.Delegate != nil {
			isParent[ownerOf(field).Model.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(model.Fields())) {
		field := model.Field(name)
		if len(isParent) > 0 && field.Kind() == "many2one" && isParent[field.Comodel()] && field.IsGiven("required") ||
			field.IsGiven("delegate") {
			found.parents = append(found.parents, field)
		} else if facts.IsNotNull(p, ownerOf(field)) {
			found.notNull = append(found.notNull, field)
		}
	}
	return found
})

// maySupply reports whether the code of a model, or of one that it delegates to, may give a field its value.
func maySupply(p *check.Pass, field *orm.Field, has func(string) bool) bool {
	for ; field != nil; field = field.Delegate {
		if facts.HandlingOf(p, field.Model).MaySet(field.Name, has) {
			return true
		}
	}
	return false
}

// lacking lists the required fields that a new record with some fields leaves without a value.
func lacking(p *check.Pass, model *orm.Model, has func(string) bool) (names []string) {
	demanded := demandsOf(p, model)
	for _, field := range demanded.notNull {
		if has(field.Name) || !facts.Lacks(field, "default") || maySupply(p, field, has) {
			continue
		}
		hasParent := field.Delegate != nil && slices.ContainsFunc(demanded.parents, func(parent *orm.Field) bool {
			return has(parent.Name) || !facts.Lacks(parent, "default") || maySupply(p, parent, has)
		})
		if !hasParent && !facts.HasDefaultInData(p, ownerOf(field)) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (f *findings) lackingIn(e *entry) {
	if e.model.Name == "ir.ui.view" {
		return // Its create gives what it requires, and invalid-view judges the rest.
	}
	for _, field := range demandsOf(f.Pass, e.model).notNull {
		v := e.get(field.Name)
		if v == nil || field.Name == e.linked {
			continue
		}
		isDate := strings.HasPrefix(field.Kind(), "date") && f.On(series.EmptyDatesAreNull)
		isEmpty := v.isNothing() || v.isFalsy() && (field.Kind() == "many2one" || field.Kind() == "selection" || isDate)
		if isEmpty && !maySupply(f.Pass, field, e.has) {
			f.refuse(v.span, "the required field %s is empty", field.Name).mend("Give it a value.")
		}
	}
	if !e.creates || e.doubtful {
		return
	}
	if e.model.Kind == index.Abstract && e.model.Setting("_auto").Kind == python.Absent &&
		len(e.model.Chain("create")) <= 1 && e.isNew(f.Pass) {
		f.refuse(e.at, "%s is abstract, so it has no table for this record", e.model.Name).
			mend("Name a model that inherits from it.")
		return
	}
	if names := lacking(f.Pass, e.model, e.has); len(names) > 0 && e.isNew(f.Pass) {
		noun, remedy := "field", "Add it."
		if len(names) > 1 {
			noun, remedy = "fields", "Add them."
		}
		if e.id != "" {
			remedy += " If the record is meant to update another, correct its id."
		}
		f.refuse(e.at, "this new record of %s lacks the required %s %s", e.model.Name, noun, strings.Join(names, ", ")).
			mend(remedy)
	}
}
