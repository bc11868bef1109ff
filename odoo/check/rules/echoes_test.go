package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/echoes"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/series"
)

const hives = `
-- hive/__manifest__.py --
{"name": "Hives", "license": "LGPL-3", "depends": ["mail"], "data": ["groups.xml", "ir.model.access.csv", "data.xml"]}
-- hive/__init__.py --
from . import models
-- hive/models/__init__.py --
from . import box
-- hive/models/box.py --
from odoo import fields, models


class Box(models.Model):
    _name = "hive.box"
    _description = "Box"
    _inherit = ["mail.thread"]

    weight = fields.Char()
-- hive/groups.xml --
<odoo><record id="keeper" model="res.groups"><field name="name">Keeper</field></record></odoo>
-- hive/ir.model.access.csv --
id,name,model_id:id,group_id:id,perm_read
access_box,Boxes,model_hive_box,keeper,1
-- hive/data.xml --
<odoo>
    <record id="a" model="hive.box"><field name="weight">1</field></record>
    <record id="b" model="hive.box"><field name="weight">2</field></record>
    <record id="c" model="hive.box"><field name="weight">3</field></record>
    <record id="d" model="hive.box"><field name="weight">4</field></record>
    <menuitem id="e" name="E" groups="keeper"/>
    <menuitem id="f" name="F" groups="keeper"/>
    <menuitem id="g" name="G" groups="keeper"/>
</odoo>
-- honey/__manifest__.py --
{"name": "Honey", "license": "LGPL-3", "depends": ["hive"], "data": ["data.xml"]}
-- honey/__init__.py --
-- honey/data.xml --
<odoo><record id="a" model="hive.box"/></odoo>
`

// extension has a class that adds to a model of another addon, and a record that needs what it adds.
const extension = `
-- hive/__manifest__.py --
{"name": "Hives", "license": "LGPL-3", "depends": ["base"], "data": ["data.xml"]}
-- hive/__init__.py --
from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    hives = fields.Integer()
-- hive/data.xml --
<odoo><record id="a" model="res.partner"><field name="name">A</field><field name="hives">1</field></record></odoo>
-- honey/__manifest__.py --
{"name": "Honey", "license": "LGPL-3", "depends": ["hive"]}
-- honey/__init__.py --
`

func TestAClassThatMissesItsModelGivesOneProblem(t *testing.T) {
	core := standInAddons(t)
	for written, code := range map[string]string{
		`_inherit = "res.partners"`: "unknown-model",
		`inherit = "res.partner"`:   "model-name",
		`_inherits = "res.partner"`: "invalid-model",
	} {
		archive := strings.Replace(extension, `_inherit = "res.partner"`, written, 1)
		causes := newSite(t, core, series.Assumed, txtar.Parse([]byte(archive)).Files).causes()
		if len(causes) != 1 || causes[0].Code != code || len(causes[0].Echoes) == 0 {
			t.Errorf("%s should give one %s with its echoes, and gives %+v", written, code, causes)
		}
	}
}

func (s *site) causes() (causes []echoes.Finding) {
	project := s.project()
	for _, name := range []string{"hive", "honey"} {
		addon := project.Addon(name)
		for _, problem := range check.New(project, addon, rules.All()).All() {
			causes = append(causes, echoes.Finding{Problem: problem, Addon: addon})
		}
	}
	return echoes.Fold(project.Snapshot, causes)
}

func TestOneSlipGivesOneProblem(t *testing.T) {
	core := standInAddons(t)
	for _, c := range []struct {
		name, old, new string
		want           string
		// mended is set if the first fix of the first cause leaves no problem.
		mended bool
	}{
		{"none", "Hives", "Bees", "", false},
		{"misspelt __init__.py", "models/__init__.py", "models/_init_.py", "hive/models/_init_.py:1 not-imported +7", false},
		{"no import", "from . import box\n", "import os\n", "hive/models/box.py:4 not-imported +6", true},
		{"misspelt import", "import box", "import bux", "hive/models/__init__.py:1 syntax +7", false},
		{"broken import", "import models\n", "models\n", "hive/__init__.py:1 syntax +7", false},
		{"broken class", "class Box(", "clas Box(", "hive/models/box.py:4 syntax +6", false},
		{"broken XML", "<odoo><record id=\"keeper\"", "<odoo><record id=keeper", "hive/groups.xml:1 syntax +4", false},
		{"unlisted file", `"groups.xml", `, "", "hive/groups.xml:1 not-in-manifest +4", false},
		{"misspelt entry", `"groups.xml"`, `"grups.xml"`, "hive/__manifest__.py:1 manifest-data-file +5", true},
		{"misspelt field", "weight =", "wieght =", "hive/models/box.py:9 unknown-field +4", true},
		{"misspelt id", `id="keeper"`, `id="keper"`, "hive/groups.xml:1 unknown-xmlid +4", true},
		{"misspelt model", `_name = "hive.box"`, `_name = "hive.bx"`, "hive/models/box.py:5 unknown-model +7", true},
		{"misspelt base", "models.Model", "models.model", "hive/models/box.py:4 unknown-attribute +6", true},
		{"missing comma", `"groups.xml", `, `"groups.xml" `, "hive/__manifest__.py:1 manifest-data-file +4", true},
		{"misspelt _name", `_name = "hive.box"`, `_nmae = "hive.box"`, "hive/models/box.py:5 model-name +6", true},
		{"comma after a field", "fields.Char()", "fields.Char(),", "hive/models/box.py:9 invalid-field +4", true},
		{"another misspelt base", "models.Model", "models.Modle", "hive/models/box.py:4 unknown-attribute +6", true},
		{"broken manifest", `["mail"], "data"`, `["mail"] "data"`,
			"hive/__manifest__.py:1 manifest-syntax +5; honey/__manifest__.py:1 manifest-dependency +0", false},
		{"no header", "id,name,model_id:id,group_id:id,perm_read\n", "",
			"hive/models/box.py:4 no-access +0; hive/ir.model.access.csv:1 not-loaded +5", false},
		{"root closed early", "<odoo>\n", "<odoo/>\n", "hive/data.xml:2 syntax +7", false},
		{"one wrong name four times", `name="weight"`, `name="create_dat"`, "hive/data.xml:2 unknown-field +3", false},
		{"two slips", `<field name="weight">1`, `<field name="wieght"/><field name="colour">1`,
			"hive/data.xml:2 unknown-field +0; hive/data.xml:2 unknown-field +0", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t, core, series.Assumed, txtar.Parse([]byte(strings.ReplaceAll(hives, c.old, c.new))).Files)
			causes := s.causes()
			var got []string
			for _, cause := range causes {
				got = append(got, fmt.Sprintf("%s:%d %s +%d", s.shorten(cause.Path), cause.Line, cause.Code, len(cause.Echoes)))
				if cause.Stops != check.StopsInstall && cause.Code != "no-access" {
					t.Errorf("this should stop the install: %s", cause.Message)
				}
			}
			if strings.Join(got, "; ") != c.want {
				t.Fatalf("got  %s\nwant %s", strings.Join(got, "; "), c.want)
			}
			if c.mended {
				s.apply(causes[0].Fixes[0])
				if left := s.causes(); len(left) > 0 {
					t.Errorf("the fix leaves: %s", left[0].Message)
				}
			}
		})
	}
}
