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
		"t-call-options", "t-field-options", "t-lang", "t-cache", "t-key", "t-log", "t-args",
	}
	expressionPrefixes = []string{"t-att-", "t-options-", "t-nocache-"}
	formatDirectives   = []string{"t-valuef", "t-valuef.translate", "t-call", "t-rawf", "t-escf"}
)

// IsFormat reports whether the value of an attribute is a text with placeholders.
func IsFormat(attribute string) bool {
	return strings.HasPrefix(attribute, "t-attf-") || slices.Contains(formatDirectives, attribute)
}

// Expressions lists the spans of the expressions in the value of an attribute. Most attributes have none.
func Expressions(attribute, value string) []text.Span {
	startsIt := func(prefix string) bool { return strings.HasPrefix(attribute, prefix) }
	switch {
	case !startsIt("t-"):
		return nil
	case IsFormat(attribute):
		return placeholders(value, Braces, Hash)
	case slices.Contains(expressionDirectives, attribute) || slices.ContainsFunc(expressionPrefixes, startsIt):
		return []text.Span{{End: int32(len(value))}}
	}
	return nil
}

// InlineFields are those of a mail or SMS template that may hold placeholders.
var InlineFields = strings.Fields(`subject email_from email_to email_cc partner_to reply_to lang scheduled_date
	report_name body body_html`)

// The openers of a placeholder.
const (
	Braces = "{{"
	Hash   = "#{"
	Dollar = "${"
)

// Inline lists the spans of the expressions in a text such as the subject of a mail template. They stand in
// {{ … }}, where "|||" starts a default text, or in Odoo 14's ${ … }.
func Inline(template, opener string) []text.Span {
	spans := placeholders(template, opener)
	for i, span := range spans {
		if length := strings.Index(template[span.Start:span.End], "|||"); length >= 0 {
			spans[i].End = span.Start + int32(length)
		}
	}
	return spans
}

// placeholders finds those with some openers. As in Odoo, a placeholder ends at the first closer. One that is never
// closed is plain text.
func placeholders(template string, openers ...string) (spans []text.Span) {
	closers := map[string]string{}
	for _, opener := range openers {
		closers[opener] = strings.Repeat("}", strings.Count(opener, "{"))
	}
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
