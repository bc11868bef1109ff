package python

import (
	"testing"
)

func parse(t *testing.T, src string) Value {
	t.Helper()
	value, problem := ParseLiteral([]byte(src))
	if problem != nil {
		t.Errorf("%q: %v", src, *problem)
	}
	return value
}

func TestStrings(t *testing.T) {
	for src, want := range map[string]string{
		"('a' # c\n u\"b\" '')":          "ab",
		`r'\n\'' '\n'`:                   `\n\'` + "\n",
		`'\t\\\'\"\x41\101\0\xe9\u00e9'`: "\t\\'\"AA\x00éé",
		`'\U0001f993 \d \xZ \é'`:         `🦓 \d \xZ \é`,
		"'''a'b''\r\n#c\\\r\nd'''":       "a'b''\n#cd",
		`Rb'{\x'`:                        `{\x`,
		`""""a" """`:                     `"a" `,
	} {
		if got := parse(t, src); got.Kind != String || got.Text != want {
			t.Errorf("%s: got %s, want %q", src, show(got), want)
		}
	}
}

func TestExpressions(t *testing.T) {
	for src, want := range map[string]string{
		"[-1, +2.5e-3, 0xE, .5, 1_000]":                "[-1 +2.5e-3 0xE .5 1_000]",
		"[(), (1), (1,), {}, {1}, {1: None,}]":         "[() 1 (1) {} set{1} {1 None}]",
		`[f"{a["b"]}", f'{{', f'{a!r:#>{w}}', 1]`:      "[? ? ? 1]",
		`['a' f'{f"{b}"}', rf'\{a}', t'{a}', 1]`:       "[? ? ? 1]",
		"[1 + 1, not a, a[1:], a().b, 'a'.b(), *a]":    "[? ? ? ? ? ?]",
		"[a if b is not c else d, a not in b, 1]":      "[? ? 1]",
		"[{a: b for a, b in c}, {**a, 1: 2}, 1]":       "[? ? 1]",
		"f(a.b, k=lambda s, t={1: 2}: s, j=g(1), **r)": "f(a.b k=? j=g(1) ?)",
	} {
		if got := show(parse(t, src)); got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}

func TestTruthy(t *testing.T) {
	for src, want := range map[string]bool{"[True, 1, -0.1, 0x1, '0', [0], {0: 0}]": true, "[False, None, 0, 0.0, '', (), {}, a, f(1)]": false} {
		for _, item := range parse(t, src).Items {
			if item.Truthy() != want {
				t.Errorf("%s is not %t", show(item), want)
			}
		}
	}
}

func TestArgument(t *testing.T) {
	call := parse(t, "f('a', k=1)")
	got := showAll([]Value{call.Argument("x", 0), call.Argument("k", 0), call.Argument("x", 1), call.Argument("x", 2), call.Argument("x", -1)})
	if got != `"a" k=1 - - -` {
		t.Errorf("got %s", got)
	}
}
