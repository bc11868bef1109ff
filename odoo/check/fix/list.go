package fix

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/text"
)

// List is items with commas between, in Python's brackets: a list, a tuple, or the pairs of a dict.
// The edits that its methods give can be applied together.
type List struct {
	Source []byte
	Span   text.Span // with the brackets
	Items  []text.Span
}

// commaAfter returns the offset after the comma that follows an item, or the item's end if none does. It is not ok if
// something else comes first, such as a round bracket around the item.
func (l List) commaAfter(i int) (end int32, ok bool) {
	for at := l.Items[i].End; at < l.Span.End-1; at++ {
		switch l.Source[at] {
		case ',':
			return at + 1, true
		case '#':
			at = LineEnd(l.Source, at)
		case ' ', '\t', '\r', '\n':
		default:
			return 0, false
		}
	}
	return l.Items[i].End, true
}

// hasOwnLines reports whether an item shares its lines only with its comma and a comment.
func (l List) hasOwnLines(i int) bool {
	item := l.Items[i]
	rest := bytes.TrimLeft(l.Source[item.End:LineEnd(l.Source, item.End)], " \t")
	rest, hasComma := bytes.CutPrefix(rest, []byte(","))
	rest = bytes.TrimLeft(rest, " \t")
	return StartsLine(l.Source, item.Start) && (len(rest) == 0 || rest[0] == '#') && (hasComma || i == len(l.Items)-1)
}

// Append adds an item at the end.
func (l List) Append(item string) []edit.Edit {
	src, last := l.Source, len(l.Items)-1
	if last < 0 {
		return l.fill(item)
	}
	previous := l.Items[last]
	afterComma, ok := l.commaAfter(last)
	if !ok {
		return nil
	}
	separator := " "
	if StartsLine(src, previous.Start) {
		separator = "\n" + Indentation(src, previous.Start)
	}
	hasComma, lineEnd := afterComma > previous.End, LineEnd(src, afterComma)
	switch {
	case hasComma && l.hasOwnLines(last):
		return []edit.Edit{Insert(lineEnd, separator+item+",")}
	case hasComma:
		return []edit.Edit{Insert(afterComma, separator+item+",")}
	case l.hasOwnLines(last) && !EndsLine(src, previous.End):
		// The comment stays with its item.
		return []edit.Edit{Insert(previous.End, ","), Insert(lineEnd, separator+item+",")}
	}
	return []edit.Edit{Insert(previous.End, ","+separator+item)}
}

// fill gives an empty list its first item. Its edit covers the opening bracket, so that a second one overlaps it and
// is worked out again for the list that has an item.
func (l List) fill(item string) []edit.Edit {
	src, closing := l.Source, l.Span.End-1
	opening := text.Span{Start: l.Span.Start, End: l.Span.Start + 1}
	if StartsLine(src, closing) {
		opening.End = LineEnd(src, opening.Start)
		indentation, step := Indentation(src, closing), "    "
		if strings.Contains(indentation, "\t") {
			step = "\t"
		}
		item = "\n" + indentation + step + item + ","
	} else if src[closing] == ')' {
		item += ","
	}
	return []edit.Edit{Replace(opening, string(src[opening.Start:opening.End])+item)}
}

// Separate puts commas between the adjacent strings of one item. They are given by the texts between their quotes.
func (l List) Separate(pieces []text.Span) (edits []edit.Edit) {
	item := slices.IndexFunc(l.Items, func(item text.Span) bool { return item.Touches(int(pieces[0].Start)) })
	if item < 0 {
		return nil
	}
	if _, ok := l.commaAfter(item); !ok {
		return nil // in round brackets, the strings would become a tuple
	}
	for _, piece := range pieces[:len(pieces)-1] {
		quotes := bytes.Repeat(l.Source[piece.End:piece.End+1], 3)
		if !bytes.HasSuffix(l.Source[:piece.Start], quotes) {
			quotes = quotes[:1]
		}
		edits = append(edits, Insert(piece.End+int32(len(quotes)), ","))
	}
	return edits
}

