package live_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	zooTests = "custom/zoo/tests/test_zoo.py"
	zooViews = "custom/zoo/views.xml"
)

const zoo = `
-- custom/zoo/__manifest__.py --
{'name': 'Zoo', 'version': '1.0', 'author': 'Me', 'depends': ['base'], 'license': 'LGPL-3', 'data': ['views.xml']}
-- custom/zoo/__init__.py --
from odoo import fields, models


class Animal(models.Model):
    _name = "zoo.animal"
    _description = "Animal"

    name = fields.Char("Given name")
    legs = fields.Integer()

    def feed(self):
        raise KeyError("no food")

    def unused(self):
        return 1
-- ` + zooViews + ` --
<odoo>
    <record id="form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <xpath expr="//field[@name='vat']" position="after"><field name="ref"/></xpath>
        </field>
    </record>
    <record id="good" model="ir.cron">
        <field name="name">Good</field><field name="model_id" ref="model_zoo_animal"/>
        <field name="code">model.create({'name': 'https://u:hunter2@example.com'})</field>
    </record>
    <record id="bad" model="ir.cron">
        <field name="name">Bad</field><field name="model_id" ref="model_zoo_animal"/><field name="code">model.feed()</field>
    </record>
</odoo>
-- custom/zoo/tests/__init__.py --
from . import test_zoo, test_odd
-- ` + zooTests + ` --
from odoo.tests import TransactionCase


class TestZoo(TransactionCase):
    def test_a_fails(self):
        self.assertEqual(1, 2)

    def test_b_raises(self):
        self.env["zoo.animal"].feed()

    def test_c_passes(self):
        self.assertTrue(self.env["zoo.animal"].create({}))

    def test_d_skips(self):
        self.skipTest("not today")
-- custom/zoo/tests/test_odd.py --
import pathlib
import socket
import subprocess
import time

from odoo import sql_db
from odoo.tests import TransactionCase, tagged
from odoo.tools import config


@tagged("-standard")
class TestOdd(TransactionCase):
    def test_commits(self):
        with sql_db.db_connect(self.cr.dbname).cursor() as cr:
            cr.execute("CREATE TABLE sneaked (id int)")
        self.assertTrue(list(pathlib.Path(config.filestore(self.cr.dbname)).glob("*/*")))

    def test_waits(self):
        here = pathlib.Path(__file__).parents[3]
        child = subprocess.Popen(["/bin/sleep", "600"])
        with (here / "started").open("a") as started:
            print(child.pid, __import__("os").getpid(), file=started)
        while not (here / "go").exists():
            time.sleep(0.05)
        child.kill()
        child.wait()


@tagged("-standard", "-at_install", "post_install")
class TestWeb(TransactionCase):
    def test_port(self):
        self.assertEqual((config["http_interface"], config["workers"]), ("127.0.0.1", 0))
        socket.create_connection(("127.0.0.1", config["http_port"])).close()
-- custom/orphan/__manifest__.py --
{'name': 'Orphan', 'depends': ['zooo']}
-- custom/orphan/__init__.py --
-- custom/old/__manifest__.py --
{'name': 'Old', 'version': '17.0.1.0.0', 'depends': ['base']}
-- custom/old/__init__.py --
`

// edit changes a file until the end of the chapter.
func (s *site) edit(name, old, replacement string) {
	s.T.Helper()
	original := s.Read(name)
	if !strings.Contains(original, old) {
		s.T.Fatalf("%s lacks %s", name, old)
	}
	s.Write(name, strings.Replace(original, old, replacement, 1))
	s.T.Cleanup(func() { s.Write(name, original) })
}

func (s *site) wantSQL(query, want string) {
	s.T.Helper()
	if got := strings.TrimSpace(s.sql(query)); got != want {
		s.T.Errorf("%s gives %q, not %q", query, got, want)
	}
}

const countCopies = "SELECT count(*) FROM pg_database WHERE datname LIKE 'oduit_scratch%'"

