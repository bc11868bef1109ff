package python

import (
	"fmt"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// margin is the indentation of a line, measured twice: with a tab reaching to the next multiple of 8, and with a tab
// as one character. Python refuses a file in which the two measures disagree about the blocks.
type margin struct{ columns, characters int }

func (p *parser) marginOf(l *line) margin {
	m := margin{columns: l.indent}
	for at := l.start - 1; at >= 0 && (p.src[at] == ' ' || p.src[at] == '\t'); at-- {
		m.characters++
	}
	return m
}

func (p *parser) nextIsDeeperThan(outer margin) bool {
	return p.more && p.nextLine.indent > outer.columns
}

// nextWord returns the name or keyword that the next line starts with, and its span.
func (p *parser) nextWord() (string, text.Span) {
	start := p.nextLine.start
	end := skipName(p.src, start)
	return p.source[start:end], span(start, max(end, start+1))
}

func (p *parser) reportIndentation() {
	_, where := p.nextWord()
	p.report(Error{where, "the indentation matches no block above",
		"Indent it as its block is; blanks and tabs differ."})
}

// eachLine calls read for the lines of a block, which is all that is deeper than outer and should be at level.
// Lines that are indented wrongly stay in the block.
func (p *parser) eachLine(outer, level margin, read func()) {
	previous := level
	for p.nextIsDeeperThan(outer) {
		found := p.marginOf(&p.nextLine)
		if found != level && found != previous || found.characters <= outer.characters {
			p.reportIndentation()
		}
		if found.columns < level.columns {
			level = found
		}
		previous = found
		p.readLine()
		read()
	}
}

func (p *parser) statements(outer, level margin) (body []ast.Stmt) {
	p.eachLine(outer, level, func() { body = p.statementsOfLine(body) })
	return body
}

// indented calls read if a block follows the current line, and passes over a block that is too deep.
func (p *parser) indented(read func(outer, level margin)) {
	outer := p.marginOf(&p.line)
	if !p.nextIsDeeperThan(outer) {
		where := span(p.line.start, p.lastEnd)
		if p.more {
			_, where = p.nextWord()
		}
		p.fail(where, "an indented block is expected here",
			"Indent the line, with the same blanks or tabs as the others.")
		return
	}
	if p.blocks+1 >= maxIndentation {
		_, where := p.nextWord()
		p.report(Error{
			where, fmt.Sprintf("blocks are nested deeper than the limit of %d", maxIndentation-1),
			"Move the inner blocks into a function.",
		})
		for p.nextIsDeeperThan(outer) {
			p.readLine()
		}
		return
	}
	p.blocks++
	p.descend()
	read(outer, p.marginOf(&p.nextLine))
	p.ascend()
	p.blocks--
}

func (p *parser) indentedStatements() (body []ast.Stmt) {
	p.indented(func(outer, level margin) { body = p.statements(outer, level) })
	return body
}

// colon reads the end of a header. If something else is there, it passes the rest of the line.
func (p *parser) colon() {
	if p.take(":") {
		return
	}
	if p.atEnd() {
		p.fail(p.tokens[max(p.position-1, 0)].span(), "a colon is missing", "End the line with a colon.")
	}
	p.unexpectedInCondition()
	p.skipRest()
}

// block reads the colon of a header and the statements that belong to it.
func (p *parser) block() []ast.Stmt {
	if p.colon(); p.atEnd() {
		return p.indentedStatements()
	}
	body := p.simpleStatements(nil)
	if p.failed && p.nextIsDeeperThan(p.marginOf(&p.line)) {
		body = append(body, p.indentedStatements()...)
	}
	return body
}

// clause starts the next line if it goes on with the statement at level, by that keyword.
func (p *parser) clause(level margin, keyword string) bool {
	if !p.more || p.nextLine.indent != level.columns {
		return false
	}
	if word, _ := p.nextWord(); word != keyword {
		return false
	}
	if p.marginOf(&p.nextLine) != level {
		p.reportIndentation()
	}
	p.readLine()
	return true
}

// optionalBlock reads a clause that is only a keyword and a block, if it follows.
func (p *parser) optionalBlock(level margin, keyword string) []ast.Stmt {
	if !p.clause(level, keyword) {
		return nil
	}
	p.advance()
	return p.block()
}

// badStatement passes the rest of the line, and keeps the block under it.
func (p *parser) badStatement() ast.Stmt {
	start, bad := p.token.start, &ast.BadStmt{}
	p.lastEnd = start
	p.skipRest()
	if p.nextIsDeeperThan(p.marginOf(&p.line)) {
		bad.Body = p.indentedStatements()
	}
	bad.Span = p.from(start)
	return bad
}
