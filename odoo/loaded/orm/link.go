package orm

import (
	"cmp"

	"oduit-ls/odoo/syntax/python"
)

// Link is the table of a many2many. Column1 holds the ids of the field's own model.
type Link struct{ Table, Column1, Column2 string }

// Link is not known if the field has no table, or the source does not decide its name and its columns.
func (f *Field) Link() (link Link, isKnown bool) {
	stored, isDecided := f.Stored()
	if f.Kind() != "many2many" || f.Delegate != nil || !stored || !isDecided || !f.IsPlain() ||
		f.IsGiven("related") || f.IsGiven("company_dependent") {
		return link, false
	}
	comodel := f.Model.schema.Model(f.Comodel())
	if comodel == nil {
		return link, false
	}
	for _, argument := range []string{"relation_table", "column1", "column2"} {
		if f.IsGiven(argument) && f.Attribute(argument).Kind != python.String {
			return link, false
		}
	}
	own, isOwnKnown := f.Model.TableName()
	other, isOtherKnown := comodel.TableName()
	return f.LinkBetween(own, other), isOwnKnown && isOtherKnown
}

// LinkBetween is the Link that the field would have if its model and its comodel had these tables.
func (f *Field) LinkBetween(own, other string) Link {
	return Link{
		Table:   cmp.Or(f.Attribute("relation_table").AsString(), DefaultRelation(own, other)),
		Column1: cmp.Or(f.Attribute("column1").AsString(), own+"_id"),
		Column2: cmp.Or(f.Attribute("column2").AsString(), other+"_id"),
	}
}

// DefaultRelation is the name that Odoo gives to the table of a many2many between two others.
func DefaultRelation(table, other string) string {
	return min(table, other) + "_" + max(table, other) + "_rel"
}
