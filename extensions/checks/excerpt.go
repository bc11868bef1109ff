package checks

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A long line is cut to this many characters, of which at most excerptLead come before the mark.
const (
	excerptLength = 120
	excerptLead   = 60
)

// excerpt is a line of source that is safe to show in a terminal, with the place of a mark in the terminal's cells.
type excerpt struct {
	text                  string
	markOffset, markWidth int
}

// excerptOf marks the characters from start up to end, which count code points from 0. Indentation is left out.
func excerptOf(line []byte, start, end int) excerpt {
	indentation := 0
	for indentation < min(start, len(line)) && (line[indentation] == ' ' || line[indentation] == '\t') {
		indentation++
	}
	first := indentation
	if len(line)-indentation > excerptLength && end-indentation > excerptLength {
		first = max(first, start-excerptLead)
	}
	var shown strings.Builder
	var result excerpt
	if first > indentation {
		shown.WriteString("…")
		result.markOffset++
	}
	for position := 0; len(line) > 0; position++ {
		character, size := utf8.DecodeRune(line)
		line = line[size:]
		if position < first {
			continue
		} else if position == first+excerptLength {
			shown.WriteString("…")
			break
		}
		visible, cells := appearanceOf(character)
		shown.WriteString(visible)
		if position < start {
			result.markOffset += cells
		} else if position < end {
			result.markWidth += cells
		}
	}
	result.text, result.markWidth = shown.String(), max(result.markWidth, 1)
	return result
}

// appearanceOf returns what is shown for a character, and how many cells of a terminal that takes.
func appearanceOf(character rune) (visible string, cells int) {
	switch kind := width.LookupRune(character).Kind(); {
	case character == '\t':
		return "    ", 4
	// Besides control characters, these are the invisible ones that reorder or break a line.
	case unicode.In(character, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
		return "\ufffd", 1
	case unicode.In(character, unicode.Mn, unicode.Me):
		return string(character), 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return string(character), 2
	}
	return string(character), 1
}
