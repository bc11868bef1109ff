package files

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/damage"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/text"
)

// checkRow reports what Odoo's loader of CSV refuses or passes over in a row below a sound header.
func checkRow(p *check.Pass, row check.Row) {
	shape, cells, columns := facts.ShapeOf(p, row), len(row.Cells), len(row.Columns)
	isFilled := func(cell text.Span) bool { return facts.IsFilled(p, cell) }
	removeLine := func(message string) {
		p.Report(row.Span, "%s", message).Remedy("Remove the line.").
			SafeFix("Remove the line", fix.RemoveWithLine(p.File.Source(), row.Span))
	}
	switch {
	case shape == facts.OnlyBlanks:
		removeLine("Odoo takes a line of blanks for a record")
	case shape == facts.SecondHeader:
		removeLine("Odoo takes this second header for a record")
	case cells < columns:
		p.Report(row.Cells[cells-1], "the row has %d cells, and the header %d", cells, columns).
			WarningIf(shape != facts.CutShort).Remedy("Give it a cell for each column; CSV has no comments.")
	case !slices.ContainsFunc(row.Cells[columns:], isFilled):
	case isHeaderShort(p):
		if p.First("short header") {
			last := row.Columns[columns-1].Span
			p.Report(last, "most rows have more cells than the header, so Odoo drops the last ones").
				WarningIf(true).Remedy("Name the further columns, or remove them.")
		}
	default:
		p.Report(row.Cells[columns], "the row has %d cells and the header %d, so Odoo drops the last ones", cells,
			columns).
			WarningIf(true).Remedy("Put a text that holds a comma in double quotes, or name the column.")
	}
	if shape == facts.Values {
		for i, cell := range row.Cells[:min(cells, columns)] {
			checkReferringCell(p, row.Columns[i], cell)
		}
	}
}

// isHeaderShort reports whether several rows, and most, have more cells than the header. The fault is then the header's.
var isHeaderShort = check.PerFile(func(p *check.Pass) bool {
	columns, rows, longer := 0, 0, 0
	for cells := range csv.TrimmedRows(p.File.Source()) {
		if columns == 0 {
			columns = len(cells)
			continue
		}
		if rows++; len(cells) > columns {
			longer++
		}
	}
	return longer > 1 && 2*longer > rows
})

func checkReferringCell(p *check.Pass, column check.Column, cell text.Span) {
	if column.HoldsIDs() {
		if fault := damage.Padding(p.File.Cell(cell), cell); fault != nil {
			reportFault(p, *fault)
		}
	} else if facts.NamesModelByID(column, p.File.Cell(cell)) && p.First(column.Name) {
		p.Report(column.Span, "without :id, Odoo seeks these by their label").Remedy("Name the column model_id:id.").
			SafeFix("Name the column model_id:id", fix.Insert(column.Span.End, ":id"))
	}
}
