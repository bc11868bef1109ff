package manifest

import (
	"bytes"
	"unicode/utf8"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Fault is why Python refuses a manifest's text.
type Fault struct {
	text.Problem
	// Blanks are those that must go, if that is all there is to the fault.
	Blanks text.Span
}

// TextFault finds why Python would refuse a manifest's text although Parse may read it, or returns nil.
// Odoo decodes the file as UTF-8, and gives the result to ast.literal_eval.
func TextFault(src []byte, number int) *Fault {
	at := func(offset int, message, remedy string) *Fault {
		return &Fault{Problem: text.Problem{Line: text.NewMapper(src).Line(offset), Message: message, Remedy: remedy}}
	}
	if !utf8.Valid(src) {
		return at(text.FirstInvalid(src), "the text is not UTF-8, the only encoding that Odoo reads in a manifest",
			"Save the file as UTF-8; a coding line does not help.")
	}
	value, faults := python.ParseExpression(src)
	if _, isEmpty := value.(*ast.BadExpr); isEmpty {
		return nil // Parse has words for a file without a value
	} else if len(faults) > 0 {
		return at(int(faults[0].Span.Start), faults[0].Message, faults[0].Remedy)
	}
	indented := func(end int, message string) *Fault {
		fault := at(end, message, "Remove them.")
		fault.Blanks = text.Span{Start: int32(len(bytes.TrimRight(src[:end], " \t"))), End: int32(end)}
		return fault
	}
	before := src[:value.Where().Start]
	startsFile := len(bytes.TrimLeft(before, " \t")) == 0
	if endsInIndentation(before) && !(startsFile && series.ManifestMayStartWithBlanks.In(number)) {
		return indented(len(before), "Python takes the blanks before the opening { for an unexpected indent")
	}
	if endsInIndentation(src) {
		return indented(len(src), "Python takes the blanks on the last line for an unexpected indent")
	}
	return nil
}

// endsInIndentation reports whether the last line of src has blanks and nothing else.
func endsInIndentation(src []byte) bool {
	line := src[bytes.LastIndexAny(src, "\r\n")+1:]
	return len(line) > 0 && len(bytes.Trim(line, " \t")) == 0
}
