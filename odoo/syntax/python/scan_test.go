package python

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/text"
)

// show writes a value compactly, with ? for what is computed.
func show(v Value) string {
	shown := map[Kind]string{
		Absent: "-", Computed: "?", String: fmt.Sprintf("%q", v.Text), Number: v.Text, Name: v.Text,
		True: "True", False: "False", None: "None",
		List: "[%s]", Tuple: "(%s)", Set: "set{%s}", Dict: "{%s}", Call: v.Text + "(%s)",
	}[v.Kind]
	if v.Kind >= List {
		shown = fmt.Sprintf(shown, showAll(v.Items))
	}
	if v.Keyword != "" {
		return v.Keyword + "=" + shown
	}
	return shown
}

func showAll(values []Value) string {
	var shown []string
	for _, v := range values {
		shown = append(shown, show(v))
	}
	return strings.Join(shown, " ")
}

// declarations lists what was read, without positions.
func declarations(file *File) (all []string) {
	add := func(owner string, assignments []Assignment, functions []Function) {
		for _, a := range assignments {
			all = append(all, owner+a.Name+"="+show(a.Value))
		}
		for _, f := range functions {
			all = append(all, owner+f.Name+"@"+showAll(f.Decorators))
		}
	}
	for _, i := range file.Imports {
		all = append(all, fmt.Sprintf("%s%s:%s:%s", strings.Repeat(".", i.Level), i.Module, i.Name, i.Alias))
	}
	add("", file.Assignments, file.Functions)
	for _, c := range file.Classes {
		all = append(all, c.Name+"("+showAll(c.Bases)+")"+showAll(c.Decorators))
		add(c.Name+".", c.Assignments, c.Methods)
	}
	return all
}

var endings = []string{"\n", "\r\n", "\r"}

func TestDeclarations(t *testing.T) {
	for src, want := range map[string]string{
		"import a.b as c, d":                          "a.b::c; d::",
		"from . import a, b as c":                     ".:a:; .:b:c",
		"from ....a.b import (\n c, # no\n d,\n)":     "....a.b:c:; ....a.b:d:",
		"from a import *; from b import \\\n c":       "a:*:; b:c:",
		"try:\n import a\nexcept E:\n a = None":       "a::; a=None",
		"if TYPE_CHECKING:\n import a\nelse:\n b = 1": "b=1",
		"if __name__ == '__main__':\n import a":       "",
		"def f():\n import a\n class B: pass":         "f@",

		"a = b = 'x'":                       `a="x"; b="x"`,
		"a: dict[str, int] = {}\nb: int":    "a={}",
		"a, (b, c) = 1, (2, 3)\nd, e = f()": "a=1; b=2; c=3; d=?; e=?",
		"a += [1]\nb.c = 1\nd[0] = 1":       "a=?",
		"a = \\\n  1\né = 2":                "a=1; é=2",
		"type = 1\nmatch = 2\ntype A = int": "type=1; match=2",
		"match a:\n case [1, _]:\n  b = 1":  "",

		"class A(Model, b.B, metaclass=M): x = 1":                         "A(Model b.B); A.x=1",
		"@d(1)\nclass A[T]:\n class B:\n  x = 1\n y = 2":                  "B(); B.x=1; A()d(1); A.y=2",
		"class A:\n\tx = 1\n\tif y:\n\t\tz = 2\n# c\n\n\tw = 3":           "A(); A.x=1; A.z=2; A.w=3",
		"class A:\n _name = n = 'a'\n _inherit = [_name, 'm']":            `A(); A._name="a"; A.n="a"; A._inherit=[_name "m"]`,
		"class A:\n p: P = fields.Many2one[P]('p', index=True)":           `A(); A.p=fields.Many2one("p" index=True)`,
		"class A:\n @a.b('x')\n @c\n def f(s):\n  y = 1\n def g(s): pass": `A(); A.f@a.b("x") c; A.g@`,
		"async def f(a: int = 1) -> 'x':\n '''\nclass No:\n'''":           "f@",
	} {
		for _, ending := range endings {
			file := Scan([]byte(strings.ReplaceAll(src, "\n", ending)))
			if got := strings.Join(declarations(file), "; "); got != want || len(file.Problems) > 0 {
				t.Errorf("%q with %q:\n got %s %v\nwant %s", src, ending, got, file.Problems, want)
			}
		}
	}
}

