package python

import (
	"iter"

	"oduit-ls/odoo/text"
)

// Word is a token, for one who looks for names inside functions and expressions.
type Word struct {
	// Kind is Name, String, Number, Computed for an f-string, or Absent for a sign.
	Kind Kind
	Text string    // as written; of a string, what is between its quotes
	Span text.Span // of Text
}

// Is is false for a string with that text.
func (w Word) Is(written string) bool {
	return w.Text == written && w.Kind != String && w.Kind != Computed
}

// Statements yields the words of each logical line, which are valid until the
// next. A broken line comes too, as far as it seems to reach.
func Statements(src []byte) iter.Seq[[]Word] {
	return func(yield func([]Word) bool) {
		whole, lines := string(src), newSplitter(src)
		var words []Word
		for l, more := lines.next(); more; l, more = lines.next() {
			if words = appendWords(words[:0], src, whole, l.start, l.end); len(words) > 0 && !yield(words) {
				return
			}
		}
	}
}

// Words reads an expression, whatever its line breaks.
func Words(src []byte) []Word { return appendWords(nil, src, string(src), 0, len(src)) }

var kindOfToken = [...]Kind{nameToken: Name, numberToken: Number, stringToken: String, signToken: Absent}

func appendWords(words []Word, src []byte, whole string, start, end int) []Word {
	for t := range tokens(src[:end], start) {
		kind := kindOfToken[t.kind]
		if kind == String {
			prefix, body := stringParts(src[t.start:t.end])
			t.start += len(prefix) + quoteWidth(src[:t.end], t.start+len(prefix))
			if t.end = t.start + len(body); isFormatted(prefix) {
				kind = Computed
			}
		}
		words = append(words, Word{kind, whole[t.start:t.end], span(t.start, t.end)})
	}
	return words
}
