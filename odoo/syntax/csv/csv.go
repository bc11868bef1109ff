// Package csv splits CSV text into rows and cells that remember where they were written.
// It works on decoded text, copies none of it, and gives no meaning to any row or column.
package csv

import (
	"iter"
	"slices"

	"oduit-ls/odoo/text"
)

// Row is a row of a CSV file.
type Row struct {
	Span     text.Span   // without its line end
	Cells    []text.Span // without quotes, unless spliced; there is at least one. They are valid until the next row.
	Unclosed bool        // a quote in it is never closed
}

// Empty reports whether no cell holds anything, not even a blank.
func (r Row) Empty() bool {
	return !slices.ContainsFunc(r.Cells, func(cell text.Span) bool { return cell.Start < cell.End })
}

// Blank reports whether the row holds nothing but white space.
func (r Row) Blank(src []byte) bool {
	return !r.Unclosed && !slices.ContainsFunc(r.Cells, func(cell text.Span) bool {
		cell = Trim(src, cell)
		return cell.Start < cell.End
	})
}

// Rows splits src as Python's csv module does. Each CR and each LF ends a row, so CRLF gives an empty one.
// encoding/csv cannot serve, as it does not tell where a cell ends.
func Rows(src []byte) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		var cells []text.Span
		for at := 0; at < len(src); at++ {
			r, start := Row{Cells: cells[:0]}, at
			for {
				cell, end, closed := readCell(src, at)
				r.Cells, at = append(r.Cells, cell), end
				r.Unclosed = r.Unclosed || !closed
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
			end = cellEnd(src, at)
			if at == start+len(`""`) && at < end {
				return span(at, end), end, true // What follows the quotes is a part of the cell, and here all of it.
			}
			if at < end {
				return span(start, end), end, true // It is spliced.
			}
			return span(start+1, at-1), end, true
		}
	}
	end = cellEnd(src, start)
	return span(start+1, end), end, false
}

// Text is what a cell holds, with a doubled quote left as it is written. That is the text of its span, unless the cell
// is spliced: it goes on after its closing quote, as in "base."group_user, and holds both parts without the quotes.
func Text(src []byte, cell text.Span) string {
	written := src[cell.Start:cell.End]
	if len(written) == 0 || written[0] != '"' || cell.Start > 0 && src[cell.Start-1] == '"' {
		return string(written)
	}
	for at := 1; at < len(written); at++ {
		if written[at] != '"' {
			continue
		}
		if at++; at == len(written) || written[at] != '"' {
			// A quote that follows a blank opens nothing.
			if cell.Start > 0 && (src[cell.Start-1] == ' ' || src[cell.Start-1] == '\t') {
				break
			}
			return string(written[1:at-1]) + string(written[at:])
		}
	}
	return string(written)
}

func cellEnd(src []byte, at int) int {
	for at < len(src) && src[at] != ',' && src[at] != '\n' && src[at] != '\r' {
		at++
	}
	return at
}

// TrimmedRows yields the cells of each row that is not blank, without the white space at their ends.
// They are valid until the next row.
func TrimmedRows(src []byte) iter.Seq[[]text.Span] {
	return func(yield func([]text.Span) bool) {
		for row := range Rows(src) {
			if row.Blank(src) {
				continue
			}
			for i, cell := range row.Cells {
				row.Cells[i] = Trim(src, cell)
			}
			if !yield(row.Cells) {
				return
			}
		}
	}
}

// Trim narrows a cell to leave out the white space at its ends.
func Trim(src []byte, cell text.Span) text.Span {
	for cell.Start < cell.End && isSpace(src[cell.Start]) {
		cell.Start++
	}
	for cell.Start < cell.End && isSpace(src[cell.End-1]) {
		cell.End--
	}
	return cell
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func span(start, end int) text.Span { return text.Span{Start: int32(start), End: int32(end)} }
