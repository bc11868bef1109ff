package source_test

import "testing"

// circus depends on zoo by way of tent, which has no tests. farm does not depend on it.
const zooDependents = `
-- custom/tent/__manifest__.py --
{'depends': ['zoo']}
-- custom/circus/__manifest__.py --
{'depends': ['tent']}
-- custom/circus/tests/__init__.py --
from . import test_show
-- custom/circus/tests/test_show.py --
from odoo.addons.zoo.tests.common import ZooCase


class TestShow(ZooCase):
    def test_show(self):
        self.animal.perform()
-- custom/farm/__manifest__.py --
{}
-- custom/farm/tests/__init__.py --
from . import test_farm
-- custom/farm/tests/test_farm.py --
from odoo.tests import TransactionCase


class TestFarm(TransactionCase):
    def test_feed(self):
        self.env["zoo.animal"].action_feed()
`

func TestRecommendationsCoverDependents(t *testing.T) {
	p := project(t, zoo+zooDependents)
	p.Git("init")
	p.Git("add", ".")
	p.Git("commit", "-m", "Start")
	for _, c := range []struct{ file, old, new, tags, leftOut string }{
		{"animal.py", `"fed"`, `"full"`, "[/zoo:TestAnimal.test_feed /circus]", "[tent zoo]"},
		{"animal.py", "def action_feed(self)", "def action_feed(self, food=None)", "[/zoo:TestAnimal.test_feed /circus]", "[tent zoo]"},
		{"animal.py", "def action_feed", "def action_eat", "[/zoo:TestAnimal.test_feed /zoo /circus]", "[tent]"},
		{"data.xml", `<record id="seal" model="zoo.animal"><field name="name">Seal</field></record>` + "\n", "", "[/zoo /circus]", "[tent]"},
		{"keeper.py", "from odoo import models\n", "", "[/zoo /circus]", "[tent]"},
		{"tests/common.py", "create({})", "browse()", "[/zoo:TestAnimal /circus]", "[zoo]"},
		{"README.md", "", "Hello", "[]", "[]"},
	} {
		undo := p.Edit("custom/zoo/"+c.file, c.old, c.new)
		p.Agent("recommend-tests --git-diff").Want("data.suggested_test_tags = "+c.tags, "data.left_out.*.module = "+c.leftOut)
		undo()
	}
	p.Git("rm", "-q", "custom/zoo/keeper.py")
	p.Agent("recommend-tests --git-diff").Want("data.suggested_test_tags = [/zoo /circus]", "data.dependent_modules = [circus tent]")
	p.Git("rm", "-qr", "custom/zoo")
	p.Agent("recommend-tests --git-diff").Want("data.suggested_test_tags = [/circus]", "data.recommendations.0.reason has zoo, which was deleted")
}
