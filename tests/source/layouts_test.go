package source_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func bare(t *testing.T, archive string) *drive.Project {
	t.Parallel()
	return drive.New(t, archive).WithoutDaemon()
}

// odooIn is the tiny Odoo in another folder.
func odooIn(folder string) string {
	return strings.ReplaceAll(drive.TinyOdoo, "-- odoo/", "-- "+folder+"/")
}

func addonsAt(folders ...string) (archive string) {
	for _, folder := range folders {
		archive += "-- " + folder + "/__manifest__.py --\n{'version': '19.0.1.0.0'}\n"
	}
	return archive
}

// wantAddons asks from each folder where the project's addons are.
func wantAddons(p *drive.Project, want string, from ...string) {
	p.T.Helper()
	for _, folder := range from {
		p.In(folder).Agent("list-addons").Want("data.addons.*.module_path = "+want, "data.duplicate_modules = {}")
	}
}

func TestACheckoutNeedsNoConfiguration(t *testing.T) {
	p := project(t, addonsAt("custom/zoo")+"-- .venv/bin/python --\n#!/bin/sh\n").WithStandIn()
	report := p.In("custom/zoo").Run("doctor")
	for _, want := range []string{"source: discovered (" + p.Path(".venv/bin/python"), "source: discovered (" + p.Path("odoo/odoo/release.py"), p.Path("custom") + "\n"} {
		if !strings.Contains(report.Stdout, want) || report.Status != 0 {
			t.Errorf("no %q in %+v", want, report)
		}
	}
	p.Write("custom/zoo/__init__.py", "from odoo import models\nclass P(models.Model):\n    _inherit = 'res.partner'\n    def f(self):\n        self.email\n")
	before := p.Exec("", "find", ".").Stdout
	p.Editor().Definition("custom/zoo/__init__.py", "self.em|ail").Want("0 has email = fields.Char()")
	if after := p.Exec("", "find", ".").Stdout; after != before {
		t.Errorf("files were made in the project:\n%s", after)
	}

	addons := p.Agent("list-addons").Get("data").String()
	if output := p.In("custom").Run("init"); output.Status != 0 || !strings.Contains(p.Read(".oduit.toml"), "odoo_bin = 'odoo/odoo-bin'") {
		t.Errorf("init: %+v", output)
	}
	p.Agent("list-addons").Want("data = " + addons)
	p.Agent("plan-update zoo").Want("data.agent_needs_mutation_flag = true")
	p.Agent("resolve-config").Want("data.origins.addons_path has configured (.oduit.toml:", "data.config_shape.raw_shape = sectioned")
	if output := p.Run("init"); output.Status != 1 {
		t.Errorf("a second init: %+v", output)
	}
}

var doodba = odooIn("odoo/custom/src/odoo") + addonsAt(
	"odoo/custom/src/odoo/addons/web", "odoo/custom/src/odoo/addons/crm", "odoo/custom/src/private/zoo", "odoo/custom/src/private/web_dark",
	"odoo/custom/src/web/web_dark", "odoo/custom/src/web/web_wide", "odoo/custom/src/web/unlisted", "odoo/custom/src/tools/debug", "odoo/custom/src/crm/crm",
) + `
-- odoo/custom/src/addons.yaml --
---
web: [web_*, absent]
crm:
  - "*"
uncloned: [x]
ENV:
  DEFAULT_REPO_PATTERN: x
---
ONLY:
  DOODBA_ENVIRONMENT: [devel, test]
tools: [debug]
---
`

