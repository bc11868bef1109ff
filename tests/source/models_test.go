// Package source_test asks the source operations about small projects, through the command line.
package source_test

import (
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func project(t *testing.T, archive string) *drive.Project {
	t.Parallel()
	return drive.New(t, drive.TinyOdoo+archive).WithoutDaemon()
}

const myPartner = `
-- custom/my/__manifest__.py --
{'name': 'Mine', 'depends': ['base'], 'license': 'LGPL-3'}
-- custom/my/__init__.py --
from . import card, partner
-- custom/my/card.py --
from odoo import fields, models
from odoo.fields import Char


class MyCard(models.Model):
    _name = "my.card"
    _inherits = {"res.partner": "partner_id"}

    partner_id = fields.Many2one("res.partner", required=True)
    bare = Char()


class MyBadge(models.Model):
    """No name."""


class Mixin(models.AbstractModel):
    _name = "my.mixin"

    mixed = fields.Char()
-- custom/my/partner.py --
from odoo import fields, models


class Partner(models.Model):
    _name = "res.partner"
    _inherit = ["res.partner", "my.mixin"]
    email2 = fields.Char(
        string="Second",
        help="Another",
    )

    def act(self):
        pass


class Card(models.Model):
    _inherit = "my.card"
    card_extra = fields.Char()
-- custom/my/dead.py --
from odoo import fields, models


class Dead(models.Model):
    _inherit = "res.partner"
    ghost = fields.Char()
`

func TestAClassThatInheritsItsOwnNameExtends(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("find-model-extensions res.partner").Want(
		"data.base_declarations.*.module = [base]", "data.source_extensions.*.relation_kind = [extends delegates]")
	p.Agent("addon-info my").Want("data.models = [my.badge my.card my.mixin]", "data.inherit_models = [my.card my.mixin res.partner]",
		"data.installed_state.success = false", "warnings has no database")
}

func TestAModelIsNamedByItsClassSince19(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("locate-model my.badge --module my").Want("data.resolution = confirmed", "data.candidates.0.class_name = MyBadge")
	p.Agent("check-model-exists my.badge --odoo-series 17.0").Want("error_type = ModelNotFound", "data.exists = false")
}

func TestAFieldBelongsToItsOwnClass(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("locate-field res.partner card_extra --module my").Want("data.exists = false", "data.candidates = []")
	p.Agent("check-field-exists res.partner card_extra").Want("error_code = error.fieldnotfound")
}

func TestFieldsComeByBareImportMixinAndDelegation(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("locate-field my.card bare --module my").Want("data.resolution = confirmed", "data.insertion_file = null")
	p.Agent("locate-field my.card email --module my").Want("data.defined_in = [base]", "data.candidates.0.via = [res.partner]",
		"data.candidates.0.match_kind = inherits", "data.availability = dependency", "data.insertion_file = null")
	p.Agent("check-field-exists my.card mixed").Want("data.source_candidates.0.via = [res.partner my.mixin]")
	p.Agent("check-field-exists my.card create_date").Want("data.exists = true")
}

func TestAFileThatNothingImportsIsDead(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("locate-field res.partner ghost --module my").Want("data.exists = false", "warnings has custom/my/dead.py:4")
	p.Agent("list-addon-models my").Want("data.unimported_models.*.class_name = [Dead]", "data.models.*.class_name lacks Dead")
}

func TestTheInsertionPointIsValidPythonInTheRightClass(t *testing.T) {
	p := project(t, myPartner)
	p.Agent("locate-field res.partner email3 --module my").Want(
		"data.resolution = suggested", "data.ambiguous = false", "data.insertion_class = Partner", "data.insertion_line_range.0 = 11")
	for _, model := range []string{"res.partner", "my.card", "my.badge", "my.mixin"} {
		place := p.Agent("locate-field " + model + " added --module my").Get("data")
		file, class := place.Get("insertion_file").String(), place.Get("insertion_class").String()
		saved := p.Read(file)
		lines := slices.Insert(strings.Split(saved, "\n"), place.Get("insertion_line_range.0").Int()-1, place.Get("insertion_indent").String()+"added = 1")
		const holders = "import ast, sys; print([c.name for c in ast.parse(sys.stdin.read()).body for s in getattr(c, 'body', []) if ast.unparse(s) == 'added = 1'])"
		if got := p.Exec(strings.Join(lines, "\n"), bed.Odoo(t).Python, "-c", holders); got.Stdout != "['"+class+"']\n" {
			t.Errorf("%s: Python finds the line in %+v, not in %s", model, got, class)
		}
	}
}

func TestEveryNotFoundSuggests(t *testing.T) {
	p := project(t, myPartner)
	for _, command := range []string{"resolve-addon-root", "get-addon-files", "inspect-addon", "inspect-addons --modules", "addon-info",
		"dependency-graph --modules", "explain-install-order --modules", "manifest-check", "manifest-show", "list-addon-models", "list-addon-tests",
		"plan-update", "prepare-addon-change", "preflight-addon-change", "recommend-tests --paths x --module", "locate-model a.b --module"} {
		p.Agent(command + " bsae").Want("remediation has Did you mean `base`?")
	}
	for _, command := range []string{"locate-model res.partnr", "check-model-exists res_partner", "find-model-extensions Res.Partner", "locate-field res.partnr email"} {
		p.Agent(command).Want("remediation has Did you mean `res.partner`?")
	}
	p.Agent("check-field-exists res.partner emial").Want("remediation has Did you mean `email`")
	p.Agent("recommend-tests --module my --paths crad.py").Want("error_type = NotFoundError", "remediation has `card.py`")
}

func TestAFieldOfAnAddonThatIsNoDependency(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo).WithExamples().WithoutDaemon()
	p.Agent("check-field-exists library.book rating --module library_loan").Want("data.availability = not_a_dependency", "data.source_exists = false",
		"warnings has defined in library_rating, which library_loan does not depend on",
		`remediation = [Add "library_rating" to depends in custom/library_loan/__manifest__.py:7.]`)
	p.Agent("locate-field library.loan fine --module library_rating").Want(`remediation has Add "library_loan" to depends`)
	p.Agent("find-model-extensions res.partner --exclude-core-addons").Want("data.source_extensions.*.module = [library]", "data.scanned_python_files = null")
	p.Agent("check-model-exists library.loan --module library").Want("data.availability = not_a_dependency", "remediation has would be a cycle")
}

