package datafile

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/text"
)

const (
	// titleLines is how far down a misplaced header is looked for.
	titleLines  = 10
	maxProblems = 20
)

// ScanCSV reads a CSV data file.
func ScanCSV(filename string, src []byte) *File {
	model, lines := ModelOfCSV(filename), text.NewMapper(src)
	file := &File{Records: recordLists.Borrow()}
	report := func(line int, message, remedy string) {
		if len(file.Problems) < maxProblems {
			file.Problems = append(file.Problems, text.Problem{Line: line, Message: message, Remedy: remedy})
		}
	}
	if len(src) == 0 {
		report(1, "the file is empty, and Odoo fails on a CSV file without a header",
			"Give it a header, or take it out of the manifest.")
	} else if at := bytes.IndexByte(src, 0); at >= 0 {
		report(lines.Line(at), "Odoo cannot load a NUL character",
			"Remove it; if there are many, the file is in UTF-16 or UTF-32, and must be saved as UTF-8.")
	}
	var header []string
	idColumn := -1
	for row := range csv.Rows(src) {
		if row.Blank(src) {
			continue
		}
		line, written := lines.Line(int(row.Span.Start)), src[row.Span.Start:row.Span.End]
		if row.Unclosed {
			report(line, "a quote is never closed", "Close it; a quote inside a quoted cell is written twice.")
		} else if !utf8.Valid(written) {
			report(line, "the text is not UTF-8, the only encoding that Odoo reads in CSV", "Save the file as UTF-8.")
		}
		if header == nil {
			header = namesIn(src, row)
			idColumn = slices.Index(header, "id")
			if line > 1 {
				report(1, "the first line is blank, and Odoo takes it for the header, so no row of the file loads",
					"Remove what is above the header.")
			} else if len(header) == 1 && bytes.ContainsAny(written, ";\t") {
				report(line, "the columns are not separated by commas, the only separator that Odoo reads",
					"Save the file with commas, and with nothing above the header.")
			}
			continue
		}
		if idColumn < 0 && line <= titleLines && slices.Contains(namesIn(src, row), "id") {
			report(line, "the header must be the first row; Odoo takes what is above it for the header",
				"Remove what is above the header.")
		}
		if idColumn < 0 || idColumn >= len(row.Cells) {
			continue
		}
		if id := csv.Trim(src, row.Cells[idColumn]); id.Start < id.End {
			file.Records = append(file.Records, Record{
				ID: csv.Text(src, id), Model: model, Kind: KindRow, Span: row.Span, IDSpan: id, Line: line,
			})
		}
	}
	file.Records = recordLists.Keep(file.Records)
	return file
}

// namesIn reads a row as a header.
func namesIn(src []byte, r csv.Row) []string {
	names := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		names[i] = strings.ToLower(strings.TrimSpace(csv.Text(src, cell)))
	}
	return names
}

// ModelOfCSV is the file's name up to the first "-" or the extension.
func ModelOfCSV(filename string) string {
	base := filepath.Base(filename)
	model, _, _ := strings.Cut(strings.TrimSuffix(base, filepath.Ext(base)), "-")
	return model
}

// NamesNoRecord reports whether a cell under a column such as group_id:id is a word that Odoo takes for none.
func NamesNoRecord(cell string) bool {
	return cell == "0" || strings.EqualFold(cell, "false") || strings.EqualFold(cell, "no")
}
