// Package markdown writes other people's text into Markdown so that it stays text.
package markdown

import (
	"fmt"
	"net/url"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// An underscore inside a word, a dot and a colon mean nothing to Markdown.
var sign = lazyregexp.Compile("[\\\\`*\\[\\]<>&!#|~$]|\\b_+|_+\\b|://|^[-+=]")

var listNumber = lazyregexp.Compile(`^(\d+)([.)] )`)

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "?")), " ")
}

// Text is one line.
func Text(text string) string {
	escaped := sign.ReplaceAllStringFunc(oneLine(text), func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
	return listNumber.ReplaceAllString(escaped, `$1\$2`)
}

// Code is for a name or an expression. What a code span cannot hold in a table is given as Text.
func Code(text string) string {
	if text = oneLine(text); text == "" || strings.ContainsAny(text, "`|") {
		return Text(text)
	}
	return "`" + text + "`"
}

// Codes is a list with commas.
func Codes(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = Code(name)
	}
	return strings.Join(spans, ", ")
}

// Link leads to a line of a file, by a path with slashes from a base.
func Link(base, path string, line int) string {
	address := strings.NewReplacer("(", "%28", ")", "%29", "|", "%7C").Replace((&url.URL{Path: base + path}).String())
	if line == 0 {
		return fmt.Sprintf("[%s](%s)", Text(path), address)
	}
	return fmt.Sprintf("[%s:%d](%s#L%d)", Text(path), line, address, line)
}

// Table takes cells that are Markdown already.
type Table struct {
	header []string
	rows   [][]string
}

// NewTable takes the headings of the columns.
func NewTable(header ...string) *Table { return &Table{header: header} }

// Add takes a cell for each column.
func (t *Table) Add(cells ...string) { t.rows = append(t.rows, cells) }

// String leaves out the columns that are empty, and is empty without a row.
func (t *Table) String() string {
	if len(t.rows) == 0 {
		return ""
	}
	used, rule := make([]bool, len(t.header)), make([]string, len(t.header))
	for _, row := range t.rows {
		for i, cell := range row {
			used[i], rule[i] = used[i] || cell != "", "---"
		}
	}
	var out strings.Builder
	for _, row := range append([][]string{t.header, rule}, t.rows...) {
		for i, cell := range row {
			if used[i] {
				out.WriteString("| " + cell + " ")
			}
		}
		out.WriteString("|\n")
	}
	return out.String()
}

// Paragraphs joins those that are not empty.
func Paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimRight(part, "\n"); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// Fenced is a block of code, whatever it holds.
func Fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}
