package python

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

func written(src string, where text.Span) string { return src[where.Start:where.End] }

// sketch shows a tree in one line: a name or a constant as it is written, and any other node by its type.
func sketch(src string, n ast.Node) string {
	var children []string
	ast.Children(n, func(child ast.Node) { children = append(children, sketch(src, child)) })
	kind := reflect.TypeOf(n).Elem().Name()
	switch n := n.(type) {
	case *ast.Name, *ast.Constant:
		return written(src, n.Where())
	case *ast.BadExpr:
		return "?"
	case *ast.Attribute:
		return children[0] + "." + n.Attr.Name
	case *ast.Module, *ast.ExprStmt:
		return strings.Join(children, "; ")
	}
	if children == nil {
		return kind
	}
	return kind + "(" + strings.Join(children, " ") + ")"
}

// forms is valid in Python 3.14. tests/oracle/syntax compares its tree with CPython's.
func forms(t testing.TB) []byte {
	src, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func TestEveryFormIsAcceptedHoweverItIsSaved(t *testing.T) {
	clean := string(forms(t))
	module, _ := Parse([]byte(clean))
	for name, src := range map[string]string{
		"clean": clean, "BOM": byteOrderMark + clean, "no final line break": strings.TrimSpace(clean),
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"tabs": strings.ReplaceAll(clean, "    ", "\t"),
	} {
		saved, errors := Parse([]byte(src))
		if errors = append(errors, CompileErrors(saved)...); len(errors) > 0 {
			t.Errorf("%s: %v", name, errors)
		}
		if !reflect.DeepEqual(ast.Strings(saved), ast.Strings(module)) || len(saved.Body) != len(module.Body) {
			t.Errorf("%s: the tree differs", name)
		}
		checkTree(t, []byte(src), saved, nil)
		if problems := Scan([]byte(strings.TrimPrefix(src, byteOrderMark))).Problems; len(problems) > 0 {
			t.Errorf("%s: the outline has %v", name, problems)
		}
	}
}

func TestTrees(t *testing.T) {
	for src, want := range map[string]string{
		"a or not b < c + d * -e ** f":   "BoolOp(a UnaryOp(Compare(b BinOp(c BinOp(d UnaryOp(BinOp(e f)))))))",
		"f(a=1, *b, **c)":                "Call(f Keyword(1) Starred(b) Keyword(c))",
		"{a: b, **c}":                    "Dict(a b c)",
		"if (a := 1): pass":              "If(NamedExpr(a 1) Pass)",
		"def f(a, /, b=1, *, c): pass":   "FunctionDef(Arg Arg(1) Arg Pass)",
		"with (a as b, c): pass":         "With(WithItem(a b) WithItem(c) Pass)",
		"with (a, b) as c: pass":         "With(WithItem(Tuple(a b) c) Pass)",
		"try: a\nexcept* B: c":           "Try(a ExceptHandler(B c))",
		"try: a\nexcept B, C: d":         "Try(a ExceptHandler(Tuple(B C) d))",
		"type A[T: int = str] = B":       "TypeAlias(A TypeParam(int str) B)",
		"type = match = case":            "Assign(type match case)",
		"match (a):\n case B(c) if d: e": "Match(a MatchCase(MatchClass(B MatchAs) d e))",
		"match(a)":                       "Call(match a)",
		`f"a{b["c"]!r:>{d}}e"`:           `JoinedStr(a FormattedValue(Subscript(b "c") JoinedStr(> FormattedValue(d))) e)`,
		`t'{a=}'`:                        "JoinedStr(a= FormattedValue(a))",
		"1if a else 2":                   "IfExp(1 a 2)",
	} {
		module, errors := Parse([]byte(src))
		if got := sketch(src, module); got != want || len(errors) > 0 {
			t.Errorf("%q: got %s %v, want %s", src, got, errors, want)
		}
	}
}

func TestBrokenCodeKeepsWhatWasRead(t *testing.T) {
	for _, c := range []struct{ src, tree, at, message string }{
		{"a.b.\nc = 1", "a.b.; Assign(c 1)", ".", "ends in ."},
		{"f(a.)", "Call(f a.)", ".", "missing after the dot"},
		{"f(a=b.\n  c=1)", "Call(f Keyword(b.) Keyword(1))", ".", "missing after the dot"},
		{"x = {'a': b.\n  'c': d}", "Assign(x Dict('a' b. 'c' d))", ".", "missing after the dot"},
		{"a. if b else c", "IfExp(a. b c)", ".", "missing after the dot"},
		{"a.in", "a.in", "in", "keyword"},
		{"f'{a.}'", "JoinedStr(FormattedValue(a.))", ".", "ends in ."},
		{"class A:\n a = F('z',\n b = 1\n def c(): d\nclass E: pass",
			"ClassDef(Assign(a Call(F 'z')) Assign(b 1) FunctionDef(d)); ClassDef(Pass)", "(", "never closed"},
		{"a = F('zoo.\nb = 1", "Assign(a Call(F 'zoo.)); Assign(b 1)", "'zoo.", "string was never closed"},
		{"a = f'{b.c\nd = 1", "Assign(a JoinedStr(FormattedValue(b.c))); Assign(d 1)", "f'{b.c",
			"string was never closed"},
		{"a = f'{b.c'\nd = 1", "Assign(a JoinedStr(FormattedValue(b.c))); Assign(d 1)", "f'{b.c'",
			"string was never closed"},
		{"a = b[\nc", "Assign(a Subscript(b ?)); c", "[", "never closed"},
		{"if a\n b\nelse:\n c", "If(a b c)", "a", "colon is missing"},
		{"for a in f(b:\n c\nd", "For(a Call(f b) c); d", "(", "never closed"},
		{"class A(B\n c = 1\n def d(): e", "ClassDef(B Assign(c 1) FunctionDef(e))", "(", "never closed"},
		{"def f(a,\n      b\n c", "FunctionDef(Arg Arg c)", "(", "never closed"},
		{"def f:\n a", "FunctionDef(a)", "f", "brackets for the parameters"},
		{"if a = 1:\n b", "If(a b)", "=", "takes =="},
		{"whle a:\n b\nc", "whle; BadStmt(b); c", "a", "invalid syntax"},
		{"else:\n a", "BadStmt(a)", "else", "belongs to no statement"},
		{"def f():\nx = 1", "FunctionDef; Assign(x 1)", "x", "indented block"},
		{"a\n  b\n  c\nd", "a; b; c; d", "b", "indentation"},
		{"if a:\n        b\n\tc", "If(a b c)", "c", "indentation"},
		{"try:\n a\nb", "Try(a); b", "try", "no except"},
		{"@a.b\nc = 1", "a.b; Assign(c 1)", "a.b", "decorator"},
		{"a =", "Assign(a ?)", "=", "ends in ="},
		{"f(a b, c)", "Call(f a b c)", "b", "invalid syntax"},
		{"f(a=1, b)", "Call(f Keyword(1) b)", "b", "positional argument"},
		{"f('a'=1)", "Call(f 'a' 1)", "'a'", "plain name"},
		{"{'a': 1, 'b'}", "Dict('a' 1 'b' ?)", "'b'", "no value"},
		{"f() = 1", "Assign(Call(f) 1)", "f()", "assigned to"},
		{"print 'a'", "print", "print", "function in Python 3"},
		{"a = (b]\nc", "Assign(a b); c", "]", "closes no bracket"},
		{"a =\u00a01", "Assign(a \u00a01)", "\u00a0", "U+00A0"},
		{"a = 012", "Assign(a 012)", "012", "start with 0"},
		{"a = '\xe9'", "Assign(a '\xe9')", "'\xe9'", "not UTF-8"},
		{`a = 'C:\users'`, `Assign(a 'C:\users')`, `'C:\users'`, "escape"},
		{"a = b'é'", "Assign(a b'é')", "b'é'", "ASCII"},
		{"a # \x00", "a", "\x00", "NUL"},
	} {
		module, errors := Parse([]byte(c.src))
		checkTree(t, []byte(c.src), module, errors)
		if got := sketch(c.src, module); got != c.tree {
			t.Errorf("%q: got %s, want %s", c.src, got, c.tree)
		}
		if len(errors) != 1 || written(c.src, errors[0].Span) != c.at ||
			!strings.Contains(errors[0].Message, c.message) {
			t.Errorf("%q: got %v, want %q at %q", c.src, errors, c.message, c.at)
		}
	}
}

func TestEmptyAttributeIsRightAfterTheDot(t *testing.T) {
	value, _ := ParseExpression([]byte("a.b.  "))
	if got := value.(*ast.Attribute).Attr; got != (ast.Ident{Span: span(4, 4)}) {
		t.Errorf("got %v", got)
	}
}

func TestParseExpression(t *testing.T) {
	for _, c := range []struct{ src, tree, message string }{
		{"\n  a and\n b # c\n", "BoolOp(a b)", ""},
		{"a, b", "Tuple(a b)", ""},
		{" \n", "?", "empty"},
		{"a = 1", "a", "takes =="},
		{"a and", "BoolOp(a ?)", "ends in and"},
		{"[('a', '=', b)", "List(Tuple('a' '=' b))", "never closed"},
		{"a)", "a", "closes no bracket"},
		{"a == 'b", "Compare(a 'b)", "never closed"},
		{"a; b", "a", "invalid syntax"},
		{"*a", "BinOp(? a)", "invalid syntax"},
	} {
		value, errors := ParseExpression([]byte(c.src))
		got := sketch(c.src, value)
		if got != c.tree || (len(errors) == 0) != (c.message == "") ||
			!strings.Contains(fmt.Sprint(errors), c.message) {
			t.Errorf("%q: got %s %v", c.src, got, errors)
		}
	}
}

func TestComments(t *testing.T) {
	const src = "# a\r\nx = ['# no', # b\n  1]  # c\nif f(x: # d\n  # e\n  y # f\n# g"
	module, _ := Parse([]byte(src))
	var got string
	for _, comment := range module.Comments {
		got += written(src, comment)
	}
	if got != "# a# b# c# d# e# f# g" {
		t.Errorf("got %q", got)
	}
}

func TestContentLeadsBackToTheSource(t *testing.T) {
	for _, c := range []struct{ src, value, part, source string }{
		{`'a.name'`, "a.name", "name", "name"},
		{`'\t\u00e9 name'`, "\té name", "é name", `\u00e9 name`},
		{"'''a\r\nb\\\r\nname'''", "a\nbname", "name", "name"},
		{"('na' # c\n r'\\me')", `na\me`, `a\m`, "a' # c\n r'\\m"},
		{`f'{{a}}\tname{b}'`, "{a}\tname", "}\tn", `}}\tn`},
		{`rf'{a}\tname' '\t'`, "\\tname\t", "name", "name"},
	} {
		tree, _ := ParseExpression([]byte(c.src))
		var constant *ast.Constant
		ast.Walk(tree, func(n ast.Node) bool {
			if found, isConstant := n.(*ast.Constant); isConstant {
				constant = found
			}
			return true
		})
		content, at := Content([]byte(c.src), constant), strings.Index(c.value, c.part)
		source := written(c.src, content.Source(span(at, at+len(c.part))))
		if string(content.Text) != c.value || constant.Value != c.value || source != c.source {
			t.Errorf("%q: got %q, and %q for %q", c.src, content.Text, source, c.part)
		}
	}
}

func height(n ast.Node) (below int) {
	ast.Children(n, func(child ast.Node) { below = max(below, height(child)) })
	return below + 1
}

// shapes gives a text for each way in which code can nest or chain so many times.
func shapes(n int) map[string]string {
	times := func(piece string) string { return strings.Repeat(piece, n) }
	return map[string]string{
		"sum": "a" + times("+a"), "attributes": "a" + times(".a"), "calls": "a" + times("()"),
		"power": times("a**") + "a",
		"minus": times("-") + "a", "not": times("not ") + "a", "lambda": times("lambda:") + "a",
		"conditional": times("a if a else ") + "a", "elif": "if a: b\n" + times("elif a: b\n"),
		"pattern": "match a:\n case a" + times(".a") + ": b",
	}
}

func TestNestingIsLimited(t *testing.T) {
	// Python 3.11 compiles no more than this.
	for name, src := range shapes(3000) {
		if _, errors := Parse([]byte(src)); len(errors) > 0 {
			t.Errorf("%s: %v", name, errors[0])
		}
	}
	tooDeep := shapes(4 * MaxNesting)
	tooDeep["chains in chains"] = strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat("+a", 1000)+")", 100)
	tooDeep["brackets"] = strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	for depth := range maxIndentation + 1 {
		tooDeep["blocks"] += strings.Repeat(" ", depth) + "if a:\n"
	}
	for name, src := range tooDeep {
		module, errors := Parse([]byte(src))
		if len(errors) == 0 || !strings.Contains(errors[0].Message, "limit") || height(module) > MaxNesting+MaxDepth {
			t.Errorf("%s: a tree of height %d, and %.200v", name, height(module), fmt.Sprint(errors))
		}
	}
}

func TestErrorsAreLimited(t *testing.T) {
	_, errors := Parse([]byte(strings.Repeat("a b\n", 1000)))
	if len(errors) != maxProblems+1 || !strings.Contains(errors[maxProblems].Message, "not read") {
		t.Errorf("got %d errors", len(errors))
	}
}