var runs = []chapter{
	{"what Odoo would pass over", func(s *site) {
		s.Agent("install-module zooo").Want("error_code = module.not_found", "remediation has zoo")
		s.Agent("update-module zoo").Want("error_code = runtime.module_operation_failed", "error has not installed")
		s.Agent("test-summary --module zoo").Want("error_code = runtime.test_failure", "error has no test ran")
		s.Agent("install-module orphan").Want("error_code = runtime.install_dependency_error", "data.unmet_dependencies.0.dependencies = [zooo]")
		if s.odoo.Number() > 17 {
			s.Agent("install-module old").Want("success = false", "error has is for Odoo 17.0")
		}
	}},
	{"a failing test, uninstalled and then installed", func(s *site) {
		s.Agent("test-summary --install zoo").Want(
			"error_code = runtime.test_failure", "data.total_tests = 4", "data.passed_tests = 1", "data.failed_tests = 1", "data.error_tests = 1", "data.skipped_tests = 1",
			"data.failure_details.*.test_name = [TestZoo.test_a_fails TestZoo.test_b_raises]", "data.failure_details.*.line = [6 9]",
			"data.failure_details.1.file = "+zooTests, "data.failure_details.1.error_message has KeyError", "data.failure_details.0.source_line = self.assertEqual(1, 2)",
			"data.failure_details.1.locations.*.file = ["+zooTests+" custom/zoo/__init__.py]", "data.failure_details.1.traceback lacks "+inside,
			"warnings has custom/zoo/__init__.py:4: The model", "warnings has no access rules")
		s.Agent("test-summary --install zoo --compact --stop-on-error").Want("data.failed_tests = 1", "data.total_tests = 1")
	}},
	{"the last failures, in an editor", func(s *site) {
		e := s.Editor()
		s.edit(zooTests, "1, 2", "2, 2")
		e.Operate("testSummary", object{"failed": true, "workDoneToken": 7}).Want("data.total_tests = 2", "data.passed_tests = 1")
		e.Hear("$/progress", `"token":7`, "TestZoo.test_")
		e.Hear("$/progress", `"token":7`, `"end"`)
		s.Editor().Hear("textDocument/publishDiagnostics", "KeyError").Want("uri = custom/zoo/__init__.py", "diagnostics.*.range.start.line has 11")
		e.Hear("textDocument/publishDiagnostics", "KeyError")
		e.Forget()
		s.Agent("test-summary --test-tags /zoo:TestZo").Want("error has no test ran", "remediation has /zoo:TestZoo", "data.return_code = 0")
		e.Hear("textDocument/publishDiagnostics", "zoo/__init__.py", `"diagnostics":[]`)
	}},
	{"a test that cannot be imported", func(s *site) {
		s.edit(zooTests, "\n\n", "\nimport nosuchpkg\n")
		s.Agent("test-summary --module zoo").Want("error_code = runtime.test_failure", "error has "+zooTests+":2: ModuleNotFoundError")
	}},
	{"an xpath that matches nothing", func(s *site) {
		s.edit(zooViews, "'vat'", "'nope'")
		answer := s.Agent("update-module zoo").Want("error_code = runtime.module_operation_failed", "data.final_state = installed", "error has "+zooViews+":6: ")
		answer.Get("data.problems.0").Want("file = "+zooViews, "line = 6", "xmlid = zoo.form", "xpath = //field[@name='nope']", "traceback has Traceback")
		if !strings.Contains(s.Read(answer.Get("data.log_file").String()), "cannot be located") {
			s.T.Error("the log lacks the error")
		}
	}},
	{"a preview on a scratch copy", func(s *site) {
		before := s.dump()
		s.edit("custom/zoo/__init__.py", "legs = fields.Integer()", `keepers = fields.Many2many("res.users")`+"\n    age = fields.Integer()")
		s.Agent("update-module zoo --scratch").Want("success = true", "read_only = true", "data.scratch = true", "data.schema_changes.added_columns = [zoo_animal.age]",
			"data.schema_changes.dropped_columns = [zoo_animal.legs]", "data.schema_changes.added_tables = [res_users_zoo_animal_rel]")
		if s.wantSQL(countCopies, "0"); s.dump() != before {
			s.T.Error("the real database changed")
		}
	}},
	{"write protection, with the database in use", func(s *site) {
		session := s.Command(s.cluster.BinDir+"/psql", s.database)
		session.Env = s.cluster.Environ()
		input, err := session.StdinPipe()
		drive.Must(s.T, err)
		drive.Must(s.T, session.Start())
		s.configure("write_protect_db = true", "")
		defer s.configure("", "")
		s.Agent("test-summary --test-tags */zoo:TestOdd.test_commits").Want("data.passed_tests = 1", "data.scratch = true", "safety_level = safe_read_only")
		s.wantSQL("SELECT to_regclass('sneaked') IS NULL", "t")
		_, _ = fmt.Fprintln(input, `\set ON_ERROR_STOP on`+"\nSELECT 1;")
		_ = input.Close()
		drive.Must(s.T, session.Wait())
	}},
	{"a port that is taken, and a password", func(s *site) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		drive.Must(s.T, err)
		defer listener.Close()
		s.Write("odoo.conf", fmt.Sprintf("[options]\nhttp_port = %d\nworkers = 2\nlogfile = elsewhere.log\ndb_port = 1\n", listener.Addr().(*net.TCPAddr).Port))
		s.configure("config_file = 'odoo.conf'\ndb_password = 'hunter2'\ndb_port = 5432", "")
		defer s.configure("", "")
		s.ask("--show-command validate-addon-change zoo --test-tags */zoo:TestWeb").Want(
			"success = true", ". lacks hunter2", "data.sub_results.module_tests.data.command has --database="+s.database, "data.sub_results.module_tests.data.stdout has Odoo version")
		drive.Must(s.T, os.Remove(s.Path("odoo.conf")))
	}},
	{"scheduled actions", func(s *site) {
		s.Agent("inspect-cron zoo.good --trigger").Want("data.triggered = true", "read_only = false", "data.code lacks hunter2")
		s.wantSQL("SELECT count(*) FROM zoo_animal", "1")
		s.Agent("inspect-cron zoo.bad --trigger").Want("data.triggered = false", "error has custom/zoo/__init__.py:12: ")
	}},
	{"translations", func(s *site) {
		const po = "custom/zoo/i18n/pt_BR.po"
		s.Agent("export-lang zoo --lang pt_BR --allow-mutation").Want("remediation has i18n-loadlang")
		s.Agent("i18n-loadlang pt_BR").Want("success = true")
		s.Agent("export-lang zoo --lang pt_BR --allow-mutation").Want("data.filename = " + po)
		s.Write("../new terms.PO", "\ufeff"+strings.Replace(s.Read(po), "\"Given name\"\nmsgstr \"\"", "\"Given name\"\r\nmsgstr \"Nome próprio\"", 1))
		s.ask("i18n-import --language pt_BR -w", "../new terms.PO").Want("success = true")
		s.Agent("i18n-export zoo --lang pt_BR -o -").Want("data.content has Nome próprio", "read_only = true")
		s.Write("broken.po", "msgid nonsense\n\"")
		s.Agent("i18n-import broken.po --language pt_BR").Want("error has the import failed")
	}},
	{"a new addon, from the diff to its removal", func(s *site) {
		s.Write(".gitignore", "odoo\n")
		s.Git("init")
		s.Git("add", ".")
		s.Git("commit", "-m", "Start")
		s.Agent("create-addon fresh_one --allow-mutation").Want("data.addon_root = custom/fresh_one")
		s.Agent("test-summary --install fresh_one --changed").Want("success = true", "data.passed_tests = 1", "data.problems lacks fresh_one")
		s.configure("allow_uninstall = true", "")
		defer s.configure("", "")
		s.Agent("uninstall-module base --allow-uninstall").Want("error_code = runtime.uninstall_dependency_blocked", "data.dependent_modules has fresh_one")
		s.Agent("uninstall-module fresh_one --allow-uninstall").Want("data.uninstalled = true", "data.schema_changes.dropped_tables = [fresh_one_item]")
		s.Agent("uninstall-module fresh_one --allow-uninstall").Want("error_code = runtime.uninstall_not_installed")
	}},
	{"coverage of one file's tests", func(s *site) {
		answer := s.Agent("test-summary --coverage zoo --test-file tests/test_zoo.py")
		if s.contained {
			answer.Want("error_code = runtime.coverage_missing")
		} else {
			answer.Want("data.total_tests = 4", "data.per_file_coverage.*.missing_lines = [[15]]", "data.coverage_summary.percent = 90")
		}
	}},
}

func TestRunsOnOdoo19(t *testing.T) {
	t.Parallel()
	s := emptySite(t, bed.Odoo(t), false, zoo)
	s.Binary = bed.Binary(t) // Jobs are where goroutines meet, so these keep the race detector.
	s.runAll(t, append(runs, jobs...))
}

func TestRunsOnOdoo14ThroughAPrefix(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	emptySite(t, bed.Odoo14(t), true, zoo).runAll(t, append(runs, jobs...))
}
