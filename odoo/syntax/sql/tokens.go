// Package sql finds slips in statements for PostgreSQL. It is no parser: it looks at neighbouring tokens, and reports
// only what no statement can have. It knows nothing of Odoo, and never asks a database.
package sql

import (
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// Kind is a class of tokens.
type Kind uint8

// The kinds of token.
const (
	Mark    Kind = iota // one character of punctuation or of an operator
	Name                // a word that is no keyword
	Keyword             // a word that PostgreSQL knows, reserved or not
	Literal             // a number, a string, or a name in quotes
	Hole                // a place that Python or the driver fills
)

// Token is a part of a statement. The zero Token stands for what is before the first one, and after the last.
type Token struct {
	Kind Kind
	// Text is in lower case.
	Text       string
	Start, End int
}

// Statement is a list of tokens.
type Statement []Token

var token = lazyregexp.Compile(`(--.*|/\*(?s:.*?)\*/)` +
	`|('[^']*'|"[^"]*"|\d[\w.]*)` +
	`|(\w*(?:(?:%(?:\(\w+\))?[a-z]|\{[^{}]*\})\w*)+)` +
	`|([\pL_][\pL\pN_]*)` +
	`|\S`)

// Read splits a text into statements. It gives none if the text has forms of quoting that it does not follow.
func Read(text string) (statements []Statement) {
	if strings.ContainsAny(text, `$\`) {
		return nil
	}
	var current Statement
	for _, match := range token.FindAllStringSubmatchIndex(text, -1) {
		found := Token{Text: strings.ToLower(text[match[0]:match[1]]), Start: match[0], End: match[1]}
		isComment, isLiteral, isHole, isWord := match[2] >= 0, match[4] >= 0, match[6] >= 0, match[8] >= 0
		switch {
		case isComment:
			continue
		case found.Text == ";":
			statements, current = append(statements, current), nil
			continue
		case isLiteral:
			found.Kind = Literal
		case isHole:
			found.Kind = Hole
		case isWord && keywords()[found.Text]:
			found.Kind = Keyword
		case isWord:
			found.Kind = Name
		}
		current = append(current, found)
	}
	return append(statements, current)
}

func (s Statement) at(i int) Token {
	if i < 0 || i >= len(s) {
		return Token{}
	}
	return s[i]
}

// is reports whether the token is one of some words or marks, which have blanks between them.
func (t Token) is(words string) bool {
	for word := range strings.FieldsSeq(words) {
		if t.Text == word {
			return true
		}
	}
	return false
}

func (t Token) isWord() bool { return t.Kind == Name || t.Kind == Keyword }

// isQuery reports whether the statement reads or changes rows, or makes a view. Others have too many forms to judge.
func (s Statement) isQuery() bool {
	if s.at(0).is("create") {
		return s.at(1).is("view materialized") || s.at(3).is("view")
	}
	return s.at(0).is("select with update insert delete")
}

// isClosed reports whether each hole stands for a value or for the name of a view, and so brings no table or bracket.
func (s Statement) isClosed() bool {
	for i, token := range s {
		if token.Kind == Hole && !s.at(i-1).is("= < > in view") {
			return false
		}
	}
	return true
}
