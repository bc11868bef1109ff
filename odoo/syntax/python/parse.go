package python

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// MaxNesting limits how deep the nodes of a tree lie in each other. Each link of a chain such as a+b+c, a.b.c or
// if-elif-elif is one level. Python 3.11 gives up at about 3,000.
const MaxNesting = 5000

// Error is a reason why Python would refuse a text.
type Error struct {
	Span    text.Span
	Message string
	Remedy  string
}

// parser builds a tree, one logical line at a time. It never stops at an error: it notes the first one of the line,
// puts a BadExpr or an empty name where something is missing, and reads on.
type parser struct {
	src    []byte
	source string // a copy of src, which the names and values of the tree share

	lines    *splitter
	line     line // the one whose tokens are being read
	nextLine line
	more     bool // whether there is a next line
	blocks   int  // how many blocks are open

	tokens   []lexeme // of the line, or of a field in an f-string; the last is an endToken
	position int
	token    lexeme // tokens[position]
	lastEnd  int    // where the last token that was read ends
	lexed    int    // how far the text was searched for comments

	depth    int // of the node that is being read
	deepest  int // the depth of the deepest node in the chain that is being read
	brackets int
	fields   int // how many fields of f-strings have their expression open

	lastBareTuple *ast.Tuple // the last tuple without brackets that was read

	failed   bool // whether the line has its error
	errors   []Error
	comments []text.Span
	newer    []ast.FormUse
}

// Parse reads a file of Python 3.7 to 3.14, and accepts what any of them would; Module.Newer lists what some lack.
// It always returns a tree, which holds what could be read of a broken statement too. There is at most one error for
// each statement, and after 50 the rest of the file is not read. For the errors that Python finds only after parsing,
// see CompileErrors.
func Parse(src []byte) (*ast.Module, []Error) {
	p := newParser(src)
	p.lines = newSplitter(src)
	p.lines.at = p.lexed
	p.nextLine, p.more = p.lines.next()
	module := &ast.Module{Body: p.statements(margin{-1, -1}, margin{})}
	if len(p.errors) <= maxProblems {
		p.failed = false
		p.lexGap(len(src))
	}
	module.Span, module.Comments, module.Newer = span(0, len(src)), p.comments, p.newer
	return module, p.sortedErrors()
}

// ParseExpression reads a text that is one expression, as eval does. White space and line breaks may be anywhere
// between its tokens. The result is never nil, and there is at most one error.
func ParseExpression(src []byte) (ast.Expr, []Error) {
	p := newParser(src)
	p.startTokens(p.lex(nil, p.lexed, len(src)))
	if p.atEnd() {
		p.fail(span(0, len(src)), "the expression is empty", "Write an expression, or remove it.")
	}
	value := p.tupleOf(p.expression)
	if !p.atEnd() {
		p.unexpectedInCondition()
	}
	p.lexGap(len(src))
	return value, p.errors[:min(len(p.errors), 1)]
}

const byteOrderMark = "\uFEFF"

func newParser(src []byte) *parser {
	p := &parser{src: src, source: string(src)}
	if strings.HasPrefix(p.source, byteOrderMark) {
		p.lexed = len(byteOrderMark)
	}
	if at := bytes.IndexByte(src, 0); at >= 0 {
		p.report(Error{span(at, at+1), "Python does not allow a NUL character",
			"Remove it, and save the file as UTF-8."})
	}
	return p
}

