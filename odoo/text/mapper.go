package text

import (
	"bytes"
	"errors"
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Span is a half-open range of byte offsets.
type Span struct{ Start, End int32 }

// Touches reports whether a cursor at offset is inside the span or at an edge.
func (s Span) Touches(offset int) bool { return int(s.Start) <= offset && offset <= int(s.End) }

// Problem is something wrong at a line of a file that did not stop the reading.
type Problem struct {
	Line    int // from 1; 0 when the whole file is concerned
	Message string
	Remedy  string // a sentence; empty where the message says enough
}

// ErrOutside means that a position lies beyond its line or the text.
var ErrOutside = errors.New("position is outside the file")

// Mapper converts between byte offsets, LSP positions (from 0, UTF-16 units)
// and the positions that agents use (from 1, code points).
type Mapper struct {
	content    []byte
	lineStarts []int
}

// NewMapper indexes content, whose lines end in LF, CRLF or CR.
func NewMapper(content []byte) *Mapper {
	starts := make([]int, 1, bytes.Count(content, []byte{'\n'})+1)
	for _, end := range []byte{'\n', '\r'} {
		for at := 0; ; {
			length := bytes.IndexByte(content[at:], end) + 1
			if at += length; length == 0 {
				break
			} else if end == '\n' || at == len(content) || content[at] != '\n' {
				starts = append(starts, at)
			}
		}
	}
	slices.Sort(starts)
	return &Mapper{content: content, lineStarts: starts}
}

// Size is the length of the text in bytes.
func (m *Mapper) Size() int { return len(m.content) }

// Line returns the one-based line of offset, in time that does not depend on
// the length of that line.
func (m *Mapper) Line(offset int) int {
	return sort.SearchInts(m.lineStarts, max(offset, 0)+1)
}

// Text returns what a span holds, or nothing for one that lies outside the text.
func (m *Mapper) Text(span Span) []byte {
	if span.Start < 0 || span.End < span.Start || int(span.End) > len(m.content) {
		return nil
	}
	return m.content[span.Start:span.End]
}

// LineText returns a one-based line without its end, or nothing if there is no such line.
func (m *Mapper) LineText(line int) []byte {
	if line < 1 || line > len(m.lineStarts) {
		return nil
	}
	start, end := m.lineBounds(line - 1)
	return m.content[start:end]
}

// UTF16 returns the LSP position of offset.
func (m *Mapper) UTF16(offset int) (line, character int) {
	line, before := m.split(offset)
	for _, r := range string(before) {
		character += utf16.RuneLen(r)
	}
	return line, character
}

// CodePoint returns the one-based line and column of offset.
func (m *Mapper) CodePoint(offset int) (line, column int) {
	line, before := m.split(offset)
	return line + 1, utf8.RuneCount(before) + 1
}

// OffsetOfUTF16 returns the offset of an LSP position. As LSP asks, a position
// past the end of its line, or of the text, means that end.
func (m *Mapper) OffsetOfUTF16(line, character int) int {
	if line >= len(m.lineStarts) {
		return len(m.content)
	}
	offset, end := m.lineBounds(max(line, 0))
	for offset < end {
		r, size := utf8.DecodeRune(m.content[offset:end])
		if character -= utf16.RuneLen(r); character < 0 {
			break
		}
		offset += size
	}
	return offset
}

// OffsetOfCodePoint returns the offset of a one-based line and column. The
// column may be one past the last character of the line, and no more.
func (m *Mapper) OffsetOfCodePoint(line, column int) (int, error) {
	if line < 1 || line > len(m.lineStarts) || column < 1 {
		return 0, ErrOutside
	}
	offset, end := m.lineBounds(line - 1)
	for ; column > 1; column-- {
		if offset == end {
			return 0, ErrOutside
		}
		_, size := utf8.DecodeRune(m.content[offset:end])
		offset += size
	}
	return offset, nil
}

// split returns offset's line, from 0, and the part of that line before it.
func (m *Mapper) split(offset int) (line int, before []byte) {
	offset = min(max(offset, 0), len(m.content))
	line = sort.SearchInts(m.lineStarts, offset+1) - 1
	start, end := m.lineBounds(line)
	offset = min(offset, end)
	// An offset inside a character means that character's start.
	for first := offset - 1; first >= max(start, offset-utf8.UTFMax+1); first-- {
		if _, size := utf8.DecodeRune(m.content[first:end]); first+size > offset {
			return line, m.content[start:first]
		}
	}
	return line, m.content[start:offset]
}

// lineBounds leaves out the line ending.
func (m *Mapper) lineBounds(line int) (start, end int) {
	start, end = m.lineStarts[line], len(m.content)
	if line+1 < len(m.lineStarts) {
		end = m.lineStarts[line+1]
	}
	for end > start && (m.content[end-1] == '\n' || m.content[end-1] == '\r') {
		end--
	}
	return start, end
}

// Named is a name with its place. The span of a string is inside its quotes.
type Named struct {
	Text string
	Span Span
}
