package routes

import (
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	for _, c := range []struct{ pattern, served, refused string }{
		{"/", "/ /?a=1", "/a ?a #top"},
		{"/shop/", "/shop /shop/ /shop?a=/b /shop/#top", "/shops shop /shop/a"},
		{"/é.txt", "/é.txt /%C3%A9.txt", "/éatxt"},
		{"/a/<int:id>", "/a/7 /a/-7/", "/a /a/b /a/7/8"},
		{"/a/<int:w>x<int(min=1):h>.png", "/a/1x2.png", "/a/1x.png /a/1x2apng"},
		{"/<name>/<string(length=2):code>", "/a/fr", "/a/fra //fr /a/b/fr"},
		{"/a/<path:rest>/end", "/a/b/end /a/b/c/end", "/a/end"},
		{`/<any(one, "t.o"):which>/x`, "/one/x /t.o/x", "/two/x /one"},
		{`/<model("blog.post", "[('id', '>', 0)]"):post>/<float:f>`, "/7/1.5 /a-post-7/0.1", "/post/1.5 /7/1"},
		{`/<models("res.users"):users>/<mine:x>`, "/1,2/a", "/a/a"},
		{"/<uuid:u>", "/123e4567-e89b-12d3-a456-426614174000", "/123"},
		{"/<string(length=99999):s>", "", "/a"},
		{"/<int:", "", "/7"},
	} {
		for url := range strings.FieldsSeq(c.served) {
			if !Matches(c.pattern, url) {
				t.Errorf("%s does not serve %s", c.pattern, url)
			}
		}
		for url := range strings.FieldsSeq(c.refused) {
			if Matches(c.pattern, url) {
				t.Errorf("%s serves %s", c.pattern, url)
			}
		}
	}
}

func TestServing(t *testing.T) {
	table := new(Table)
	for _, path := range []string{"/a/<path:p>", "/a/<s>", "/a/<int:i>", "/a/7"} {
		table.Routes = append(table.Routes, &Route{Path: path, Options: map[string]any{"website": path == "/a/<s>"}})
	}
	serving := func(url string) (patterns []string) {
		for _, route := range table.Serving(url) {
			patterns = append(patterns, route.Path)
		}
		return patterns
	}
	expect(t, serving("https://example.com:8069/a/7?b"), "/a/7", "/a/<int:i>", "/a/<s>", "/a/<path:p>")
	expect(t, serving("/fr_BE/a/7"), "/a/<s>")
	expect(t, serving(""))
}
