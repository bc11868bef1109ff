package compare

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
)

// A step replaces a text in a file of the addon shop. Without an old text, it makes the file.
type step struct{ file, old, new string }

func code(old, new string) step { return step{"__init__.py", old, new} }
func data(old, new string) step { return step{"data.xml", old, new} }

var raiseVersion = step{"__manifest__.py", "1.0.0", "1.0.1"}

func script(version, words string) step {
	return step{"migrations/" + version + "/pre-move.py", "", "def migrate(cr, version):\n    cr.execute('" + words + "')\n"}
}

func snapshotAfter(t *testing.T, steps ...step) *index.Snapshot {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	root, files := paths.Real(t.TempDir()), map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	for _, s := range steps {
		if !strings.Contains(files["shop/"+s.file], s.old) {
			t.Fatalf("%s lacks %s", s.file, s.old)
		}
		files["shop/"+s.file] = strings.Replace(files["shop/"+s.file], s.old, s.new, 1)
	}
	for name, content := range files {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return index.New(index.Layout{Roots: []string{root}, Series: 18}).Snapshot()
}

func TestWhatAChangeDoes(t *testing.T) {
	const lastField = "    note = fields.Text(groups='base.group_system')\n"
	addField := func(field string) step { return code(lastField, lastField+"    "+field+"\n") }
	rename := code("    sku = ", "    sku_code = ")
	before := snapshotAfter(t)
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"a new optional field":            {[]step{addField("size = fields.Char()")}, ""},
		"a dropped field":                 {[]step{code(lastField, "")}, "error dropped-column: shop.item:note is gone"},
		"a dropped computed field":        {[]step{code("    total = ", "    _total = None and ")}, ""},
		"a renamed field":                 {[]step{rename}, "error probable-rename: sku_code seems to be shop.item:sku"},
		"a renamed field with its script": {[]step{rename, raiseVersion, script("18.0.1.0.1", "sku")}, ""},
		"a script for a past version": {
			[]step{rename, raiseVersion, script("18.0.1.0.0", "sku")},
			"error idle-migration: the update does not run this script|error probable-rename",
		},
		"a script for a version to come": {[]step{script("18.0.2.0.0", "sku")}, "warning idle-migration: no update runs this script yet"},
		"a narrower type":                {[]step{code("sku = fields.Char", "sku = fields.Integer")}, "error retyped-column: shop.item:sku changes from char to integer"},
		"a wider type":                   {[]step{code("sku = fields.Char", "sku = fields.Text")}, ""},
		"another comodel":                {[]step{code("Many2one('res.partner'", "Many2one('res.groups'")}, "error retyped-column: shop.item:seller_id leads to res.groups"},
		"a renamed many2many":            {[]step{code("    fan_ids", "    friend_ids")}, ""},
		"a new required field":           {[]step{addField("size = fields.Char(required=True)")}, "warning new-required: shop.item:size is new and required"},
		"the same with a default":        {[]step{addField("size = fields.Char(required=True, default='M')")}, ""},
		"a new constraint":               {[]step{addField("_sql_constraints = [('one', 'unique(sku)', '')]")}, "warning new-constraint"},
		"a removed choice":               {[]step{code(", ('sold', 'Sold')", "")}, "error removed-choice: rows of shop.item may have sold in state"},
		"a renamed model":                {[]step{code("'shop.shelf'", "'shop.rack'")}, "error probable-rename: shop.rack seems to be shop.shelf"},
		"a base method is gone":          {[]step{code("def sell(", "def vend(")}, "error orphaned-override: this overrides sell"},
		"a file that does not parse":     {[]step{code(lastField, "    def (\n")}, ""},
		"a changed noupdate record":      {[]step{data("First", "Second")}, "warning noupdate-changed: shop.first is under noupdate"},
		"a renamed record":               {[]step{data(`id="first"`, `id="one"`)}, "error probable-rename: shop.one seems to be shop.first"},
		"a dropped record":               {[]step{data(`<record id="top" model="shop.shelf"><field name="height">1</field></record>`, "")}, "error dropped-record"},
		"a wider access line":            {[]step{{"ir.model.access.csv", "1,0", "1,1"}}, "warning wider-access: base.group_user may now write shop.item"},
		"a narrower access line":         {[]step{{"ir.model.access.csv", "base.group_user", "base.group_system"}}, ""},
		"a wider rule":                   {[]step{data("[('state', '=', 'new')]", "[]")}, "warning wider-rule: the rule shop.rule has another domain"},
		"a narrower rule":                {[]step{data("'new')]", "'new'), ('sku', '!=', False)]")}, ""},
		"a field without its groups":     {[]step{code("groups='base.group_system'", "")}, "warning wider-group: the field shop.item:note is no longer kept"},
		"a menu without its groups":      {[]step{data(` groups="base.group_system"`, "")}, "warning wider-group: shop.menu is no longer kept"},
		"a new sudo":                     {[]step{code("return self", "return self.sudo()")}, "warning new-sudo: sell has a new call"},
		"a public route":                 {[]step{code("auth='user'", "auth='public'")}, "warning wider-route: the route /shop has auth public in place of user"},
	} {
		change := Change{
			Before: before, After: snapshotAfter(t, c.steps...), Release: "18.0",
			Changed: []string{"shop"}, Affected: []string{"shop", "outlet"}, Files: map[string][]string{},
		}
		for _, s := range c.steps {
			change.Files["shop"] = append(change.Files["shop"], s.file)
		}
		var got []string
		for _, finding := range Compare(change).Findings {
			got = append(got, fmt.Sprintf("%s %s: %s", finding.Severity, finding.Code, finding.Message))
		}
		if !slices.EqualFunc(got, strings.FieldsFunc(c.want, func(c rune) bool { return c == '|' }), strings.HasPrefix) {
			t.Errorf("%s gives %q, want %q", name, got, c.want)
		}
	}
}

func TestSameMeaning(t *testing.T) {
	for _, c := range []struct{ name, text, same, other string }{
		{"a.py", "x = f('a', b)\n", "'''Doc.'''\r\nx = f(  # why\r\n    \"a\",\r\n    (b),\r\n)\r\n", "x = f('a ', b)\n"},
		{"a.py", "if a:\n    b\n    c\n", "if a:\n\tb\n\n\tc\n", "if a:\n    b\nc\n"},
		{"a.py", "x = 'ab'\n", "x = ('a'\n  'b')\n", "x = b'ab'\n"},
		{"a.xml", `<a b="[('c','=',1)]" d="e"><f/></a>`, "<?xml version='1.0'?>\n<!-- why -->\n<a d='e'\n b=\"[('c', '=', 1)]\">\n <f></f></a>", `<a b="[('c','=',2)]" d="e"><f/></a>`},
		{"a.csv", "id,name\na,b\n", "\"id\",\"name\"\r\n\r\na,\"b\"", "id,name\na,c\n"},
		{"a.js", "f('a')\n", "// why\nf(\"a\");\n", "f('b')\n"},
		{"a.js", "/** @odoo-module */\nf()\n", "/** @odoo-module **/\n\nf();\n", "f()\n"},
	} {
		if !SameMeaning(c.name, []byte(c.text), []byte(c.same)) || SameMeaning(c.name, []byte(c.text), []byte(c.other)) {
			t.Errorf("%q should mean %q, and not %q", c.text, c.same, c.other)
		}
	}
}
