package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// column is a cell of a CSV file's header.
type column struct {
	name  string
	span  text.Span
	field *orm.Field // the first of its path; nil if that is not known
}

// holdsIDs reports whether the cells are XML ids, of the rows themselves or of what they refer to.
func (c column) holdsIDs() bool {
	return c.name == "id" || strings.HasSuffix(c.name, ":id") || strings.HasSuffix(c.name, "/id")
}

func (c *Checker) written(s text.Span) string { return string(c.file.Source[s.Start:s.End]) }

// rows reports what Odoo's loader of CSV refuses or passes over. It says whether the header is sound, without which
// the names in the file mean little.
func (c *Checker) rows() (sound bool) {
	var model *orm.Model
	if c.whole {
		model = c.Schema().Model(datafile.ModelOfCSV(c.path))
	}
	var header []column
	for row := range datafile.RowsAsWritten(c.file.Source) {
		switch {
		case c.full():
			return true
		case c.misbroken(row):
			return false
		case row.Empty():
		case header != nil:
			reached := header[:min(len(header), len(row.Cells))]
			if at := slices.IndexFunc(reached, func(has column) bool { return has.name == "" }); at >= 0 {
				c.unnamed(header[at].span)
				return false
			}
			c.row(header, row)
		default:
			before := len(c.problems)
			if header = c.header(row, model); len(c.problems) > before {
				return false
			}
		}
	}
	c.missingColumns(header, model)
	return true
}

// lineBreaksBefore18 are the further characters at which Odoo 17 and earlier end a row.
const lineBreaksBefore18 = "\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

// misbroken reports a row that Odoo does not end where we do, and says whether it did.
func (c *Checker) misbroken(row datafile.Row) bool {
	src := c.file.Source
	if c.since(18) {
		after := src[row.Span.End:]
		crAlone := len(after) > 1 && after[0] == '\r' && after[1] != '\n' && after[1] != '\r'
		if crAlone {
			c.report(text.Span{Start: row.Span.End, End: row.Span.End}, true, "syntax",
				"Save the file with LF or CRLF line ends.", "the line ends in a CR alone, which Odoo refuses since 18")
		}
		return crAlone
	}
	for _, cell := range row.Cells[:len(row.Cells)-1] {
		quoted := cell.Start > 0 && src[cell.Start-1] == '"'
		if !quoted && bytes.ContainsAny(src[cell.Start:cell.End], lineBreaksBefore18) {
			c.report(cell, true, "syntax", "Remove it, or put the cell in double quotes.",
				"%q holds a character that Odoo takes for the end of the row before 18", c.written(cell))
			return true
		}
	}
	return false
}

var columnName = lazyregexp.Compile(`^[\pL\pN_.]+(?:/[\pL\pN_.]+|:id)*(?:@[\w@]+)?$`)

func (c *Checker) header(row datafile.Row, model *orm.Model) (header []column) {
	for _, cell := range row.Cells {
		name := c.written(cell)
		switch {
		case name == "" && c.since(18):
			// This fails only with a row that has a cell there.
		case name == "":
			c.unnamed(cell)
		case c.padded(cell):
		case !columnName.MatchString(name):
			c.report(cell, true, "syntax", "Start the file with the fields' technical names, with commas between.",
				"%.60q is not the name of a field", name)
		case strings.Contains(name, "@") && !c.since(19):
			c.report(cell, true, "syntax", "Put the translations in a .po file.",
				"a column of translations, such as %s, needs Odoo 19", name)
		}
		described := column{name: name, span: cell}
		if model != nil && name != "id" && !strings.Contains(name, "@") {
			described.field = model.Field(name[:strings.IndexAny(name+"/", "/:.")])
		}
		header = append(header, described)
	}
	return header
}

func (c *Checker) unnamed(headerCell text.Span) {
	c.report(headerCell, true, "syntax", "Remove the column; a comma at the end of each line makes one.",
		"a column has no name")
}

// padded reports white space around a name, and says whether there is any.
func (c *Checker) padded(cell text.Span) bool {
	written := c.written(cell)
	if strings.TrimSpace(written) == written {
		return false
	}
	c.report(cell, true, "syntax", "Remove it.", "Odoo takes the blank in %.60q for a part of the name", written)
	return true
}

