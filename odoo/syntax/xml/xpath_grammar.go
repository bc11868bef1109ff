package xml

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// checkGrammar reports where an expression is no XPath 1.0, as libxml2 reads it. The library that we evaluate with
// stops at the first thing that it does not expect, and takes what came before for the whole.
func checkGrammar(expression string) error {
	g := grammar{rest: expression}
	if g.expression(); g.skipSpace() != "" {
		g.fail()
	}
	return g.err
}

type grammar struct {
	rest string
	err  error // the first; nothing is left to read after it
}

var (
	axes = strings.Fields(`ancestor ancestor-or-self attribute child descendant descendant-or-self following
		following-sibling namespace parent preceding preceding-sibling self`)
	nodeTypes = strings.Fields(`comment text processing-instruction node`)
	functions = strings.Fields(`boolean ceiling concat contains count false floor hasclass id lang last local-name name
		namespace-uri normalize-space not number position round starts-with string string-length substring
		substring-after substring-before sum translate true`)
	operators = strings.Fields(`!= <= >= = < > + - * | and or div mod`)
)

func (g *grammar) fail() {
	const shown = 20
	if rest := []rune(g.skipSpace()); len(rest) == 0 {
		g.refuse("it ends too early")
	} else {
		g.refuse("it cannot go on with %q", string(rest[:min(len(rest), shown)]))
	}
}

func (g *grammar) refuse(format string, args ...any) {
	if g.err == nil {
		g.err = fmt.Errorf("%w: %s", ErrGrammar, fmt.Sprintf(format, args...))
	}
	g.rest = ""
}

func (g *grammar) skipSpace() string {
	g.rest = strings.TrimLeft(g.rest, " \t\r\n")
	return g.rest
}

func (g *grammar) take(sign string) (found bool) {
	g.rest, found = strings.CutPrefix(g.skipSpace(), sign)
	return found
}

func (g *grammar) expect(sign string) {
	if !g.take(sign) {
		g.fail()
	}
}

// name takes one without a prefix, or gives "".
func (g *grammar) name() string {
	end := strings.IndexFunc(g.rest+" ", func(c rune) bool {
		return c < utf8.RuneSelf && !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_.-", c)
	})
	if end == 0 || strings.ContainsRune("0123456789.-", rune(g.rest[0])) {
		return ""
	}
	name := g.rest[:end]
	g.rest = g.rest[end:]
	return name
}

func (g *grammar) expression() {
	for more := true; more; more = slices.ContainsFunc(operators, g.take) {
		for g.take("-") {
		}
		g.operand()
	}
}

func (g *grammar) operand() {
	switch {
	case g.primary():
		g.predicates()
	case g.take("/"):
		for g.take("/") {
			if g.skipSpace() == "" {
				g.fail()
			}
		}
		if g.rest == "" || strings.ContainsRune("])|=!<>,+", rune(g.rest[0])) {
			return // the document itself
		}
		g.step()
	default:
		g.step()
	}
	for g.take("//") || g.take("/") {
		g.step()
	}
}

// primary takes a literal, a number, a call or an expression in brackets, if one comes next.
func (g *grammar) primary() bool {
	start := g.skipSpace()
	switch number := strings.TrimPrefix(start, "."); {
	case start == "":
		return false
	case start[0] == '\'' || start[0] == '"':
		_, g.rest, _ = strings.Cut(start[1:], start[:1])
	case number != "" && unicode.IsDigit(rune(number[0])):
		if g.rest = strings.TrimLeft(number, "0123456789."); g.rest != "" && (g.rest[0] == 'e' || g.rest[0] == 'E') {
			g.rest = strings.TrimLeft(g.rest[1:], "+-0123456789")
		}
	case g.take("("):
		g.expression()
		g.expect(")")
	default:
		name := g.name()
		if name == "" || slices.Contains(nodeTypes, name) || !g.take("(") {
			g.rest = start
			return false
		}
		if !slices.Contains(functions, name) {
			g.refuse("there is no function %s", name)
		}
		g.arguments()
	}
	return true
}

func (g *grammar) arguments() {
	if g.take(")") {
		return
	}
	for more := true; more; more = g.take(",") {
		g.expression()
	}
	g.expect(")")
}

func (g *grammar) step() {
	if g.take("..") || g.take(".") {
		return
	}
	if start := g.rest; !g.take("@") {
		if axis := g.name(); !slices.Contains(axes, axis) || !g.take("::") {
			g.rest = start
		}
	}
	if g.take("{") { // lxml's way to write a namespace
		_, g.rest, _ = strings.Cut(g.rest, "}")
	}
	if !g.take("*") {
		g.nameTest()
	}
	g.predicates()
}

func (g *grammar) nameTest() {
	name := g.name()
	switch {
	case name == "":
		g.fail()
	case strings.HasPrefix(g.rest, ":") && !strings.HasPrefix(g.rest, "::"):
		if g.rest = g.rest[1:]; !g.take("*") && g.name() == "" {
			g.fail()
		} else if g.take("(") {
			g.arguments()
		}
	case slices.Contains(nodeTypes, name) && g.take("("):
		g.arguments()
	}
}

func (g *grammar) predicates() {
	for g.take("[") {
		g.expression()
		g.expect("]")
	}
}
