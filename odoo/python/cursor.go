package python

import "oduit-ls/odoo/text"

// StringUse is a string literal and what surrounds it.
type StringUse struct {
	Text    string
	Span    text.Span // between the quotes
	Target  string    // the first word of its statement
	Owner   string    // the name before its innermost bracket, as in ref( or env[
	Bracket byte      // that bracket; 0 outside any
	Keyword string    // if it is a keyword argument
	First   bool      // nothing comes before it in the bracket
	IsValue bool      // of a dict
}

// StringAt returns the string, other than an f-string, that a cursor at offset
// is in. It works in a broken statement too, as far as that is sound.
func StringAt(src []byte, offset int) (StringUse, bool) {
	lines := newSplitter(src)
	l, more := lines.next()
	for more && l.end < offset {
		l, more = lines.next()
	}
	if !more {
		return StringUse{}, false
	}
	word := func(t token) string { return string(src[t.start:t.end]) }
	type bracket struct{ owner, opener token }
	var open []bracket
	var previous, older token
	for t := range tokens(src[:l.end], l.start) {
		switch c := src[t.start]; {
		case t.start > offset:
			return StringUse{}, false
		case closerOf[c] != 0:
			open = append(open, bracket{previous, t})
		case isCloser(c) && len(open) > 0:
			open = open[:len(open)-1]
		case t.kind == stringToken && offset < t.end:
			prefix, body := stringParts(src[t.start:t.end])
			start := t.start + len(prefix) + quoteWidth(src, t.start+len(prefix))
			use := StringUse{
				Text: string(body), Span: span(start, start+len(body)),
				Target: string(src[l.start:skipName(src, l.start)]), IsValue: word(previous) == ":",
			}
			if len(open) > 0 {
				inner := open[len(open)-1]
				use.Owner, use.Bracket, use.First = word(inner.owner), src[inner.opener.start], previous == inner.opener
				if word(previous) == "=" {
					use.Keyword = word(older)
				}
			}
			return use, !isFormatted(prefix)
		}
		older, previous = previous, t
	}
	return StringUse{}, false
}
