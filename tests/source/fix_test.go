package source_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

// unloadedStock needs several passes: stock.py must be imported before its faults show, and the access file must be
// made and listed before it is read.
const unloadedStock = `
-- custom/shop/stock.py --
# coding: latin-1
from odoo import fields, models


class Stock(models.Model):
    _name = "shop.stock"  # caf?
    _description = "Stock"

    bin_id = fields.Many2one("depot.bin")
    mail = fields.Char(related="bin_id.lable")


class Count(models.Model):
    _name = "shop.count"
    _description = "Count"
-- odoo/addons/depot/__manifest__.py --
{'name': 'Depot', 'license': 'LGPL-3', 'depends': ['base']}
-- odoo/addons/depot/__init__.py --
from odoo import fields, models


class Bin(models.Model):
    _name = "depot.bin"

    label = fields.Char()
    other = fields.Char(related="lable")
-- odoo/odoo/addons/base/access.py --
from odoo import fields, models


class Access(models.Model):
    _name = "ir.model.access"

    name = fields.Char()
    model_id = fields.Many2one("ir.model")
    group_id = fields.Many2one("res.groups")
    perm_read = fields.Boolean()
    perm_write = fields.Boolean()
    perm_create = fields.Boolean()
    perm_unlink = fields.Boolean()
-- odoo/odoo/addons/base/security/groups.xml --
<odoo><record id="group_user" model="res.groups"/></odoo>
`

const shopStock, shopManifest = "custom/shop/stock.py", "custom/shop/__manifest__.py"

// fixableShop saves its files as on Windows: in Latin-1 with CRLF, and the manifest with a byte order mark.
func fixableShop(t *testing.T) *drive.Project {
	p := drive.New(t, drive.TinyOdoo+faultyShops+unloadedStock)
	p.Edit("odoo/odoo/addons/base/__manifest__.py", "}", ", 'data': ['security/groups.xml']}")
	p.Edit("odoo/odoo/addons/base/__init__.py", "res_partner", "access, res_partner")
	p.Write(shopStock, strings.NewReplacer("\n", "\r\n", "?", "\xe9").Replace(p.Read(shopStock)))
	p.Write(shopManifest, "\ufeff"+p.Read(shopManifest))
	return p
}

// contentsOf reads every file under a folder.
func contentsOf(p *drive.Project, folder string) map[string]string {
	files := map[string]string{}
	drive.Must(p.T, fs.WalkDir(os.DirFS(p.Path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = p.Read(filepath.Join(folder, name))
		}
		return err
	}))
	return files
}

func wantContents(p *drive.Project, folder string, want map[string]string) {
	p.T.Helper()
	if got := contentsOf(p, folder); !maps.Equal(got, want) {
		p.T.Errorf("%s holds\n%q, not\n%q", folder, got, want)
	}
}

func TestFixingGoesOnUntilNothingIsLeft(t *testing.T) {
	t.Parallel()
	p := fixableShop(t).WithoutDaemon()
	stock := p.Read(shopStock)
	wantRun(p, "check shop", 1, "--fix would mend ")
	wantRun(p, "check shop --fix", 1, "fixed: ", "!guessed: ", "--fix --unsafe-fixes would mend ")
	if manifest := p.Read(shopManifest); manifest[0] != '{' || p.Read(shopStock) != stock {
		t.Errorf("the safe fixes gave %q and %q", manifest, p.Read(shopStock))
	}
	wantRun(p, "check shop --fix --unsafe-fixes --strict", 0, "guessed: ", "0 errors, 0 warnings")
	access := p.Read("custom/shop/security/ir.model.access.csv")
	if !strings.Contains(access, "model_shop_stock") || !strings.Contains(access, "model_shop_count") ||
		!strings.Contains(p.Read(shopManifest), "'depot'") || p.Read(shopStock) != strings.Replace(stock, "lable", "label", 1) {
		t.Errorf("the guesses gave %q", contentsOf(p, "custom/shop"))
	}
	fixed := contentsOf(p, "custom")
	wantRun(p, "check shop --strict", 0, "!would mend")
	wantRun(p, "check --fix --unsafe-fixes", 1, "Fixed 0 problems in 0 files.", "nothing.like.it")
	if output := wantRun(p, "check --diff --unsafe-fixes", 0); output.Stdout != "" {
		t.Errorf("there is still a diff: %s", output.Stdout)
	}
	wantContents(p, "custom", fixed)
}

func TestNoFixIsMadeThatAnotherMakesNeedless(t *testing.T) {
	t.Parallel()
	const partner = "from odoo import fields, models\n\n\nclass Partner(models.Model):\n    _inherit = 'res.partner'\n\n"
	const kept = partner + "    contact = fields.Char(related='emails', string='Contact')\n"
	const method = "    def confirm(self):\n        pass\n"
	p := drive.New(t, drive.TinyOdoo+faultyShops).WithoutDaemon()
	p.Write(shopPartner, kept+"    @api.multi\n"+method+"    @api.one\n"+method)
	p.Write("custom/shop/emails.py", partner+"    emails = fields.Char()\n")
	wantRun(p, "check shop --fix --unsafe-fixes --strict", 0, "Import emails.py")
	if got := p.Read(shopPartner); got != kept+method+method {
		t.Errorf("api is imported, or the field is renamed:\n%s", got)
	}
}

