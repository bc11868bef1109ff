package xml

import (
	"bytes"
	"slices"
	"sync"

	"oduit-ls/odoo/text"
)

// Flat is a parsed file as lists of spans into its text. It is for a reader of thousands of files, who needs
// little of each: it copies no text, and its memory is used again after Release.
type Flat struct {
	Source     []byte
	Elements   []Element // in the order of their start tags
	attributes []Attribute
	comments   []text.Span
	errors     []Error
	gaveUp     Error  // why reading stopped early, if it did
	scratch    []byte // the lexer rewrites its input, so it gets a copy
}

// NoParent is the Parent of an element at the top.
const NoParent = -1

// Element is an element of a Flat.
type Element struct {
	Span, Tag text.Span
	Content   text.Span // between the start tag and the end tag
	Parent    int32     // an index into Elements, lower than the element's own
	// The element's attributes are Flat.attributes[firstAttribute:endAttribute].
	firstAttribute, endAttribute int32
	// Unclosed elements lack their end tag, and have taken what follows them for their children.
	Unclosed bool
}

// opening is the span of "<" and the tag's name.
func (e *Element) opening() text.Span { return text.Span{Start: e.Span.Start, End: e.Tag.End} }

// Attribute is an attribute of an Element. Its value is without the quotes.
type Attribute struct{ Name, Value text.Span }

var flats = sync.Pool{New: func() any { return new(Flat) }}

// Scan parses src without building a tree. The caller releases the result.
func Scan(src []byte) *Flat {
	f := flats.Get().(*Flat)
	f.Source = src
	parseInto(f)
	return f
}

// Release ends the use of f and of its lists.
func (f *Flat) Release() {
	*f = Flat{Elements: f.Elements[:0], attributes: f.attributes[:0], comments: f.comments[:0], scratch: f.scratch[:0]}
	flats.Put(f)
}

// Bytes is the text of a span, as written.
func (f *Flat) Bytes(s text.Span) []byte { return f.Source[s.Start:s.End] }

// Is reports whether a span holds exactly this word.
func (f *Flat) Is(s text.Span, word string) bool { return string(f.Bytes(s)) == word }

// Attributes lists an element's attributes in the order in which they are written.
func (f *Flat) Attributes(e *Element) []Attribute {
	return f.attributes[e.firstAttribute:e.endAttribute]
}

// Attribute returns the span of an attribute's trimmed value. It is zero if the attribute is absent.
func (f *Flat) Attribute(e *Element, name string) text.Span {
	for _, a := range f.Attributes(e) {
		if f.Is(a.Name, name) {
			return Trim(f.Source, a.Value)
		}
	}
	return text.Span{}
}

// Value returns the text that an attribute's trimmed value stands for.
func (f *Flat) Value(e *Element, name string) string {
	return decoded(string(f.Bytes(f.Attribute(e, name))), inAttribute)
}

// leadingText returns an element's trimmed text, up to its first child or comment. If a CDATA section comes
// first, it returns what is inside.
func (f *Flat) leadingText(e *Element) (s text.Span, escaped bool) {
	s = Trim(f.Source, e.Content)
	if inside, ok := bytes.CutPrefix(f.Bytes(s), []byte("<![CDATA[")); ok {
		start := int(s.End) - len(inside)
		inside, _, _ = bytes.Cut(inside, []byte("]]>"))
		return Trim(f.Source, span(start, start+len(inside))), false
	}
	before, _, _ := bytes.Cut(f.Bytes(s), []byte("<"))
	return Trim(f.Source, span(int(s.Start), int(s.Start)+len(before))), true
}

// Text returns an element's trimmed text, up to its first child or comment.
func (f *Flat) Text(e *Element) string {
	s, escaped := f.leadingText(e)
	if escaped {
		return decoded(string(f.Bytes(s)), inContent)
	}
	return string(f.Bytes(s))
}

// Problems gives the errors by line. It keeps the first one found on each line, since others there follow from it.
func (f *Flat) Problems(lines *text.Mapper) []text.Problem {
	var problems []text.Problem
	for _, e := range f.errors {
		problems = append(problems, text.Problem{Line: lines.Line(int(e.Span.Start)), Message: e.Message, Remedy: e.Remedy})
	}
	slices.SortStableFunc(problems, func(a, b text.Problem) int { return a.Line - b.Line })
	problems = slices.CompactFunc(problems, func(a, b text.Problem) bool { return a.Line == b.Line })
	if f.gaveUp.Message != "" {
		problems = append(problems, text.Problem{Line: lines.Line(int(f.gaveUp.Span.Start)), Message: f.gaveUp.Message})
	}
	return problems
}

func span(start, end int) text.Span { return text.Span{Start: int32(start), End: int32(end)} }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// Trim narrows s to leave out what XML takes for white space at its ends.
func Trim(src []byte, s text.Span) text.Span {
	for s.Start < s.End && isSpace(src[s.Start]) {
		s.Start++
	}
	for s.Start < s.End && isSpace(src[s.End-1]) {
		s.End--
	}
	return s
}
