package source_test

import (
	"maps"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const depot = `
-- .gitignore --
/odoo
-- .oduit.toml --
[odoo_params]
addons_path = 'custom'
-- custom/depot/__manifest__.py --
{"name": "Depot", "version": "19.0.1.0.0", "license": "LGPL-3", "depends": ["base"], "data": ["ir.model.access.csv", "views.xml"]}
-- custom/depot/__init__.py --
from odoo import fields, models


class Crate(models.Model):
    _name = "depot.crate"
    _description = "Crate"

    name = fields.Char()
    weight = fields.Float("Weight")

    def ship(self, carrier):
        return self.weight, self.was_always_wrong
-- custom/depot/ir.model.access.csv --
id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
access_crate,crate,model_depot_crate,base.group_user,1,0,0,0
-- custom/depot/views.xml --
<odoo>
    <record id="crate_form" model="ir.ui.view">
        <field name="model">depot.crate</field>
        <field name="arch" type="xml"><form><group name="main"><field name="weight"/></group></form></field>
    </record>
</odoo>
-- custom/dock/__manifest__.py --
{"name": "Dock", "license": "LGPL-3", "depends": ["depot"], "data": ["views.xml"]}
-- custom/dock/__init__.py --
from odoo import models


class Crate(models.Model):
    _inherit = "depot.crate"

    def load_up(self):
        self.env.cr.execute("SELECT weight FROM depot_crate")
        return self.ship("boat")
-- custom/dock/tests/__init__.py --
from . import test_dock
-- custom/dock/tests/test_dock.py --
from odoo.tests import TransactionCase


class TestDock(TransactionCase):
    def test_load(self):
        self.env["depot.crate"].load_up()
-- custom/dock/views.xml --
<odoo>
    <record id="crate_form" model="ir.ui.view">
        <field name="model">depot.crate</field>
        <field name="inherit_id" ref="depot.crate_form"/>
        <field name="arch" type="xml"><group name="main" position="inside"><field name="name"/></group></field>
    </record>
</odoo>
`

const (
	depotCode  = "custom/depot/__init__.py"
	depotViews = "custom/depot/views.xml"
)

func committedDepot(t *testing.T) *drive.Project {
	t.Parallel()
	p := drive.New(t, depot).WithOdoo(bed.SmallOdoo(t))
	p.Git("init", "--initial-branch", "main")
	commit(p)
	return p
}

func commit(p *drive.Project) {
	p.Git("add", "--all")
	p.Git("commit", "--message", "Change")
}

func TestReviewOfABranch(t *testing.T) {
	p := committedDepot(t)
	p.Git("switch", "--create", "work")
	p.Edit(depotCode, "carrier)", "carrier, day)")
	p.Edit(depotViews, `"main"`, `"first"`)
	commit(p)
	p.Edit(depotCode, `fields.Float("Weight")`, `fields.Boolean("Weight")`)
	p.Edit("custom/depot/ir.model.access.csv", "1,0,0,0", "1,1,0,0")
	before := contentsOf(p, ".git")

	p.Agent("review-change").Want("data.ok = false", "data.base.revision = main...", "data.changed_modules = [depot]",
		"data.problems.*.path = [custom/dock/views.xml custom/dock/__init__.py]", "data.problems.*.code = [unmatched-locator wrong-arguments]",
		"data.data.*.code = [retyped-column]", "data.access.*.code = [wider-access]", "data.modules_to_update = [depot]",
		"data.test_tags has /dock", "data.not_covered has what a database really holds")
	p.Agent("review-change HEAD").Want("data.problems = []", "data.error_count = 1")
	wantRun(p, "review", 1, "New problems", "3 errors, 1 warning", "Update: depot")
	wantRun(p, "review --format markdown", 1, "### Wider access", "`custom/dock/views.xml:5`", "Not covered")
	p.Parse([]byte(p.Run("review", "--format", "sarif").Stdout)).Want("runs.0.results.*.ruleId has retyped-column")
	if !maps.Equal(contentsOf(p, ".git"), before) {
		t.Error("the review has written into .git")
	}
}

func TestReviewIsSilentOnCommentsAndFormatting(t *testing.T) {
	p := committedDepot(t)
	p.Write(depotCode, "# A comment.\r\n"+strings.NewReplacer(`"`, "'", "\n", "\r\n", "Char()", "Char(\r\n)").Replace(p.Read(depotCode)))
	p.Edit(depotViews, "<form>", "<form>\n<!-- A comment. -->\n")
	p.Write("custom/depot/README.md", "Depot\n")
	p.Agent("review-change").Want("data.ok = true", "data.changed_modules = []", "data.problems = []", "data.modules_to_update = []")
	wantRun(p, "review --strict", 0, "No addon has changed")

	p.Edit(depotCode, "name = fields", "size = fields.Char()\r\n    name = fields")
	p.Agent("review-change").Want("data.ok = true", "data.warning_count = 0", "data.modules_to_update = [depot]")
}

func TestReviewOfBadInput(t *testing.T) {
	p := committedDepot(t)
	p.Agent("review-change nowhere").Want("error_code = git.unknown_revision", "remediation has git fetch")
	wantRun(p, "review -- --output=stolen", 1, "no revision")

	undo := p.Edit(depotCode, "fields.Char()", "fields.Char(")
	p.Agent("review-change").Want("data.problems.*.code = [syntax]", "data.data = []", "data.not_covered has does not parse")
	undo()

	p.Edit(depotCode, "Weight", "Mass")
	commit(p)
	p.Git("clone", "--depth", "1", "file://"+p.Root, p.Home+"/shallow")
	p.In(p.Home+"/shallow").Agent("review-change HEAD~1").Want("error_code = git.shallow", "remediation has --unshallow")

	drive.New(t, depot).Agent("review-change").Want("error_code = git.no_repository", "remediation has git init")
}
