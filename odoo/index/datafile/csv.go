package datafile

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/text"
)

// titleLines is how far down a misplaced header is looked for.
const titleLines = 10

// ScanCSV reads a CSV data file.
func ScanCSV(filename string, src []byte) *File {
	model, lines := ModelOfCSV(filename), text.NewMapper(src)
	file := &File{}
	report := func(line int, message, remedy string) {
		if len(file.Problems) < maxFaults {
			file.Problems = append(file.Problems, text.Problem{Line: line, Message: message, Remedy: remedy})
		}
	}
	if len(src) == 0 {
		report(1, "the file is empty, and Odoo fails on a CSV file without a header",
			"Give it a header, or take it out of the manifest.")
	} else if at := bytes.IndexByte(src, 0); at >= 0 {
		report(lines.Line(at), "Odoo cannot load a NUL character", removeNUL)
	}
	var header []string
	idColumn := -1
	for row := range RowsAsWritten(src) {
		if row.blank(src) {
			continue
		}
		line, written := lines.Line(int(row.Span.Start)), src[row.Span.Start:row.Span.End]
		if row.unclosed {
			report(line, "a quote is never closed", "Close it; a quote inside a quoted cell is written twice.")
		} else if !utf8.Valid(written) {
			report(line, "the text is not UTF-8, the only encoding that Odoo reads in CSV", saveAsUTF8)
		}
		if header == nil {
			header = row.names(src)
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
		if idColumn < 0 && line <= titleLines && slices.Contains(row.names(src), "id") {
			report(line, "the header must be the first row; Odoo takes what is above it for the header",
				"Remove what is above the header.")
		}
		if idColumn < 0 || idColumn >= len(row.Cells) {
			continue
		}
		if id := trim(src, row.Cells[idColumn]); id.Start < id.End {
			file.Records = append(file.Records, Record{
				ID: string(src[id.Start:id.End]), Model: model, Kind: KindRow, Span: row.Span, IDSpan: id, Line: line,
			})
		}
	}
	return file
}

// Row is a row of a CSV file.
type Row struct {
	Span     text.Span   // without its line end
	Cells    []text.Span // without quotes; there is at least one. They are valid until the next row.
	unclosed bool
}

// Empty reports whether no cell holds anything, not even a blank. Odoo passes over such a row below the header.
func (r Row) Empty() bool {
	return !slices.ContainsFunc(r.Cells, func(cell text.Span) bool { return cell.Start < cell.End })
}

// blank reports whether the row holds nothing but white space.
func (r Row) blank(src []byte) bool {
	return !r.unclosed && !slices.ContainsFunc(r.Cells, func(cell text.Span) bool {
		cell = trim(src, cell)
		return cell.Start < cell.End
	})
}

// names reads the row as a header.
func (r Row) names(src []byte) []string {
	names := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		names[i] = strings.ToLower(string(bytes.TrimSpace(src[cell.Start:cell.End])))
	}
	return names
}

// RowsAsWritten splits src as Python's csv module does. Each CR and each LF ends a row, so CRLF gives an empty one.
// encoding/csv cannot serve, as it does not tell where a cell ends.
func RowsAsWritten(src []byte) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		var cells []text.Span
		for at := 0; at < len(src); at++ {
			r, start := Row{Cells: cells[:0]}, at
			for {
				cell, end, closed := readCell(src, at)
				r.Cells, at = append(r.Cells, cell), end
				r.unclosed = r.unclosed || !closed
				if at == len(src) || src[at] != ',' {
					break
				}
				at++
			}
			r.Span, cells = span(start, at), r.Cells
			if !yield(r) {
				return
			}
		}
	}
}

// readCell reads the cell at start, up to the comma or line end at end. One
// whose quote is never closed is read as if it had none, to keep later rows.
func readCell(src []byte, start int) (cell text.Span, end int, closed bool) {
	if start == len(src) || src[start] != '"' {
		end = cellEnd(src, start)
		return span(start, end), end, true
	}
	for at := start + 1; at < len(src); at++ {
		if src[at] != '"' {
			continue
		}
		if at++; at == len(src) || src[at] != '"' {
			return span(start+1, at-1), cellEnd(src, at), true
		}
	}
	end = cellEnd(src, start)
	return span(start+1, end), end, false
}

func cellEnd(src []byte, at int) int {
	for at < len(src) && src[at] != ',' && src[at] != '\n' && src[at] != '\r' {
		at++
	}
	return at
}
