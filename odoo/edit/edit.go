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

	// Verbatim writes the line ends of NewText as they are. It is for an edit whose purpose is to change line ends.
	Verbatim bool
	// Create makes the file, with NewText as its content. The file must not exist, and Span must be empty.
	Create bool
	// SaveAsUTF8 writes the whole file as UTF-8 without a byte order mark. Span and NewText may be left empty.
	// If the file declares another encoding, the same fix must correct that declaration.
	SaveAsUTF8 bool
}

// Fix is edits that are applied together or not at all.
type Fix struct {
	// Title says what the fix does, such as `Add "mail" to depends`.
	Title string
	// Safe is false for a guess at what was meant, such as the nearest name.
	Safe bool
	// Ports is set for a fix that is not safe, and that a port applies all the same.
	Ports bool
	Edits []Edit
}
