package python

import (
	"bytes"
)

// prefixAt returns the letters before the quote at i, if they are a string's prefix.
func prefixAt(src []byte, quote int) []byte {
	start := quote
	for start > 0 && quote-start < 3 && IsNameByte(src[start-1]) {
		start--
	}
	if !isPrefix(src[start:quote]) {
		return nil
	}
	return src[start:quote]
}

func isPrefix(word []byte) bool {
	return len(word) > 0 && len(word) <= 2 && len(bytes.Trim(word, "rRbBuUfFtT")) == 0 && !(len(word) == 2 && word[0]|32 == word[1]|32)
}

func isFormatted(prefix []byte) bool { return bytes.ContainsAny(prefix, "fFtT") }

func quoteWidth(src []byte, i int) int {
	if i+2 < len(src) && src[i+1] == src[i] && src[i+2] == src[i] {
		return 3
	}
	return 1
}

// skipString returns the offset after the string whose first quote is at i.
func skipString(src []byte, i, depth int) (end int, closed bool) {
	quote, width := src[i], quoteWidth(src, i)
	formatted := i > 0 && IsNameByte(src[i-1]) && isFormatted(prefixAt(src, i))
	for i += width; i < len(src); i++ {
		switch c := src[i]; {
		case c == quote && (width == 1 || quoteWidth(src, i) == 3):
			return i + width, true
		case c == '\\' && i+1 < len(src) && src[i+1] != '{':
			i = afterNewline(src, i+1) - 1
		case c <= '\r' && width == 1 && isNewline(c):
			return i, false
		case c == '{' && formatted:
			if i+1 < len(src) && src[i+1] == '{' {
				i++
			} else if i, closed = skipReplacement(src, i+1, depth+1, width == 3); !closed {
				return i, false
			}
		}
	}
	return len(src), false
}

// skipReplacement finds the brace that ends a field of an f-string. Since
// Python 3.12 such a field may hold comments and the string's own quote.
func skipReplacement(src []byte, i, depth int, multiline bool) (end int, closed bool) {
	for brackets := 0; i < len(src) && depth <= MaxDepth; i++ {
		switch c := src[i]; {
		case c == '}' && brackets == 0:
			return i, true
		case closerOf[c] != 0:
			brackets++
		case isCloser(c):
			if brackets--; brackets < 0 {
				return i, false
			}
		case c == '#':
			i = endOfLine(src, i)
		case c == ':' && brackets == 0:
			return skipFormatSpec(src, i+1, depth, multiline)
		case c == '\'' || c == '"':
			if i, closed = skipString(src, i, depth); !closed {
				return i, false
			}
			i--
		}
	}
	return i, false
}

// skipFormatSpec finds the brace that ends a field, from after the field's colon.
func skipFormatSpec(src []byte, i, depth int, multiline bool) (end int, closed bool) {
	for ; i < len(src); i++ {
		switch c := src[i]; {
		case c == '}':
			return i, true
		case c == '{':
			if i, closed = skipReplacement(src, i+1, depth+1, multiline); !closed {
				return i, false
			}
		case isNewline(c) && !multiline && src[i-1] != '\\':
			return i, false
		}
	}
	return i, false
}

// stringParts splits a whole string token into its prefix and what is between the quotes.
func stringParts(token []byte) (prefix, body []byte) {
	quote := bytes.IndexAny(token, `'"`)
	width := quoteWidth(token, quote)
	return token[:quote], token[quote+width : len(token)-width]
}

// unquote returns the value of a string token that is no f-string.
func unquote(token []byte) string {
	prefix, body := stringParts(token)
	return decoded(body, span(0, len(body)), styleOf(prefix))
}
