// Package qweb finds the Python expressions in QWeb directives and in the
// inline templates of mails. It knows no model, and no variable's value.
package qweb

import (
	"slices"
	"strings"

	"oduit-ls/odoo/text"
)

var (
	expressionDirectives = []string{
		"t-if", "t-elif", "t-foreach", "t-value", "t-esc", "t-raw", "t-out", "t-field", "t-att", "t-options",
		"t-call-options", "t-field-options", "t-lang", "t-cache", "t-key", "t-log",
	}
	expressionPrefixes = []string{"t-att-", "t-options-", "t-nocache-"}
	formatDirectives   = []string{"t-valuef", "t-valuef.translate", "t-call", "t-rawf", "t-escf"}
)

// Expressions lists the spans of the expressions in the value of an attribute. Most attributes have none.
func Expressions(attribute, value string) []text.Span {
	startsIt := func(prefix string) bool { return strings.HasPrefix(attribute, prefix) }
	switch {
	case !startsIt("t-"):
		return nil
	case startsIt("t-attf-") || slices.Contains(formatDirectives, attribute):
		return placeholders(value, "#{")
	case slices.Contains(expressionDirectives, attribute) || slices.ContainsFunc(expressionPrefixes, startsIt):
		return []text.Span{{End: int32(len(value))}}
	}
	return nil
}

// Inline lists the spans of the expressions in a text such as the subject of a mail template. They stand in
// {{ … }}, where "|||" starts a default text, or in Odoo 14's ${ … }.
func Inline(template string) []text.Span {
	spans := placeholders(template, "${")
	for i, span := range spans {
		if length := strings.Index(template[span.Start:span.End], "|||"); length >= 0 {
			spans[i].End = span.Start + int32(length)
		}
	}
	return spans
}

// placeholders finds {{ … }}, and the form with one brace that starts with shortOpener. As in Odoo, a placeholder
// ends at the first closer. One that is never closed is plain text.
func placeholders(template, shortOpener string) (spans []text.Span) {
	closers := map[string]string{"{{": "}}", shortOpener: "}"}
	for at := 0; at+2 <= len(template); at++ {
		opener := template[at : at+2]
		if opener[1] != '{' || closers[opener] == "" {
			continue
		}
		start := at + len(opener)
		length := strings.Index(template[start:], closers[opener])
		if length < 0 {
			delete(closers, opener) // No later one is closed either.
			continue
		}
		spans = append(spans, text.Span{Start: int32(start), End: int32(start + length)})
		at = start + length + len(closers[opener]) - 1
	}
	return spans
}
