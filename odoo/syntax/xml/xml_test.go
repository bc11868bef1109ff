package xml

import (
	"bytes"
	stdxml "encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/text"
)

func written(src string, s text.Span) string { return src[s.Start:s.End] }

const sample = "<?xml version=\"1.0\"?>\n<!-- first --><a one = 'x &amp;\r\ny' two=\"\">p&lt;<!--c--><![CDATA[<&\r\n]]>&#xe9;q" +
	"<b/>tail<c ></c\n></a>"

func TestSpans(t *testing.T) {
	document := Parse([]byte(sample))
	a := document.Top.Children[0]
	b, c := a.Children[0], a.Children[1]
	var got []string
	for _, s := range append(document.Comments,
		a.Attrs[0].NameSpan, a.Attrs[0].Span, a.Attrs[1].NameSpan, a.Attrs[1].Span,
		b.StartTag, b.EndTagSpan, c.Span, c.StartTag, c.TagSpan, c.EndTagSpan,
	) {
		got = append(got, written(sample, s))
	}
	want := []string{"<!-- first -->", "<!--c-->", "one", "x &amp;\r\ny", "two", "", "<b/>", "", "<c ></c\n>", "<c >", "c", "c"}
	if !slices.Equal(got, want) || c.EndTagSpan.Start <= c.StartTag.End || len(document.Errors) > 0 {
		t.Errorf("got %q, errors %v", got, document.Errors)
	}
	if a.Get("one") != "x & y" || a.Text != "p<<&\néq" || b.Tail != "tail" {
		t.Errorf("texts %q, %q and %q", a.Get("one"), a.Text, b.Tail)
	}
}

func TestEmbeddedTextLeadsBackToTheFile(t *testing.T) {
	src := []byte(sample)
	a := Parse(src).Top.Children[0]
	value, data := AttributeText(src, a.Attrs[0].Span), CharacterData(src, a)
	for _, c := range []struct {
		whole      text.Embedded
		part, want string
	}{
		{value, "&", "&amp;"}, {value, "y", "y"}, {value, "x & y", "x &amp;\r\ny"},
		{data, "p<", "p&lt;"}, {data, "&\n", "&\r\n"}, {data, "éq", "&#xe9;q"},
	} {
		at := bytes.Index(c.whole.Text, []byte(c.part))
		if got := written(sample, c.whole.Source(span(at, at+len(c.part)))); got != c.want {
			t.Errorf("%q of %q is written %q", c.part, c.whole.Text, got)
		}
	}
	if empty := AttributeText(src, a.Attrs[1].Span); empty.Source(text.Span{}) != a.Attrs[1].Span {
		t.Error("an empty value has lost its place")
	}
}

func TestErrorsPointAtTheDamage(t *testing.T) {
	for damage, want := range map[string]string{
		`<b>`: `<b>`, `</b>`: `</b>`, `<b c="1 < 2"/>`: `c`, `<b c=1/>`: `c`, `<b c="1" c="2"/>`: `c`, `<b c="1"`: `<b`,
		`&nbsp;`: `&nbsp;`, `R & D`: `&`, `&#1;`: `&#1;`, `1 < 2`: `<`, `]]>`: `]]>`, "\x00": "\x00", "\xe9": "\xe9",
		`<!-- a -- b -->`: `<!-- a -- b -->`, `<?pi`: `<?pi`, `<?xml version="1.0"?>`: `<?xml`,
	} {
		src := "<a>\n" + damage + "\n<last/></a>"
		document := Parse([]byte(src))
		elements := slices.Collect(document.Top.All())
		if len(document.Errors) == 0 || written(src, document.Errors[0].Span) != want || elements[len(elements)-1].Tag != "last" {
			t.Errorf("%q: errors %v", damage, document.Errors)
		}
	}
}

