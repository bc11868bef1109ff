package datafile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// MaxDepth is the deepest nesting of elements that is read. It is also where
// libxml2, and so Odoo, gives up.
const MaxDepth = 256

const (
	maxFaults = 20
	// Each broken tag makes the lexer read some text again, so their number is
	// bounded to keep the time linear.
	maxBrokenTags = 64
	// Comparing an attribute with all the others would be quadratic.
	repeatWindow = 32
)

// parser adds to the lexer what it leaves out: nesting, the rules of
// well-formed XML, and finding the way back after a broken tag.
type parser struct {
	*document
	input      *parse.Input
	lexer      *xml.Lexer
	open       []int32
	brokenTags int
}

func parseInto(d *document) {
	d.scratch = append(append(d.scratch, d.src...), 0)[:len(d.src)]
	p := parser{document: d, input: parse.NewInputBytes(d.scratch)}
	p.lexer = xml.NewLexer(p.input)
	p.checkCharacters()
	for p.gaveUp.message == "" {
		token, raw := p.lexer.Next()
		s := p.spanOf(raw)
		switch token {
		case xml.StartTagToken:
			p.startTag(s)
		case xml.EndTagToken:
			p.endTag(s)
		case xml.TextToken:
			p.characters(s)
		case xml.StartTagPIToken:
			p.instruction(s)
		case xml.CommentToken:
			p.comment(s)
		case xml.CDATAToken:
			if !bytes.HasSuffix(raw, []byte("]]>")) {
				p.fault(s.Start, "the CDATA section is never closed")
			}
		case xml.DOCTYPEToken:
			// Odoo's parser resolves none of the entities that this may define.
		default:
			p.closeFrom(0, int32(len(d.src)), true)
			if len(d.elements) == 0 && len(d.faults) == 0 {
				p.advise(0, "Write <odoo/> in it, or take it out of the manifest.", "the file holds no XML element")
			}
			return
		}
	}
	p.closeFrom(0, int32(p.input.Offset()), false)
}

// spanOf locates the token that the lexer has just returned.
func (p *parser) spanOf(raw []byte) text.Span {
	end := p.input.Offset()
	return span(end-len(raw), end)
}

func (p *parser) fault(offset int32, format string, args ...any) {
	p.advise(offset, "", format, args...)
}

// advise is fault with a remedy.
func (p *parser) advise(offset int32, remedy, format string, args ...any) {
	if len(p.faults) < maxFaults {
		p.faults = append(p.faults, fault{int(offset), fmt.Sprintf(format, args...), remedy})
	}
}

func (p *parser) stop(offset int32, reason string) {
	p.gaveUp = fault{offset: int(offset), message: reason + "; the rest of the file is not read"}
}

// seek makes the lexer go on at offset, outside any tag.
func (p *parser) seek(offset int) {
	p.input.Move(offset - p.input.Offset())
	p.input.Skip()
	*p.lexer = *xml.NewLexer(p.input)
}

// resume goes on after a broken tag at the next "<" from offset.
func (p *parser) resume(offset int32) {
	if p.brokenTags++; p.brokenTags > maxBrokenTags {
		p.stop(offset, fmt.Sprintf("more than %d tags are broken", maxBrokenTags))
		return
	}
	skipped, _, _ := bytes.Cut(p.src[offset:], []byte("<"))
	p.seek(int(offset) + len(skipped))
}

func (p *parser) checkCharacters() {
	if at := bytes.IndexByte(p.src, 0); at >= 0 {
		p.advise(int32(at), removeNUL, "XML does not allow a NUL character")
		// The lexer would take it for the end of the file.
		copy(p.scratch, bytes.ReplaceAll(p.src, []byte{0}, []byte{' '}))
	}
	if !utf8.Valid(p.src) {
		p.advise(int32(text.FirstInvalid(p.src)), saveAsUTF8,
			"the text is not UTF-8, and the XML declaration names no other encoding")
	}
}

// IsXMLCharacter reports whether XML 1.0 allows a character, be it written out or as a reference.
func IsXMLCharacter(c rune) bool {
	return c == '\t' || c == '\n' || c == '\r' || c >= ' ' && utf8.ValidRune(c) && c != 0xFFFE && c != 0xFFFF
}

