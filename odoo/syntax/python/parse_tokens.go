package python

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"oduit-ls/odoo/text"
)

// lexeme is a token with its text.
type lexeme struct {
	token
	text string
}

func (l *lexeme) span() text.Span { return span(l.start, l.end) }

func (l *lexeme) isString() bool { return l.kind == stringToken || l.kind == openStringToken }

func (l *lexeme) isOpener() bool { return l.kind == signToken && closerOf[l.text[0]] != 0 }

func (l *lexeme) isCloser() bool { return l.kind == signToken && isCloser(l.text[0]) }

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

// lex appends the tokens between start and end, and an endToken.
func (p *parser) lex(tokens []lexeme, start, end int) []lexeme {
	for {
		t := p.lexemeAt(start, end)
		if t.kind == endToken {
			return append(tokens, p.endAfter(start, end))
		}
		p.lexGap(t.start)
		p.checkToken(&t)
		tokens, start, p.lexed = append(tokens, t), t.end, t.end
	}
}

// endAfter returns an endToken that stands after the blanks at offset, where the user would type on.
func (p *parser) endAfter(offset, limit int) lexeme {
	for offset < limit && p.src[offset] == ' ' {
		offset++
	}
	return lexeme{token: token{endToken, offset, offset}}
}

// lexemeAt returns the first token between start and end.
func (p *parser) lexemeAt(start, end int) lexeme {
	src := p.src[:end]
	t := tokenAt(src, start)
	quote := t.start
	if t.kind == nameToken && isQuote(byteAt(src, t.end)) && isPrefix(src[t.start:t.end]) {
		quote = t.end
	}
	switch {
	case t.kind != stringToken && isQuote(byteAt(src, quote)):
		t.kind, t.end = openStringToken, end
		// An f-string takes all the rest: the search for its end may have gone that far, and must not be repeated.
		if quoteWidth(src, quote) == 1 && !isFormatted(src[t.start:quote]) {
			t.end, _ = skipString(src, quote, 0)
		}
	case t.kind == nameToken && isKeyword(p.source[t.start:t.end]):
		t.kind = keywordToken
	}
	return lexeme{t, p.source[t.start:t.end]}
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

// lexGap reads up to end, where there is no token: it keeps the comments, and refuses what does not show.
func (p *parser) lexGap(end int) {
	for at := p.lexed; at < end; at++ {
		switch c := p.src[at]; {
		case c == ' ':
		case c == '#':
			comment := span(at, endOfLine(p.src, at))
			p.comments, at = append(p.comments, comment), int(comment.End)
		case c == '\\':
			if !isNewline(byteAt(p.src, at+1)) {
				p.fail(span(at, at+1), "a backslash must end its line", "Remove it, or what follows it.")
			} else if afterNewline(p.src, at+1) == len(p.src) {
				p.fail(span(at, at+1), "no line follows the backslash", "Remove it.")
			}
		case c < ' ' && c != '\t' && c != '\f' && !isNewline(c):
			p.failAtCharacter(at, rune(c))
		}
	}
	p.lexed = max(p.lexed, end)
}

func (p *parser) failAtCharacter(at int, character rune) {
	if !p.failed {
		p.fail(span(at, at+utf8.RuneLen(character)),
			fmt.Sprintf("Python allows the character %#U only in a string or a comment", character),
			"Remove it, or type the plain space, quote or sign that it stands for.")
	}
}

var (
	startsName = []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_ID_Start}
	inName     = []*unicode.RangeTable{
		unicode.L, unicode.Nl, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc,
		unicode.Other_ID_Start, unicode.Other_ID_Continue,
	}
)

// checkToken refuses what Python's tokenizer refuses. Most of it comes from pasted text or from an editor's encoding.
func (p *parser) checkToken(t *lexeme) {
	if t.kind != signToken && !utf8.ValidString(t.text) {
		p.fail(t.span(), "the text is not UTF-8, and no coding line names another encoding", "Save the file as UTF-8.")
	}
	switch t.kind {
	case openStringToken:
		p.fail(span(t.start, endOfLine(p.src[:t.end], t.start)), "a string was never closed",
			"Close it with the quote that opens it. In an f-string, close each brace too.")
	case signToken:
		if c := t.text[0]; c == '$' || c == '?' || c == '`' || c == 0x7f || c == 0 {
			p.failAtCharacter(t.start, rune(c))
		}
	case nameToken:
		p.checkCharacters(t)
	case numberToken:
		p.checkCharacters(t)
		if _, wellFormed := skipNumber(p.src[:t.end], t.start); !wellFormed {
			p.fail(t.span(), fmt.Sprintf("%.30s is not a number", t.text),
				"Correct it, or put it in quotes. A name cannot start with a digit.")
		}
		if t.text[0] == '0' && strings.Trim(t.text, "0_") != "" && strings.Trim(t.text, "0123456789_") == "" {
			p.fail(t.span(), "a whole number cannot start with 0", "Remove the zero, or put the number in quotes.")
		}
	}
}

func (p *parser) checkCharacters(t *lexeme) {
	for at, character := range t.text {
		allowed := inName
		if at == 0 {
			allowed = startsName
		}
		if character >= utf8.RuneSelf && !unicode.In(character, allowed...) {
			p.failAtCharacter(t.start+at, character)
		}
	}
}

// readLine makes the next logical line the current one.
func (p *parser) readLine() {
	p.line, p.failed = p.nextLine, false
	tokens := p.lex(p.tokens[:0], p.line.start, p.line.end)
	if p.line.fault != "" {
		p.fail(span(p.line.faultAt, p.line.faultAt+1), p.line.fault,
			"Make the brackets and quotes of the statement pair.")
		if headers[tokens[0].text] {
			tokens = p.cutBrokenHeader(tokens)
		}
	}
	p.lexGap(p.line.end)
	p.startTokens(tokens)
	p.nextLine, p.more = p.lines.next()
	p.more = p.more && len(p.errors) <= maxProblems
}

// cutBrokenHeader gives back the block that a header with an open bracket has swallowed.
func (p *parser) cutBrokenHeader(tokens []lexeme) []lexeme {
	for i := 0; i+2 < len(tokens); i++ {
		last, next := &tokens[i], &tokens[i+1]
		if !p.breaksLine(last, next) {
			continue
		}
		couldEnd := last.text == ":" || last.isCloser() || last.kind != signToken && last.kind != keywordToken
		goesOn := next.kind == signToken && next.text != "@" || next.text == "and" || next.text == "or"
		if couldEnd && (last.text == ":" || !goesOn) {
			p.line.end = endOfLine(p.src, last.end)
			p.lines.at, p.lexed = afterNewline(p.src, p.line.end), last.end
			for len(p.comments) > 0 && int(p.comments[len(p.comments)-1].Start) >= last.end {
				p.comments = p.comments[:len(p.comments)-1]
			}
			return append(tokens[:i+1], p.endAfter(last.end, p.line.end))
		}
	}
	return tokens
}

// breaksLine reports whether a line ends between two tokens.
func (p *parser) breaksLine(before, after *lexeme) bool {
	return bytes.ContainsAny(p.src[before.end:after.start], "\r\n")
}