// Remove takes out an item of a list that has others. A comment on its line stays.
func (l List) Remove(i int) []edit.Edit {
	item := l.Items[i]
	afterComma, ok := l.commaAfter(i)
	switch {
	case !ok || len(l.Items) < 2:
		return nil
	case l.hasOwnLines(i) && afterComma <= LineEnd(l.Source, item.End):
		if !EndsLine(l.Source, afterComma) {
			afterComma += int32(bytes.IndexByte(l.Source[afterComma:], '#'))
		}
		return []edit.Edit{RemoveWithLine(l.Source, text.Span{Start: item.Start, End: afterComma})}
	case i > 0 && l.onlyCommaBefore(i) && (l.Source[l.Span.Start] != '(' || len(l.Items) > 2):
		return []edit.Edit{Remove(l.Items[i-1].End, item.End)}
	case i < len(l.Items)-1 && l.onlyCommaBefore(i+1):
		return []edit.Edit{Remove(item.Start, l.Items[i+1].Start)}
	}
	return []edit.Edit{Remove(item.Start, afterComma)}
}

func (l List) onlyCommaBefore(i int) bool {
	return string(bytes.TrimSpace(l.Source[l.Items[i-1].End:l.Items[i].Start])) == ","
}

// Move puts later items, in the order given, before an earlier one. It is one edit over all that lies between, so
// that two moves never take the same item to two places.
func (l List) Move(moved []int, before int) []edit.Edit {
	last := slices.Max(moved)
	order, byLines := slices.Clone(moved), true
	for i := before; i <= last; i++ {
		byLines = byLines && l.hasOwnLines(i)
		if !slices.Contains(moved, i) {
			order = append(order, i)
		}
	}
	if afterComma, _ := l.commaAfter(last); byLines && afterComma > l.Items[last].End {
		lines := make([]text.Span, len(moved))
		for i, item := range moved {
			lines[i] = Lines(l.Source, l.Items[item])
		}
		return []edit.Edit{MoveLines(l.Source, lines, aboveComments(l.Source, l.Items[before].Start))}
	}
	// The items change places, and what is between them stays.
	var written strings.Builder
	for place, item := range order {
		if place > 0 {
			written.Write(l.Source[l.Items[before+place-1].End:l.Items[before+place].Start])
		}
		written.Write(l.Source[l.Items[item].Start:l.Items[item].End])
	}
	return []edit.Edit{Replace(text.Span{Start: l.Items[before].Start, End: l.Items[last].End}, written.String())}
}

// aboveComments is the start of an offset's line or, if lines of Python comments are right above it, of the first.
func aboveComments(src []byte, offset int32) int32 {
	start := LineStart(src, offset)
	for start > 0 {
		end := start - 1
		if end > 0 && src[end] == '\n' && src[end-1] == '\r' {
			end--
		}
		above := LineStart(src, end)
		if !bytes.HasPrefix(bytes.TrimLeft(src[above:end], " \t"), []byte("#")) {
			break
		}
		start = above
	}
	return start
}

// MoveLines takes whole lines up to the start of an earlier line, in the order given, as one edit.
func MoveLines(src []byte, moved []text.Span, to int32) edit.Edit {
	var written bytes.Buffer
	for _, lines := range moved {
		written.Write(src[lines.Start:lines.End])
		if LineStart(src, lines.End) < lines.End {
			written.WriteByte('\n') // it was the last line, and had no line break
		}
	}
	end := to
	byStart := func(a, b text.Span) int { return int(a.Start - b.Start) }
	for _, lines := range slices.SortedFunc(slices.Values(moved), byStart) {
		written.Write(src[end:lines.Start])
		end = lines.End
	}
	return Replace(text.Span{Start: to, End: end}, written.String())
}