func (p *parser) startTag(s text.Span) {
	tag := text.Span{Start: s.Start + 1, End: s.End}
	name := p.name(tag)
	if name.Start == name.End {
		p.fault(s.Start, `"<" starts no tag; as text it is written &lt;`)
		p.resume(tag.Start)
		return
	}
	if len(p.open) == MaxDepth {
		p.stop(s.Start, fmt.Sprintf("elements are nested deeper than the limit of %d", MaxDepth))
		return
	}
	e := element{span: s, tag: name, parent: noParent, firstAttribute: int32(len(p.attributes))}
	if len(p.open) > 0 {
		e.parent = p.open[len(p.open)-1]
	} else if len(p.elements) > 0 {
		p.fault(s.Start, "<%.60s> comes after the end of the root element", p.bytes(name))
	}
	empty, brokenAt := false, name.End
	if name == tag {
		empty, brokenAt = p.readAttributes(&e)
	} else {
		p.fault(s.Start, "the tag <%.60s> is not finished", p.bytes(name))
	}
	if brokenAt > 0 {
		p.resume(brokenAt)
	}
	e.endAttribute = int32(len(p.attributes))
	e.span.End = int32(p.input.Offset())
	e.content = text.Span{Start: e.span.End, End: e.span.End}
	if !empty {
		p.open = append(p.open, int32(len(p.elements)))
	}
	p.elements = append(p.elements, e)
}

// readAttributes reads to the end of a start tag. If the tag runs into the
// next one, brokenAt is where to look for that.
func (p *parser) readAttributes(e *element) (empty bool, brokenAt int32) {
	for {
		token, raw := p.lexer.Next()
		s := p.spanOf(raw)
		switch token {
		case xml.StartTagCloseToken:
			return false, 0
		case xml.StartTagCloseVoidToken:
			return true, 0
		case xml.AttributeToken:
			if bytes.IndexByte(raw, '<') < 0 {
				p.addAttribute(e, s)
				continue
			}
			if value := p.lexer.AttrVal(); bytes.IndexByte(p.lexer.Text(), '<') < 0 && len(value) > 0 {
				p.fault(trim(p.src, s).Start, `the value of %.60s lacks its closing quote, or holds a "<" that must be written &lt;`, p.lexer.Text())
				return false, s.Start
			}
		}
		p.fault(e.span.Start, "the tag <%.60s> is not finished", p.bytes(e.tag))
		return false, s.Start
	}
}

func (p *parser) addAttribute(e *element, s text.Span) {
	start := trim(p.src, s).Start
	name := span(int(start), min(int(start)+len(p.lexer.Text()), int(s.End)))
	quoted := p.lexer.AttrVal()
	last := len(quoted) - 1
	if last < 1 || quoted[0] != quoted[last] || quoted[0] != '"' && quoted[0] != '\'' {
		p.fault(start, "the attribute %.60s has no value in quotes", p.bytes(name))
		return
	}
	if start == s.Start || name.Start == name.End || p.name(name) != name {
		p.fault(start, "an attribute of <%.60s> has no valid name, or no space before it", p.bytes(e.tag))
	}
	earlier := p.attributes[max(int(e.firstAttribute), len(p.attributes)-repeatWindow):]
	if slices.ContainsFunc(earlier, func(a attribute) bool { return bytes.Equal(p.bytes(a.name), p.bytes(name)) }) {
		p.fault(start, "the attribute %.60s is given twice", p.bytes(name))
	}
	value := span(int(s.End)-last, int(s.End)-1)
	p.checkEntities(value)
	p.attributes = append(p.attributes, attribute{name, value})
}

func (p *parser) endTag(s text.Span) {
	name := p.name(text.Span{Start: s.Start + 2, End: s.End})
	if rest := trim(p.src, text.Span{Start: name.End, End: s.End}); !p.is(rest, ">") {
		p.fault(s.Start, "the tag </%.60s> is not finished", p.bytes(name))
		s.End = name.End
		p.resume(name.End)
	}
	for depth, index := range slices.Backward(p.open) {
		if e := &p.elements[index]; bytes.Equal(p.bytes(e.tag), p.bytes(name)) {
			p.closeFrom(depth+1, s.Start, true)
			e.content.End, e.span.End = s.Start, s.End
			p.open = p.open[:depth]
			return
		}
	}
	p.fault(s.Start, "</%.60s> closes no open element", p.bytes(name))
}

// closeFrom ends the open elements from depth on, which lack their end tags.
func (p *parser) closeFrom(depth int, offset int32, report bool) {
	for _, index := range slices.Backward(p.open[depth:]) {
		e := &p.elements[index]
		e.unclosed, e.content.End, e.span.End = true, offset, offset
		if report {
			p.fault(e.span.Start, "<%.60s> is never closed", p.bytes(e.tag))
		}
	}
	p.open = p.open[:depth]
}

