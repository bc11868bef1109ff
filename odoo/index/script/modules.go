package script

import (
	"bytes"
	"strings"

	ast "github.com/tdewolff/parse/v2/js"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/js"
	"oduit-ls/odoo/text"
)

// readModuleSyntax reads the import and export statements.
func (s *scanner) readModuleSyntax() {
	used := map[string]bool{}
	for _, variable := range s.tree.Undeclared {
		used[js.Variable(variable)] = true
	}
	for _, statement := range s.tree.List {
		if export, isExport := statement.(*ast.ExportStmt); isExport && export.Module == nil {
			for _, alias := range export.List {
				used[string(firstOf(alias))] = true
			}
		}
	}
	for _, statement := range s.tree.List {
		switch n := statement.(type) {
		case *ast.ImportStmt:
			s.importStatement(n, used)
		case *ast.ExportStmt:
			s.exportStatement(n)
		}
	}
}

// firstOf is the name before "as", or the only one.
func firstOf(alias ast.Alias) []byte {
	if alias.Name != nil {
		return alias.Name
	}
	return alias.Binding
}

func (s *scanner) bind(variable []byte, binding Binding) {
	name := s.tree.Word(variable)
	s.Bindings[name.Text] = binding
	s.noteDollar(name)
}

func (s *scanner) noteDollar(name Name) {
	if strings.Contains(name.Text, "$") {
		s.Oddities = append(s.Oddities, Oddity{DollarInName, name.Span})
	}
}

func (s *scanner) importStatement(statement *ast.ImportStmt, used map[string]bool) {
	found := Import{From: s.tree.Unquoted(statement.Module)}
	first := found.From.Span
	if statement.Default != nil {
		variable := s.tree.Word(statement.Default)
		found.Names = append(found.Names, Imported{Name{Text: Default, Span: variable.Span}, used[variable.Text]})
		s.bind(statement.Default, Binding{found.From.Text, Default})
		if first = variable.Span; len(statement.List) > 0 {
			s.Oddities = append(s.Oddities, Oddity{DefaultBesideOthers, variable.Span})
		}
	}
	for _, alias := range statement.List {
		switch name := s.tree.Unquoted(firstOf(alias)); name.Text {
		case "":
		case "*":
			s.bind(alias.Binding, Binding{Module: found.From.Text})
		default:
			found.Names = append(found.Names, Imported{name, used[string(alias.Binding)]})
			s.bind(alias.Binding, Binding{found.From.Text, name.Text})
			if name.Span.Start < first.Start {
				first = name.Span
			}
		}
	}
	s.Imports = append(s.Imports, found)
	s.noteKeyword("import", first.Start, found.From.Span.Start)
}

// noteKeyword finds the start of the statement that has its first name at an offset, and judges its text up to another.
func (s *scanner) noteKeyword(keyword string, first, end int32) {
	src := s.tree.Source
	start := bytes.LastIndex(src[:first], []byte(keyword))
	if start < 0 {
		return
	}
	span := text.Span{Start: int32(start), End: int32(start + len(keyword))}
	if s.ModuleSyntax == (text.Span{}) {
		s.ModuleSyntax = span
	}
	before := bytes.TrimRight(src[:start], " \t")
	switch written := src[start:end]; {
	case bytes.Contains(written, []byte("//")) || bytes.Contains(written, []byte("/*")):
		s.Oddities = append(s.Oddities, Oddity{CommentInBraces, span})
	case len(before) > 0 && before[len(before)-1] != '\n':
		s.Oddities = append(s.Oddities, Oddity{NotAtLineStart, span})
	}
}

var exportDefault = lazyregexp.Compile(`(?m)^[^/*\n]*?\bexport\s+(default)\b`)

func (s *scanner) exportStatement(statement *ast.ExportStmt) {
	if statement.Default {
		span := s.search(exportDefault, 0)
		s.Exports = append(s.Exports, Name{Text: Default, Span: span})
		s.noteKeyword("export", span.Start, span.Start)
		s.Values[Default] = s.valueOf(statement.Decl)
		return
	}
	first := len(s.Exports)
	switch declaration := statement.Decl.(type) {
	case *ast.FuncDecl:
		if s.export(declaration.Name); declaration.Generator {
			s.Oddities = append(s.Oddities, Oddity{ExportOfGenerator, s.Exports[first].Span})
		}
	case *ast.ClassDecl:
		s.export(declaration.Name)
	case *ast.VarDecl:
		s.exportVariables(declaration)
	default:
		s.exportList(statement)
		return
	}
	if len(s.Exports) > first {
		s.noteKeyword("export", s.Exports[first].Span.Start, s.Exports[first].Span.Start)
	}
}

