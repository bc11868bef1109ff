package datafile

import (
	"iter"

	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Tree is ParseXML(src).Top, which new code calls.
func Tree(src []byte) *xml.Node { return ParseXML(src).Top }

// Row is csv.Row, which new code names.
type Row = csv.Row

// RowsAsWritten is csv.Rows, which new code calls.
func RowsAsWritten(src []byte) iter.Seq[Row] { return csv.Rows(src) }

// Rows is csv.TrimmedRows, which new code calls.
func Rows(src []byte, each func(cells []text.Span)) {
	for cells := range csv.TrimmedRows(src) {
		each(cells)
	}
}

// IsXMLCharacter is xml.IsCharacter, which new code calls.
func IsXMLCharacter(c rune) bool { return xml.IsCharacter(c) }
