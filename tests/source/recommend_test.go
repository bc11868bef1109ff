package source_test

import (
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

const zoo = `
-- custom/zoo/__manifest__.py --
{'data': ['data.xml', 'security/ir.model.access.csv']}
-- custom/zoo/README.md --
-- custom/zoo/__init__.py --
from . import animal, keeper, portal
-- custom/zoo/animal.py --
from odoo import api, fields, models


class Animal(models.Model):
    _name = "zoo.animal"

    name = fields.Char()
    daily_ration = fields.Float(compute="_compute_ration")

    def _compute_ration(self):
        self.daily_ration = 1

    def action_feed(self):
        return "fed"

    @api.constrains("name")
    def _check_name(self):
        return "checked"
-- custom/zoo/keeper.py --
from odoo import models


class Keeper(models.Model):
    _name = "zoo.keeper"
-- custom/zoo/portal.py --
from odoo import http


class Portal(http.Controller):
    @http.route("/zoo/animal/<int:animal>")
    def show(self, animal):
        return "shown"
-- custom/zoo/data.xml --
<odoo>
    <record id="lion" model="zoo.animal"><field name="name">Lion</field></record>
    <record id="seal" model="zoo.animal"><field name="name">Seal</field></record>
</odoo>
-- custom/zoo/security/ir.model.access.csv --
id,name
-- custom/zoo/static/tests/tours/visit.js --
registry.category("web_tour.tours").add("zoo_visit", {});
-- custom/zoo/tests/__init__.py --
from . import test_animal, test_web
-- custom/zoo/tests/common.py --
from odoo.tests import TransactionCase


class ZooCase(TransactionCase):
    def setUp(self):
        self.animal = self.env["zoo.animal"].create({})
-- custom/zoo/tests/test_animal.py --
from .common import ZooCase


class TestAnimal(ZooCase):
    def test_feed(self):
        self.assertEqual(self.animal.action_feed(), "full")

    def test_ration(self):
        self.assertTrue(self.animal.daily_ration)
-- custom/zoo/tests/test_web.py --
from odoo.tests import HttpCase, tagged


@tagged("-standard", "slow")
class TestWeb(HttpCase):
    def test_page(self):
        self.url_open(f"/zoo/animal/{self.ref('zoo.lion')}")

    def test_tour(self):
        self.start_tour("/", "zoo_visit")
-- custom/zoo/tests/test_forgotten.py --
from .common import ZooCase


class TestForgotten(ZooCase):
    def test_feed(self):
        self.animal.action_feed()
`

func committedZoo(t *testing.T) *drive.Project {
	p := project(t, zoo)
	p.Git("init")
	p.Git("add", ".")
	p.Git("commit", "-m", "Start")
	return p
}

func TestListAddonTests(t *testing.T) {
	project(t, zoo).Agent("list-addon-tests zoo --field daily_ration").Want("data.tests.*.path lacks __init__", "data.tests.*.test_type has js",
		"data.tests.0.classes.0.tag = /zoo:TestAnimal", "data.tests.0.classes.0.matching_tests = [test_ration]", "data.tests.0.references_field = true",
		"data.tests.1.classes.0.tag = */zoo:TestWeb", "warnings has test_forgotten.py has tests, but tests/__init__.py does not import it")
}

func TestRecommendationsForPaths(t *testing.T) {
	p := project(t, zoo)
	for path, tags := range map[string]string{
		"animal.py":                    "[/zoo:TestAnimal]",
		"custom/zoo/tests/common.py":   "[/zoo:TestAnimal]",
		p.Path("custom/zoo/portal.py"): "[*/zoo:TestWeb.test_page]",
		"static":                       "[*/zoo:TestWeb.test_tour]",
		"keeper.py":                    "[/zoo]",
		"security/ir.model.access.csv": "[/zoo]",
		"__manifest__.py":              "[/zoo]",
		"README.md":                    "[]",
	} {
		plan := p.Agent("recommend-tests --module zoo --paths "+path).Want("data.suggested_test_tags = "+tags, "data.recommendations.*.tag = "+tags)
		if whole := plan.Get("data.full_addon_suite_recommended").Value; whole != (tags == "[/zoo]") {
			t.Errorf("%s: the whole suite: %v", path, whole)
		}
	}
	p.Agent("recommend-tests --paths custom/zoo/animal.py").Want("data.module = zoo", "data.paths = [animal.py]",
		"data.recommendations.0.reason = it uses zoo.animal", "data.tests.*.related_paths = [[animal.py]]")
	p.Agent("recommend-tests --module zoo --paths nope.py").Want("error has nope.py does not exist")
	p.Agent("recommend-tests --module zoo --paths odoo/odoo-bin").Want("error has is not in zoo")
	p.Agent("recommend-tests --module zoo").Want("error_code = input.invalid")
	p.Agent("recommend-tests --git-diff").Want("error has not in a git repository")
}

func TestRecommendationsForADiff(t *testing.T) {
	p := committedZoo(t)
	for _, c := range []struct{ file, old, new, tags string }{
		{"animal.py", `"fed"`, `"full"`, "[/zoo:TestAnimal.test_feed]"},
		{"animal.py", "= 1", "= 2", "[/zoo:TestAnimal.test_ration]"},
		{"animal.py", "def action_feed", "def action_eat", "[/zoo:TestAnimal.test_feed /zoo]"},
		{"animal.py", `"checked"`, "None", "[/zoo:TestAnimal]"},
		{"animal.py", "name = fields.Char(", "title = fields.Char(", "[/zoo:TestAnimal /zoo]"},
		{"animal.py", "from odoo", "import re\nfrom odoo", "[/zoo:TestAnimal]"},
		{"tests/test_animal.py", `"full"`, `"fed"`, "[/zoo:TestAnimal.test_feed]"},
		{"data.xml", "Lion", "Leo", "[*/zoo:TestWeb.test_page]"},
		{"data.xml", "Seal", "Walrus", "[/zoo]"},
		{"animal.py", "", "", "[]"},
	} {
		file := "custom/zoo/" + c.file
		saved := p.Read(file)
		p.Write(file, strings.Replace(saved, c.old, c.new, 1))
		p.Agent("recommend-tests --git-diff").Want("data.suggested_test_tags = " + c.tags)
		p.Write(file, saved)
	}
}

func TestADiffHasRevisionsAndNewAndDeletedFiles(t *testing.T) {
	p := committedZoo(t)
	p.Write(`custom/zoo/doc/a "b" é.md`, "diff --git a/x b/x\n")
	p.Git("rm", "-q", "custom/zoo/keeper.py")
	p.Git("add", ".")
	p.Git("commit", "-m", "Next")
	p.Write("custom/pet/__manifest__.py", "{}")
	p.Agent("recommend-tests --git-diff").Want("data.module = pet", "data.suggested_test_tags = []", "data.rationale has pet has no tests")
	p.In("custom/zoo").Agent("recommend-tests --git-diff HEAD~1").Want("data.modules = [pet zoo]", `data.paths = [pet/__manifest__.py zoo/doc/a "b" é.md zoo/keeper.py]`, "data.command = null")
	p.Agent("--show-command recommend-tests --module zoo --git-diff=HEAD~1").Want("data.suggested_test_tags = [/zoo]", "data.command has HEAD~1")
	p.Agent("recommend-tests --git-diff nope").Want("error_code = input.invalid", "error has nope")
	p.Agent("recommend-tests --git-diff=--output=x").Want("error has not a revision")
}
