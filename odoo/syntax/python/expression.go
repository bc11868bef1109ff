package python

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/text"
)

// valueParser reads tokens of src up to its end. After a fault it sees only the end.
type valueParser struct {
	src     []byte
	token   token
	lastEnd int
	depth   int
	stack   []Value // the items of the open brackets

	fault   string
	faultAt int
}

func (p *valueParser) reset(src []byte, start int) {
	*p = valueParser{src: src, token: tokenAt(src, start), stack: p.stack[:0]}
}

func (p *valueParser) advance() { p.lastEnd, p.token = p.token.end, tokenAt(p.src, p.token.end) }

func (p *valueParser) bytes() []byte { return p.src[p.token.start:p.token.end] }

func (p *valueParser) at(word string) bool { return string(p.bytes()) == word }

func (p *valueParser) atEnd() bool { return p.token.kind == endToken }

func (p *valueParser) take(word string) bool {
	found := p.at(word)
	if found {
		p.advance()
	}
	return found
}

func (p *valueParser) fail(message string) {
	if p.fault == "" {
		p.fault, p.faultAt = message, min(p.token.start, len(p.src))
	}
	p.token = token{endToken, len(p.src), len(p.src)}
}

func (p *valueParser) unexpected() {
	if p.atEnd() {
		p.fail("the statement is not complete")
	} else {
		p.fail(fmt.Sprintf("invalid syntax at %.30q", p.bytes()))
	}
}

func (p *valueParser) expect(word string) {
	if !p.take(word) {
		p.unexpected()
	}
}

