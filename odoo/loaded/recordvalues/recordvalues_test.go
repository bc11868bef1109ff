package recordvalues

import (
	"slices"
	"testing"

	"oduit-ls/odoo/index/datafile"
)

var targets = Targets{"shop.top": {"shop.shelf", 7}, "base.group_user": {"res.groups", 1}}

func readXML(body string) *File {
	src := []byte("<odoo>" + body + "</odoo>")
	return ReadXML("shop", datafile.ParseXML(src).Top, src, false)
}

func valueOf(field string) Value {
	return readXML(`<record id="a" model="m"><field name="f"` + field + `</record>`).Records[0].Values[0]
}

func TestAValueIsComparedAsOdooWouldStoreIt(t *testing.T) {
	for _, c := range []struct {
		field, fieldType string
		stored           any
		want             Verdict
	}{
		{">a &amp; b\r\nc</field>", "text", "a & b\nc", Same},
		{"> a</field>", "char", "a", Differs},
		{"/>", "char", nil, Same},
		{">a<!-- c -->b</field>", "char", "a", Unknown},
		{"><![CDATA[a<b]]></field>", "text", "a<b", Same},
		{">&lt;p>a</field>", "html", "<p>a</p>", Unknown},
		{">off</field>", "boolean", nil, Same},
		{">no</field>", "boolean", false, Differs},
		{` eval="1"/>`, "boolean", true, Same},
		{` eval=" -3 "/>`, "integer", -3.0, Same},
		{` eval="2 * 3"/>`, "integer", 6.0, Unknown},
		{">1.004</field>", "float", 1.0, Unknown},
		{">1.1</field>", "float", 1.0, Differs},
		{` ref="top"/>`, "many2one", 7.0, Same},
		{` ref="new"/>`, "many2one", nil, Differs},
		{` eval="ref('gone', False)"/>`, "many2one", nil, Unknown},
		{` eval="False"/>`, "many2one", 7.0, Differs},
		{` search="[]"/>`, "many2one", 7.0, Unknown},
		{` ref="top"/>`, "reference", "shop.shelf,7", Same},
		{` eval="[('a','in',[ref('top'),]),(1,)]"/>`, "char", "[('a', 'in', [7]), (1,)]", Same},
		{` eval="{'a':True}"/>`, "char", "{'a': False}", Differs},
		{">2020-01-02 03:04:05</field>", "datetime", "2020-01-02T03:04:05", Same},
		{">2020-01-02</field>", "datetime", "2020-01-02T00:00:00", Unknown},
	} {
		if got := targets.Compare(valueOf(c.field), c.fieldType, c.stored); got != c.want {
			t.Errorf("%s as %s against %#v: got %d, want %d", c.field, c.fieldType, c.stored, got, c.want)
		}
	}
}

func TestCommandsAreAppliedToLinks(t *testing.T) {
	for expression, want := range map[string][]int{
		"[(4, ref('top'))]":                        {1, 2, 7},
		"[Command.unlink(ref('base.group_user'))]": {2},
		"[(6, 0, [ref('top')]), (4, 9, 0)]":        {7, 9},
		"[Command.clear(), Command.link(3)]":       {3},
		"[(5, 0, 0)]":                              {},
		"[(0, 0, {})]":                             nil,
		"[(4, obj().id)]":                          nil,
	} {
		got, known := targets.Links(valueOf(` eval="`+expression+`"/>`), []int{1, 2})
		if known != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("%s: got %v (%t), want %v", expression, got, known, want)
		}
	}
}

func TestWhatCannotBeComparedIsListed(t *testing.T) {
	file := readXML(`
<function model="m" name="unlink"/>
<record model="m"/>
<delete model="m" id="old"/><delete model="m" search="[]"/>
<data noupdate="1"><function model="m" name="f"/><record model="m"/></data>`)
	want := []Opaque{{2, "a <function> call", "m"}, {3, "a record without an id", ""}, {4, "a <delete> by search", "m"}}
	if !slices.Equal(file.Opaque, want) || !slices.Equal(file.Deletes, []Delete{{"shop.old", 4}}) {
		t.Errorf("got %v and %v", file.Opaque, file.Deletes)
	}
}

func TestRowsOfCSV(t *testing.T) {
	file := ReadCSV("shop", "m", []byte("id,ok,group_id/id,name@fr\r\n\r\n,,,\r\na,\"no\",base.group_user,x\r\nb,1\r\n"))
	if len(file.Records) != 1 || len(file.Records[0].Values) != 2 || len(file.Opaque) != 1 || file.Opaque[0].Line != 5 {
		t.Fatalf("got %+v", file)
	}
	values := file.Records[0].Values
	if links, _ := targets.Links(values[1], nil); targets.Compare(values[0], "boolean", false) != Same || !slices.Equal(links, []int{1}) {
		t.Errorf("got %+v", values)
	}
}

func FuzzReadAndCompare(f *testing.F) {
	f.Add([]byte(`<odoo><record id="a" model="m"><field name="f" eval="[(6,0,[ref('top')]),{1:2}]"/></record><menuitem groups="-a,"/></odoo>`))
	f.Add([]byte("id,a:id\nx,y\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		for _, record := range slices.Concat(ReadXML("shop", datafile.ParseXML(src).Top, src, false).Records, ReadCSV("shop", "m", src).Records) {
			for _, value := range record.Values {
				for _, fieldType := range []string{"char", "boolean", "many2one", "float", "reference", "datetime"} {
					targets.Compare(value, fieldType, "x")
				}
				if links, known := targets.Links(value, []int{1}); known && !slices.IsSorted(links) {
					t.Errorf("the links %v are not sorted", links)
				}
			}
		}
	})
}