func TestDoodba(t *testing.T) {
	p := bare(t, doodba)
	folders := func(from string) drive.Doc {
		listed := p.In(from).Agent("list-addons").Want("data.duplicate_modules = {}").Get("data.addons.*.module_path")
		return p.Parse([]byte(`"` + strings.ReplaceAll(listed.String(), "odoo/custom/src/", "") + `"`))
	}
	const withDebug = "[odoo/odoo/addons/base crm/crm tools/debug odoo/addons/web private/web_dark web/web_wide private/zoo]"
	for _, from := range []string{".", "odoo/custom/src/private/zoo", "odoo/custom/src/odoo/addons/web"} {
		folders(from).Want(". = " + withDebug)
	}
	p.Agent("context").Want("warnings has uncloned is not cloned", "warnings has addons.yaml:10: DOODBA_ENVIRONMENT is not set", "data.odoo.version = 19.0")
	p.Agent("inspect-addon unlisted").Want("remediation has addons.yaml does not select it")
	p.Run("init")
	folders(".").Want(". = " + withDebug)

	p.Link("odoo/auto/addons/zoo", "../../custom/src/private/zoo")
	folders(".").Want(". lacks debug", ". has web_wide")
	p.Link("odoo/auto/addons/debug", "../../custom/src/tools/debug")
	folders(".").Want(". = " + withDebug)
	p.Setenv("DOODBA_ENVIRONMENT=prod")
	folders(".").Want(". lacks debug")

	p.Unpack(addonsAt("odoo/custom/src/crm/web_wide"))
	p.Agent("list-duplicates").Want("data.duplicate_count = 1", "data.duplicate_modules.web_wide.# = 2")
	p.Write("odoo/custom/src/addons.yaml", "web:\n\t- x\n")
	p.Agent("list-addons").Want("error_code = config.invalid", "error has addons.yaml:2")
}

func TestWorkspaceFoldersOfOneName(t *testing.T) {
	const file = "odoo/custom/src/private/zoo/__init__.py"
	p := bare(t, doodba+"-- "+file+" --\nfrom odoo import models\nclass P(models.Model):\n    _inherit = 'res.partner'\n    def f(self):\n        self.email\n").WithStandIn()
	e := p.LanguageServer(p.Binary, "lsp").Initialize(p.Path("odoo"), p.Path("odoo/custom/src/odoo"))
	e.Definition(file, "self.em|ail").Want("0 has email = fields.Char()")
}

func TestSubmodulesAndLinks(t *testing.T) {
	p := bare(t, addonsAt("shop", "vendor/github/oca/stable/web/web_dark", ".vendor/r1/zoo", ".vendor/r1/unlinked", "setup/shop/odoo/addons/shop")+`
-- .git/HEAD --
-- vendor/github/oca/stable/web/.git --
-- .gitmodules --
[submodule "web"]
	path = vendor/github/oca/stable/web
[submodule "r1"]
	path = .vendor/r1
[submodule "empty"]
	path = vendor/empty
-- .vendor/r1/zoo/__init__.py --
from odoo import models
class Animal(models.Model):
    _name = 'zoo.animal'
class More(models.Model):
    _inherit = 'zoo.animal'
`).Link("addons/zoo", "../.vendor/r1/zoo").Link("addons/loop", "..")
	wantAddons(p, "[shop vendor/github/oca/stable/web/web_dark addons/zoo]", ".", "shop", "addons/zoo")
	p.Agent("context").Want("warnings has submodule vendor/empty is empty", "data.odoo.series = 19.0", "data.odoo.version = null")
	p.Agent("locate-model res.partner").Want("warnings has Odoo's own source is not in this project")
	p.Agent("manifest-check .vendor/r1/zoo").Want("data.module_path = addons/zoo", "success = true")
	e := p.Editor()
	for _, file := range []string{"addons/zoo/__init__.py", ".vendor/r1/zoo/__init__.py"} {
		e.Definition(file, "_inherit = 'zoo.a|nimal").Want(". = [addons/zoo/__init__.py: class Animal(models.Model):]")
	}
}

func TestAnOdooShBuild(t *testing.T) {
	p := bare(t, odooIn("src/odoo")+addonsAt("src/enterprise/web_enterprise", "src/user/zoo")+"-- src/user/.git --\n")
	p.Setenv("HOME=" + p.Root).In("src/user/zoo").Agent("list-addons").Want("data.addons.*.addon_type = [core_ce core_ee custom]")
}

