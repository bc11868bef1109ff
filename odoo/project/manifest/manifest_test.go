package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/text"
)

// describe lists what differs from an empty manifest.
func describe(m *Manifest) string {
	var parts []string
	add := func(key string, value, usual any) {
		if fmt.Sprint(value) != fmt.Sprint(usual) {
			parts = append(parts, fmt.Sprintf("%s=%v", key, value))
		}
	}
	add("name", m.Name, "")
	add("version", m.Version, "")
	add("author", m.Author, "")
	add("requires", m.Requires("zoo"), "[base]")
	add("excludes", Texts(m.Excludes), "[]")
	add("countries", Texts(m.Countries), "[]")
	add("data", Texts(m.Data), "[]")
	add("demo", Texts(m.Demo), "[]")
	add("python", Texts(m.Libraries), "[]")
	add("bin", Texts(m.Programs), "[]")
	add("installable", m.Installable, true)
	add("auto", m.AutoInstall, false)
	if m.Triggers != nil {
		add("triggers", Texts(m.Triggers), "")
	}
	return strings.Join(parts, " ")
}

func TestForms(t *testing.T) {
	for src, want := range map[string]string{
		"# c\r\n{\r\n\t'name': 'a' # c\r\n \"b\",\r\n}\r\n# c": "name=ab",
		`{'name': r'a\n'}`:                               `name=a\n`,
		"{'name': '''a\nclass b\n'''}":                   "name=a\nclass b\n",
		"{'name': 'a', 'name': 'b'}":                     "name=b",
		"{'depends': ('a', 'b'), 'data': ('c.xml',)}":    "requires=[a b] data=[c.xml]",
		"{'depends': {'a'}, 'excludes': ['b']}":          "requires=[a] excludes=[b]",
		"{}":                                             "",
		"{'depends': [], 'data': None, 'sequence': '9'}": "",
		"{'version': '0.1'}":                             "version=0.1",
		"{'version': '13.0.1'}":                          "version=13.0.1",
		"{'version': '19.0.1.0.0'}":                      "version=19.0.1.0.0",
		"{'version': 1.0, 'author': ['A', 'B']}":         "version=1.0 author=A, B",
		"{'installable': False, 'auto_install': False}":  "installable=false",
		"{'auto_install': True}":                         "auto=true",
		"{'auto_install': []}":                           "auto=true triggers=[]",
		"{'auto_install': ['a'], 'countries': ['gt']}":   "countries=[gt] auto=true triggers=[a]",

		"{'data': ['c'], 'update_xml': ['b'], 'init_xml': ['a'], 'demo': ['e'], 'demo_xml': ['d']}":        "data=[a b c] demo=[d e]",
		"{'external_dependencies': {'python': ['a<=1.9'], 'bin': ['b'], 'apt': {'a': 'c'}, 'deb': ['d']}}": "python=[a<=1.9] bin=[b]",
	} {
		m := Parse([]byte(src))
		if got := describe(m); got != want || len(m.Problems) > 0 || !m.Readable() || !m.JSON().IsValid() {
			t.Errorf("%s: got %q, want %q; problems %v, JSON %s", src, got, want, m.Problems, m.JSON())
		}
	}
}

func TestProblems(t *testing.T) {
	for _, c := range []struct {
		src     string
		line    int
		message string
		kept    string
	}{
		{"{'name': 'a',\n'depends': ['a'] + ['b']}", 2, "only literals", "name=a"},
		{"{'depends': ['a',\n\nb]}", 3, "only literals", "requires=[a]"},
		{"{'name': 'a',\n'summary': f'{a}'}", 2, "only literals", "name=a"},
		{"{\n'depends': 'a'}", 2, "depends must be a list", ""},
		{"{'data': ['a',\n1]}", 2, "data may hold only strings", "data=[a]"},
		{"# nothing\n", 1, "empty", ""},
		{"\n['a']", 2, "one dict", ""},
		{"{}\n{}", 2, "invalid syntax", ""},
		{"{\n'a': []\n'b': 1}", 3, "invalid syntax", ""},
		{"# c\n{'name': 'a',\n", 2, "never closed", ""},
	} {
		m := Parse([]byte(c.src))
		if p := m.Problems; len(p) != 1 || p[0].Line != c.line || !strings.Contains(p[0].Message, c.message) {
			t.Errorf("%q: problems %v, want %q at line %d", c.src, p, c.message, c.line)
		}
		if got := describe(m); got != c.kept || !m.JSON().IsValid() {
			t.Errorf("%q: kept %q, want %q; JSON %s", c.src, got, c.kept, m.JSON())
		}
	}
}

func TestPositionsAfterByteOrderMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte("\ufeff{'name': 'é',\r\n'depends': [\r\n'web']}"), 0o644); err != nil {
		t.Fatal(err)
	}
	src, err := text.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m := Parse(src)
	if len(m.Depends) != 1 {
		t.Fatalf("problems %v", m.Problems)
	}
	web := m.Depends[0]
	got := fmt.Sprintf("%s %d %d %d %v", src[web.Span.Start:web.Span.End], web.Line, m.Line("depends"), m.Line("data"), m.Keys())
	if got != "'web' 3 2 0 [depends name]" {
		t.Errorf("got %s", got)
	}
}

func TestJSON(t *testing.T) {
	for _, c := range []struct {
		src, want string
		only      []string
	}{
		{src: `{'b': (1, -2.5, 0x10, 1_000, .5), 'a': {'s': {True}, 'f': False}}`, want: `{"b":[1,-2.5,16,1000,0.5],"a":{"s":[true],"f":false}}`},
		{src: `{'a': 1, 'b': 2, 'a': 3}`, want: `{"a":3,"b":2}`},
		{src: `{'a': None, 'b': f(), 'c': [None, x, 1e999]}`, want: `{"c":[null,null,null]}`},
		{src: `{1: '"\n\0'}`, want: `{"1":"\"\n\u0000"}`},
		{src: "{'\xe8': 1, '\xe9': '\xe9'}", want: "{\"\ufffd\":\"\ufffd\"}"},
		{src: `{'a': {'b': 1}, 'b': 2}`, want: `{"a":{"b":1}}`, only: []string{"a", "z"}},
	} {
		if got := Parse([]byte(c.src)).JSON(c.only...); string(got) != c.want || !got.IsValid() {
			t.Errorf("%s: got %s, want %s", c.src, got, c.want)
		}
	}
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	// Each file joins those before it.
	for _, c := range []struct {
		name string
		want map[int]string
	}{
		{"__init__.py", map[int]string{14: "."}},
		{LegacyFileName, map[int]string{0: ".", 14: LegacyFileName, 19: "."}},
		{FileName, map[int]string{14: FileName, 19: FileName}},
	} {
		if err := os.WriteFile(filepath.Join(dir, c.name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
		for series, want := range c.want {
			if got := filepath.Base(Find(dir, series)); got != want {
				t.Errorf("with %s in %d: got %s", c.name, series, got)
			}
		}
	}
}
