// Package python reads Python source in two depths. Scan gives the outline that the index keeps of every file:
// imports, classes, their assignments and methods, with literal arguments. It passes over the bodies of functions.
// Parse gives the whole tree of a file that is asked about. Both use the same tokens and logical lines.
//
// The package works on one file's decoded text. It opens no file, runs nothing, infers no type and knows nothing of
// Odoo. Damage is reported, and costs only the statement that it is in.
package python

import (
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// MaxDepth is the deepest nesting of brackets, which is also Python's own limit.
const MaxDepth = 200

// maxProblems ends the reading of what is hardly Python. Each recovery may
// have looked as far as the end, so this also keeps the time linear.
const maxProblems = 50

// File is the outline of a file: what runs when it is imported, each list in the order in which that happens.
// So a class that is nested in another comes before it.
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

// Class is a class statement outside any function.
type Class struct {
	Outer       *Class // the class in whose body it stands, if any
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
	// Header is the text between the name and the colon, which starts with the parameters.
	Header string
}

// Parameters parses the Header. It is false if that cannot be read, as for a function that no def has made.
func (f *Function) Parameters() (parameters []*ast.Arg, ok bool) {
	module, faults := Parse([]byte("def f" + f.Header + ": pass"))
	if len(faults) > 0 || len(module.Body) != 1 {
		return nil, false
	}
	definition, isFunction := module.Body[0].(*ast.FunctionDef)
	if !isFunction {
		return nil, false
	}
	return definition.Args, true
}

// Body parses the function alone, in the text of its file. Its spans count from the start of the function.
// It is empty if the function has no span, or the text has changed since it was scanned.
func (f *Function) Body(src []byte) []ast.Stmt {
	if int(f.Span.End) > len(src) {
		return nil
	}
	module, _ := Parse(src[f.Span.Start:f.Span.End])
	if len(module.Body) > 0 {
		if definition, isFunction := module.Body[0].(*ast.FunctionDef); isFunction {
			return definition.Body
		}
	}
	return nil
}

func span(start, end int) text.Span { return text.Span{Start: int32(start), End: int32(end)} }