const sample = `from odoo import api, fields, models


class Animal(models.Model):
    """An animal (it's "wild")."""
    _name = 'zoo.animal'
    name = fields.Char("Näme 🦓", required=True)
    kind = fields.Selection([
        ('cat', "Cat"),  # don't
    ], default=lambda self: f"{self.env["a"].b:>{3}}")
    note = fields.Text(help="""Two
        lines""", copy=False)
    class_id: int = fields.Many2one('zoo.class', context={'a': 1})

    @api.depends('name')
    def _compute(self):
        """Compute."""
        return {'a': [1]}


class Keeper(models.Model):
    _inherit = 'res.partner'
`

func TestPositions(t *testing.T) {
	for _, ending := range endings {
		src := strings.ReplaceAll(sample, "\n", ending)
		at := func(s text.Span) string { return src[s.Start:s.End] }
		file := Scan([]byte(src))
		class := file.Classes[0]
		method := class.Methods[0]
		got := fmt.Sprintf("%s%v %q %d %s%v", at(class.NameSpan), class.Lines, class.Indent, class.BodyLine, at(method.NameSpan), method.Lines)
		for _, a := range class.Assignments {
			got += fmt.Sprintf(" %s%v", at(a.NameSpan), a.Lines)
		}
		got += " " + at(class.Assignments[1].Value.Span)
		const want = `Animal{4 18} "    " 6 _compute{16 18} _name{6 6} name{7 7} kind{8 10} note{11 12} class_id{13 13} fields.Char("Näme 🦓", required=True)`
		if got != want || len(file.Problems) > 0 {
			t.Errorf("%q: got %s %v", ending, got, file.Problems)
		}
	}
}

func TestNestedAssignments(t *testing.T) {
	for _, a := range Scan([]byte("class A:\n class B:\n  b = 1\n plain = 1\n if x: inline = 1\n else:\n  block = 1\n")).Classes[1].Assignments {
		if a.Nested == (a.Name == "plain") {
			t.Errorf("%s: Nested is %t", a.Name, a.Nested)
		}
	}
}

