package python

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/support/scratch"
	"oduit-ls/odoo/text"
)

var (
	assignmentLists scratch.Pool[Assignment]
	functionLists   scratch.Pool[Function]
)

type scanner struct {
	src    []byte
	lines  *splitter
	parser valueParser
	file   *File

	line line // the next to be read
	more bool
	last line // the latest that was read

	assigned []Assignment // of the line being read; its array serves the next line too

	bodyIndent int // of the class being read
}

// Scan reads a file. It always returns what it could understand.
func Scan(src []byte) *File {
	s := &scanner{src: src, lines: newSplitter(src), file: &File{}}
	s.line, s.more = s.lines.next()
	s.block(-1, nil, 0)
	return s.file
}

var headers = wordSet("class def async if elif else try except finally for while with")

// advance reads the current line, and returns it with its first word.
func (s *scanner) advance() (l line, keyword []byte) {
	l, s.last = s.line, s.line
	s.line, s.more = s.lines.next()
	keyword = s.src[l.start:skipName(s.src, l.start)]
	if l.fault == "" && headers[string(keyword)] {
		if l.colon == 0 {
			l.fault, l.faultLine = "a colon is missing", l.lines.Last
		} else if !s.deeperThan(l.indent) && tokenAt(s.src[:l.end], l.colon+1).kind == endToken {
			s.report(l.lines.Last, "an indented block is missing")
		}
	}
	if l.fault != "" {
		s.report(l.faultLine, l.fault)
	}
	return l, keyword
}

func (s *scanner) report(line int, message string) {
	if len(s.file.Problems) == maxProblems {
		message = fmt.Sprintf("there are more than %d syntax errors; the rest of the file is not read", maxProblems)
		s.more = false
	}
	if len(s.file.Problems) <= maxProblems {
		s.file.Problems = append(s.file.Problems, text.Problem{Line: line, Message: message})
	}
}

func (s *scanner) deeperThan(indent int) bool { return s.more && s.line.indent > indent }

func (s *scanner) skipBlock(indent int) {
	for s.deeperThan(indent) {
		s.advance()
	}
}

// parse runs read on a part of l, and reports whether that was sound.
func (s *scanner) parse(l line, start, end int, read func(p *valueParser)) bool {
	p := &s.parser
	p.reset(s.src[:end], start)
	if read(p); !p.atEnd() {
		p.unexpected()
	}
	if p.fault != "" {
		s.report(l.lines.First+countNewlines(s.src[l.start:p.faultAt]), p.fault)
	}
	return p.fault == ""
}

// maxIndentation is Python's own limit on nested blocks.
const maxIndentation = 100

// block reads the statements that are deeper than indent, in class or else in the module.
func (s *scanner) block(indent int, class *Class, depth int) {
	var decorators []Value
	expected := 0
	if depth > 0 {
		expected = s.line.indent
	}
	for s.deeperThan(indent) {
		l, keyword := s.advance()
		if l.indent != expected && l.fault == "" {
			s.report(l.lines.First, "the indentation does not match the lines before")
		}
		switch word := string(keyword); {
		case l.fault != "":
			s.noteBroken(class, l, word)
			s.skipBlock(l.indent)
		case s.src[l.start] == '@':
			s.parse(l, l.start+1, l.end, func(p *valueParser) { decorators = append(decorators, p.expression()) })
			continue
		case word == "def" || word == "async" && string(s.wordAt(l.start+len(word))) == "def":
			s.function(l, class, decorators)
		case depth >= maxIndentation || s.neverRuns(l, word):
			s.skipBlock(l.indent)
		case word == "class":
			s.class(l, class, decorators, depth)
		case headers[word]:
			s.statements(l, l.colon+1, class)
			s.block(l.indent, class, depth+1)
		default:
			s.statements(l, l.start, class)
		}
		decorators = nil
	}
}

func (s *scanner) wordAt(offset int) []byte {
	t := tokenAt(s.src, offset)
	return s.src[t.start:t.end]
}

func (s *scanner) noteBroken(class *Class, l line, word string) {
	if sign := string(s.wordAt(l.start + len(word))); class != nil && (sign == "=" || sign == ":" && !headers[word]) {
		class.Broken = append(class.Broken, word)
	}
}

var neverTrue = []string{"TYPE_CHECKING", "typing.TYPE_CHECKING", "t.TYPE_CHECKING", "False", `__name__=="__main__"`, `__name__=='__main__'`}

// neverRuns tells the blocks that an import passes over, and match
// statements, whose cases are no expressions.
func (s *scanner) neverRuns(l line, word string) bool {
	if word == "match" {
		return l.colon != 0 && s.deeperThan(l.indent)
	} else if word != "if" {
		return false
	}
	var condition []byte
	for t := range tokens(s.src[:l.colon], l.start+len(word)) {
		condition = append(condition, s.src[t.start:t.end]...)
	}
	return slices.Contains(neverTrue, string(condition))
}

// onlySelf is the header of most methods, which thus share one string.
const onlySelf = "(self)"

func (s *scanner) function(l line, class *Class, decorators []Value) {
	function := Function{Decorators: decorators}
	sound := s.parse(l, l.start, l.colon, func(p *valueParser) {
		p.take("async")
		p.expect("def")
		function.NameSpan = span(p.token.start, p.token.end)
		if function.Name = p.name(); p.at("(") || p.at("[") {
			if function.Header = onlySelf; string(s.src[p.token.start:l.colon]) != onlySelf {
				function.Header = string(s.src[p.token.start:l.colon])
			}
			p.token = token{endToken, l.colon, l.colon} // the parameters are parsed when they are asked for
		} else {
			p.unexpected()
		}
	})
	s.skipBlock(l.indent)
	function.Lines, function.Span = Lines{l.lines.First, s.last.lines.Last}, span(l.start, s.last.end)
	if sound && class != nil {
		class.Methods = append(class.Methods, function)
	} else if sound {
		s.file.Functions = append(s.file.Functions, function)
	}
}

func (s *scanner) class(l line, outer *Class, decorators []Value, depth int) {
	class, outerIndent := &Class{Outer: outer, Decorators: decorators}, s.bodyIndent
	if !s.parse(l, l.start+len("class"), l.colon, func(p *valueParser) {
		class.NameSpan = span(p.token.start, p.token.end)
		if class.Name = p.name(); p.take("[") {
			p.skipUntil("]")
		}
		if p.take("(") {
			arguments, _ := p.display(Call, ")")
			class.Bases = slices.DeleteFunc(arguments.Items, func(base Value) bool { return base.Keyword != "" })
		}
	}) {
		s.skipBlock(l.indent)
		return
	}
	class.Assignments, class.Methods = assignmentLists.Borrow(), functionLists.Borrow()
	s.statements(l, l.colon+1, class)
	if first := s.line; s.deeperThan(l.indent) {
		start := first.start
		for !isNewline(s.src[start-1]) {
			start--
		}
		class.Indent = string(s.src[start:first.start])
		s.bodyIndent, class.BodyLine = first.indent, first.lines.First
		if tokenAt(s.src[:first.end], first.start).kind == stringToken {
			class.BodyLine = first.lines.Last + 1
		}
	}
	s.block(l.indent, class, depth+1)
	s.bodyIndent = outerIndent
	class.Assignments, class.Methods = assignmentLists.Keep(class.Assignments), functionLists.Keep(class.Methods)
	class.Lines = Lines{l.lines.First, s.last.lines.Last}
	s.file.Classes = append(s.file.Classes, class)
}