func (p *parser) characters(s text.Span) {
	if len(p.open) > 0 {
		p.checkEntities(s)
		if at := bytes.Index(p.bytes(s), []byte("]]>")); at >= 0 {
			p.fault(s.Start+int32(at), `"]]>" ends no CDATA section; as text it is written ]]&gt;`)
		}
	} else if s = trim(p.src, s); s.Start < s.End {
		p.advise(s.Start, "Remove it.", "there is text outside the root element: %.30q", p.bytes(s))
	}
}

func (p *parser) comment(s text.Span) {
	body, closed := bytes.CutSuffix(p.bytes(s)[len("<!--"):], []byte("-->"))
	if !closed {
		p.fault(s.Start, "the comment is never closed")
	} else if bytes.Contains(body, []byte("--")) || bytes.HasSuffix(body, []byte("-")) {
		p.fault(s.Start, `XML does not allow "--" inside a comment`)
	}
}

// wellFormedDeclaration follows the production XMLDecl of XML 1.0.
var wellFormedDeclaration = lazyregexp.Compile(`^<\?xml\s+version\s*=\s*(?:"1\.\d*"|'1\.\d*')` +
	`(?:\s+encoding\s*=\s*(?:"[A-Za-z][\w.-]*"|'[A-Za-z][\w.-]*'))?` +
	`(?:\s*standalone\s*=\s*(?:"(?:yes|no)"|'(?:yes|no)'))?\s*\?>`)

// checkDeclaration is for a tag that starts with "<?xml".
func (p *parser) checkDeclaration(start int32) {
	const usual = `<?xml version="1.0" encoding="utf-8"?>`
	if start > 0 {
		p.advise(start, "Remove what is before it, blank lines too.",
			"the XML declaration must be the very first thing in the file")
	} else if !bytes.HasPrefix(p.src, []byte(usual)) && !wellFormedDeclaration.Match(p.src[:min(len(p.src), 256)]) {
		p.advise(start, "Write "+usual+".", "the XML declaration is malformed")
	}
}

// instruction skips <?...?> by hand: the lexer would expect attributes in it.
func (p *parser) instruction(s text.Span) {
	if bytes.EqualFold(p.bytes(s), []byte("<?xml")) {
		p.checkDeclaration(s.Start)
	}
	body, _, closed := bytes.Cut(p.src[s.End:], []byte("?>"))
	if !closed {
		p.fault(s.Start, `"<?" is never closed by "?>"`)
		p.resume(s.Start + 1)
		return
	}
	p.seek(int(s.End) + len(body) + len("?>"))
}

var characterReference = lazyregexp.Compile(`^#([0-9]+|x[0-9a-fA-F]+);`)

func (p *parser) checkEntities(s text.Span) {
	for {
		at := bytes.IndexByte(p.bytes(s), '&')
		if at < 0 {
			return
		}
		s.Start += int32(at) + 1
		name := p.name(s)
		if name.Start == name.End || name.End == s.End || p.src[name.End] != ';' {
			p.checkCharacterReference(s)
			continue
		}
		switch string(p.bytes(name)) {
		case "amp", "lt", "gt", "quot", "apos":
		default:
			p.advise(s.Start-1, "Write the character itself, or its number, such as &#160; for &nbsp;.",
				"XML does not know the entity &%.60s;", p.bytes(name))
		}
	}
}

// checkCharacterReference looks at what follows an "&" that starts no named entity.
func (p *parser) checkCharacterReference(s text.Span) {
	reference := characterReference.FindSubmatch(p.bytes(s))
	if reference == nil {
		p.fault(s.Start-1, `"&" starts no entity; as text it is written &amp;`)
		return
	}
	digits, base := string(reference[1]), 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	if code, err := strconv.ParseInt(digits, base, 32); err != nil || !IsXMLCharacter(rune(code)) {
		p.advise(s.Start-1, "Remove it.", "XML does not allow the character &%.20s", reference[0])
	}
}

// name narrows s to the XML name that it starts with.
func (p *parser) name(s text.Span) text.Span {
	for i, c := range p.bytes(s) {
		starts := c|0x20-'a' < 26 || c == '_' || c == ':' || c >= utf8.RuneSelf
		if !starts && (i == 0 || c != '-' && c != '.' && c-'0' > 9) {
			return text.Span{Start: s.Start, End: s.Start + int32(i)}
		}
	}
	return s
}
