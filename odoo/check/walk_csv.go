package check

import (
	"strings"

	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/text"
)

// Header is the first row of a CSV file.
type Header struct {
	Columns []Column
	// Model is nil if it is not known.
	Model *orm.Model
}

// Column is a cell of a Header.
type Column struct {
	Name  string
	Span  text.Span
	Field *orm.Field // the first of its path; nil if that is not known
}

// HoldsIDs reports whether the cells are XML ids of the records that the rows refer to.
func (c Column) HoldsIDs() bool {
	return strings.HasSuffix(c.Name, ":id") || strings.HasSuffix(c.Name, "/id")
}

// Row is a row below the header. It may have fewer cells than there are columns, or more.
type Row struct {
	csv.Row
	*Header
}

// Cell is what a cell of a CSV file holds.
func (f *File) Cell(cell text.Span) string { return csv.Text(f.Source(), cell) }

func (w *walk) table() {
	visitRow := visitor(w, func(rule *Rule) func(*Pass, Row) { return rule.Row })
	var header *Header
	for row := range csv.Rows(w.file.Source()) {
		switch {
		case row.Empty():
		case header == nil:
			header = w.header(row)
		default:
			visitRow(Row{row, header})
		}
	}
	if header != nil {
		visitor(w, func(rule *Rule) func(*Pass, *Header) { return rule.Header })(header)
	}
	visitRecord := visitor(w, func(rule *Rule) func(*Pass, *Record) { return rule.Record })
	records := w.addon.Data().Files[w.file.Order].Records
	for i := range records {
		visitRecord(w.newRecord(&records[i], nil))
	}
}

func (w *walk) header(row csv.Row) *Header {
	header := &Header{}
	if w.whole {
		header.Model = w.Schema().Model(datafile.ModelOfCSV(w.file.Path))
	}
	for _, cell := range row.Cells {
		column := Column{Name: w.file.Cell(cell), Span: cell}
		if header.Model != nil && column.Name != "id" && !strings.Contains(column.Name, "@") {
			column.Field = header.Model.Field(column.Name[:strings.IndexAny(column.Name+"/", "/:.")])
		}
		header.Columns = append(header.Columns, column)
	}
	return header
}
