package python

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// stringBuilder collects the parts of adjacent strings, or of a format specification.
type stringBuilder struct {
	values []ast.Expr
	open   *ast.Constant // the text since the last field, if there is any
}

// addText adds a piece of text. Its extent includes the prefix and the quotes of a plain string.
func (b *stringBuilder) addText(piece, extent text.Span, style ast.Style) {
	if b.open == nil {
		b.open = &ast.Constant{Kind: ast.String}
		b.open.Span = extent
	}
	n := b.open
	if style != 0 && n.Styles == nil {
		n.Styles = make([]ast.Style, len(n.Pieces), len(n.Pieces)+1)
	}
	if n.Styles != nil {
		n.Styles = append(n.Styles, style)
	}
	n.Pieces, n.Span.End = append(n.Pieces, piece), extent.End
}

// closeText ends the text before a field or at the end, and drops it if it is empty.
func (p *parser) closeText(b *stringBuilder) {
	if b.open != nil {
		b.open.Value = p.valueOf(b.open)
		if b.open.Value != "" {
			b.values = append(b.values, b.open)
		}
		b.open = nil
	}
}

func (p *parser) valueOf(n *ast.Constant) string {
	if first := n.Pieces[0]; len(n.Pieces) == 1 && n.Styles == nil && standsForItself(p.src[first.Start:first.End], 0) {
		return p.source[first.Start:first.End]
	}
	var value strings.Builder
	decodeAll(p.src, n, func(meaning []byte, _ text.Span) { value.Write(meaning) })
	return value.String()
}

// stringFamily is the types of string that may stand next to each other.
type stringFamily uint8

const (
	textFamily stringFamily = iota
	bytesFamily
	templateFamily
)

// strings reads adjacent strings as one node.
func (p *parser) strings() ast.Expr {
	var b stringBuilder
	var family stringFamily
	start, formatted := p.token.start, false
	for ; p.token.isString(); p.advance() {
		prefix, body := p.partsOfString()
		style := styleOf(prefix)
		if own := p.familyOf(prefix); p.token.start == start {
			family = own
		} else if own != family {
			p.fail(p.token.span(), "bytes, t-strings and other strings cannot be joined",
				"Give all parts the same prefix.")
		}
		if style&ast.DoubledBraces != 0 {
			formatted = true
			p.formattedText(&b, int(body.Start), int(body.End), style, 0)
		} else {
			p.checkText(body, style)
			b.addText(body, p.token.span(), style)
		}
	}
	if !formatted {
		b.open.Value = p.valueOf(b.open)
		if family == bytesFamily {
			b.open.Kind = ast.Bytes
		}
		return b.open
	}
	p.closeText(&b)
	n := &ast.JoinedStr{Template: family == templateFamily, Values: b.values}
	n.Span = p.from(start)
	if n.Template {
		p.note(ast.TemplateString, n.Span)
	}
	return n
}

// partsOfString returns the prefix of the current string and what is between its quotes.
func (p *parser) partsOfString() (prefix []byte, body text.Span) {
	quote := skipName(p.src, p.token.start)
	width := quoteWidth(p.src[:p.token.end], quote)
	end := p.token.end
	if p.token.kind == stringToken {
		end -= width
	}
	return p.src[p.token.start:quote], span(quote+width, end)
}

var stringPrefixes = wordSet("r u b f t br rb fr rf tr rt")

func (p *parser) familyOf(prefix []byte) stringFamily {
	if len(prefix) == 0 {
		return textFamily
	}
	letters := strings.ToLower(string(prefix))
	switch {
	case !stringPrefixes[letters]:
		p.fail(p.token.span(), fmt.Sprintf("a string cannot have the prefix %s", prefix), "Remove one of the letters.")
	case strings.Contains(letters, "b"):
		return bytesFamily
	case strings.Contains(letters, "t"):
		return templateFamily
	}
	return textFamily
}

// checkText refuses the characters and escapes that a piece of a string cannot hold.
func (p *parser) checkText(piece text.Span, style ast.Style) {
	src := p.src[:piece.End]
	if written := src[piece.Start:]; style&ast.Binary != 0 && utf8.RuneCount(written) != len(written) {
		p.fail(p.token.span(), "a bytes literal may hold only ASCII", `Write "…".encode().`)
	}
	for at := int(piece.Start); style&ast.Raw == 0 && !p.failed; {
		plain := bytes.IndexByte(src[at:], '\\')
		if plain < 0 {
			return
		}
		_, end, complete := readEscape(src, at+plain, style)
		if !complete {
			p.fail(p.token.span(), fmt.Sprintf("%s starts an escape that is not complete", src[at+plain:at+plain+2]),
				"Double the backslash, or put r before the string.")
		}
		at = end
	}
}

