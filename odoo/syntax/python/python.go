// Package python reads the declarations of a Python file: imports, classes,
// their assignments and methods, with literal arguments.
//
// It works on one file's decoded text. It opens no file, runs nothing, infers
// no type and knows nothing of Odoo. In a function's body it follows only
// brackets, strings and block headers. Damage is reported as a problem and
// costs only the statement that it is in.
package python

import "oduit-ls/odoo/text"

// MaxDepth is the deepest nesting of brackets, which is also Python's own limit.
const MaxDepth = 200

// maxProblems ends the reading of what is hardly Python. Each recovery may
// have looked as far as the end, so this also keeps the time linear.
const maxProblems = 50

// File is what runs when a file is imported, each list in the file's order.
type File struct {
	Imports     []Import
	Classes     []*Class
	Assignments []Assignment
	Functions   []Function
	Problems    []text.Problem
}

// Lines is a range of lines, from 1, with both ends included.
type Lines struct{ First, Last int }

// Hold reports whether a line is among them.
func (l Lines) Hold(line int) bool { return l.First <= line && line <= l.Last }

// Import binds one name.
type Import struct {
	Level  int    // the leading dots of a relative import
	Module string // dotted; empty in "from . import x"
	Name   string // empty in "import x"; "*" for all
	Alias  string
	Line   int
}

// Class is a class statement outside any function or class.
type Class struct {
	Name        string
	NameSpan    text.Span
	Lines       Lines  // from the class keyword to the last statement
	Indent      string // of its body; empty if that is on the header's line
	BodyLine    int    // its first line after any docstring
	Bases       []Value
	Decorators  []Value
	Assignments []Assignment
	Methods     []Function
	// Broken lists the assignments that could not be read, by their target.
	Broken []string
}

// Assignment binds one plain name; a chain gives one for each.
type Assignment struct {
	Name     string
	NameSpan text.Span
	Lines    Lines
	Value    Value
	// Nested is set inside an if, a try or the like, and after a header's colon.
	Nested bool
}

// Function is a def statement.
type Function struct {
	Name       string
	NameSpan   text.Span
	Lines      Lines     // from the def keyword to the last statement
	Span       text.Span // the same, in bytes
	Decorators []Value
}

func span(start, end int) text.Span { return text.Span{Start: int32(start), End: int32(end)} }
