package live_test

import (
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	farmCode   = "custom/farm/__init__.py"
	farmFrench = "custom/farm/i18n/fr.po"
)

// The installed addons are farm and dairy, which depends on it. market depends on it too, but is not installed.
const farm = `
-- .gitignore --
odoo
__pycache__
-- custom/farm/__manifest__.py --
{'name': 'Farm', 'author': 'Me', 'depends': ['base'], 'license': 'LGPL-3'}
-- ` + farmCode + ` --
from odoo import _, api, fields, models
from odoo.exceptions import UserError, ValidationError


class Item(models.Model):
    _name = "shop.item"
    _description = "Item"

    legs = fields.Integer("Number of legs")
    keeper = fields.Char("Keeper")
    barn = fields.Char("Barn")
    ratio = fields.Float(compute="_compute_ratio")

    def _compute_ratio(self):
        self.ratio = 1 / self.legs

    @api.constrains("legs")
    def _check_legs(self):
        if self.legs < 0:
            raise ValidationError(_("Too few legs"))

    def weigh(self):
        try:
            return self.ratio
        except ZeroDivisionError as error:
            raise UserError("cannot be weighed") from error

    def milk_yield(self):
        return 1
-- ` + farmFrench + ` --
msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n > 1);\nContent-Type: text/plain; charset=UTF-8\n"

#. module: farm
#: model:ir.model.fields,field_description:farm.field_shop_item__keeper
msgid "Keeper"
msgstr "Gardien"
-- custom/farm/tests/__init__.py --
from . import test_farm
-- custom/farm/tests/test_farm.py --
from odoo.tests import TransactionCase, tagged


@tagged("-standard")
class TestBroken(TransactionCase):
    def test_a_compute(self):
        self.env["shop.item"].create({}).ratio

    def test_b_constraint(self):
        self.env["shop.item"].create({"legs": -1})

    def test_c_chained(self):
        self.env["shop.item"].create({}).weigh()

    def test_d_wrapped_by_odoo(self):
        code = "model.create({}).read(['ratio'])"
        model = self.env.ref("farm.model_shop_item")
        self.env["ir.actions.server"].create({"name": "A", "model_id": model.id, "state": "code", "code": code}).run()


class TestFarm(TransactionCase):
    def test_passes(self):
        self.assertTrue(self.env["shop.item"].create({}))
-- custom/dairy/__manifest__.py --
{'name': 'Dairy', 'author': 'Me', 'depends': ['farm'], 'license': 'LGPL-3'}
-- custom/dairy/__init__.py --
from odoo import models


class Item(models.Model):
    _inherit = "shop.item"

    def cheese(self):
        return self.milk_yield()
-- custom/dairy/tests/__init__.py --
from . import test_dairy
-- custom/dairy/tests/test_dairy.py --
from odoo.tests import TransactionCase


class TestDairy(TransactionCase):
    def test_cheese(self):
        self.assertEqual(self.env["shop.item"].cheese(), 1)
-- custom/market/__manifest__.py --
{'name': 'Market', 'author': 'Me', 'depends': ['farm'], 'license': 'LGPL-3'}
-- custom/market/__init__.py --
`

// handWritten has a correction, a translation that the database lacks, a term that has left
// the source, one that is not in the database yet, and a term of the code. It is saved in Latin-1.
const handWritten = `
# Not "gardien".
#. module: farm
#: model:ir.model.fields,field_description:farm.field_shop_item__keeper
#, fuzzy
msgid "Keeper"
msgstr "Soigneur"

#A comment that Odoo cannot read
msgid "Barn"
msgstr "` + "\xc9" + `table"

#. module: farm
#: model:ir.model.fields,field_description:farm.field_shop_item__tail
msgid "Tail"
msgstr "Queue"

#. module: farm
#: model:ir.model.fields,field_description:farm.field_shop_item__wings
msgid "Wings"
msgstr "Ailes"

msgid "Too few legs"
msgstr "Trop peu de pattes"
`

func (s *site) wantInFile(name string, parts ...string) {
	s.T.Helper()
	for _, part := range parts {
		if content := s.Read(name); !strings.Contains(content, part) {
			s.T.Errorf("%s lacks %q:\n%s", name, part, content)
		}
	}
}

