package text

import "sort"

// Embedded is a text that a file holds in another spelling, such as the value of an XML attribute or of a Python
// string. It remembers where in the file each part was written.
type Embedded struct {
	Text   []byte
	pieces []piece
}

// piece is a part of an embedded text, and the span of the file that it stands for.
type piece struct{ inner, source Span }

// isVerbatim reports whether each byte of the piece has its own byte in the file.
func (p piece) isVerbatim() bool { return p.inner.End-p.inner.Start == p.source.End-p.source.Start }

// Verbatim is a part of a file that needs no decoding.
func Verbatim(src []byte, from Span) Embedded {
	var whole Embedded
	whole.Append(src[from.Start:from.End], from)
	return whole
}

// Append adds text that was written in a span of the file. The two differ in length for an escape or an entity.
// An empty text may be appended to tell where it stands.
func (e *Embedded) Append(decoded []byte, from Span) {
	start := int32(len(e.Text))
	e.Text = append(e.Text, decoded...)
	e.pieces = append(e.pieces, piece{Span{start, int32(len(e.Text))}, from})
}

// Source is the span of the file in which a span of Text was written. It never cuts an escape in two.
func (e *Embedded) Source(inner Span) Span {
	if len(e.pieces) == 0 {
		return Span{}
	}
	last := len(e.pieces) - 1
	first := e.pieces[sort.Search(last, func(i int) bool { return e.pieces[i].inner.End > inner.Start })]
	start := first.source.Start
	if first.isVerbatim() {
		start += inner.Start - first.inner.Start
	} else if inner.Start >= first.inner.End {
		start = first.source.End
	}
	if inner.End <= inner.Start {
		return Span{start, start}
	}
	final := e.pieces[sort.Search(last, func(i int) bool { return e.pieces[i].inner.End >= inner.End })]
	if final.isVerbatim() {
		return Span{start, final.source.Start + inner.End - final.inner.Start}
	}
	return Span{start, final.source.End}
}

// Slice is a part of the text, which still knows where it was written.
func (e *Embedded) Slice(start, end int) Embedded {
	end = max(start, end)
	part := Embedded{Text: e.Text[start:end]}
	for _, p := range e.pieces {
		shifted := Span{p.inner.Start - int32(start), p.inner.End - int32(start)}
		part.pieces = append(part.pieces, piece{shifted, p.source})
	}
	return part
}
