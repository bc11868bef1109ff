package syntax

import (
	"slices"
	"testing"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/tests/internal/bed"
)

// samples holds texts by the newest form in them. Those under nil look like a form, and are none.
var samples = map[*ast.Form][]string{
	nil: {
		"def f(): return (*a, b)", "def f(): yield (a, *b)", "def f(): return a, (*b, c)", "x = *a, b",
		"x: T = (1, 2)", "x += 1, 2", "for x in (*a, b): pass", "x[(*a, b)]", "match = type = 1", "match(x)",
		"@a.b.c(d[0])\ndef f(): pass", "with (a): pass", "with (a, b): pass", "with (a) as b, (c) as d: pass",
		"try: pass\nexcept (A, B): pass", "try: pass\nfinally:\n for x in y: continue",
		`f"{x:=5}"`, `f"{x==y}"`, `f"{d['a']}"`, `f"""{d["a"]}"""`, `f"{'#'}"`, `f"\n{x:\t>5}"`, `f"{x:{w}}"`,
		"f'''{x\n}'''", `f"{x !r:>5}"`, `f"{f'{x}'}"`, `'a' f"{d['a']}"`, `f"{x:'>5}"`, "f'a\\\n{x}'",
	},
	ast.Walrus:              {"(x := 1)", "f(x := 1)", "x[(y := 1)]", "{(x := 1)}", "[y := 1 for x in z]"},
	ast.PositionalOnlySlash: {"def f(a, /): pass", "lambda a, /: 1"},
	ast.FieldWithEquals:     {`f"{x=}"`, `f"{x = !r:5}"`},
	ast.StarInResult:        {"def f(): return *a, b", "def f(): yield (a), *b", "def f(): return *a, (b, c)"},
	ast.BareAnnotatedValue:  {"x: T = 1, 2", "x: T = *a, b", "def f(): x: T = yield"},
	ast.ContinueInFinally:   {"for x in y:\n try: pass\n finally:\n  if x: continue"},
	ast.FreeDecorator: {
		"@a[0]\ndef f(): pass", "@a().b\ndef f(): pass", "@(a)\nclass C: pass", "@a()()\ndef f(): pass",
	},
	ast.BracketedWith:        {"with (a as b, c as d): pass", "with (a as b): pass", "with (a, b as c,): pass"},
	ast.StarInIterable:       {"for x in *a, *b: pass"},
	ast.StarInAugmented:      {"x += *a, b"},
	ast.WalrusInSet:          {"{x := 1}", "{1, x := 2}", "{y := 1 for x in z}"},
	ast.WalrusInGenerator:    {"f(y := 1 for x in z)"},
	ast.MatchStatement:       {"match x:\n case 1: pass"},
	ast.WalrusInSubscript:    {"x[y := 1]", "x[1, y := 2]"},
	ast.ExceptStar:           {"try: pass\nexcept* A: pass"},
	ast.StarInSubscript:      {"x[*a]", "x[1, *a] = 2"},
	ast.StarInAnnotation:     {"def f(*a: *T): pass"},
	ast.TypeParameters:       {"def f[T](): pass", "class C[T]: pass"},
	ast.TypeStatement:        {"type T = int"},
	ast.OwnQuoteInField:      {`f"{d["a"]}"`, `f'{x:{d['a']}}'`, `f"{'"'}"`, `f'''{'''a'''}'''`, `f"{f'{d['a']}'}"`},
	ast.BackslashInField:     {`f"{'\n'.join(x)}"`, `rf"{'\d'}"`, "f'''{x + \\\n y}'''"},
	ast.CommentInField:       {"f'''{x # why\n}'''"},
	ast.LineBreakInField:     {"f'{x +\n y}'", "f'{x\r\n}'"},
	ast.BlankAfterConversion: {`f"{x!r }"`, `f"{x!r :5}"`},
	ast.DeepFormatSpec:       {`f"{x:{y:{z}}}"`},
	ast.TypeParameterDefault: {"def f[T = int](): pass", "type A[T = int] = T"},
	ast.TemplateString:       {`t"{x}"`, `t"a"`},
	ast.BareExceptions:       {"try: pass\nexcept A, B: pass", "try: pass\nexcept (A, B), e: pass"},
}

// newestForm is nil for a file that Python 3.7 takes.
func newestForm(module *ast.Module) *ast.Form {
	if len(module.Newer) == 0 {
		return nil
	}
	return slices.MaxFunc(module.Newer, func(a, b ast.FormUse) int { return a.Since - b.Since }).Form
}

func TestNewerFormsAreThoseThatCPythonRefuses(t *testing.T) {
	t.Parallel()
	interpreters := []string{bed.Odoo(t).Python, bed.Odoo14(t).Python}
	if *otherPython != "" {
		interpreters = append(interpreters, *otherPython)
	}
	for _, interpreter := range interpreters {
		oracle := startCPython(t, interpreter)
		for want, texts := range samples {
			for _, src := range texts {
				module, errors := python.Parse([]byte(src))
				if got := newestForm(module); got != want || len(errors) > 0 {
					t.Errorf("%q has the form %v, want %v; errors: %v", src, got, want, errors)
				}
				verdict := oracle.judge(t, []byte(src))
				refusal := verdict.ParseError + verdict.CompileError
				if tooNew := want != nil && want.Since > oracle.Minor; tooNew != (refusal != "") {
					t.Errorf("%q has the form %v, and Python 3.%d says %q", src, want, oracle.Minor, refusal)
				}
			}
		}
	}
}
