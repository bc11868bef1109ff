// Package ast declares the nodes of a Python syntax tree. They have the names,
// the parts and the spans of the nodes in CPython's module ast. A child that
// the source leaves out is nil. Nothing here reads text.
package ast

import "oduit-ls/odoo/text"

// Node is any part of a tree.
type Node interface {
	// Where is the node's span in the text that was parsed.
	Where() text.Span
}

// Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

// Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

// Pattern is the pattern of a case in a match statement.
type Pattern interface {
	Node
	isPattern()
}

type node struct{ Span text.Span }

func (n *node) Where() text.Span { return n.Span }

type (
	expr    struct{ node }
	stmt    struct{ node }
	pattern struct{ node }
)

func (*expr) isExpr()       {}
func (*stmt) isStmt()       {}
func (*pattern) isPattern() {}

// Ident is a name that is no expression, such as that of a function or an attribute.
// Its Name is empty if the source has none.
type Ident struct {
	Name string
	Span text.Span
}

// Module is a whole file.
type Module struct {
	node
	Body []Stmt
	// Comments are in the order of the file, each from its "#" to the end of its line.
	Comments []text.Span
	// Newer lists the syntax that Python 3.7 does not have. In a file with errors, it is a guess.
	Newer []FormUse
}
