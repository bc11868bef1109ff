package manifest

import (
	"bytes"
	"unicode/utf8"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// TextFault finds why Python would refuse a manifest's text although Parse may read it, or returns nil.
// Odoo decodes the file as UTF-8, and gives the result to ast.literal_eval.
func TextFault(src []byte, series int) *text.Problem {
	at := func(offset int, message, remedy string) *text.Problem {
		return &text.Problem{Line: text.NewMapper(src).Line(offset), Message: message, Remedy: remedy}
	}
	if !utf8.Valid(src) {
		return at(text.FirstInvalid(src), "the text is not UTF-8, the only encoding that Odoo reads in a manifest",
			"Save the file as UTF-8; a coding line does not help.")
	}
	if slip := python.FirstBadToken(src); slip != nil {
		return at(int(slip.Span.Start), slip.Message, slip.Remedy)
	}
	value, problem := python.ParseLiteral(src)
	if problem != nil {
		return nil
	}
	// From Python 3.10, which Odoo 14 does not usually run on, the blanks that start the file are dropped.
	before := src[:value.Span.Start]
	startsFile := len(bytes.TrimLeft(before, " \t")) == 0
	if endsInIndentation(before) && (!startsFile || series == 14) {
		return at(len(before), "Python takes the blanks before the opening { for an unexpected indent", "Remove them.")
	}
	if endsInIndentation(src) {
		return at(len(src), "Python takes the blanks on the last line for an unexpected indent", "Remove them.")
	}
	return nil
}

// endsInIndentation reports whether the last line of src has blanks and nothing else.
func endsInIndentation(src []byte) bool {
	line := src[bytes.LastIndexAny(src, "\r\n")+1:]
	return len(line) > 0 && len(bytes.Trim(line, " \t")) == 0
}