func TestSelectKnowsNamespaces(t *testing.T) {
	const src = `<t xmlns:p="urn:p"><p:ID id="1" p:a="x"/><Doc id="2" xmlns="urn:d"><ID id="3"/></Doc><ID id="4" class="k l"/></t>`
	root := Parse([]byte(src)).Top.Children[0]
	for expression, want := range map[string]string{
		"//*[local-name()='ID']": "1 3 4", "//ID": "4", "//Doc": "", "//{urn:d}ID": "3", "//{urn:d}*": "2 3",
		"//*[name()='p:ID']": "1", "//*[name()='ID']": "3 4", "//*[namespace-uri()='urn:p']": "1",
		"//*[@a]": "", "//*[@{urn:p}a]": "1", "//*[@xmlns]": "", "ID[hasclass('l') and @id div 2 = 2]": "4",
	} {
		found, err := Select(root, expression)
		var ids []string
		for _, node := range found {
			ids = append(ids, node.Get("id"))
		}
		if got := strings.Join(ids, " "); got != want || err != nil {
			t.Errorf("%s finds %q, with the error %v", expression, got, err)
		}
	}
	for expression, want := range map[string]error{
		"//p:ID": ErrPrefix, "//*[p:ID]": ErrUnsupported, "//a[": ErrMalformed, "//a/": ErrGrammar, "//a b": ErrGrammar,
		"//a[]": ErrGrammar, "//a[1]b": ErrGrammar, "//a[@b'c']": ErrGrammar, "//a[hasclas('b')]": ErrGrammar,
		"(//a | ./b)[last() - 1]/following-sibling::*[not(@c != 'd')and text()]/..": nil,
	} {
		if _, err := Select(root, expression); !errors.Is(err, want) {
			t.Errorf("%s: %v", expression, err)
		}
	}
}

// FuzzParse checks the spans of any text, and holds one that we find sound against encoding/xml.
func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(`<a xmlns="u" xmlns:p="v"><p:b c="1 < 2"><d></a>&#10;<?pi`))
	f.Fuzz(func(t *testing.T, src []byte) {
		original, document := bytes.Clone(src), Parse(src)
		spans := slices.Clone(document.Comments)
		for _, problem := range document.Errors {
			spans = append(spans, problem.Span)
		}
		elements := slices.Collect(document.Top.All())[1:]
		for _, node := range elements {
			spans = append(spans, node.Span, node.StartTag, node.TagSpan, node.EndTagSpan, node.TextSpan)
			if data := CharacterData(src, node); string(data.Text) != node.Text {
				t.Fatalf("the character data is %q, but the text is %q", data.Text, node.Text)
			}
			if node.EndTagSpan != (text.Span{}) && written(string(src), node.EndTagSpan) != node.Tag {
				t.Fatalf("the end tag of <%s> is at %v", node.Tag, node.EndTagSpan)
			}
			for _, attr := range node.Attrs {
				value := AttributeText(src, attr.Span)
				spans = append(spans, attr.NameSpan, attr.Span, value.Source(span(0, len(value.Text))))
			}
		}
		if slices.ContainsFunc(spans, func(s text.Span) bool { return s.Start < 0 || s.End < s.Start || int(s.End) > len(src) }) {
			t.Fatalf("one of the spans %v is not in the text", spans)
		}
		if !bytes.Equal(src, original) {
			t.Fatal("the input was changed")
		}
		if len(document.Errors) > 0 || bytes.Contains(src, []byte("<!D")) {
			return
		}
		if texts, ok := leadingTexts(src); ok && !slices.EqualFunc(elements, texts, func(n *Node, s string) bool { return n.Text == s }) {
			t.Fatalf("encoding/xml has the texts %q for\n%s", texts, document.Top)
		}
	})
}

// leadingTexts gives the text before the first child of each element, as encoding/xml reads it.
func leadingTexts(src []byte) (texts []string, ok bool) {
	decoder, leading := stdxml.NewDecoder(bytes.NewReader(src)), false
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil:
			return texts, err == io.EOF
		case stdxml.StartElement:
			texts, leading = append(texts, ""), true
		case stdxml.EndElement:
			leading = false
		case stdxml.CharData:
			if leading {
				texts[len(texts)-1] += string(token)
			}
		}
	}
}

// FuzzSelect only demands an answer, with elements of the tree.
func FuzzSelect(f *testing.F) {
	f.Add("//*[local-name()='b' and hasclass('k')]/../{u}c | .//@p:x")
	root := Parse([]byte(`<a xmlns:p="u"><b class="k">x</b><p:c p:x="1"/></a>`)).Top.Children[0]
	all := slices.Collect(root.All())
	f.Fuzz(func(t *testing.T, expression string) {
		found, _ := Select(root, expression)
		if slices.ContainsFunc(found, func(node *Node) bool { return !slices.Contains(all, node) }) {
			t.Fatalf("%q leads out of the tree", expression)
		}
	})
}
