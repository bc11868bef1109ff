package python

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Content returns the value of a string, with the way back to src, the text that it was parsed from.
func Content(src []byte, s *ast.Constant) text.Embedded {
	var content text.Embedded
	decodeAll(src, s, content.Append)
	return content
}

// decodeAll is decode for each piece of a string.
func decodeAll(src []byte, s *ast.Constant, emit func(meaning []byte, from text.Span)) {
	for i, piece := range s.Pieces {
		var style ast.Style
		if s.Styles != nil {
			style = s.Styles[i]
		}
		decode(src, piece, style, emit)
	}
}

func styleOf(prefix []byte) (style ast.Style) {
	for _, letter := range prefix {
		switch letter | 32 {
		case 'r':
			style |= ast.Raw
		case 'b':
			style |= ast.Binary
		case 'f', 't':
			style |= ast.DoubledBraces
		}
	}
	return style
}

// standsForItself reports whether a piece of a string is its own value.
func standsForItself(written []byte, style ast.Style) bool {
	return bytes.IndexByte(written, '\r') < 0 &&
		(style&ast.Raw != 0 || bytes.IndexByte(written, '\\') < 0) &&
		(style&ast.DoubledBraces == 0 || !bytes.ContainsAny(written, "{}"))
}

// decoded returns the value of a piece of a string.
func decoded(src []byte, piece text.Span, style ast.Style) string {
	if written := src[piece.Start:piece.End]; standsForItself(written, style) {
		return string(written)
	}
	var value strings.Builder
	decode(src, piece, style, func(meaning []byte, _ text.Span) { value.Write(meaning) })
	return value.String()
}

// decode gives the value of a piece of a string in parts: runs of plain text, and each escape on its own.
func decode(src []byte, piece text.Span, style ast.Style, emit func(meaning []byte, from text.Span)) {
	src = src[:piece.End]
	plain := int(piece.Start)
	for i := plain; i < len(src); {
		var meaning []byte
		end := i
		switch c := src[i]; {
		case c == '\r':
			meaning, end = []byte{'\n'}, afterNewline(src, i)
		case c == '\\' && style&ast.Raw == 0:
			meaning, end, _ = readEscape(src, i, style)
		case (c == '{' || c == '}') && style&ast.DoubledBraces != 0 && byteAt(src, i+1) == c:
			meaning, end = src[i:i+1], i+2
		default:
			i++
			continue
		}
		if plain < i {
			emit(src[plain:i], span(plain, i))
		}
		emit(meaning, span(i, end))
		plain, i = end, end
	}
	if plain < len(src) || piece.Start == piece.End {
		emit(src[plain:], span(plain, len(src)))
	}
}

var (
	letterEscapes = [256]string{
		'\\': `\`, '\'': `'`, '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
	}
	hexEscapeWidths = [256]int{'x': 2, 'u': 4, 'U': 8}
)

// readEscape reads the escape whose backslash is at i. As in Python, the backslash of an unknown escape stands for
// itself. \N{NAME} stays as it is written, because the names of the characters would add a megabyte to the program.
func readEscape(src []byte, i int, style ast.Style) (meaning []byte, end int, complete bool) {
	backslash, letter, binary := src[i:i+1], byteAt(src, i+1), style&ast.Binary != 0
	var code uint64
	switch {
	case isNewline(letter):
		return nil, afterNewline(src, i+1), true
	case letterEscapes[letter] != "":
		return []byte(letterEscapes[letter]), i + 2, true
	case '0' <= letter && letter <= '7':
		for end = i + 1; end <= i+3 && '0' <= byteAt(src, end) && byteAt(src, end) <= '7'; end++ {
			code = code*8 + uint64(src[end]-'0')
		}
	case letter == 'x' || hexEscapeWidths[letter] > 0 && !binary:
		if end = i + 2 + hexEscapeWidths[letter]; end > len(src) {
			return backslash, i + 1, false
		}
		var err error
		if code, err = strconv.ParseUint(string(src[i+2:end]), 16, 32); err != nil || code > unicode.MaxRune {
			return backslash, i + 1, false
		}
	case letter == 'N' && !binary:
		end, complete = skipCharacterName(src, i)
		return src[i:end], end, complete
	default:
		return backslash, i + 1, true
	}
	if binary {
		return []byte{byte(code)}, end, true
	}
	return utf8.AppendRune(nil, rune(code)), end, true
}

// skipCharacterName passes \N{NAME}, or only the backslash if that is not what is at i.
func skipCharacterName(src []byte, i int) (end int, complete bool) {
	first := i + len(`\N{`)
	for end = first; end < len(src) && (IsNameByte(src[end]) || src[end] == ' ' || src[end] == '-'); {
		end++
	}
	if byteAt(src, first-1) != '{' || end == first || byteAt(src, end) != '}' {
		return i + 1, false
	}
	return end + 1, true
}
