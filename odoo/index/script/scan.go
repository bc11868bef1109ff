package script

import (
	"bytes"
	"errors"
	"slices"

	ast "github.com/tdewolff/parse/v2/js"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/js"
	"oduit-ls/odoo/text"
)

// MaxSize is that of the largest script that is parsed.
const MaxSize = 1 << 20

// isMinified goes by the mean length of the lines.
func isMinified(src []byte) bool {
	const longLine = 1000
	return len(src) > 10*longLine && len(src) > longLine*bytes.Count(src, []byte("\n"))
}

// Scan reads a script whole, unless it is too large or minified.
func Scan(src []byte) *File {
	if len(src) > MaxSize || isMinified(src) {
		file := Skim(src)
		if file.IsPastLimit = true; file.MayRegister {
			file.Strings = stringsIn(src)
		}
		return file
	}
	tree, fault := js.Parse(src)
	if fault != nil {
		file := Skim(src)
		file.Strings, file.IsPastLimit = stringsIn(src), errors.Is(fault, js.ErrTooDeep)
		return file
	}
	s := &scanner{
		File: &File{Header: headerOf(src), IsParsed: true, Values: map[string]Value{}, Bindings: map[string]Binding{}},
		tree: tree, categories: map[string]string{}, readOnLoad: map[string]bool{}, asked: map[string]bool{},
		idleUses: map[string]int{}, staticTemplates: map[string]int{},
	}
	s.readModuleSyntax()
	ast.Walk(s, &tree.BlockStmt)
	s.readVariables()
	s.placePatches()
	if s.computesNames {
		s.Strings = stringsIn(src)
	}
	return s.File
}

var defineCall = lazyregexp.Compile(`^odoo\.define\(\s*["'` + "`" + `]([^"'` + "`" + `\n]+)`)

// Skim reads only the header and the names of the calls of odoo.define, without parsing. It is for a library.
func Skim(src []byte) *File {
	file := &File{Header: headerOf(src)}
	file.MayRegister = bytes.Contains(src, []byte("egistry")) &&
		(bytes.Contains(src, []byte(".add(")) || bytes.Contains(src, []byte(supportedTypes)))
	for at := 0; ; at++ {
		next := bytes.Index(src[at:], []byte("odoo.define("))
		if next < 0 {
			return file
		}
		at += next
		if match := defineCall.FindSubmatchIndex(src[at:min(at+maxName, len(src))]); match != nil {
			file.Defines = append(file.Defines, Define{Name: nameAt(src, at+match[2], at+match[3])})
		} else {
			file.DefinesOthers = true
		}
	}
}

// maxName is more than the length of any name of a module, a template or an entry.
const maxName = 300

func nameAt(src []byte, start, end int) Name {
	return Name{Text: string(src[start:end]), Span: text.Span{Start: int32(start), End: int32(end)}}
}

var header = lazyregexp.Compile(`^\s*/[*/].*?(\n\s*)?@odoo-module(\s+ignore)?(?:\s+alias=([^\s*]+))?`)

func headerOf(src []byte) (h Header) {
	const longestHeader = 1000
	start := src[:min(len(src), longestHeader)]
	if !bytes.Contains(start, []byte("@odoo-module")) {
		return h
	}
	if match := header.FindSubmatchIndex(start); match != nil {
		h = Header{IsMarked: match[2] < 0, IsMarkedBelow: match[2] >= 0, Ignore: match[4] >= 0}
		if match[6] >= 0 {
			h.Alias = nameAt(src, match[6], match[7])
		}
	}
	return h
}

var shortString = lazyregexp.Compile(`["'` + "`" + `][\w.-]+["'` + "`" + `]`)

func stringsIn(src []byte) map[string]bool {
	found := map[string]bool{}
	for _, match := range shortString.FindAllSubmatchIndex(src, -1) {
		found[string(src[match[0]+1:match[1]-1])] = true
	}
	return found
}

// scanner walks a tree once. It tells variables apart by their names alone.
type scanner struct {
	*File
	tree *js.Tree
	// depth counts the functions around the node.
	depth int
	// categories holds the variables that stand for a registry.
	categories map[string]string
	readOnLoad map[string]bool
	// asked holds the variables that typeof is applied to.
	asked         map[string]bool
	computesNames bool
	// idleUses counts how often each variable is only put or spread into an object.
	idleUses map[string]int
	// staticTemplates holds, for each class, the place of its static template among the Mentions.
	staticTemplates map[string]int
	// calledURL is the place of the latest URL that was given to rpc.
	calledURL text.Span
}

