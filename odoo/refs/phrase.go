package refs

import (
	"iter"
	"strings"
	"unicode"

	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// phrase is a text with its way back to the file, where it may be written with escapes or entities.
type phrase struct {
	text string
	// offset is where the text starts in what toFile counts in.
	offset int32
	// toFile is nil if the text is written in the file as it is.
	toFile func(text.Span) text.Span
}

// verbatim is a part of the file as it is written.
func (r *reader) verbatim(s text.Span) phrase {
	if int(s.End) > len(r.Source) { // The file has changed since its tree was read.
		return phrase{}
	}
	return phrase{text: string(r.Source[s.Start:s.End]), offset: s.Start}
}

// attributeText is the value of an XML attribute with its entities read.
func (r *reader) attributeText(s text.Span) phrase {
	written := r.verbatim(s)
	if !strings.Contains(written.text, "&") {
		return written
	}
	decoded := xml.AttributeText(r.Source, s)
	return phrase{text: string(decoded.Text), toFile: decoded.Source}
}

// elementText is the text of an XML element with its entities and CDATA sections read.
func (r *reader) elementText(node *xml.Node) phrase {
	if int(node.Span.End) > len(r.Source) {
		return phrase{}
	}
	decoded := xml.CharacterData(r.Source, node)
	return phrase{text: string(decoded.Text), toFile: decoded.Source}
}

// span is where the phrase stands in the file.
func (p phrase) span() text.Span { return p.locate(text.Span{End: int32(len(p.text))}) }

// locate turns a span of the text into one of the file.
func (p phrase) locate(s text.Span) text.Span {
	s = text.Span{Start: s.Start + p.offset, End: s.End + p.offset}
	if p.toFile == nil {
		return s
	}
	return p.toFile(s)
}

func (p phrase) slice(start, end int) phrase {
	return phrase{p.text[start:end], p.offset + int32(start), p.toFile}
}

func (p phrase) at(s text.Span) phrase { return p.slice(int(s.Start), int(s.End)) }

func (p phrase) from(start int) phrase { return p.slice(start, len(p.text)) }

func (p phrase) trimmed() phrase {
	p = p.slice(0, len(strings.TrimRightFunc(p.text, unicode.IsSpace)))
	return p.from(len(p.text) - len(strings.TrimLeftFunc(p.text, unicode.IsSpace)))
}

// before is what precedes the first of some characters, or the whole.
func (p phrase) before(characters string) phrase {
	if at := strings.IndexAny(p.text, characters); at >= 0 {
		return p.slice(0, at)
	}
	return p
}

// after is what follows a prefix. It is false if the phrase does not start with that.
func (p phrase) after(prefix string) (phrase, bool) {
	if !strings.HasPrefix(p.text, prefix) {
		return p, false
	}
	return p.from(len(prefix)), true
}

func (p phrase) split(separator string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		start := 0
		for item := range strings.SplitSeq(p.text, separator) {
			if !yield(p.slice(start, start+len(item))) {
				return
			}
			start += len(item) + len(separator)
		}
	}
}
