package python

import (
	"strings"
	"testing"
)

func TestCompileErrors(t *testing.T) {
	for src, want := range compileCases {
		module, errors := Parse([]byte(src))
		if len(errors) > 0 {
			t.Errorf("%q does not parse: %v", src, errors)
		}
		errors = CompileErrors(module)
		if want == "" && len(errors) == 0 {
			continue
		}
		if len(errors) != 1 || want == "" || !strings.Contains(errors[0].Message, want) {
			t.Errorf("%q: got %v, want %q", src, errors, want)
		}
	}
}

// compileCases maps a file to a part of its one error, or to "" if it compiles.
var compileCases = map[string]string{
	"return":                                  "outside a function",
	"def f():\n class A: return":              "outside a function",
	"for a in b: pass\nelse: break":           "outside a loop",
	"while a:\n def f(): continue":            "outside a loop",
	"while a:\n try: b\n finally: continue":   "",
	"while a:\n try: b\n except* C: break":    "except*",
	"try: a\nexcept* B:\n while c: break":     "",
	"def f():\n try: a\n except* B: return":   "except*",
	"try: a\nexcept: b\nexcept C: d":          "must be the last",
	"f(a=1, **b, **c, a=2)":                   "a is repeated",
	"lambda a, *a: 0":                         "a is repeated",
	"def f[T, T](): pass":                     "T is repeated",
	"class A[T=int, U]: pass":                 "without a default",
	"yield":                                   "outside a function",
	"lambda: (yield)":                         "",
	"def f(): [(yield) for a in b]":           "comprehension",
	"def f(): [a for a in (yield)]":           "",
	"async def f(): yield from a":             "yield from",
	"async def f():\n return 1\n yield":       "cannot return a value",
	"def f(): await a":                        "outside an async function",
	"async def f(): lambda: await a":          "outside an async function",
	"def f():\n async with a: b":              "outside an async function",
	"def f(): [await a for a in b]":           "async comprehension",
	"def f(): (a async for a in b)":           "",
	"a = *b":                                  "starred expression",
	"*a = b":                                  "starred target",
	"*a, *b = c":                              "only one target",
	"def f(): from a import *":                "import *",
	"a = 1\nfrom __future__ import division":  "first statement",
	"'Doc.'\nfrom __future__ import division": "",
	"from __future__ import braces":           "no feature",
	"__debug__ = 1":                           "__debug__",
	"def f(a): global a":                      "is a parameter",
	"def f():\n print(a)\n global a":          "before it is declared",
	"def f():\n [a for a in b]\n global a":    "",
	"def f():\n global a\n a: int = 1":        "annotated",
	"a = 1\ndef f(): nonlocal a":              "no function around it",
	"def f():\n def g(): nonlocal a\n a = 1":  "",
	"class A:\n a = 1\n def f(): nonlocal a":  "no function around it",
	"[a := 1 for a in b]":                     "loop variable",
	"[a for a in (b := c)]":                   "loops over",
	"class A: [a := 1 for b in c]":            "body of a class",
	"match a:\n case b: c\n case 1: d":        "matches everything",
	"match a:\n case b if b: c\n case 1: d":   "",
	"match a:\n case [b, b]: c":               "binds b twice",
	"match a:\n case [b] | [c]: d":            "same names",
	"match a:\n case [*b, *c]: d":             "only one part",
	"match a:\n case {'b': 1, 'b': 2}: c":     "repeats a key",
	"match a:\n case B(c=1, c=2): d":          "repeats the attribute",
	"match a:\n case f'{b}': c":               "f-string",
}
