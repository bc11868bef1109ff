package refs

import (
	"strings"

	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/text"
)

// cutIDSuffix takes ":id" or "/id" off a column's name, and reports whether it was there.
func cutIDSuffix(column string) (string, bool) {
	if path, found := strings.CutSuffix(column, ":id"); found {
		return path, true
	}
	return strings.CutSuffix(column, "/id")
}

func (r *reader) csv() {
	model := datafile.ModelOfCSV(r.path)
	var header []string
	for cells := range csv.TrimmedRows(r.Source) {
		if header == nil {
			header = r.header(cells, model)
			continue
		}
		for i, cell := range cells[:min(len(cells), len(header))] {
			if (cell.Start < cell.End || cell.Touches(r.cursor)) && r.matters(cell) {
				r.cell(r.cellText(cell), header[i], model)
			}
		}
	}
}

// cellText is what a cell holds. If quotes have been taken out of it, each part of the text stands for the whole cell.
func (r *reader) cellText(cell text.Span) phrase {
	written := r.verbatim(cell)
	if !strings.HasPrefix(written.text, `"`) {
		return written
	}
	return phrase{text: csv.Text(r.Source, cell), toFile: func(text.Span) text.Span { return cell }}
}

func (r *reader) header(cells []text.Span, model string) (header []string) {
	for _, cell := range cells {
		column := r.cellText(cell)
		header = append(header, strings.ToLower(column.text))
		if column.text != "" {
			column = column.before(":@.")
			path, _ := cutIDSuffix(column.text)
			r.notePath(Reference{Use: CSV}, recordsOf(model), column.slice(0, len(path)), "/")
		}
	}
	return header
}

func (r *reader) cell(written phrase, column, model string) {
	path, holdsIDs := cutIDSuffix(column)
	switch ref := naming(model, column); {
	case written.text == column && strings.Contains(column, ":"): // The row repeats the header.
	case column == "id":
		r.note(Reference{Kind: XMLID, Use: Declaration, Optional: true}, written)
	case holdsIDs:
		r.linkingCell(written, Owner{model, strings.Split(path, "/")})
	case ref.Kind != 0:
		r.note(ref, written)
	case strings.HasPrefix(written.text, "[") || strings.HasPrefix(written.text, "{"):
		r.leaveOver(written, Reference{Use: CSV}) // It may be a domain or a context.
	}
}

// linkingCell reads the XML ids in a cell for a relation. Only an x2many takes several, with commas between.
func (r *reader) linkingCell(written phrase, comodel Owner) {
	ref := Reference{Kind: XMLID, Use: CSV, Owner: comodel}
	var field *orm.Field
	if holder := r.Schema().Follow(comodel.Model, comodel.Via[:len(comodel.Via)-1]...); holder != nil {
		field = holder.Field(comodel.Via[len(comodel.Via)-1])
	}
	switch {
	case datafile.NamesNoRecord(written.text) || field != nil && field.Kind() != "" && !field.Relational():
	case field == nil || field.Kind() == "one2many":
		r.noteIDs(ref, written)
	case field.Kind() == "many2one":
		r.noteExact(ref, written)
	default:
		for id := range written.split(",") {
			r.noteExact(ref, id)
		}
	}
}
