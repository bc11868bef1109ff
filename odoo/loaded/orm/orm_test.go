package orm

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
)

// schemaOf loads one addon with this code.
func schemaOf(t *testing.T, code string) *Schema {
	root := t.TempDir()
	files := map[string]string{"__manifest__.py": "{}", "__init__.py": "from odoo import fields, models\n" + code}
	if err := os.Mkdir(filepath.Join(root, "zoo"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(root, "zoo", name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	snapshot := index.New(index.Layout{Roots: []string{root}}).Snapshot()
	return New(snapshot, snapshot.Registry())
}

func TestRelatedFieldsThatEachUseTheLastTwice(t *testing.T) {
	code := "class A(models.Model):\n    _name = 'a'\n    f0 = fields.Many2one('a')\n"
	for i := range 500 {
		code += fmt.Sprintf("    f%d = fields.Many2one(related='f%d.f%[2]d')\n", i+1, i)
	}
	last := schemaOf(t, code).Model("a").Field("f500")
	if last.Comodel() != "a" || last.Related().Name != "f499" {
		t.Errorf("it leads to %q by way of %v", last.Comodel(), last.Related())
	}
}

func TestCirclesEnd(t *testing.T) {
	schema := schemaOf(t, `
class A(models.Model):
    _name = 'a'
    _inherit = ['b']
    _inherits = {'b': 'b_id'}
    b_id = fields.Many2one('b')
    one = fields.Many2one(related='other.other')
    other = fields.Many2one(related='one.one')
    itself = fields.Many2one('b', related='itself.b_id')
class B(models.Model):
    _name = 'b'
    _inherit = ['a']
    _inherits = {'a': 'a_id'}
    a_id = fields.Many2one('a')
`)
	for field, want := range map[string]string{"one": "", "other": "", "itself": "b", "a_id": "a"} {
		if got := schema.Model("a").Field(field).Comodel(); got != want {
			t.Errorf("%s leads to %q, not %q", field, got, want)
		}
	}
}

func TestOrderOfManyExtensions(t *testing.T) {
	const class = "class %s(models.Model):\n    _name = '%s'\n    _inherit = [%s]\n    def go(self): pass\n"
	code := fmt.Sprintf(class, "Early", "early", "") + fmt.Sprintf(class, "Late", "late", "") + fmt.Sprintf(class, "A", "a", "")
	code += fmt.Sprintf(class, "Mixing", "a", "'early', 'a', 'late'")
	want := "Mixing Early A Late "
	for i := range 2 * manyParts {
		code, want = code+fmt.Sprintf(class, fmt.Sprint("A", i), "a", "'a'"), fmt.Sprint("A", i, " ", want)
	}
	var got strings.Builder
	for _, method := range schemaOf(t, code).Model("a").Chain("go") {
		got.WriteString(method.Part.Name + " ")
	}
	if got.String() != want {
		t.Errorf("got %s", &got)
	}
}

func TestMembersThatCodeAdds(t *testing.T) {
	for code, want := range map[string]bool{
		"    for name in 'xy':\n        locals()[name] = fields.Char()\n": true,
		"    vars().update(more)\n":                                       true,
		"for name in 'xy':\n    setattr( A,name, fields.Char())\n":        true,
		"    # setattr(A, name, field) and locals()[name] would add\n":    false,
		"    def text(self):\n        return locals()['self']\n":          false,
		"class B:\n    locals()['x'] = 1\nsetattr(B, name, 1)\n":          false,
	} {
		model := schemaOf(t, "class A(models.Model):\n    _name = 'a'\n"+code).Model("a")
		if got := model.getsMembersByCode(); got != want {
			t.Errorf("%q: got %t", code, got)
		}
	}
}
