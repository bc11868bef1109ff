package main

import (
	"regexp"
	"strings"
)

// LSP symbol kinds.
const (
	kindClass    = 5
	kindMethod   = 6
	kindFunction = 12
	kindVariable = 13
)

// symbol is a class, function or assignment at the top of a file or of a class.
type symbol struct {
	name     string
	kind     int
	nameAt   span
	whole    span
	file     *source
	parent   *symbol
	children []*symbol
	comodel  string   // of a relational field
	model    string   // of a class
	inherits []string // of a class
}

// target is what OdooLS selects: a whole definition, but only the name of a variable.
func (s *symbol) target() span {
	if s.kind == kindVariable {
		return s.nameAt
	}
	return s.whole
}

// source is a text as it was last scanned.
type source struct {
	path, text string
	symbols    []*symbol
}

// statement is one logical line.
type statement struct {
	span
	indent int
}

var (
	definitionStart = regexp.MustCompile(`^(?:async +)?(class|def) +(\w+)`)
	assignmentStart = regexp.MustCompile(`^(\w+) *(?::[^=\n]+)?=[^=]`)
	relationalField = regexp.MustCompile(`(?s)^[^(]*\.(?:Many2one|One2many|Many2many)\((?:\s*|.*comodel_name\s*=\s*)["']([\w.]+)["']`)
	quotedName      = regexp.MustCompile(`["']([\w.]+)["']`)
)

// statements splits Python into logical lines. A bracket or string left open ends the list,
// and broken then says where it began.
func statements(text string) (list []statement, broken int) {
	var open []int
	start, end, lineStart := -1, 0, 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == '\n' {
			if start >= 0 && len(open) == 0 && (end == 0 || text[end-1] != '\\') {
				list = append(list, statement{span{start, end}, start - lineStart})
				start = -1
			}
			if start < 0 {
				lineStart = i + 1
			}
			continue
		}
		at := i
		switch text[i] {
		case ' ', '\t', '\r':
			continue
		case '#':
			i += strings.IndexByte(text[i:]+"\n", '\n') - 1
			continue
		case '"', '\'':
			if i = stringEnd(text, i); i < 0 {
				return list, at
			}
		case '(', '[', '{':
			open = append(open, i)
		case ')', ']', '}':
			if len(open) == 0 {
				return list, i
			}
			open = open[:len(open)-1]
		}
		if start < 0 {
			start = at
		}
		end = i + 1
	}
	if len(open) > 0 {
		return list, open[0]
	}
	return list, -1
}

// stringEnd is the offset of a string's last quote, or -1.
func stringEnd(text string, start int) int {
	quote := text[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(text) && (len(quote) == 3 || text[i] != '\n'); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			return i + len(quote) - 1
		}
	}
	return -1
}

// syntaxError finds an unbalanced bracket or quote, or a definition without its colon.
func syntaxError(text string) (span, bool) {
	list, broken := statements(text)
	if broken >= 0 {
		return span{broken, broken + 1}, true
	}
	for _, st := range list {
		if line := text[st.start:st.end]; definitionStart.MatchString(line) && !strings.Contains(line, ":") {
			return st.span, true
		}
	}
	return span{}, false
}

func scanPython(path, text string) *source {
	file := &source{path: path, text: text}
	list, _ := statements(text)
	var top, member *symbol
	bodyIndent := 0
	for _, st := range list {
		switch {
		case st.indent == 0:
			top, member, bodyIndent = declared(file, st, nil), nil, 0
			if top != nil {
				file.symbols = append(file.symbols, top)
			}
		case top != nil && top.kind == kindClass && (bodyIndent == 0 || st.indent == bodyIndent):
			bodyIndent = st.indent
			if member = declared(file, st, top); member != nil {
				top.adopt(member)
			}
		}
		for _, enclosing := range []*symbol{top, member} {
			if enclosing != nil {
				enclosing.whole.end = st.end
			}
		}
	}
	return file
}

func declared(file *source, st statement, parent *symbol) *symbol {
	line := file.text[st.start:st.end]
	found := &symbol{kind: kindVariable, whole: st.span, file: file, parent: parent}
	match := definitionStart.FindStringSubmatchIndex(line)
	switch {
	case match == nil:
		if match = assignmentStart.FindStringSubmatchIndex(line); match == nil {
			return nil
		}
	case strings.HasPrefix(line, "class"):
		found.kind = kindClass
	case parent != nil:
		found.kind = kindMethod
	default:
		found.kind = kindFunction
	}
	name := match[len(match)-2:]
	found.name, found.nameAt = line[name[0]:name[1]], span{st.start + name[0], st.start + name[1]}
	if comodel := relationalField.FindStringSubmatch(line); comodel != nil {
		found.comodel = comodel[1]
	}
	return found
}

func (s *symbol) adopt(member *symbol) {
	s.children = append(s.children, member)
	if member.name != "_name" && member.name != "_inherit" {
		return
	}
	for _, match := range quotedName.FindAllStringSubmatch(s.file.text[member.whole.start:member.whole.end], -1) {
		if member.name == "_inherit" {
			s.inherits = append(s.inherits, match[1])
		}
		if member.name == "_name" || s.model == "" {
			s.model = match[1]
		}
	}
}
