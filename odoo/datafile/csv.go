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
	report := func(line int, message string) {
		if len(file.Problems) < maxFaults {
			file.Problems = append(file.Problems, text.Problem{Line: line, Message: message})
		}
	}
	var header []string
	idColumn := -1
	for row := range rows(src) {
		line := lines.Line(int(row.span.Start))
		if row.unclosed {
			report(line, "a quote is never closed")
		} else if !utf8.Valid(src[row.span.Start:row.span.End]) {
			report(line, "the text is not UTF-8, the only encoding that Odoo reads in CSV")
		}
		if header == nil {
			header = row.names(src)
			idColumn = slices.Index(header, "id")
			if len(header) == 1 && bytes.ContainsAny(src[row.span.Start:row.span.End], ";\t") {
				report(line, "the columns are not separated by commas, the only separator that Odoo reads")
			}
			continue
		}
		if idColumn < 0 && line <= titleLines && slices.Contains(row.names(src), "id") {
			report(line, "the header must be the first row; Odoo takes what is above it for the header")
		}
		if idColumn < 0 || idColumn >= len(row.cells) {
			continue
		}
		if id := row.cells[idColumn]; id.Start < id.End {
			file.Records = append(file.Records, Record{
				ID: string(src[id.Start:id.End]), Model: model, Kind: KindRow, Span: row.span, IDSpan: id, Line: line,
			})
		}
	}
	return file
}

type row struct {
	span     text.Span
	cells    []text.Span // trimmed and without quotes; valid until the next row
	unclosed bool
}

// names reads the row as a header.
func (r row) names(src []byte) []string {
	names := make([]string, len(r.cells))
	for i, cell := range r.cells {
		names[i] = strings.ToLower(string(src[cell.Start:cell.End]))
	}
	return names
}

// rows splits src as Python's csv module does, leaving out blank rows.
// encoding/csv cannot serve, as it does not tell where a cell ends.
func rows(src []byte) iter.Seq[row] {
	return func(yield func(row) bool) {
		var cells []text.Span
		for at := 0; at < len(src); at++ {
			r, start, blank := row{cells: cells[:0]}, at, true
			for {
				cell, end, closed := readCell(src, at)
				r.cells, at = append(r.cells, cell), end
				r.unclosed = r.unclosed || !closed
				blank = blank && closed && cell.Start == cell.End
				if at == len(src) || src[at] != ',' {
					break
				}
				at++
			}
			r.span, cells = span(start, at), r.cells
			if !blank && !yield(r) {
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
		return trim(src, span(start, end)), end, true
	}
	for at := start + 1; at < len(src); at++ {
		if src[at] != '"' {
			continue
		}
		if at++; at == len(src) || src[at] != '"' {
			return trim(src, span(start+1, at-1)), cellEnd(src, at), true
		}
	}
	end = cellEnd(src, start)
	return trim(src, span(start+1, end)), end, false
}

func cellEnd(src []byte, at int) int {
	for at < len(src) && src[at] != ',' && src[at] != '\n' && src[at] != '\r' {
		at++
	}
	return at
}