// export takes a variable that an export statement declares. Its node has the place of its first use, which may be
// in a function above the statement.
func (s *scanner) export(variable *ast.Var) {
	name := s.tree.Word(variable.Data)
	for at := int(name.Span.Start); ; at++ {
		next := bytes.Index(s.tree.Source[at:], variable.Data)
		if next < 0 {
			break
		}
		at += next
		end := at + len(name.Text)
		isWhole := !ast.IsIdentifierContinue(s.tree.Source[end:min(end+1, len(s.tree.Source))])
		if isWhole && declaring.Match(s.tree.Source[max(0, at-40):at]) {
			name = nameAt(s.tree.Source, at, end)
			break
		}
	}
	s.Exports = append(s.Exports, name)
	s.noteDollar(name)
}

var (
	declaring       = lazyregexp.Compile(`\bexport\s+(?:async\s+)?(?:const|let|var|class|function)[\s*]+$`)
	exportOfPattern = lazyregexp.Compile(`(?m)^\s*(export)\s+(?:const|let|var)\s*[\[{]`)
)

func (s *scanner) exportVariables(declaration *ast.VarDecl) {
	for i, element := range declaration.List {
		variable, isPlain := element.Binding.(*ast.Var)
		switch {
		case i == 0 && isPlain:
			s.export(variable)
		case i == 0:
			s.Oddities = append(s.Oddities, Oddity{ExportOfPattern, s.search(exportOfPattern, 0)})
		case isPlain:
			s.Oddities = append(s.Oddities, Oddity{SeveralExports, s.tree.Word(variable.Data).Span})
		}
	}
}

func (s *scanner) exportList(statement *ast.ExportStmt) {
	from := Import{From: s.tree.Unquoted(statement.Module)}
	var spans []text.Span
	for _, alias := range statement.List {
		inner, outer := s.tree.Unquoted(firstOf(alias)), s.tree.Unquoted(alias.Binding)
		switch {
		case outer.Text == "":
			continue
		case outer.Text == "*":
			from.ExportsAll = true
		case inner.Text == "*":
			s.Oddities = append(s.Oddities, Oddity{ExportOfNamespace, outer.Span})
		case statement.Module != nil:
			from.Names = append(from.Names, Imported{Name: inner})
			s.Exports = append(s.Exports, outer)
		default:
			s.Exports, s.Values[outer.Text] = append(s.Exports, outer), Value{Like: inner.Text}
		}
		spans = append(spans, inner.Span)
	}
	if statement.Module != nil {
		s.Imports = append(s.Imports, from)
	}
	if len(spans) > 0 {
		s.noteKeyword("export", spans[0].Start, spans[len(spans)-1].Start)
	}
}

// required is the module that an expression such as require("web.core") takes.
func (s *scanner) required(expression ast.IExpr) (module Name, isRequire bool) {
	if call, isCall := expression.(*ast.CallExpr); isCall && js.Variable(call.X) == "require" {
		return s.tree.String(js.Argument(call, 0))
	}
	return Name{}, false
}

func (s *scanner) define(call *ast.CallExpr) {
	name, isLiteral := s.tree.String(js.Argument(call, 0))
	if !isLiteral {
		return
	}
	s.Defines = append(s.Defines, Define{Name: name, LacksList: defers(js.Argument(call, 1))})
	dependencies, _ := s.tree.Strings(js.Argument(call, 1))
	for _, dependency := range dependencies {
		s.Imports = append(s.Imports, Import{From: dependency, IsRequire: true})
	}
}

func (s *scanner) markUnused(bound Binding) {
	for _, taken := range s.Imports {
		for i := range taken.Names {
			if taken.From.Text == bound.Module && taken.Names[i].Text == bound.Export {
				taken.Names[i].IsUsed = false
			}
		}
	}
}
