package main

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type encoding string

type position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

type lspRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// span is a range of bytes.
type span struct{ start, end int }

func (s span) touches(offset int) bool { return s.start <= offset && offset <= s.end }

func (e encoding) width(r rune) uint32 {
	switch e {
	case "utf-8":
		return uint32(utf8.RuneLen(r))
	case "utf-16":
		return uint32(utf16.RuneLen(r))
	}
	return 1
}

// offset clamps a column to its line, and reports whether the line exists.
func (e encoding) offset(text string, p position) (int, bool) {
	start := 0
	for range p.Line {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return len(text), false
		}
		start += length + 1
	}
	var column uint32
	for i, r := range text[start:] {
		if column >= p.Character || r == '\r' || r == '\n' {
			return start + i, true
		}
		column += e.width(r)
	}
	return len(text), true
}

func (e encoding) position(text string, offset int) position {
	before := text[:offset]
	p := position{Line: uint32(strings.Count(before, "\n"))}
	for _, r := range before[strings.LastIndexByte(before, '\n')+1:] {
		p.Character += e.width(r)
	}
	return p
}

func (e encoding) rangeOf(text string, s span) lspRange {
	return lspRange{e.position(text, s.start), e.position(text, s.end)}
}