func TestCompose(t *testing.T) {
	p := bare(t, odooIn("src/odoo")+addonsAt("addons/r1/zoo", "addons/r2/spare")+`
-- .gitignore --
src/
-- addons/r1/.git/HEAD --
-- compose.yaml --
services:
  db: {image: postgres, volumes: ["./addons/r2:/mnt/x/r1"]}
  web:
    image: odoo:19
    volumes:
      - ./addons:/mnt/x:ro
      - data:/var/lib/odoo
      - {type: bind, source: ./settings, target: /etc/odoo}
-- settings/odoo.conf --
[options]
addons_path = /usr/lib/odoo/addons,/mnt/x/r1
db_name = dev
`)
	wantAddons(p, "[src/odoo/odoo/addons/base addons/r1/zoo]", ".", "addons/r1/zoo", "src/odoo")
	p.Agent("resolve-config").Want("data.database.db_name = dev", "data.origins.addons_path = configured (settings/odoo.conf:2)")
	p.In("addons/r2/spare").Agent("context").Want("warnings has addons_path does not name addons/r2")
	drive.Must(t, os.RemoveAll(p.Path("src")))
	wantAddons(p, "[addons/r1/zoo]", ".", "addons/r1/zoo")
}

func TestAddonsAndOdooFromPip(t *testing.T) {
	const packages = ".venv/lib/python3.12/site-packages"
	p := bare(t, odooIn(packages)+addonsAt(packages+"/odoo/addons/web", packages+"/odoo/addons/queue_job")+"-- .venv/bin/python --\n#!/bin/sh\n")
	p.Agent("list-addons").Want("data.addons.*.module = [base queue_job web]")

	p.Unpack(drive.TinyOdoo + addonsAt("../whool/dark"))
	drive.Must(t, os.RemoveAll(p.Path(packages+"/odoo")))
	p.Unpack(addonsAt(packages+"/odoo/addons/queue_job")).Link("../whool/dark/build/__editable__/odoo/addons/dark", "../../../..")
	p.Write(packages+"/dark.pth", "import os; os.abort()\r\n"+p.Path("../whool/dark/build/__editable__")+"\r\n")
	p.Agent("list-addons").Want("data.addons.*.module = [base dark queue_job]", "data.addons.*.addon_type = [core_ce custom custom]")
}

func TestTheDebianPackage(t *testing.T) {
	const packages = "../../usr/lib/python3/dist-packages"
	p := bare(t, odooIn(packages)+addonsAt("zoo", packages+"/odoo/addons/web", packages+"/addons/web")+"-- ../../usr/bin/odoo --\n#!/bin/sh\n")
	p.Setenv("PATH=" + p.Path("../../usr/bin"))
	p.Agent("list-addons").Want("data.addons.*.module = [base web zoo]", "data.duplicate_modules = {}")
	p.Write("zoo/__manifest__.py", "{'version': '16.0.1.0.0'}")
	p.Agent("context").Want("data.odoo.series = 16.0", "data.available_module_count = 1")
}

func TestSeveralCheckoutsAreAnErrorThatListsThem(t *testing.T) {
	bare(t, odooIn("a")+odooIn("b")+addonsAt("custom/zoo")).Agent("list-addons").Want("error_code = config.invalid", "error has : a, b", "remediation has odoo_bin")
}

