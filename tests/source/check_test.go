package source_test

import (
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

// faultyShops has an error with a guess in shop, and one without a fix in stall. Fields are judged only where Odoo's
// base classes can be read.
const faultyShops = `
-- odoo/odoo/models.py --
class BaseModel:
    pass


class Model(BaseModel):
    pass
-- custom/shop/__manifest__.py --
{'name': 'Shop', 'version': '19.0.1.0.0', 'license': 'LGPL-3', 'depends': ['base']}
-- custom/shop/__init__.py --
from . import partner
-- custom/shop/partner.py --
from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    contact = fields.Char(related="emial", string="Contact")  # by mail
-- custom/stall/__manifest__.py --
{'name': 'Stall', 'version': '19.0.1.0.0', 'license': 'LGPL-3', 'depends': ['base']}
-- custom/stall/__init__.py --
from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    owner_id = fields.Many2one("nothing.like.it")
`

const shopPartner = "custom/shop/partner.py"

// wantRun runs a command whose words hold no spaces. Its output must have each part, or lack one that starts with "!".
func wantRun(p *drive.Project, words string, status int, parts ...string) drive.Output {
	p.T.Helper()
	output := p.Run(strings.Fields(words)...)
	if output.Status != status {
		p.T.Errorf("%s: want the exit status %d, got %+v", words, status, output)
	}
	for _, part := range parts {
		part, unwanted := strings.CutPrefix(part, "!")
		if strings.Contains(output.Stdout+output.Stderr, part) == unwanted {
			p.T.Errorf("%s: %q is wanted: %v, in %+v", words, part, !unwanted, output)
		}
	}
	return output
}

func TestAChoiceOfRulesThatHasNoEffectIsNamed(t *testing.T) {
	p := project(t, faultyShops)
	p.Write(".oduit.toml", "ignore = ['unknown-model']\n[odoo_params]\naddons_path = 'custom'\nselect = ['syntax']\n")
	wantRun(p, "check", 1, "2 errors",
		":1: ignore has no effect here; it belongs in [oduit_ls]", ":4: select has no effect")

	p.Write(".oduit.toml", "select = ['syntax']\n[oduit_ls]\nignore = ['unknown-modle', 'no-access', 'nothing-*']\n")
	doctor := p.Run("doctor")
	wanted := []string{":1: select has no effect", `:3: no rule has the code "unknown-modle"`, `"nothing-*"`}
	for _, want := range wanted {
		if !strings.Contains(doctor.Stdout, want) {
			t.Errorf("doctor does not say %s: %+v", want, doctor)
		}
	}
}

func TestChoosingRules(t *testing.T) {
	p := project(t, faultyShops)
	wantRun(p, "check", 1, "2 errors", "!switched off")
	wantRun(p, "check --ignore unknown-model,broken-*,unknown-field", 0, "switched off: broken-compute")
	wantRun(p, "check --select unknown-model", 1, "1 error", "nothing.like.it")
	wantRun(p, "check --ignore unknown-modle", 2, "Did you mean `unknown-model`")

	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\n[oduit_ls]\nignore = ['unknown-model']\n")
	p.Agent("check-addon stall").Want("data.ok = true", "warnings = []",
		"data.not_covered.0.code = rules-off", "data.not_covered.0.names = [unknown-model]")
	p.Agent("check-addon --ignore no-access").Want("data.not_covered.0.names = [no-access unknown-model]")
	p.Agent("check-addon stall --select unknown-*").Want("data.problems.*.code = [unknown-model]")

	undo := p.Edit(shopPartner, "# by mail", "# oduit-ls: ignore[broken-related]")
	p.Agent("check-addon shop").Want("data.problems = []", "data.not_covered.1.code = silenced", "data.not_covered.1.count = 1")
	undo()

	p.Edit(shopPartner, "# by mail", "\n    other_id = fields.Many2one('nothing.like.it')")
	editor := p.Editor()
	editor.Open(shopPartner)
	editor.Hear("textDocument/publishDiagnostics", "emial").Want("diagnostics.# = 1")

	p.Edit(".oduit.toml", "unknown-model", "unknown-modle")
	p.Agent("check-addon").Want("error_code = config.invalid", "error has .oduit.toml:4", "remediation has `unknown-model`")
}

func TestBaseline(t *testing.T) {
	p := project(t, faultyShops)
	wantRun(p, "check --baseline known.json", 1, "does not exist", "--write-baseline")
	wantRun(p, "check --write-baseline known.json", 0, "known.json has 2 entries: 2 added")
	written := p.Read("known.json")
	wantRun(p, "check --baseline known.json --strict", 0, "0 errors", "Not covered: 2 problems that the baseline has.")

	// Another clone, in which git has given every file other line ends, and somebody has moved and indented the line.
	clone := drive.New(t, drive.TinyOdoo+faultyShops).WithoutDaemon()
	clone.Write("known.json", "\ufeff"+strings.ReplaceAll(written, "\n", "\r\n"))
	clone.Write(shopPartner, "\r\n"+strings.NewReplacer("\n", "\r\n", "    ", "\t").Replace(p.Read(shopPartner)))
	wantRun(clone.In("custom/shop"), "check --baseline ../../known.json", 0, "!no longer")
	wantRun(clone, "check --baseline known.json --write-baseline", 0, "0 added, 0 removed")

	const line = "    owner_id = fields.Many2one(\"nothing.like.it\")\n"
	p.Edit("custom/stall/__init__.py", line, line+"\n\nclass Again(models.Model):\n    _inherit = 'res.partner'\n"+line)
	p.Edit(shopPartner, "emial", "email")
	wantRun(p, "check --baseline known.json", 1, "1 error", "__init__.py:12:", "has 1 entry whose problem no longer occurs")
	p.Agent("check-addon stall --baseline known.json").Want("data.baseline.known_count = 1", "data.baseline.stale_count = 0")

	wantRun(p, "check --baseline known.json --write-baseline stall", 0, "3 entries: 1 added, 0 removed", "1 kept")
	wantRun(p, "check --write-baseline=known.json --select unknown-model", 0, "3 entries", "1 kept")
	wantRun(p, "check shop --write-baseline known.json", 0, "2 entries: 0 added, 1 removed", "2 kept")
	drive.Must(t, os.RemoveAll(p.Path("custom/stall")))
	wantRun(p, "check --write-baseline known.json", 0, "0 entries: 0 added, 2 removed")
}

func TestABaselineOverwritesNothingElse(t *testing.T) {
	p := project(t, faultyShops+"-- package.json --\n{\"name\": \"x\"}\n")
	wantRun(p, "check --write-baseline", 2, "needs a file")
	wantRun(p, "check --write-baseline shop", 2, "shop is an addon")
	wantRun(p, "check --baseline a.json --write-baseline b.json", 2, "two files")
	wantRun(p, "check --write-baseline package.json", 1, "not a baseline")
	wantRun(p, "check --write-baseline odoo/odoo/known.json", 1, "Odoo itself")
	p.Agent("write-baseline --baseline known.json").Want("error_code = mutation.confirmation_required")
	p.Agent("write-baseline --baseline known.json --dry-run").Want("data.added_count = 2", "read_only = true")
	if _, err := os.Stat(p.Path("known.json")); err == nil || p.Read("package.json") != "{\"name\": \"x\"}\n" {
		t.Error("a file was written")
	}
}

func TestFormats(t *testing.T) {
	p := project(t, faultyShops)
	wantRun(p, "check stall", 1, "custom/stall/__init__.py:7:33: error: ",
		"    7 | owner_id = fields.Many2one(\"nothing.like.it\")\n      |                             ^^^^^^^^^^^^^^^\n")
	p.Parse([]byte(wantRun(p, "check stall --format json", 1).Stdout)).
		Want("problems.0.column = 33", "problems.0.end_column = 48", "not_covered.*.code = [always]")
	p.Setenv("GITHUB_WORKSPACE=" + p.Root)
	wantRun(p.In("custom"), "check stall --format github", 1, "::error file=custom/stall/__init__.py,line=7,col=33,", "Not covered")
	wantRun(p, "check --format sarif --diff", 2)
}

func TestRulesAreExplainedWithoutAProject(t *testing.T) {
	t.Parallel()
	p := drive.New(t, "").WithoutDaemon()
	wantRun(p, "rule", 0, "\nno-access ", "\nunknown-field ")
	wantRun(p, "rule no-access", 0, "Severity: warning.", "With the problem, in ", "Without it:")
	wantRun(p, "rule no-acess", 2, "Did you mean `no-access`?")
	wantRun(p, "__complete rule no-a", 0, "no-access\n")
	wantRun(p, "__complete check --ignore syntax,no-a", 0, "syntax,no-access\n")
	p.Agent("explain-rule unknown-*").Want("data.rules.*.code has unknown-field", "data.rules.0.explanation = null")
}