func TestTheDiffIsWhatFixingWrites(t *testing.T) {
	t.Parallel()
	patched, fixed := fixableShop(t).WithoutDaemon(), fixableShop(t).WithoutDaemon()
	before := contentsOf(patched, "custom")
	diff := wantRun(patched, "check --diff --unsafe-fixes", 1, "Would fix ", "Not covered").Stdout
	// With its new dependency, shop is loaded after stall.
	patched.Agent("check-addon").Want("data.modules = [shop stall]")
	patched.Agent("fix-addon --unsafe-fixes --dry-run").Want("data.modules = [stall shop]")
	wantContents(patched, "custom", before)
	if applied := patched.Exec(diff, "git", "apply"); applied.Status != 0 {
		t.Fatalf("%+v, of\n%s", applied, diff)
	}
	fixed.Run("check", "--fix", "--unsafe-fixes")
	wantContents(patched, "custom", contentsOf(fixed, "custom"))
}

func TestTheDaemonSeesFixesAtOnce(t *testing.T) {
	t.Parallel()
	for _, poll := range []string{"false", "true"} {
		p := fixableShop(t)
		p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\n[oduit_ls]\npoll = "+poll)
		for range 2 {
			p.Agent("check-addon shop").Want("data.ok = false")
		}
		p.Agent("fix-addon shop --unsafe-fixes --allow-mutation").Want("data.problems = []", "read_only = false")
		p.Agent("check-addon shop").Want("data.problems = []")
	}
}

func TestProblemsCarryTheirFixes(t *testing.T) {
	p := project(t, faultyShops)
	p.Edit(shopPartner, "contact", "é𝒳")
	p.Agent("check-addon shop").Want("data.fixable_count = 0", "data.unsafe_fixable_count = 1").Get("data.problems.0.fixes.0").
		Want("safe = false", "title has email", "edits.*.path = ["+shopPartner+"]", "edits.0.new_text = email",
			"edits.0.line = 7", "edits.0.column = 31", "edits.0.end_line = 7", "edits.0.end_column = 36")
	p.Run("check", "--write-baseline", "known.json")
	p.Agent("fix-addon --unsafe-fixes --dry-run --baseline known.json").Want("data.fixed = []")
	p.Agent("fix-addon --unsafe-fixes --dry-run --select no-access").Want("data.fixed = []")
	p.Agent("fix-addon --unsafe-fixes --dry-run").Want("data.fixed.*.path = ["+shopPartner+"]", `data.diff has related="email"`)
}

func TestFixingIsGuarded(t *testing.T) {
	t.Parallel()
	p := fixableShop(t).WithoutDaemon()
	own, odoo := contentsOf(p, "custom"), contentsOf(p, "odoo")
	call := drive.Object{"operation": "fix-addon", "arguments": drive.Object{"allow_mutation": true}}
	p.Agent("fix-addon").Want("error_code = mutation.confirmation_required")
	p.MCP("--read-only").Use("oduit_run", call).Want("error_code = mutation.forbidden")
	wantRun(p, "check depot", 1, "!would mend")
	wantRun(p, "check depot --fix --unsafe-fixes", 1, "Odoo itself")
	wantRun(p, "check depot stall --fix --unsafe-fixes", 1, "not fixed: ", "Odoo itself")

	const config = "[odoo_params]\naddons_path = 'custom'\n[documentation]\n"
	p.Write(".oduit.toml", config+"allowed_addon_dirs = ['custom/stall']")
	wantRun(p, "check shop --fix", 1, "allowed_addon_dirs")
	wantRun(p, "check --fix", 1, "not fixed: ", "allowed_addon_dirs", "Fixed 0 problems")
	p.Write(".oduit.toml", config+"alowed_addon_dirs = ['custom']")
	wantRun(p, "check --fix", 1, "safety key is in doubt")
	wantRun(p, "check --diff", 1, "+++ b/"+shopManifest)
	p.Write(".oduit.toml", config+"allowed_addon_dirs = ['custom']")

	editor := p.Editor()
	editor.Open(shopPartner)
	editor.Type(shopPartner, "# unsaved\n"+p.Read(shopPartner))
	editor.Operate("fixAddon", drive.Object{"allow_mutation": true, "unsafe_fixes": true}).Want("error_code = source.changed")
	wantContents(p, "custom", own)

	// A file of the addon that is a link to one of Odoo's is refused, and one that is a link to its own is fixed.
	drive.Must(t, os.Remove(p.Path(shopStock)))
	drive.Must(t, os.Rename(p.Path(shopPartner), p.Path("custom/shop/shared.txt")))
	p.Link(shopStock, p.Path("odoo/addons/depot/__init__.py")).Link(shopPartner, "shared.txt")
	p.Edit("custom/shop/__init__.py", "partner", "partner, stock")
	call["arguments"] = drive.Object{"allow_mutation": true, "unsafe_fixes": true}
	p.MCP().Use("oduit_mutate", call).Want("data.refused.*.cause has Odoo itself", "data.changed_files has custom/shop/shared.txt",
		"data.problems.*.message lacks emial")
	wantContents(p, "odoo", odoo)
}
