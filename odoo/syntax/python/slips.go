package python

import (
	"bytes"
	"slices"
	"strings"
)

// Slip is a syntax error that the reading of declarations does not meet.
type Slip = Error

var needsMore = strings.Fields(". = == != + - / // % & | ^ < > <= >= += -= *= |= and or not in is if else")

func dangles(last Word) bool {
	return last.Kind != String && last.Kind != Computed && slices.Contains(needsMore, last.Text)
}

// FirstSlip looks at the indentation and the ends of statements, in functions too.
func FirstSlip(src []byte) *Slip {
	indents, opened := [][]byte{nil}, false
	for words := range Statements(src) {
		first, last := words[0], words[len(words)-1]
		line := src[bytes.LastIndexAny(src[:first.Span.Start], "\r\n")+1 : first.Span.Start]
		indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
		// What follows a semicolon or a colon has no indentation of its own.
		if rest := line[len(indent):]; len(rest) == 0 || first.Kind != Name && len(bytes.Trim(rest, `"'rbfuRBFU`)) == 0 {
			current := indents[len(indents)-1]
			switch at := slices.IndexFunc(indents, func(known []byte) bool { return bytes.Equal(known, indent) }); {
			case opened && (at >= 0 || !bytes.HasPrefix(indent, current)):
				return &Slip{first.Span, "an indented block is expected here",
					"Indent the line, with the same blanks or tabs as the others."}
			case opened:
				indents = append(indents, indent)
			case at < 0:
				return &Slip{first.Span, "the indentation matches no block above",
					"Indent it as its block is; blanks and tabs differ."}
			default:
				indents = indents[:at+1]
			}
		}
		if opened = last.Is(":"); dangles(last) {
			return &Slip{last.Span, "the statement ends in " + last.Text,
				"Finish it, or put it in brackets to go on in the next line."}
		}
	}
	return nil
}

// ExpressionFault says why words are surely no expression, or "".
func ExpressionFault(words []Word) string {
	var open []byte
	for _, word := range words {
		switch {
		case word.Is("(") || word.Is("[") || word.Is("{"):
			open = append(open, ")]}"[strings.Index("([{", word.Text)])
		case word.Is(")") || word.Is("]") || word.Is("}"):
			if len(open) == 0 || open[len(open)-1] != word.Text[0] {
				return "its brackets do not pair"
			}
			open = open[:len(open)-1]
		case word.Is("'") || word.Is(`"`):
			return "a quote is never closed"
		case word.Is("=") && len(open) == 0:
			return "a comparison takes =="
		}
	}
	if len(open) > 0 {
		return "a bracket is never closed"
	} else if len(words) > 0 && dangles(words[len(words)-1]) {
		return "it ends in " + words[len(words)-1].Text
	}
	return ""
}