func TestErrorCostsOneDeclaration(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	for _, c := range []struct {
		damage          string // on line 3
		line            int
		message, broken string
	}{
		{"x = f(", 3, "never closed", "x"},
		{"x: str = f(", 3, "never closed", "x"},
		{"x = f(\n  1,\n  2", 3, "never closed", "x"},
		{"x = f('''one\ntwo''',", 3, "never closed", "x"},
		{"x = f(\n  '''one\n two''']", 5, "closes no bracket", "x"},
		{"x = f(\n  'a\n )", 4, "string was never closed", "x"},
		{"x = '''a", 3, "string was never closed", "x"},
		{"x = f'{a'", 3, "string was never closed", "x"},
		{"x = f(\n  1\n  2,\n )", 5, `invalid syntax at "2"`, "x"},
		{"x = 1)", 3, "closes no bracket", "x"},
		{"x = fields.", 3, "not complete", "x"},
		{"x = 1 \\ 2", 3, "backslash", "x"},
		{"x = " + deep, 3, "deeper than the limit", "x"},
		{"<<<<<<< HEAD", 3, "invalid syntax", ""},
		{"from . import", 3, "not complete", ""},
		{"@api.depends(", 3, "never closed", ""},
		{"def g(self)\n  y = 1", 3, "colon is missing", ""},
		{"if y:", 3, "block is missing", ""},
		{" pass", 3, "indentation", ""},
	} {
		for _, ending := range endings {
			src := "class A:\n a = 1\n " + c.damage + "\n b = f()\n def m(self):\n  '''Doc.'''\nclass B: pass\n"
			file := Scan([]byte(strings.ReplaceAll(src, "\n", ending)))
			if got := strings.Join(declarations(file), "; "); got != "A(); A.a=1; A.b=f(); A.m@; B()" {
				t.Errorf("%q: got %s", c.damage, got)
			} else if got := strings.Join(file.Classes[0].Broken, " "); got != c.broken {
				t.Errorf("%q: broken are %q", c.damage, got)
			}
			p := file.Problems
			// An open triple quote pairs with the docstring's, as it does in Python.
			rightLine := len(p) == 1 && (p[0].Line == c.line || c.damage == "x = '''a" && p[0].Line == 6)
			if !rightLine || !strings.Contains(p[0].Message, c.message) {
				t.Errorf("%q with %q: problems %v, want %q at line %d", c.damage, ending, p, c.message, c.line)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(depth int) string { return "a = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) }
	for name, c := range map[string]struct {
		src, want string
		problems  int
	}{
		"at the limit": {nest(MaxDepth), "a=1; z=1", 0},
		"far past it":  {nest(100_000), "z=1", 1},
		"f-strings":    {"a = " + strings.Repeat("f'{", 100_000), "z=1", 1},
		"no Python":    {strings.Repeat("a b\n", 1000), "", maxProblems + 1},
	} {
		file := Scan([]byte(c.src + "\nz = 1"))
		if got := strings.Join(declarations(file), "; "); got != c.want || len(file.Problems) != c.problems {
			t.Errorf("%s: got %s with %d problems", name, got, len(file.Problems))
		}
	}
}

func TestHalfTypedFieldKeepsTheRest(t *testing.T) {
	whole := Scan([]byte(sample))
	for _, field := range whole.Classes[0].Assignments {
		want := slices.DeleteFunc(declarations(whole), func(d string) bool { return strings.HasPrefix(d, "Animal."+field.Name+"=") })
		for cut := field.NameSpan.Start; cut < field.Value.Span.End; cut++ {
			got := declarations(Scan([]byte(sample[:cut] + sample[field.Value.Span.End:])))
			if lost := slices.DeleteFunc(slices.Clone(want), func(d string) bool { return slices.Contains(got, d) }); len(lost) > 0 {
				t.Errorf("typing %q loses %q", sample[field.NameSpan.Start:cut], lost)
			}
		}
	}
}

func TestRandomDamageStaysInBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split("()[]{}'\"\\#:=,.@;* \t\f\r\n\x00", ""), `"""`, `f"{`, "lambda ", "class ", "def ", "if ")
	for range 3000 {
		src := []byte(sample)
		for range 1 + random.IntN(5) {
			at := random.IntN(len(src) + 1)
			switch random.IntN(6) {
			case 0:
				src = src[:at]
			case 1:
				src = slices.Delete(src, at, min(at+random.IntN(20), len(src)))
			case 2:
				src = slices.Insert(src, at, byte(random.IntN(256)))
			default:
				src = slices.Insert(src, at, []byte(pieces[random.IntN(len(pieces))])...)
			}
		}
		checkBounds(t, slices.Clip(src), random.IntN(len(src)+1))
	}
}

func checkBounds(t *testing.T, src []byte, cursor int) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v in %q", cause, src)
		}
	}()
	at := func(s text.Span) string { return string(src[s.Start:s.End]) } // panics if out of bounds
	named := func(name string, s text.Span) {
		if !strings.Contains(at(s), name) {
			t.Fatalf("%s is not at %v in %q", name, s, src)
		}
	}
	var values func(...Value)
	values = func(all ...Value) {
		for _, v := range all {
			at(v.Span)
			values(v.Items...)
		}
	}
	file := Scan(src)
	assignments, functions := file.Assignments, file.Functions
	for _, c := range file.Classes {
		named(c.Name, c.NameSpan)
		values(slices.Concat(c.Bases, c.Decorators)...)
		assignments, functions = append(assignments, c.Assignments...), append(functions, c.Methods...)
	}
	for _, a := range assignments {
		named(a.Name, a.NameSpan)
		values(a.Value)
	}
	for _, f := range functions {
		named(f.Name, f.NameSpan)
		named(f.Name, f.Span)
		values(f.Decorators...)
	}
	last := text.NewMapper(src).Line(len(src))
	for _, p := range file.Problems {
		if p.Line < 1 || p.Line > last {
			t.Fatalf("%v is outside %q", p, src)
		}
	}
	literal, _ := ParseLiteral(src[cursor:])
	values(literal)
	checkParse(t, src)
}
