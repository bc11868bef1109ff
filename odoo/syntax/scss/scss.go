// Package scss lists what a style sheet in SCSS defines and uses outside its own blocks: variables, mixins and imports.
// It builds no tree, evaluates nothing, and knows nothing of Odoo.
package scss

import (
	"bytes"
	"strings"

	"oduit-ls/odoo/text"
)

// Action is what a Step does with its name.
type Action uint8

// The actions.
const (
	Define Action = iota
	Use
	Import
)

// Step is one thing that the compiler meets.
type Step struct {
	Action Action
	// Named is a variable with its "$", a mixin, or the path of an import.
	text.Named
	// IsUnsure is set for a use that the compiler may reach later or never, as in a mixin or under a condition.
	IsUnsure bool
	// Fallback is, for a use in a value with !default, the variable that gets the value unless it has one.
	Fallback string
}

// Key is the name by which the compiler knows a variable or a mixin: to it, "_" and "-" are the same.
func Key(name string) string { return strings.ReplaceAll(name, "_", "-") }

// File is the outline of a style sheet.
type File struct {
	// Steps are in the order in which the compiler takes them, so a variable is defined after its value is read.
	Steps []Step
	// Unpaired is a brace without its partner. It is empty if there is none.
	Unpaired text.Span
}

// block is what lies between two braces.
type block struct {
	opening  int
	locals   []string
	isUnsure bool
	// isGlobal is set as long as only conditions and loops lie around the block.
	isGlobal bool
}

type scanner struct {
	*File
	src    []byte
	blocks []block
	// locals counts, for each variable, the open blocks that have their own.
	locals map[string]int
	// These are the variables and the strings of the statement that is being read.
	variables, strings []text.Span
}

// Scan reads a style sheet. It keeps no reference to the text.
func Scan(src []byte) *File {
	s := &scanner{File: new(File), src: src, blocks: []block{{isGlobal: true}}, locals: map[string]int{}}
	for at := 0; at < len(src); {
		start := s.skipBlank(at)
		end := s.statementEnd(start)
		s.statement(start, end)
		at = end + 1
	}
	if len(s.blocks) > 1 && s.Unpaired.End == 0 {
		s.Unpaired = spanOf(s.blocks[1].opening, s.blocks[1].opening+1)
	}
	return s.File
}

func spanOf(start, end int) text.Span { return text.Span{Start: int32(start), End: int32(end)} }

func (s *scanner) named(span text.Span) text.Named {
	return text.Named{Text: string(s.src[span.Start:span.End]), Span: span}
}

// statement reads the text up to a semicolon or a brace, which is at end.
func (s *scanner) statement(start, end int) {
	keyword, afterKeyword := "", start
	if start < end && s.src[start] == '@' {
		afterKeyword = s.nameEnd(start + 1)
		keyword = string(s.src[start+1 : afterKeyword])
	}
	opens := end < len(s.src) && s.src[end] == '{'
	if opens {
		s.open(keyword, end)
	}
	nameStart := s.skipSpace(afterKeyword)
	name := s.named(spanOf(nameStart, s.nameEnd(nameStart)))
	switch {
	case keyword == "import":
		for _, path := range s.strings {
			s.Steps = append(s.Steps, Step{Action: Import, Named: s.named(path)})
		}
	case keyword == "mixin" || keyword == "function":
		s.signature(keyword, name)
	case keyword == "each" || keyword == "for":
		s.loop()
	case keyword == "" && len(s.variables) > 0 && int(s.variables[0].Start) == start && s.isFollowedBy(s.variables[0], ':'):
		s.assignment(s.src[start:end])
	default:
		if keyword == "include" && name.Text != "" {
			s.Steps = append(s.Steps, Step{Action: Use, Named: name, IsUnsure: s.top().isUnsure})
		}
		s.use(s.variables, Step{IsUnsure: keyword == "if" || keyword == "else" || bytes.Contains(s.src[start:end], []byte("if("))})
	}
	if end < len(s.src) && s.src[end] == '}' {
		s.close(end)
	}
}

func (s *scanner) top() *block { return &s.blocks[len(s.blocks)-1] }

func (s *scanner) open(keyword string, at int) {
	isControl := keyword == "if" || keyword == "else" || keyword == "each" || keyword == "for" || keyword == "while"
	isDeferred := keyword == "mixin" || keyword == "function"
	s.blocks = append(s.blocks, block{
		opening: at, isUnsure: s.top().isUnsure || isControl || isDeferred, isGlobal: s.top().isGlobal && isControl,
	})
}

func (s *scanner) close(at int) {
	if len(s.blocks) == 1 {
		if s.Unpaired.End == 0 {
			s.Unpaired = spanOf(at, at+1)
		}
		return
	}
	for _, key := range s.top().locals {
		s.locals[key]--
	}
	s.blocks = s.blocks[:len(s.blocks)-1]
}

func (s *scanner) declareLocal(variable text.Span) {
	key := Key(s.named(variable).Text)
	s.top().locals = append(s.top().locals, key)
	s.locals[key]++
}

// use notes those of some variables that are neither local nor the name of an argument.
func (s *scanner) use(variables []text.Span, like Step) {
	for _, variable := range variables {
		step := Step{Use, s.named(variable), like.IsUnsure || s.top().isUnsure, like.Fallback}
		if s.locals[Key(step.Text)] == 0 && !s.isFollowedBy(variable, ':') {
			s.Steps = append(s.Steps, step)
		}
	}
}

func (s *scanner) assignment(written []byte) {
	target, like := s.named(s.variables[0]), Step{IsUnsure: bytes.Contains(written, []byte("if("))}
	if bytes.Contains(written, []byte("!default")) {
		like.Fallback = target.Text
	}
	s.use(s.variables[1:], like)
	if s.top().isGlobal || bytes.Contains(written, []byte("!global")) {
		s.Steps = append(s.Steps, Step{Action: Define, Named: target})
	} else {
		s.declareLocal(target.Span)
	}
}

// signature reads the head of a mixin or a function. A parameter follows a bracket or a comma.
func (s *scanner) signature(keyword string, name text.Named) {
	if keyword == "mixin" {
		s.Steps = append(s.Steps, Step{Action: Define, Named: name})
	}
	for i, variable := range s.variables {
		if before := bytes.TrimRight(s.src[:variable.Start], " \t\r\n"); bytes.HasSuffix(before, []byte(":")) {
			s.use(s.variables[i:i+1], Step{})
		} else {
			s.declareLocal(variable)
		}
	}
}

// loop reads the head of @each or @for, whose own variables stand before the word "in" or "from".
func (s *scanner) loop() {
	for i, variable := range s.variables {
		if !s.isFollowedBy(variable, ',') {
			s.use(s.variables[i+1:], Step{})
			for _, own := range s.variables[:i+1] {
				s.declareLocal(own)
			}
			return
		}
	}
}

func (s *scanner) isFollowedBy(span text.Span, character byte) bool {
	next := s.skipSpace(int(span.End))
	return next < len(s.src) && s.src[next] == character
}
