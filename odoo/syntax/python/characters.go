package python

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"oduit-ls/odoo/support/lazyregexp"
)

// FirstBadToken finds what Python's tokenizer refuses: a character that is in no token, bytes that are not UTF-8
// outside a comment, and malformed strings and numbers. Most come from pasted text or from an editor's encoding.
func FirstBadToken(src []byte) *Slip {
	if at := bytes.IndexByte(src, 0); at >= 0 {
		return &Slip{span(at, at+1), "Python does not allow a NUL character", "Remove it, and save the file as UTF-8."}
	}
	lastEnd := 0
	for {
		t := tokenAt(src, lastEnd)
		if slip := controlBetween(src, lastEnd, t.start); slip != nil || t.kind == endToken {
			return slip
		}
		// After a string that is never closed, text cannot be told from code.
		if t.kind == signToken && (src[t.start] == '"' || src[t.start] == '\'') {
			return nil
		}
		if slip := badToken(src, t); slip != nil {
			return slip
		}
		lastEnd = t.end
	}
}

// controlBetween looks between two tokens, where there are only comments and characters that do not show.
func controlBetween(src []byte, start, end int) *Slip {
	for at := start; at < end; at++ {
		if c := src[at]; c == '#' {
			at = endOfLine(src, at)
		} else if c < ' ' && c != '\t' && c != '\f' && !isNewline(c) {
			return strayCharacter(at, rune(c))
		}
	}
	return nil
}

var (
	leadingZero = lazyregexp.Compile(`^0[0_]*[1-9][0-9_]*$`)
	// An escape is matched whole, so that the second of two backslashes starts none.
	escape = lazyregexp.Compile(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|N\{|(?s:.))`)
)

func badToken(src []byte, t token) *Slip {
	written, whole := src[t.start:t.end], span(t.start, t.end)
	switch {
	case !utf8.Valid(written):
		return &Slip{whole, "the text is not UTF-8, and no coding line names another encoding", "Save the file as UTF-8."}
	case t.kind == stringToken:
		return badString(written, t)
	case t.kind == signToken && bytes.ContainsAny(written, "$?`\x7f"):
		return strayCharacter(t.start, rune(written[0]))
	case t.kind == numberToken && written[0] == '0' && leadingZero.Match(written):
		return &Slip{whole, "a whole number cannot start with 0", "Remove the zero, or put the number in quotes."}
	}
	for at, character := range string(written) {
		if character >= utf8.RuneSelf && !unicode.In(character, inName...) {
			return strayCharacter(t.start+at, character)
		}
	}
	return nil
}

func badString(written []byte, t token) *Slip {
	prefix, body := stringParts(written)
	isBytes, whole := bytes.ContainsAny(prefix, "bB"), span(t.start, t.end)
	if isBytes && utf8.RuneCount(body) != len(body) {
		return &Slip{whole, "a bytes literal may hold only ASCII", `Write "…".encode().`}
	}
	// An f-string may hold raw strings of its own.
	if bytes.IndexByte(body, '\\') < 0 || bytes.ContainsAny(prefix, "rR") || isFormatted(prefix) {
		return nil
	}
	for _, found := range escape.FindAll(body, -1) {
		if len(found) == 2 && (found[1] == 'x' || !isBytes && bytes.ContainsAny(found, "uUN")) {
			return &Slip{
				whole, fmt.Sprintf("%s starts an escape that is not complete", found),
				"Double the backslash, or put r before the string.",
			}
		}
	}
	return nil
}
