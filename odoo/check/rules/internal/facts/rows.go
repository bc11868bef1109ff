package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/text"
)

// RowShape tells the rows of CSV whose values are worth judging from the others.
type RowShape uint8

// The shapes of a row.
const (
	Values       RowShape = iota // it has all the cells that Odoo needs
	OnlyBlanks                   // it has nothing but white space
	SecondHeader                 // it repeats the header
	CutShort                     // it lacks a cell that Odoo cannot do without
)

// IsFilled reports whether a cell holds more than white space.
func IsFilled(p *check.Pass, cell text.Span) bool {
	return strings.TrimSpace(p.File.Cell(cell)) != ""
}

// ShapeOf looks at a row as a whole.
func ShapeOf(p *check.Pass, row check.Row) RowShape {
	repeatsName := func(column check.Column, cell text.Span) bool { return p.File.Cell(cell) == column.Name }
	// Odoo does without the last cells of a row, unless one is for a relation or must have a value.
	isNeeded := func(column check.Column) bool {
		return column.Field != nil && (column.Field.Relational() || MustBeGiven(p, column.Field))
	}
	switch {
	case !slices.ContainsFunc(row.Cells, func(cell text.Span) bool { return IsFilled(p, cell) }):
		return OnlyBlanks
	case len(row.Columns) > 1 && slices.EqualFunc(row.Columns, row.Cells, repeatsName):
		return SecondHeader
	case slices.ContainsFunc(row.Columns[min(len(row.Cells), len(row.Columns)):], isNeeded):
		return CutShort
	}
	return Values
}

// NamesModelByID is for the cell model_res_partner under model_id, whose header lacks ":id".
func NamesModelByID(column check.Column, value string) bool {
	return column.Name == "model_id" && strings.HasPrefix(value, "model_")
}