func TestGlueAddonsAreToldFromDependencies(t *testing.T) {
	p := project(t, "-- custom/c/__manifest__.py --\n{'depends': ['library_loan', 'library_rating']}\n").WithExamples()
	for _, command := range []string{"explain-install-order", "dependency-graph"} {
		p.Agent(command+" --modules c").Want("data.install_order = [base library library_loan library_rating c]", "data.auto_installed = [library_loan_rating]")
	}
	p.Agent("locate-field library.loan book_rating --module c").Want("data.availability = auto_install", "warnings has only by auto_install")
}

func TestOneBadFileCostsOnlyItsOwnAddon(t *testing.T) {
	const view = `<record id="g" model="ir.ui.view"><field name="model">res.partner</field><field name="inherit_id" ref="base.form"/></record>`
	p := project(t, `
-- custom/a/__manifest__.py --
{'data': ['bad.xml']}
-- custom/a/bad.xml --
<odoo>
<record></odoo>
-- custom/b/__manifest__.py --
{'data': ['good.xml']}
-- custom/b/good.xml --
<odoo>`+view+`
<data noupdate="1">`+view+`</data></odoo>
-- custom/c/__manifest__.py --
{'name': 'C',
 'depends': ['base' 'web'],,
}
`)
	p.Agent("find-model-extensions res.partner").Want("success = true", "warnings has custom/a/bad.xml:2", "warnings lacks good.xml",
		"data.source_view_extensions.*.record_id = [g g]", "data.source_view_extensions.*.line_hint = [1 2]")
	p.Agent("inspect-addon b").Want("warnings = []")
	p.Agent("list-addons --exclude-core-addons").Want("data.addons.*.module = [a b c]", "warnings has custom/c/__manifest__.py:2")
}