func (p *valueParser) name() string {
	if p.token.kind != nameToken || reserved[string(p.bytes())] {
		p.unexpected()
		return ""
	}
	defer p.advance()
	return string(p.bytes())
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Precedence does not matter here, so comprehensions and conditionals read as operators.
var (
	reserved = wordSet("and as assert async break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with")
	prefixes = wordSet("- + ~ * ** not await")
	infixes  = wordSet("+ - * / // % ** @ & | ^ << >> < > <= >= == != := and or in is if else for")
)

// ParseLiteral reads a text that is one expression, such as a manifest.
func ParseLiteral(src []byte) (Value, *text.Problem) {
	lines := newSplitter(src)
	only, found := lines.next()
	if !found {
		return Value{}, &text.Problem{Line: 1, Message: "the file is empty"}
	} else if only.fault != "" {
		return Value{}, &text.Problem{Line: only.faultLine, Message: only.fault}
	}
	var p valueParser
	p.reset(src, only.start)
	value := p.expression()
	if !p.atEnd() {
		p.unexpected()
	}
	if p.fault != "" {
		return Value{}, &text.Problem{Line: 1 + countNewlines(src[:p.faultAt]), Message: p.fault}
	}
	return value, nil
}

// expressions reads one expression, or a tuple without brackets.
func (p *valueParser) expressions() Value {
	first := p.expression()
	if !p.at(",") {
		return first
	}
	items := []Value{first}
	for p.take(",") && !p.atEnd() && !p.at("=") && !p.at(";") {
		items = append(items, p.expression())
	}
	return Value{Kind: Tuple, Span: span(int(first.Span.Start), p.lastEnd), Items: items}
}

func (p *valueParser) expression() Value {
	start := p.token.start
	value := p.operand()
	for p.takeInfix() {
		p.operand()
		value = Value{Kind: Computed, Span: span(start, p.lastEnd)}
	}
	return value
}

func (p *valueParser) takeInfix() bool {
	switch {
	case p.at(",") || p.at(")"):
		return false
	case p.take("not"):
		p.expect("in")
	case p.take("async"):
		p.expect("for")
	case infixes[string(p.bytes())]:
		p.advance()
	default:
		return false
	}
	return true
}

func (p *valueParser) operand() Value {
	start := p.token.start
	for p.token.kind != stringToken {
		if p.take("lambda") {
			p.skipUntil(":")
		} else if prefixes[string(p.bytes())] {
			p.advance()
		} else {
			break
		}
	}
	prefix := strings.TrimSpace(string(p.src[start:p.token.start]))
	value := p.trailers(p.atom())
	if value.Kind == Number && (prefix == "-" || prefix == "+") {
		value.Text = prefix + value.Text
	} else if prefix != "" {
		value = Value{Kind: Computed}
	}
	value.Span = span(start, max(start, p.lastEnd))
	return value
}

// skipUntil passes the first such sign that is outside brackets.
func (p *valueParser) skipUntil(sign string) {
	for depth := 0; !p.atEnd() && (depth > 0 || !p.at(sign)); p.advance() {
		if c := p.src[p.token.start]; closerOf[c] != 0 {
			depth++
		} else if isCloser(c) {
			depth--
		}
	}
	p.expect(sign)
}

var constants = map[string]Kind{"True": True, "False": False, "None": None, "...": Computed}

func (p *valueParser) atom() Value {
	switch {
	case p.token.kind == stringToken:
		return p.strings()
	case p.token.kind == numberToken:
		defer p.advance()
		return Value{Kind: Number, Text: string(p.bytes())}
	case p.take("("):
		value, commas := p.display(Tuple, ")")
		if len(value.Items) == 1 && commas == 0 {
			return value.Items[0]
		}
		return value
	case p.take("["):
		value, _ := p.display(List, "]")
		return value
	case p.take("{"):
		value, _ := p.display(Set, "}")
		return value
	}
	if kind, constant := constants[string(p.bytes())]; constant {
		p.advance()
		return Value{Kind: kind}
	}
	return Value{Kind: Name, Text: p.name()}
}

func (p *valueParser) strings() Value {
	parts, kind := make([]string, 0, 1), String
	for ; p.token.kind == stringToken; p.advance() {
		if prefix, _ := stringParts(p.bytes()); isFormatted(prefix) {
			kind = Computed
		} else {
			parts = append(parts, unquote(p.bytes()))
		}
	}
	if kind == Computed {
		return Value{Kind: Computed}
	}
	return Value{Kind: String, Text: strings.Join(parts, "")}
}

func (p *valueParser) trailers(value Value) Value {
	// A longer name is nobody's declaration, and building it would be quadratic.
	const maxNameLength = 1000
	for {
		switch {
		case p.take("."):
			if attribute := p.name(); value.Kind == Name && len(value.Text) < maxNameLength {
				value.Text += "." + attribute
			} else {
				value = Value{Kind: Computed}
			}
		case p.take("("):
			call, _ := p.display(Call, ")")
			if call.Text = value.Text; value.Kind != Name {
				call = Value{Kind: Computed}
			}
			value = call
		case p.take("["):
			// A subscripted name stays that name: fields.Id[int] is a fields.Id.
			if p.skipUntil("]"); value.Kind != Name || !p.at("(") {
				value = Value{Kind: Computed}
			}
		default:
			return value
		}
	}
}

// display reads the items between brackets.
func (p *valueParser) display(kind Kind, closer string) (value Value, commas int) {
	if p.depth++; p.depth > MaxDepth {
		p.fail(fmt.Sprintf("brackets are nested deeper than the limit of %d", MaxDepth))
	}
	base, pairs := len(p.stack), 0
	for !p.atEnd() && !p.at(closer) {
		starred := p.at("*") || p.at("**")
		item := p.expression()
		item.Starred = starred
		if kind == Call && item.Kind == Name && p.take("=") {
			keyword := item.Text
			item = p.expression()
			item.Keyword = keyword
		}
		p.stack = append(p.stack, item)
		if kind == Set && p.take(":") {
			item = p.expression()
			p.stack, pairs = append(p.stack, item), pairs+1
		}
		if !p.take(",") {
			break
		}
		commas++
		// The target of a comprehension may end in a comma: for a, in b.
		if item.Kind == Computed {
			p.take("in")
		}
	}
	p.expect(closer)
	p.depth--
	value = Value{Kind: kind, Items: slices.Clone(p.stack[base:])}
	p.stack = p.stack[:base]
	if kind == Set && (pairs > 0 || len(value.Items) == 0) {
		if value.Kind = Dict; pairs*2 != len(value.Items) {
			value = Value{Kind: Computed}
		}
	}
	return value, commas
}