func (c *Checker) row(header []column, row datafile.Row) {
	missing, extra := header[min(len(row.Cells), len(header)):], row.Cells[min(len(row.Cells), len(header)):]
	// Odoo does without the last cells of a row, unless one is for a relation or must have a value.
	needed := slices.ContainsFunc(missing, func(absent column) bool {
		return absent.field != nil && (absent.field.Relational() || mustBeGiven(absent.field))
	})
	isFilled := func(cell text.Span) bool { return strings.TrimSpace(c.written(cell)) != "" }
	repeatsName := func(above column, cell text.Span) bool { return c.written(cell) == above.name }
	switch {
	case !slices.ContainsFunc(row.Cells, isFilled):
		// With nothing but blanks, the row is at best a record without values.
		c.report(row.Span, true, "syntax", "Remove the line.", "Odoo takes a line of blanks for a record")
		return
	case len(header) > 1 && slices.EqualFunc(header, row.Cells, repeatsName):
		c.report(row.Span, true, "syntax", "Remove the line.", "Odoo takes this second header for a record")
		return
	case len(missing) > 0:
		c.report(row.Cells[len(row.Cells)-1], needed, "syntax", "Give it a cell for each column; CSV has no comments.",
			"the row has %d cells, and the header %d", len(row.Cells), len(header))
	case slices.ContainsFunc(extra, isFilled):
		c.report(extra[0], false, "syntax", "Put a text that holds a comma in double quotes, or name the column.",
			"the row has %d cells and the header %d, so Odoo drops the last ones", len(row.Cells), len(header))
	}
	if !needed {
		c.values(header, row.Cells[:len(row.Cells)-len(extra)])
	}
}

// values checks the cells of a row that have a column.
func (c *Checker) values(header []column, cells []text.Span) {
	// A row may only go on with the one2many lines of the row above.
	continues := true
	for i, cell := range cells {
		isLine := header[i].field != nil && header[i].field.Kind() == "one2many"
		continues = continues && (isLine || cell.Start == cell.End)
	}
	for i, cell := range cells {
		if cell.Start < cell.End {
			c.cell(header[i], cell)
		} else if field := header[i].field; field != nil && !continues && cannotBeEmpty(field) {
			c.report(cell, true, "invalid-value", "Give it a value, or remove the row if it is no record.",
				"the required field %s is empty", field.Name)
		}
	}
}

var (
	wholeNumber = lazyregexp.Compile(`^[-+]?\p{Nd}[\p{Nd}_]*$`)
	anyNumber   = lazyregexp.Compile(`(?i)^[-+]?(?:(?:\p{Nd}[\p{Nd}_]*\.?[\p{Nd}_]*|\.[\p{Nd}_]+)(?:e[-+]?\d+)?|nan|inf|infinity)$`)
	booleans    = []string{"1", "0", "true", "false", "yes", "no"}
)

// cell checks a value that is not empty.
func (c *Checker) cell(of column, cell text.Span) {
	value, kind := c.written(cell), ""
	if of.field != nil {
		kind = of.field.Kind()
	}
	switch {
	case of.name == "model_id" && strings.HasPrefix(value, "model_"):
		c.report(of.span, true, "syntax", "Name the column model_id:id.", "without :id, Odoo seeks these by their label")
	case of.name == "id" && strings.Contains(value, " "):
		c.report(cell, true, "invalid-value", "Remove the blank.", "an XML id cannot hold a blank, as %.60q does", value)
	case of.name != "id" && of.holdsIDs():
		c.padded(cell)
	case kind == "boolean" && !slices.Contains(booleans, strings.ToLower(value)):
		outcome := "Odoo refuses it"
		if !c.since(15) {
			outcome = "Odoo 14 takes it for yes"
		}
		c.report(cell, c.since(15), "invalid-value", "Write 1 or 0.", "%.60q is neither yes nor no; %s", value, outcome)
	case kind == "integer" && !wholeNumber.MatchString(strings.TrimSpace(value)):
		c.report(cell, true, "invalid-value", "Write digits only.", "%s takes a whole number, not %.60q", of.name, value)
	case (kind == "float" || kind == "monetary") && !anyNumber.MatchString(strings.TrimSpace(value)):
		c.report(cell, true, "invalid-value", "Write it as 1234.5.", "%s takes a number, not %.60q", of.name, value)
	}
}

// missingColumns reports what the header of a file with rows lacks.
func (c *Checker) missingColumns(header []column, model *orm.Model) {
	if header == nil {
		return
	}
	if !slices.ContainsFunc(header, func(has column) bool { return has.name == "id" }) {
		c.report(header[0].span, false, "not-loaded", "Add a column id, with an XML id for each row.",
			"without a column id, Odoo loads the file in an install and passes over it in every update")
		return
	}
	// A record that another file has made needs only the values that change.
	creates := slices.ContainsFunc(c.addon.Data().Files[c.order].Records, func(record datafile.Record) bool {
		first := c.Declarations(c.addon)[c.addon.Name+"."+record.ID]
		return len(first) > 0 && first[0].Path == c.path
	})
	if model == nil || !creates {
		return
	}
	var lacking []string
	for name, field := range model.Fields() {
		if mustBeGiven(field) && !slices.ContainsFunc(header, func(has column) bool {
			return cmp.Or(has.field, model.Field(strings.ToLower(has.name))) == field
		}) {
			lacking = append(lacking, name)
		}
	}
	for _, name := range slices.Sorted(slices.Values(lacking)) {
		c.report(header[0].span, true, "invalid-value", "Add the column.", "the required field %s has no column", name)
	}
}