// hide takes an addon out of the source until the end of the chapter.
func (s *site) hide(addon string) {
	from, to := s.Path("custom/"+addon), s.Path("../"+addon)
	drive.Must(s.T, os.Rename(from, to))
	s.T.Cleanup(func() { drive.Must(s.T, os.Rename(to, from)) })
}

var authoring = []chapter{
	{"a failure stands in the addon's own code", func(s *site) {
		s.Agent("test-summary --test-tags */farm:TestBroken").Want(
			"data.error_tests = 4", "data.failure_details.*.line = [7 10 13 18]", "data.failure_details.*.origin.line = [15 20 15 15]",
			"data.failure_details.0.origin.function = _compute_ratio", "data.failure_details.0.function_name = test_a_compute",
			"data.failure_details.2.error_message has Caused by ZeroDivisionError",
			"data.problems.0.file = "+farmCode, "data.problems.0.line = 15", "data.problems.1.line = 20", "data.problems.3.line = 15")
	}},
	{"a renamed method breaks a dependent", func(s *site) {
		s.edit(farmCode, "def milk_yield", "def daily_milk")
		s.Agent("recommend-tests --git-diff").Want("data.suggested_test_tags has /farm /dairy]", "data.left_out.*.module = [market]")
		s.Agent("test-summary --changed").Want("error_code = runtime.test_failure", "data.effective_test_tags has /farm /dairy]",
			"data.failure_details.*.test_name has TestDairy.test_cheese", "data.left_out.*.module = [market]",
			"data.left_out.0.reason has not installed", "warnings has says why: market")
	}},
	{"a deleted addon breaks a dependent", func(s *site) {
		s.hide("farm")
		answer := s.Agent("test-summary --changed").Want("success = false")
		// A container may have addons that this machine has not, so there only the run can tell.
		if s.contained {
			answer.Want("data.left_out.*.module has dairy")
		} else {
			answer.Want("error has dairy depends on farm, which is in no addons folder")
		}
	}},
	{"names that only the database has", func(s *site) {
		s.hide("farm")
		s.hide("dairy")
		s.sql("CREATE TABLE shop_item2 (id int)")
		s.Agent("create-addon shop --dry-run").Want("data.model = shop.item3", "data.database_checked = true",
			"data.taken_names.0.held_by = the database "+s.database)
		s.Agent("create-addon farm --allow-mutation").Want("error_type = FileExistsError", "error has its source is not here")
	}},
	{"an export merges", func(s *site) {
		header, _, _ := strings.Cut(strings.Replace(s.Read(farmFrench), "UTF-8", "ISO-8859-1", 1), "\n\n")
		saved := strings.ReplaceAll(header+"\n"+handWritten, "\n", "\r\n")
		s.Write(farmFrench, saved)
		s.edit(farmCode, "    barn =", "    wings = fields.Integer()\n    barn =")
		report := []string{"data.merges.*.changed = [true]", "data.obsolete_terms.*.translation = [Queue]",
			"data.disagreements.*.in_file = [Soigneur]", "data.disagreements.*.in_database = [Gardien]"}
		s.Agent("export-lang farm --lang fr_FR --dry-run --prefer database").Want(report...).Want(
			"read_only = true", "data.disagreements.0.winner = database")
		if s.Read(farmFrench) != saved {
			s.T.Fatal("the dry run has written")
		}
		s.Agent("export-lang farm --lang fr_FR --allow-mutation").Want(report...)
		s.wantInFile(farmFrench, "plural=(n > 1)", "charset=UTF-8", `# Not "gardien".`, "#, fuzzy\r\nmsgid \"Keeper\"\r\nmsgstr \"Soigneur\"",
			"\nmsgstr \"Étable\"", `#~ msgstr "Queue"`, "\nmsgstr \"Ailes\"", "\nmsgstr \"Trop peu de pattes\"", `msgid "Number of legs"`)
		s.Agent("i18n-export farm --allow-mutation -o "+farmFrench).Want("data.merges.*.changed = [false]", "warnings has no language was given")
	}},
	{"Odoo loads the merged file", func(s *site) {
		if s.odoo.Series == "14.0" {
			s.sql("DELETE FROM ir_translation WHERE module = 'farm'") // its updates ignore --i18n-overwrite
		}
		s.runOdoo("--update", "farm", "--i18n-overwrite")
		s.Agent("i18n-export farm --lang fr_FR -o -").Want("data.content has Soigneur", "data.content has Étable",
			"data.content has Trop peu de pattes", "data.content lacks Queue", "warnings lacks cannot load")
	}},
	{"a file that cannot be merged is left alone", func(s *site) {
		const conflict = "<<<<<<< HEAD\n"
		s.Write("custom/dairy/i18n/fr.po", conflict)
		s.Agent("i18n-export dairy,farm --lang fr_FR --allow-mutation").Want("error_code = input.invalid", "error has dairy/i18n/fr.po is left as it is",
			"error has line 1", "data.files = ["+farmFrench+"]")
		s.wantInFile("custom/dairy/i18n/fr.po", conflict)
	}},
}