func TestEveryFormOfConfigurationKeepsItsSecrets(t *testing.T) {
	p := project(t, addonsAt("custom/zoo", "other/pet"))
	for name, c := range map[string]struct{ shape, content string }{
		"a.toml": {"sectioned", "[odoo_params]\naddons_path = ['custom']\ndb_port = 5433\ndb_password = 'hunter2'\nadmin_passwd = 'hunter2'\n[x]\nurl = 'pg://me:hunter2@h/d'\n"},
		"b.toml": {"legacy_flat", "\ufeffaddons_path = 'custom'\r\ndb_port = 5433\r\nadmin_passwd = 'hunter2'\r\n"},
		"c.yaml": {"mixed_compat", "db_port: 5433\nodoo_params:\n  addons_path: [custom]\n  admin_passwd: hunter2\n"},
		"d.conf": {"odoo_conf_import", "[options]\nAddons_Path: custom\ndb_port = 5433\nadmin_passwd = hunter2 ; #\ndb_host = False\n"},
	} {
		p.Write(name, c.content)
		p.Agent("resolve-config --env "+name).Want("data.config_shape.raw_shape = "+c.shape, "data.effective_config.db_port = 5433",
			"data.normalized_config.odoo_params.admin_passwd = ***redacted***", "data.addons_paths.valid = [custom]", ". lacks hunter2")
		for _, command := range []string{"context", "doctor", "preflight-addon-change zoo", "prepare-addon-change zoo"} {
			p.Agent("--show-command " + command + " --env " + name).Want(". lacks hunter2")
		}
	}
}

func TestTheEnvironmentBeatsOdooConfButNotOduitsFile(t *testing.T) {
	p := project(t, "-- odoo.conf --\n[options]\ndb_name = dev\ndb_user = me\n").Setenv("PGDATABASE=stray", "PGPASSWORD=hunter2")
	p.Agent("resolve-config").Want("data.database.db_name = stray", "data.database.db_user = me", "data.origins.db_name = environment (PGDATABASE)",
		"warnings has odoo.conf:2: db_name is overridden by PGDATABASE", ". lacks hunter2")
	p.Agent("context --odoo-series 17.0").Want("data.database.db_name = dev")
	p.Write(".oduit.toml", "[odoo_params]\ndb_name = 'mine'\n")
	p.Agent("context").Want("data.database.db_name = mine")
}

// Debian leaves out two addons and a package of hw_drivers, the bed lacks one, and some are not meant for a server.
var knownFaults = regexp.MustCompile(`no addon is named "(pos_epson_printer|website_event_crm|date_range)"|exist: date_range|^tools is imported|installable is false|is not installable`)

func TestRealManifestsPassTheCheck(t *testing.T) {
	t.Parallel()
	for _, odoo := range bed.Odoos(t) {
		p := drive.New(t, "").Quick().WithOdoo(odoo).Link("oca", bed.OCA(t, odoo)).WithoutDaemon().Setenv("PATH=")
		e := p.Editor()
		for _, module := range e.Operate("listAddons", nil).Get("data.addons.*.module").Items() {
			for _, finding := range e.Operate("manifestCheck", drive.Object{"target": module.Value}).Get("data.findings").Items() {
				if finding.Get("severity").Value == "error" && !knownFaults.MatchString(finding.Get("message").String()) {
					t.Errorf("%s", finding)
				}
			}
		}
	}
}

func TestAContainerIsProposedAndWrittenDown(t *testing.T) {
	for name, c := range map[string]struct{ archive, service, mount string }{
		"Doodba":  {doodba, "odoo", "odoo/custom:/opt/odoo/custom"},
		"compose": {addonsAt("addons/zoo") + "-- compose.yml --\nservices:\n  web: {image: odoo, volumes: ['./addons:/mnt/extra-addons']}\n", "web", "addons:/mnt/extra-addons"},
	} {
		t.Run(name, func(t *testing.T) {
			// No docker is on this PATH, so none is ever run.
			p := bare(t, c.archive).Setenv("PATH=")
			p.Agent("doctor").Want(`remediation has command_prefix = "docker compose exec -T ` + c.service + `"`)
			p.Run("init")
			p.Agent("doctor").Get("data.checks").Want(". has Odoo is run through: docker compose exec -T "+c.service, ". has "+c.mount)
			p.Agent("db-tables --database x").Want("error_code = runtime.odoo_unavailable", "error has docker")
		})
	}
	bare(t, addonsAt("zoo")).Agent("db-tables").Want("error_code = config.database_missing")
}
