package python

import (
	"bytes"
	"fmt"
)

// line is a logical line: a statement or a block's header, over as many
// physical lines as its brackets and strings take.
type line struct {
	start, end int // without indentation and line ending
	indent     int
	lines      Lines
	colon      int    // the first one outside brackets; 0 if none
	fault      string // why it cannot be read
	faultLine  int
	faultAt    int // the offset of the bracket or other character that is at fault
}

// splitter cuts source into logical lines. It is the only code that looks at
// every byte.
type splitter struct {
	src  []byte
	at   int // the start of a physical line
	line int // that line's number
	open []byte
}

func newSplitter(src []byte) *splitter { return &splitter{src: src, line: 1} }

var significant = func() (table [256]bool) {
	for _, c := range []byte("\n\r#\\'\"()[]{}:") {
		table[c] = true
	}
	return table
}()

var closerOf = [256]byte{'(': ')', '[': ']', '{': '}'}

func isCloser(c byte) bool { return c == ')' || c == ']' || c == '}' }

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// afterNewline returns the offset after the line ending at i.
func afterNewline(src []byte, i int) int {
	if i+1 < len(src) && src[i] == '\r' && src[i+1] == '\n' {
		return i + 2
	}
	return min(i+1, len(src))
}

func endOfLine(src []byte, i int) int {
	for i < len(src) && !isNewline(src[i]) {
		i++
	}
	return i
}

func countNewlines(src []byte) int {
	if count := bytes.Count(src, []byte{'\n'}); count > 0 {
		return count
	}
	return bytes.Count(src, []byte{'\r'})
}

// indentation measures the physical line at i, and finds its first character.
func indentation(src []byte, i int) (width, first int) {
	for ; i < len(src); i++ {
		switch src[i] {
		case ' ':
			width++
		case '\t':
			width += 8 - width%8
		case '\f':
			width = 0
		default:
			return width, i
		}
	}
	return width, i
}

func (s *splitter) next() (line, bool) {
	for s.at < len(s.src) {
		indent, first := indentation(s.src, s.at)
		if first == len(s.src) {
			break
		}
		if c := s.src[first]; c == '#' || isNewline(c) {
			s.at, s.line = afterNewline(s.src, endOfLine(s.src, first)), s.line+1
			continue
		}
		l := line{start: first, end: first, indent: indent, lines: Lines{s.line, s.line}}
		if s.follow(&l); l.fault != "" {
			s.recover(&l)
		}
		s.at, s.line = afterNewline(s.src, l.end), l.lines.Last+1
		return l, true
	}
	return line{}, false
}

// follow finds the end of l, or else its fault and how far it surely reaches.
func (s *splitter) follow(l *line) {
	src, number, sure := s.src, s.line, true
	s.open = s.open[:0]
	outermost := 0 // the offset of the first open bracket
	fail := func(line, at int, format string, args ...any) {
		l.faultLine, l.faultAt, l.fault = line, at, fmt.Sprintf(format, args...)
	}
	for i := l.start; ; i++ {
		for i < len(src) && !significant[src[i]] {
			i++
		}
		if i >= len(src) || isNewline(src[i]) {
			if len(s.open) == 0 {
				l.end, l.lines.Last = min(i, len(src)), number
				return
			}
			indent, first := indentation(src, afterNewline(src, i))
			if first == len(src) || startsDefinition(src[first:]) {
				fail(s.line, outermost, "%q was never closed", s.open[0])
				return
			}
			sure = sure && !l.endsBefore(indent, src[first])
			i, number = first-1, number+1
			continue
		}
		switch c := src[i]; c {
		case '#':
			i = endOfLine(src, i) - 1
		case '\\':
			if i+1 < len(src) && !isNewline(src[i+1]) {
				fail(number, i, "a backslash must end its line")
				return
			}
			i, number = afterNewline(src, i+1)-1, number+1
		case '\'', '"':
			end, closed := skipString(src, i, 0)
			if !closed {
				// The quotes before it may have been paired wrongly too.
				l.end, l.lines.Last = l.start, s.line
				fail(number, i, "a string was never closed")
				return
			}
			// The text of a string may be indented anyhow.
			if i, number = end-1, number+countNewlines(src[i:end]); sure {
				l.end, l.lines.Last = end, number
			}
		case ':':
			if len(s.open) == 0 && l.colon == 0 && (i+1 == len(src) || src[i+1] != '=') {
				l.colon = i
			}
		case '(', '[', '{':
			if len(s.open) == 0 {
				outermost = i
			}
			s.open = append(s.open, c)
			if len(s.open) > MaxDepth {
				fail(s.line, i, "brackets are nested deeper than the limit of %d", MaxDepth)
				return
			}
		default:
			last := len(s.open) - 1
			if last < 0 || closerOf[s.open[last]] != c {
				fail(number, i, "%q closes no bracket of its kind", c)
				return
			}
			s.open = s.open[:last]
		}
	}
}

// startsDefinition tells words that cannot be inside brackets.
func startsDefinition(src []byte) bool {
	return bytes.HasPrefix(src, []byte("def ")) || bytes.HasPrefix(src, []byte("class "))
}

// endsBefore tells whether a physical line, by its first character, is past a broken l.
func (l *line) endsBefore(indent int, first byte) bool {
	return indent <= l.indent && first != '#' && !isNewline(first) && !isCloser(first)
}

// recover ends a broken line before the next one that is indented no deeper.
func (s *splitter) recover(l *line) {
	l.end = endOfLine(s.src, l.end)
	for end, number := l.end, l.lines.Last+1; end < len(s.src); number++ {
		indent, first := indentation(s.src, afterNewline(s.src, end))
		if end = endOfLine(s.src, first); first == end || s.src[first] == '#' {
			continue
		}
		if l.endsBefore(indent, s.src[first]) {
			return
		}
		l.end, l.lines.Last = end, number
	}
}
