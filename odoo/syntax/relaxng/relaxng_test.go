package relaxng

import (
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"oduit-ls/odoo/syntax/xml"
)

const grammar = `<grammar xmlns="http://relaxng.org/ns/structure/1.0" xmlns:a="notes">`

func compile(files map[string]string) (*Schema, error) {
	folder := fstest.MapFS{}
	for name, body := range files {
		folder["rng/"+name] = &fstest.MapFile{Data: []byte(grammar + body + "</grammar>")}
	}
	return Compile("rng/main.rng", func(name string) ([]byte, error) { return fs.ReadFile(folder, name) })
}

func shelf(t *testing.T) *Schema {
	schema, err := compile(map[string]string{
		"main.rng": `<include href="items.rng"><define name="replaced"><empty/></define></include>
			<start><element name="shelf"><a:note/><ref name="replaced"/>
				<optional><attribute name="size"><data type="int"/></attribute></optional>
				<optional><attribute name="tags"><list><oneOrMore>
					<data type="string"><param name="pattern">[a-z]+</param></data>
				</oneOrMore></list></attribute></optional>
				<zeroOrMore><ref name="item"/></zeroOrMore><optional><element name="end"><empty/></element></optional>
			</element></start>
			<define name="item" combine="choice"><element name="box"><interleave>
				<element name="lid"><empty/></element>
				<optional><element name="kg"><data type="float"/></element></optional>
			</interleave></element></define>`,
		"items.rng": `<define name="replaced"><notAllowed/></define>
			<define name="item"><choice>
				<element name="book"><attribute name="title"/><choice>
					<attribute name="isbn"/>
					<attribute name="kind"><choice><value>old</value><value>new</value></choice></attribute>
				</choice></element>
				<element name="free">
					<zeroOrMore><choice><ref name="any"/><ref name="item"/></choice></zeroOrMore>
				</element>
			</choice></define>
			<define name="any"><element><anyName><except><name>end</name></except></anyName><zeroOrMore><choice>
				<attribute><anyName/></attribute><text/><ref name="any"/>
			</choice></zeroOrMore></element></define>`,
	})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func faults(schema *Schema, src string) string {
	var lines []string
	for _, fault := range schema.Validate(xml.Parse([]byte(src)).Top.Children[0]) {
		line := fault.Message()
		if fault.Kind == UnknownElement || fault.Kind == UnknownAttribute {
			line += " [" + strings.Join(fault.Allowed, " ") + "|" + strings.Join(fault.Missing, " ") + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestFaults(t *testing.T) {
	schema := shelf(t)
	var group sync.WaitGroup
	for content, want := range map[string]string{
		`<book kind=" old" title=""/> <box><kg>1e3</kg><lid/></box><free><p q="r">s</p></free><end/>`: "",

		`<bok><x/></bok><book/>`: "<bok> is not allowed in <shelf> [book free box end|]; " +
			"<book> lacks the attribute title",
		`<book titel="a" isbn="1"/>`:            "<book> has no attribute titel [title isbn kind|title]",
		`<book title="a"/>`:                     "<book> lacks the attribute isbn or kind",
		`<book title="a" kind="odd"/>`:          `kind of <book> is "odd", and must be old or new`,
		`<book title="a" isbn="1" kind="old"/>`: `<book> cannot have kind beside isbn="1"`,
		`<end/><free/>`: "<free> is not allowed at this place, " +
			"or with these attributes, in <shelf>",
		`<box/>`:                      "<box> lacks an element <lid> or <kg>",
		`<box><led/></box>`:           "<led> is not allowed in <box> [lid kg|]",
		`<box><lid/><kg>x</kg></box>`: `the text of <kg> is "x", and must be a number`,
		`<box><lid/><kg/></box>`:      `the text of <kg> is "", and must be a number`,
		`<free/>&gt;`:                 `the text ">" is not allowed in <shelf>`,
		`<free><end/></free>`:         "<end> is not allowed in <free> [book free box|]",
	} {
		group.Go(func() {
			if got := faults(schema, `<shelf size="3" tags="a b" xmlns:x="y">`+content+"</shelf>"); got != want {
				t.Errorf("%s\n got %s\nwant %s", content, got, want)
			}
		})
	}
	group.Wait()
	want := "size of <shelf> is \"3.0\", and must be a whole number; " +
		"tags of <shelf> is \"a B\", and must be something else"
	if got := faults(schema, `<shelf size="3.0" tags="a B"/>`); got != want {
		t.Errorf("got %s", got)
	}
}

// Each <free> matches in two ways, so that trying one after the other would never end.
func TestAmbiguityStaysCheap(t *testing.T) {
	const depth = 100
	src := "<shelf>" + strings.Repeat("<free>", depth) + "<end/>" + strings.Repeat("</free>", depth) + "</shelf>"
	if got := faults(shelf(t), src); !strings.HasPrefix(got, "<end> is not allowed in <free>") {
		t.Errorf("got %s", got)
	}
}

func TestBrokenSchemas(t *testing.T) {
	for body, want := range map[string]string{
		``:                           "<start> is not defined",
		`<include href="main.rng"/>`: "includes more than",
		`<include href="none.rng"/>`: "does not exist",
		`<start><group/></start>`:    "has no content",
		`<start>`:                    "not well-formed",
		`<start><ref name="a"/></start><define name="a"><ref name="a"/></define>`: "a refers to itself",
	} {
		if _, err := compile(map[string]string{"main.rng": body}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}
