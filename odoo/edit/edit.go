// Package edit holds changes to source files as data, and is the one place
// that merges, previews and writes them. It does not know why a change is made.
package edit

import "oduit-ls/odoo/text"

// Edit puts new text in the place of a span. The span counts in the file's decoded text, and is empty for an
// insertion. A line end in NewText is "\n", whatever the file uses.
type Edit struct {
	Path    string
	Span    text.Span
	NewText string
}

// Fix is edits that are applied together or not at all.
type Fix struct {
	// Title says what the fix does, such as `Add "mail" to depends`.
	Title string
	// Safe is false for a guess at what was meant, such as the nearest name.
	Safe  bool
	Edits []Edit
}
