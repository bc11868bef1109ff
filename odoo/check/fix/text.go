// Package fix builds the edits of common fixes, in the style of the file that they are for. It reads no file, and
// decides nothing about safety. An edit has no path, which to a rule means its own file; In gives it one.
//
// A function that cannot make its change returns no edits.
package fix

import (
	"bytes"
	"slices"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/text"
)

// Replace writes a text in the place of a span.
func Replace(at text.Span, replacement string) edit.Edit {
	return edit.Edit{Span: at, NewText: replacement}
}

// Insert adds a text at an offset.
func Insert(offset int32, addition string) edit.Edit {
	return Replace(text.Span{Start: offset, End: offset}, addition)
}

// Remove takes out the text between two offsets.
func Remove(start, end int32) edit.Edit { return Replace(text.Span{Start: start, End: end}, "") }

// In puts edits in another file than the one that is checked.
func In(path string, edits ...edit.Edit) []edit.Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Path = path
	}
	return edits
}

// LineStart is where the line that holds an offset starts.
func LineStart(src []byte, offset int32) int32 {
	return int32(bytes.LastIndexAny(src[:offset], "\r\n") + 1)
}

// LineEnd is where the line that holds an offset ends, before its line break.
func LineEnd(src []byte, offset int32) int32 {
	if length := bytes.IndexAny(src[offset:], "\r\n"); length >= 0 {
		return offset + int32(length)
	}
	return int32(len(src))
}

// NextLine is where the line after the one that holds an offset starts, or the end of the text.
func NextLine(src []byte, offset int32) int32 {
	end := LineEnd(src, offset)
	if bytes.HasPrefix(src[end:], []byte("\r\n")) {
		return end + 2
	}
	return min(end+1, int32(len(src)))
}

// Indentation is the blanks that start the line of an offset.
func Indentation(src []byte, offset int32) string {
	line := src[LineStart(src, offset):offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// StartsLine reports whether only blanks come before an offset on its line.
func StartsLine(src []byte, offset int32) bool {
	before := bytes.TrimRight(src[:offset], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n' || before[len(before)-1] == '\r'
}

// EndsLine reports whether only blanks come after an offset on its line.
func EndsLine(src []byte, offset int32) bool {
	after := bytes.TrimLeft(src[offset:], " \t")
	return len(after) == 0 || after[0] == '\n' || after[0] == '\r'
}

// Lines widens a span to the whole lines that it touches, with their line breaks.
func Lines(src []byte, at text.Span) text.Span {
	return text.Span{Start: LineStart(src, at.Start), End: NextLine(src, at.End)}
}

// RemoveWithLine takes out a span, and its lines if nothing else is on them.
func RemoveWithLine(src []byte, at text.Span) edit.Edit {
	if StartsLine(src, at.Start) && EndsLine(src, at.End) {
		at = Lines(src, at)
	}
	return Replace(at, "")
}

// AppendLine adds a line at the end of a text, whose last line may lack its line break.
func AppendLine(src []byte, line string) edit.Edit {
	if end := int32(len(src)); end > 0 && LineStart(src, end) < end {
		return Insert(end, "\n"+line)
	}
	return Insert(int32(len(src)), line+"\n")
}
