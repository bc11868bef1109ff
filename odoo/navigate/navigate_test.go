package navigate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
)

const addons = `
-- base/__manifest__.py --
{}
-- zoo/__manifest__.py --
{'data': ['data.xml', 'res.groups.csv']}
-- zoo/__init__.py --
class Computed(models.Model):
    _name = compute()
class Animal(models.Model):
    _name = 'zoo.animal'
    age = fields.Integer()
-- zoo/data.xml --
<odoo><record id="form" model="ir.ui.view"/><record id="model" model="a"/></odoo>
-- zoo/res.groups.csv --
id,name
keeper,Keeper
-- vet/__manifest__.py --
{'depends': ['zoo'], 'data': ['views/data.xml']}
-- vet/__init__.py --
from . import asker
class Patient(models.Model):
    _inherit = 'zoo.animal'
-- vet/views/data.xml --
<odoo><record id="zoo.form" model="ir.ui.view"/><menuitem id="menu"/></odoo>
-- shop/__manifest__.py --
{'depends': ['zoo']}
-- shop/__init__.py --
class Sold(models.Model):
    _inherit = 'zoo.animal'
class Till(models.Model):
    _name = 'shop.till'
`

const (
	animal = "zoo/__init__.py:Animal vet/__init__.py:Patient"
	form   = "zoo/data.xml:form vet/views/data.xml:zoo.form"
	keeper = "zoo/res.groups.csv:keeper"
	// notOurs leaves the question to OdooLS, which an empty answer does not.
	notOurs = "not understood"
)

func writeAddons(t *testing.T, archive string) (root string, saved *index.Snapshot) {
	root = paths.Real(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(root, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root, index.New(index.Layout{Roots: []string{root}, Series: 19}).Snapshot()
}

// ask writes the addons. Its result finds what | marks in the unsaved text of a file.
func ask(t *testing.T) func(file, marked string) string {
	root, saved := writeAddons(t, addons)
	return func(file, marked string) string {
		path := filepath.Join(root, file)
		snapshot := saved.WithOverlays(map[string][]byte{path: []byte(strings.Replace(marked, "|", "", 1))})
		name := At(snapshot, path, strings.Index(marked, "|"))
		if name == nil {
			return notOurs
		}
		var found []string
		for _, place := range name.Places {
			src, _ := snapshot.Text(place.Path)
			relative, _ := filepath.Rel(root, place.Path)
			found = append(found, filepath.ToSlash(relative)+":"+string(src[place.Span.Start:place.Span.End]))
		}
		return strings.Join(found, " ")
	}
}

func TestDefinition(t *testing.T) {
	const extension = "class Own(models.Model):\n _inherit = "
	definition := ask(t)
	for file, cases := range map[string]map[string]string{
		"vet/asker.py": {
			"self.env['zoo.|animal']":                      animal,
			"_inherit = ['a', '|zoo.animal']":              animal,
			"_inherits = {'zoo.animal|': 'a_id'}":          animal,
			"_inherits = {'zoo.animal': 'a_|id'}":          notOurs,
			"a = fields.Many2one('zoo.|animal',":           animal,
			"a = F(comodel_name='zoo.|animal')":            animal,
			"a = {'res_model': 'zoo.|animal'}":             animal,
			extension + "'zoo.|animal'":                    animal,
			extension + "'zoo.animal'\nenv['zoo.|animal']": "zoo/__init__.py:Animal vet/asker.py:Own vet/__init__.py:Patient",
			"env['shop.|till']":                            "shop/__init__.py:Till",
			"env['no.|such']":                              "",
			"env.ref('zoo.|form')":                         form,
			"a = 'zoo.|form'":                              form,
			"env.ref('zoo.|model')":                        "zoo/data.xml:model",
			"env.ref('no.|such')":                          "",
			"F(groups='a.b, !zoo.|keeper,c.d')":            keeper,
			"F(related='zoo.|animal')":                     notOurs,
			"open('no.|such')":                             notOurs,
			"self.e|nv":                                    notOurs,
		},
		"vet/asker.xml": {
			`<odoo><record id="a" model="zoo.|animal"/></odoo>`:          animal,
			`<odoo><template id="a" inherit_id="zoo.|form"/></odoo>`:     form,
			`<odoo><menuitem id="a" parent="me|nu"/></odoo>`:             "vet/views/data.xml:menu",
			`<odoo><menuitem id="a" groups="b,zoo.|keeper"/></odoo>`:     keeper,
			`<odoo><a eval="ref('zoo.field_zoo_animal__|age')"/></odoo>`: "zoo/__init__.py:age",
			`<odoo><a eval="ref('base.module_|zoo')"/></odoo>`:           "zoo/__manifest__.py:",
			`<odoo><menuitem id="a" name="zoo.|form"/></odoo>`:           notOurs,
		},
		"vet/asker.csv": {
			"id,model_id:id\na,zoo.model_|zoo_animal": "zoo/__init__.py:Animal",
			"id,group_id/id\r\na,zoo.|keeper":         keeper,
			"id,name\na,zoo.|keeper":                  notOurs,
		},
		"vet/__manifest__.py": {
			"{'depends': ['z|oo']}":         "zoo/__manifest__.py:",
			"{'auto_install': ['z|oo']}":    "zoo/__manifest__.py:",
			"{'depends': ['go|ne']}":        "",
			"{'demo': ['views/|data.xml']}": "vet/views/data.xml:",
			"{'data': ['go|ne.xml']}":       "",
			"{'data': ['views/|']}":         "",
			"{'name': 'z|oo'}":              notOurs,
		},
		// The cursor is where vet's own manifest names zoo.
		"vet/tests/inner/__manifest__.py": {"{'summary': ['a|bc']}": notOurs},
		"script.py":                       {"env['zoo.|animal']": "zoo/__init__.py:Animal shop/__init__.py:Sold vet/__init__.py:Patient"},
		"vet/notes.txt":                   {"env['zoo.|animal']": notOurs},
	} {
		for marked, want := range cases {
			if got := definition(file, marked); got != want {
				t.Errorf("%s: %s\n got %s\nwant %s", file, marked, got, want)
			}
		}
	}
}
