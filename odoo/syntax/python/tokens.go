package python

import (
	"bytes"
	"iter"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	signToken
	// The parser of whole trees also tells these apart.
	keywordToken
	openStringToken // a string that is never closed
)

type token struct {
	kind       tokenKind
	start, end int
}

// IsNameByte reports whether a byte can be a part of a name.
func IsNameByte(c byte) bool {
	return c == '_' || c|32 >= 'a' && c|32 <= 'z' || isDigit(c) || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipName(src []byte, i int) int {
	for i < len(src) && IsNameByte(src[i]) {
		i++
	}
	return i
}

// tokenAt returns the first token from i on. A string that is never closed
// comes as a sign, which no rule accepts.
func tokenAt(src []byte, i int) token {
	for i < len(src) && (src[i] <= ' ' && src[i] != 0 || src[i] == '\\' || src[i] == '#') {
		if src[i] == '#' {
			i = endOfLine(src, i)
		} else {
			i++
		}
	}
	if i >= len(src) {
		return token{endToken, len(src), len(src)}
	}
	if c := src[i]; isDigit(c) || c == '.' && i+1 < len(src) && isDigit(src[i+1]) {
		end, _ := skipNumber(src, i)
		return token{numberToken, i, end}
	}
	end := skipName(src, i)
	if end < len(src) && (src[end] == '\'' || src[end] == '"') && (end == i || isPrefix(src[i:end])) {
		if end, closed := skipString(src, end, 0); closed {
			return token{stringToken, i, end}
		}
	}
	if end > i {
		return token{nameToken, i, end}
	}
	return token{signToken, i, skipSign(src, i)}
}

func skipSign(src []byte, i int) int {
	c, end := src[i], i+1
	if bytes.HasPrefix(src[i:], []byte("...")) {
		return i + 3
	}
	if c == '-' && end < len(src) && src[end] == '>' {
		return end + 1
	}
	if end < len(src) && src[end] == c && (c == '*' || c == '/' || c == '<' || c == '>') {
		end++
	}
	if end < len(src) && src[end] == '=' && bytes.IndexByte([]byte("+-*/%@&|^<>=!:"), c) >= 0 {
		end++
	}
	return end
}

func tokens(src []byte, start int) iter.Seq[token] {
	return func(yield func(token) bool) {
		for t := tokenAt(src, start); t.kind != endToken && yield(t); {
			t = tokenAt(src, t.end)
		}
	}
}