// defers reports whether the code in a node runs later than the code around it.
func defers(node ast.INode) bool {
	switch n := node.(type) {
	case *ast.FuncDecl, *ast.ArrowFunc, *ast.MethodDecl:
		return true
	case *ast.Field:
		return !n.Static
	}
	return false
}

// Enter is for ast.Walk.
func (s *scanner) Enter(node ast.INode) ast.IVisitor {
	if defers(node) {
		s.depth++
	}
	switch n := node.(type) {
	case *ast.Var:
		if s.depth == 0 && n != nil {
			s.readOnLoad[js.Variable(n)] = true
		}
	case *ast.UnaryExpr:
		s.unary(n)
	case *ast.BindingElement:
		s.declaration(n)
	case *ast.BinaryExpr:
		if n.Op == ast.EqToken {
			s.assignment(n)
		}
	case *ast.ClassDecl:
		s.class(n)
	case *ast.CallExpr:
		s.call(n)
	case *ast.ObjectExpr:
		s.object(n)
	case *ast.LiteralExpr:
		if isPath := n.TokenType == ast.StringToken && len(n.Data) > 3 && n.Data[1] == '/'; isPath {
			if s.tree.Unquoted(n.Data).Span != s.calledURL {
				s.mention(Mention{Subject: Link, IsGuess: true}, n)
			}
		}
	}
	return s
}

// Exit is for ast.Walk.
func (s *scanner) Exit(node ast.INode) {
	if defers(node) {
		s.depth--
	}
}

func (s *scanner) unary(expression *ast.UnaryExpr) {
	switch {
	case expression.Op == ast.TypeofToken:
		s.asked[js.Variable(expression.X)] = true
	case expression.Op == ast.AwaitToken && s.depth == 0:
		s.Oddities = append(s.Oddities, Oddity{TopLevelAwait, s.search(topLevelAwait, 0)})
	}
}

var topLevelAwait = lazyregexp.Compile(`(?m)^(?:[^\s/].*?)?\b(await)\b`)

// search gives the place of a pattern's first group, from an offset on. It is for the keywords, which the tree lacks.
func (s *scanner) search(pattern *lazyregexp.Regexp, from int32) text.Span {
	match := pattern.FindSubmatchIndex(s.tree.Source[from:])
	if match == nil {
		return text.Span{}
	}
	return text.Span{Start: from + int32(match[2]), End: from + int32(match[3])}
}

func (s *scanner) readVariables() {
	for _, variable := range s.tree.Declared {
		s.Declared = append(s.Declared, js.Variable(variable))
	}
	for _, variable := range s.tree.Undeclared {
		name := s.tree.Word(variable.Data)
		bound, isImported := s.Bindings[name.Text]
		if isImported && int(variable.Uses) == s.idleUses[name.Text] {
			s.markUnused(bound)
		}
		if !isImported && !s.asked[name.Text] && variable.Uses > 0 && name.Text[0] != '#' {
			s.Free = append(s.Free, Free{name, s.readOnLoad[name.Text]})
		}
	}
	slices.SortFunc(s.Free, func(a, b Free) int { return int(a.Span.Start - b.Span.Start) })
}

var patchCall = lazyregexp.Compile(`(?m)^[^/*\n]*?\bpatch\(\s*([\w$]+)(?:\.([\w$]+))?\s*,`)

// placePatches finds the targets of patch in the text, since the tree has one node for all uses of a variable.
func (s *scanner) placePatches() {
	if _, isImported := s.Bindings["patch"]; !isImported {
		return
	}
	src := s.tree.Source
	for _, match := range patchCall.FindAllSubmatchIndex(src, -1) {
		patch := Patch{Target: nameAt(src, match[2], match[3])}
		if match[4] >= 0 {
			patch.Member = nameAt(src, match[4], match[5])
		}
		if _, isImported := s.Bindings[patch.Target.Text]; isImported {
			s.Patches = append(s.Patches, patch)
		}
	}
}

var assignedExport = lazyregexp.Compile(`\n\s*exports\.([\w$]+) = `)

// AssignedExports lists the names that a library gives by statements such as "exports.name = …".
func AssignedExports(src []byte) *[]Name {
	var names []Name
	first := max(0, bytes.LastIndexByte(src[:max(0, bytes.Index(src, []byte(" exports.")))], '\n'))
	for _, match := range assignedExport.FindAllSubmatchIndex(src[first:], -1) {
		names = append(names, nameAt(src, first+match[2], first+match[3]))
	}
	return &names
}