// thoroughAuthoring has the chapters that start Odoo for what the tests of odoo/terms and tests/source also cover.
var thoroughAuthoring = []chapter{
	{"every format, exported twice", func(s *site) {
		for _, output := range []string{"all.po", "all.csv", "all.tgz"} {
			export := "i18n-export farm,dairy --lang fr_FR --allow-mutation -o " + output
			s.Agent(export).Want("success = true", "data.merges.*.existed = [false]")
			s.Agent(export).Want("success = true", "data.merges.*.changed = [false]", "data.disagreements = []")
		}
		corrected := "all.csv"
		if s.odoo.Series == "14.0" {
			corrected = "all.po" // it drops the translations of records from a .csv file, even from its own export
		}
		s.edit(corrected, "Soigneur", "Berger")
		s.Agent("i18n-export farm,dairy --lang fr_FR --allow-mutation -o " + corrected).Want("data.disagreements.*.in_file = [Berger]")
		s.Agent("i18n-import --lang fr_FR --overwrite " + corrected).Want("success = true")
		s.Agent("export-lang farm --lang fr_FR --allow-mutation --prefer database").Want("data.disagreements.*.in_database = [Berger]")
		s.wantInFile(farmFrench, "Berger")
	}},
	{"a file that is named after another language", func(s *site) {
		s.Write("de.po", "msgid \"Barn\"\nmsgstr \"Scheune\"\n")
		s.Agent("i18n-export farm --lang fr_FR --allow-mutation -o de.po").Want("error has it is in the language de")
	}},
	{"a template that is out of date", func(s *site) {
		s.Write("custom/farm/i18n/farm.pot", "#. module: farm\nmsgid \"Barn\"\nmsgstr \"\"\n")
		s.Agent("export-lang farm --lang fr_FR --dry-run").Want("warnings has farm.pot lacks their terms")
		s.Agent("i18n-export farm --lang fr_FR,pot --allow-mutation").Want("success = true", "warnings lacks lacks their terms")
	}},
	{"a new addon beside the owner of its model's name", func(s *site) {
		s.Agent("create-addon shop --allow-mutation").Want("data.model = shop.item3")
		s.Agent("test-summary --install shop").Want("success = true", "data.passed_tests = 1")
		s.Agent("test-summary --module dairy").Want("success = true")
	}},
}

func runAuthoring(t *testing.T, odoo bed.OdooTree, contained bool) {
	s := emptySite(t, odoo, contained, farm)
	// Loading the language as a whole would take long, for the sake of base's terms.
	s.sql("UPDATE res_lang SET active = true WHERE code = 'fr_FR'")
	s.runOdoo("--init", "dairy")
	s.Git("init")
	s.Git("add", ".")
	s.Git("commit", "-m", "Start")
	s.runAll(t, authoring)
	if bed.Thorough() {
		s.runAll(t, thoroughAuthoring)
	}
}

func TestAuthoringOnOdoo19(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	runAuthoring(t, bed.Odoo(t), false)
}

func TestAuthoringOnOdoo14ThroughAPrefix(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	runAuthoring(t, bed.Odoo14(t), true)
}
