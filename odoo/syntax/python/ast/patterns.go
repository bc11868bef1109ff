package ast

// Match is a match statement.
type Match struct {
	stmt
	Subject Expr
	Cases   []*MatchCase
}

// MatchCase is case pattern if guard, with its block.
type MatchCase struct {
	node
	Pattern Pattern
	Guard   Expr
	Body    []Stmt
}

// MatchValue is a literal or a dotted name. CPython calls it MatchSingleton if that is True, False or None.
type MatchValue struct {
	pattern
	Value Expr
}

// MatchSequence is [patterns], or the same with round brackets or none.
type MatchSequence struct {
	pattern
	Patterns []Pattern
}

// MatchMapping is {key: pattern, **rest}.
type MatchMapping struct {
	pattern
	Keys     []Expr
	Patterns []Pattern
	Rest     Ident
}

// MatchClass is class(patterns, attr=pattern).
type MatchClass struct {
	pattern
	Class       Expr
	Patterns    []Pattern
	KwdAttrs    []Ident
	KwdPatterns []Pattern
}

// MatchStar is *name. For *_ the name is empty.
type MatchStar struct {
	pattern
	Name Ident
}

// MatchAs is pattern as name, or a name alone. For _ the name is empty.
type MatchAs struct {
	pattern
	Pattern Pattern
	Name    Ident
}

// MatchOr is patterns joined by "|".
type MatchOr struct {
	pattern
	Patterns []Pattern
}
