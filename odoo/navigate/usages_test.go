package navigate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

const kennel = `
-- base/__manifest__.py --
{}
-- base/__init__.py --
class Aging(models.AbstractModel):
    _name = 'aging'
    def older(self, other):
        return self.age, other.age, other.chip
class Wine(models.Model):
    _name = 'wine'
    age = fields.Integer()
    def ripe(self):
        return self.age
-- zoo/__manifest__.py --
{'data': ['data.xml']}
-- zoo/__init__.py --
class Animal(models.Model):
    _name = 'zoo.animal'
    _inherit = 'aging'
    age = fields.Integer()
    chip = fields.Char()
class Dog(models.Model):
    _name = 'zoo.dog'
    _inherits = {'zoo.animal': 'animal_id'}
    def bark(self, other):
        other.age()
        return self.age, other.age
-- zoo/data.xml --
<odoo><record id="a" model="b"><field name="c" ref="field_zoo_dog__age"/><field name="c" ref="base.field_wine__age"/></record></odoo>
-- zoo/wizard/never_imported.py --
env['zoo.animal'].age = (
-- zoo/migrations/1.0/pre-move.py --
env['zoo.animal'].age
`

func TestUsagesSayHowSureTheyAre(t *testing.T) {
	root, snapshot := writeAddons(t, kennel)
	for name, want := range map[string][]string{
		"age": {
			"base/__init__.py:4 possible", "base/__init__.py:4 unknown remote", "zoo/__init__.py:4 certain",
			"zoo/__init__.py:11 certain", "zoo/__init__.py:11 unknown", "zoo/data.xml:1 certain",
			"zoo/wizard/never_imported.py:1 certain", "zoo/wizard/never_imported.py is damaged",
		},
		// No other model has this name, so it counts wherever it stands.
		"chip": {"base/__init__.py:4 unknown", "zoo/__init__.py:5 certain"},
	} {
		found, err := Usages(t.Context(), snapshot, Target{Kind: refs.Field, Model: "zoo.animal", Name: name}, snapshot.Addons())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, usage := range found.Usages {
			src, _ := snapshot.Text(usage.Path)
			line := fmt.Sprint(filepath.ToSlash(usage.Path[len(root)+1:]), ":", text.NewMapper(src).Line(int(usage.Span.Start)), " ", usage.Certainty)
			if usage.Remote {
				line += " remote"
			}
			got = append(got, line)
		}
		for _, path := range found.Damaged {
			got = append(got, filepath.ToSlash(path[len(root)+1:])+" is damaged")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestARelationMeansWhatItsAddonsDependenciesMakeOfIt(t *testing.T) {
	const addon = `
-- NAME/__manifest__.py --
{}
-- NAME/__init__.py --
class Contract(models.Model):
    _name = 'NAME.contract'
    deposit = fields.Float()
class Partner(models.Model):
    _inherit = 'partner'
    contract_ids = fields.One2many('NAME.contract')
    NAME_deposit = fields.Float(related='contract_ids.deposit')
    def total(self):
        return self.contract_ids.deposit
`
	const base = "-- base/__manifest__.py --\n{}\n-- base/__init__.py --\nclass P(models.Model):\n    _name = 'partner'\n"
	_, snapshot := writeAddons(t, base+strings.ReplaceAll(addon, "NAME", "early")+strings.ReplaceAll(addon, "NAME", "late"))
	for name, diverging := range map[string][]string{"early": {"early"}, "late": nil} {
		found, err := Usages(t.Context(), snapshot, Target{Kind: refs.Field, Model: name + ".contract", Name: "deposit"}, snapshot.Addons())
		isForeign := func(usage Usage) bool { return usage.Addon != name || usage.Certainty != refs.Certain }
		if err != nil || len(found.Usages) != 3 || slices.ContainsFunc(found.Usages, isForeign) || !slices.Equal(found.Diverging, diverging) {
			t.Errorf("%s: %+v, %v", name, found, err)
		}
	}
}