func (p *parser) sortedErrors() []Error {
	slices.SortStableFunc(p.errors, func(a, b Error) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(p.errors, func(a, b Error) bool { return a.Span.Start == b.Span.Start })
}

// report adds an error, and ends the reading of the file when there are too many.
func (p *parser) report(err Error) {
	if len(p.errors) == maxProblems {
		err.Message = fmt.Sprintf("there are more than %d syntax errors; the rest of the file is not read", maxProblems)
		err.Remedy = "Correct the errors above."
		p.more = false
	}
	if len(p.errors) <= maxProblems {
		p.errors = append(p.errors, err)
	}
}

// fail reports an error if it is the first of its line. Later ones mostly follow from the first.
func (p *parser) fail(where text.Span, message, remedy string) {
	if !p.failed {
		p.failed = true
		p.report(Error{where, message, remedy})
	}
}

// unexpected fails at the current token, which no rule of the grammar accepts.
func (p *parser) unexpected() {
	switch {
	case p.failed:
	case p.token.isCloser() && p.brackets == 0:
		p.fail(p.token.span(), fmt.Sprintf("%q closes no bracket of its kind", p.token.text[0]),
			"Make the brackets pair.")
	case !p.atEnd():
		p.fail(p.token.span(), fmt.Sprintf("invalid syntax at %.30q", p.token.text),
			"Look for a missing comma, operator or bracket before it.")
	case p.position == 0:
		p.fail(p.token.span(), "an expression is missing", "Write one.")
	default:
		last := p.tokens[p.position-1]
		p.fail(last.span(), fmt.Sprintf("the statement ends in %.30s", last.text),
			"Finish it, or put it in brackets to go on in the next line.")
	}
}

// unexpectedInCondition is unexpected for a place where "=" is most likely meant to compare.
func (p *parser) unexpectedInCondition() {
	if p.at("=") {
		p.fail(p.token.span(), "a comparison takes ==", "Write == in place of =.")
	}
	p.unexpected()
}

func (p *parser) startTokens(tokens []lexeme) {
	p.tokens = tokens
	p.moveTo(0)
}

func (p *parser) moveTo(position int) { p.position, p.token = position, p.tokens[position] }

func (p *parser) advance() {
	if !p.atEnd() {
		p.lastEnd = p.token.end
		p.moveTo(p.position + 1)
	}
}

// skipRest gives up the tokens that are left.
func (p *parser) skipRest() {
	for !p.atEnd() {
		p.advance()
	}
}

// peek returns the token that lies so many after the current one.
func (p *parser) peek(ahead int) *lexeme { return &p.tokens[min(p.position+ahead, len(p.tokens)-1)] }

func (p *parser) at(written string) bool { return p.token.text == written }

func (p *parser) atEnd() bool { return p.token.kind == endToken }

func (p *parser) take(written string) bool {
	if p.token.text != written {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(written string) {
	if !p.take(written) {
		p.unexpected()
	}
}

// from returns the span from start to the end of what has been read.
func (p *parser) from(start int) text.Span { return span(start, max(start, p.lastEnd)) }

// missing fails at the current token, and returns the empty span before it.
func (p *parser) missing() text.Span {
	p.unexpected()
	p.lastEnd = p.token.start
	return span(p.lastEnd, p.lastEnd)
}

func (p *parser) ident() ast.Ident {
	if p.token.kind == keywordToken {
		p.fail(p.token.span(), fmt.Sprintf("%s is a keyword of Python and cannot be a name", p.token.text),
			"Choose another name, or add the one that is missing before it.")
	}
	if p.token.kind != nameToken {
		return ast.Ident{Span: p.missing()}
	}
	name := ast.Ident{Name: p.token.text, Span: p.token.span()}
	p.advance()
	return name
}

// descend notes that the nodes read until ascend lie one level deeper. Past the limit it gives up the line, which
// ends every recursion.
func (p *parser) descend() {
	p.depth++
	p.reach(p.depth)
}

func (p *parser) ascend() { p.depth-- }

func (p *parser) reach(depth int) {
	p.deepest = max(p.deepest, depth)
	if depth > MaxNesting {
		p.fail(p.token.span(), fmt.Sprintf("the code is nested or chained deeper than the limit of %d", MaxNesting),
			"Split it into several statements.")
		p.skipRest()
	}
}

// startChain begins a chain such as a.b.c, in which each link pushes all that was read before it one level down.
// Its result is for endChain.
func (p *parser) startChain() (outer int) {
	outer, p.deepest = p.deepest, p.depth
	return outer
}

func (p *parser) addLink() { p.reach(p.deepest + 1) }

func (p *parser) endChain(outer int) { p.deepest = max(p.deepest, outer) }