// formattedText reads the text and the fields of an f-string from at to end. In a format specification, where
// specDepth is above 0, it stops at the closing brace. It returns where it stopped.
func (p *parser) formattedText(b *stringBuilder, at, end int, style ast.Style, specDepth int) int {
	src, start := p.src[:end], at
	addText := func() {
		if start < at {
			p.checkText(span(start, at), style)
			b.addText(span(start, at), span(start, at), style)
		}
	}
	for at < end && !(src[at] == '}' && specDepth > 0) {
		switch c, next := src[at], byteAt(src, at+1); {
		case c == '\\' && next == 'N' && style&ast.Raw == 0:
			at, _ = skipCharacterName(src, at)
		case c == '\\' && next == '\\', (c == '{' || c == '}') && next == c && specDepth == 0:
			at += 2
		case c == '{':
			addText()
			at = p.field(b, at, end, style, specDepth)
			start = at
		case c == '}':
			p.fail(span(at, at+1), "a single } is not allowed in an f-string", "Write }} for a brace, or add the {.")
			at++
		default:
			at++
		}
	}
	addText()
	return at
}

// maxSpecDepth is how deep Python lets fields lie in format specifications.
const maxSpecDepth = 2

// field reads the field whose brace is at start, and returns the offset after it.
func (p *parser) field(b *stringBuilder, start, end int, style ast.Style, specDepth int) int {
	if specDepth > maxSpecDepth || p.brackets >= MaxDepth {
		p.fail(span(start, start+1), "the fields of the f-string are nested too deeply",
			"Compute the inner ones first.")
		return end
	}
	src, n := p.src[:end], &ast.FormattedValue{}
	var at int
	n.Value, at = p.fieldExpression(start+1, end)
	showsSource := byteAt(src, at) == '='
	if showsSource {
		p.note(ast.FieldWithEquals, span(start+1, at+1))
		at = tokenAt(src, at+1).start
		b.addText(span(start+1, at), span(start+1, at), ast.Raw)
	}
	p.closeText(b)
	if byteAt(src, at) == '!' {
		letters := skipName(src, at+1)
		if conversion := p.source[at+1 : letters]; conversion == "r" || conversion == "s" || conversion == "a" {
			n.Conversion = conversion[0]
		} else {
			p.fail(span(at, letters), "a conversion is !r, !s or !a", "Write one of these, or remove the !.")
		}
		at = tokenAt(src, letters).start
		if at > letters {
			p.note(ast.BlankAfterConversion, span(letters, at))
		}
	}
	p.noteFieldText(n, span(start+1, at), showsSource)
	if byteAt(src, at) == ':' {
		var spec stringBuilder
		colon := at
		at = p.formattedText(&spec, at+1, end, style, specDepth+1)
		p.closeText(&spec)
		n.FormatSpec = &ast.JoinedStr{Values: spec.values}
		n.FormatSpec.Span = span(colon, at)
	} else if showsSource {
		n.Conversion = cmp.Or(n.Conversion, 'r')
	}
	if byteAt(src, at) == '}' {
		at++
	} else {
		p.fail(span(start, start+1), "the { in the f-string is not closed after its expression",
			"Close it, or write {{ for a brace.")
	}
	n.Span, b.values = span(start, at), append(b.values, n)
	if specDepth == maxSpecDepth {
		p.note(ast.DeepFormatSpec, n.Span)
	}
	return at
}

// fieldExpression reads the expression that starts a field, and returns it with the offset of the sign that ends it.
func (p *parser) fieldExpression(start, end int) (ast.Expr, int) {
	outerTokens, position, lastEnd, lexed, comments := p.tokens, p.position, p.lastEnd, p.lexed, len(p.comments)
	var tokens []lexeme
	p.lexed = start
	t := p.lexemeAt(start, end)
	for depth := 0; t.kind != endToken && (depth > 0 || !endsField(t.text)); t = p.lexemeAt(t.end, end) {
		if t.isOpener() {
			depth++
		} else if t.isCloser() {
			depth--
		}
		p.lexGap(t.start)
		p.checkToken(&t)
		tokens, p.lexed = append(tokens, t), t.end
	}
	p.lexGap(t.start)
	if len(tokens) == 0 {
		p.fail(span(start-1, start), "the braces in the f-string hold no expression",
			"Add one, or write {{ for a brace.")
	}
	p.startTokens(append(tokens, lexeme{token: token{endToken, t.start, t.start}}))
	p.brackets++
	p.fields++
	value := p.yieldOrExpressions()
	p.fields--
	p.brackets--
	if !p.atEnd() {
		p.unexpected()
	}
	if len(p.comments) > comments {
		p.note(ast.CommentInField, p.comments[comments])
	}
	// A comment in a field is a part of its string, not of the file's list.
	p.comments = p.comments[:comments]
	p.tokens, p.lastEnd, p.lexed = outerTokens, lastEnd, lexed
	p.moveTo(position)
	return value, t.start
}

func endsField(sign string) bool {
	return sign == "}" || sign == "!" || sign == ":" || sign == "=" || sign == ":="
}
