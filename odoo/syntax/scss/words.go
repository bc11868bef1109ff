package scss

import (
	"bytes"
	"strings"
)

func (s *scanner) nameEnd(at int) int {
	for ; at < len(s.src); at++ {
		c := s.src[at]
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
		if !isLetter && (c < '0' || c > '9') && c != '-' && c != '_' {
			break
		}
	}
	return at
}

func (s *scanner) skipSpace(at int) int {
	for at < len(s.src) && strings.IndexByte(" \t\r\n\f", s.src[at]) >= 0 {
		at++
	}
	return at
}

// skipBlank passes over white space and comments.
func (s *scanner) skipBlank(at int) int {
	for {
		at = s.skipSpace(at)
		end := s.commentEnd(at)
		if end == at {
			return at
		}
		at = end
	}
}

// commentEnd passes over the comment that starts at an offset, if one does.
func (s *scanner) commentEnd(at int) int {
	switch rest := s.src[at:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		return s.find(at, "\n")
	case bytes.HasPrefix(rest, []byte("/*")):
		return min(s.find(at+2, "*/")+2, len(s.src))
	}
	return at
}

// find gives the next place of a text, or the end of the file.
func (s *scanner) find(from int, sought string) int {
	if next := bytes.Index(s.src[from:], []byte(sought)); next >= 0 {
		return from + next
	}
	return len(s.src)
}

// statementEnd finds the next semicolon or brace, and collects the variables and the strings on the way.
func (s *scanner) statementEnd(at int) int {
	s.variables, s.strings = s.variables[:0], s.strings[:0]
	// closers holds what ends each string, URL and interpolation that is open.
	var closers []byte
	stringStart := 0
	for ; at < len(s.src); at++ {
		c, closer := s.src[at], byte(0)
		if len(closers) > 0 {
			closer = closers[len(closers)-1]
		}
		switch isText := closer != 0 && closer != '}'; {
		case c == '\\':
			at++
		case c == '#' && bytes.HasPrefix(s.src[at:], []byte("#{")):
			closers, at = append(closers, '}'), at+1
		case closer != 0 && c == closer || isText && c == '\n':
			if closers = closers[:len(closers)-1]; isText && len(closers) == 0 && closer != ')' {
				s.strings = append(s.strings, spanOf(stringStart, at))
			}
		case isText:
		case c == '"' || c == '\'':
			closers, stringStart = append(closers, c), at+1
		case c == '(' && s.opensBareURL(at):
			closers = append(closers, ')')
		case c == '/':
			at = max(at, s.commentEnd(at)-1)
		case c == '$' && s.nameEnd(at+1) > at+1:
			end := s.nameEnd(at + 1)
			s.variables, at = append(s.variables, spanOf(at, end)), end-1
		case closer == 0 && (c == ';' || c == '{' || c == '}'):
			return at
		}
	}
	return len(s.src)
}

// opensBareURL reports whether a bracket starts a URL without quotes, in which "//" and ";" are text.
func (s *scanner) opensBareURL(at int) bool {
	first := s.skipSpace(at + 1)
	return bytes.HasSuffix(s.src[:at], []byte("url")) && first < len(s.src) && strings.IndexByte(`"'$`, s.src[first]) < 0
}
