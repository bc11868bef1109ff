package drift

import (
	"fmt"

	"oduit-ls/odoo/project/graph"
)

// Thing is the kind of what an update can remove.
type Thing string

// The things that an update can remove.
const (
	Table          Thing = "table"
	Column         Thing = "column"
	Record         Thing = "record"
	SelectionValue Thing = "selection_value"
	Value          Thing = "value" // of one field in one record
)

// Change is what an update does to a thing.
type Change string

// The changes. What is orphaned stays in PostgreSQL, but Odoo no longer reads it.
const (
	Dropped     Change = "dropped"
	Retyped     Change = "retyped"
	Orphaned    Change = "orphaned"
	Overwritten Change = "overwritten"
)

// Threat is something in the database that an update would remove or change.
type Threat struct {
	Thing   Thing
	Change  Change
	Module  string
	Subject string // a model, model:field or an XML id
	Certain bool   // false where the source does not decide it
	// RenamedTo is a new model, field, value or XML id that looks like the same thing under another name.
	RenamedTo string

	Model, Field string
	// RowID is the record, or the row that describes a model or a field, if that row is deleted.
	RowID int
	// Table and Column hold the values. Column is empty if whole rows do.
	Table, Column string
	SomeRows      bool   // of the table are deleted; which ones is not known
	Attachments   bool   // the values are rows of ir_attachment
	Translations  bool   // the values are rows of ir_translation, before Odoo 16
	Properties    bool   // the values are rows of ir_property, before Odoo 18
	Derived       bool   // the values are copies or a wizard's, so nobody has entered them
	Choice        string // of a selection
	Links         *Links // of one record, in the table of a many2many

	// Of a column that is retyped. NewType is the old one if only the comodel changes.
	OldType, NewType string
	NewSize          int
	Series           int // of the Odoo that converts the column
	WasTranslated    bool
	IsTranslated     bool

	happensIn func(updated graph.Set) bool
}

// Name says in a few words what is threatened.
func (t Threat) Name() string {
	switch {
	case t.Thing == SelectionValue:
		return fmt.Sprintf("the value %q of %s", t.Choice, t.Subject)
	case t.Thing == Column && t.Column != "":
		return fmt.Sprintf("the column %s.%s", t.Table, t.Column)
	case t.Translations:
		return "the translations of " + t.Subject
	case t.Thing == Column:
		return "the field " + t.Subject
	case t.SomeRows:
		return "some or all of the table " + t.Table
	case t.Thing == Table && t.Table != "":
		return "the table " + t.Table
	case t.Thing == Table:
		return "the model " + t.Subject
	}
	return fmt.Sprintf("the %s %s", t.Thing, t.Subject)
}

// Links names rows in the table of a many2many.
type Links struct {
	OwnColumn, FarColumn string
	FarIDs               []int
}
