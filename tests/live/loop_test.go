package live_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const beforeEmail3 = `
-- custom/my_partner/__manifest__.py --
{'name': 'Mine', 'version': '1.0', 'author': 'Me', 'depends': ['base'], 'license': 'LGPL-3'}
-- custom/my_partner/__init__.py --
from . import partner
-- custom/my_partner/partner.py --
from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    email2 = fields.Char()
-- custom/my_partner/tests/__init__.py --
from . import test_partner
-- custom/my_partner/tests/test_partner.py --
from odoo.tests import TransactionCase


class TestPartner(TransactionCase):
    def test_email3(self):
        self.assertEqual(self.env["res.partner"].create({"name": "A", "email3": "a@example.com"}).email3, "a@example.com")
`

// face calls an operation. Positional names the arguments that the command line takes without a flag.
type face func(operation string, arguments object, positional ...string) drive.Doc

func commandLine(s *site) face {
	return func(operation string, arguments object, positional ...string) drive.Doc {
		s.T.Helper()
		var args []string
		for _, key := range positional {
			args = append(args, fmt.Sprint(arguments[key]))
		}
		for key, value := range arguments {
			if !strings.Contains(" "+strings.Join(positional, " ")+" ", " "+key+" ") {
				args = append(args, fmt.Sprintf("--%s=%v", strings.ReplaceAll(key, "_", "-"), value))
			}
		}
		return s.ask(operation, args...)
	}
}

func editor(s *site) face {
	e := s.Editor()
	return func(operation string, arguments object, _ ...string) drive.Doc {
		s.T.Helper()
		words := strings.Split(operation, "-")
		for i, word := range words[1:] {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
		return e.Operate(strings.Join(words, ""), arguments)
	}
}

func agent(s *site) face {
	m := s.MCP("--tools", "all")
	return func(operation string, arguments object, _ ...string) drive.Doc {
		s.T.Helper()
		answer := m.Use("oduit_"+strings.ReplaceAll(operation, "-", "_"), arguments)
		for answer.Get("type").String() == "job_status" { // on a busy machine
			answer = m.Use("oduit_job_wait", object{"job_id": answer.Get("data.job_id").Value})
		}
		return answer
	}
}

var faces = map[string]func(*site) face{"CLI": commandLine, "LSP": editor, "MCP": agent}

func addEmail3(s *site, call face) {
	mine := object{"module": "my_partner"}
	with := func(more object) object {
		more["module"], more["allow_mutation"] = "my_partner", true
		return more
	}
	call("install-module", with(object{}), "module").Want("success = true", "data.modules_installed = [my_partner]", "read_only = false")
	s.Write(".gitignore", "odoo\n")
	s.Git("init")
	s.Git("add", ".")
	s.Git("commit", "-m", "Start")

	call("context", object{}).Want("success = true")
	call("inspect-addon", mine, "module").Want("data.direct_dependencies = [base]")
	call("get-model-fields", object{"model": "res.partner", "module": "my_partner"}, "model").Want("data.field_names = [email2]")
	call("get-model-views", object{"model": "res.partner", "types": "form", "summary": true}, "model").Want("data.primary_views.*.xmlid has base.view_partner_form")
	call("locate-model", object{"model": "res.partner", "module": "my_partner"}, "model").Want("data.resolution = confirmed")
	place := call("locate-field", object{"model": "res.partner", "field": "email3", "module": "my_partner"}, "model", "field").Want("data.exists = false")
	call("list-addon-tests", mine, "module").Want("data.tests.*.path has test_partner.py")
	call("plan-update", mine, "module").Want("data.risk_level = low")

	file := place.Get("data.insertion_file").String()
	s.Write(file, s.Read(file)+"    email3 = fields.Char()\n")
	tags := call("recommend-tests", object{"git_diff": "HEAD"}).Want("data.suggested_test_tags.0 has /my_partner:TestPartner")
	call("update-module", with(object{}), "module").Want("success = true", "data.schema_changes.added_columns = [res_partner.email3]")
	call("test-summary", object{"test_tags": tags.Get("data.suggested_test_tags.0").Value}).Want("success = true", "data.passed_tests = 1")
	call("query-model", object{"model": "res.partner", "fields": "email3", "limit": 1}, "model").Want("data.records.0.email3 = false")

	// The source is ahead of the database again, and that must not stop the update.
	s.Write(file, s.Read(file)+"    email4 = fields.Char()\n")
	call("validate-addon-change", with(object{"update": true}), "module").Want(
		"success = true", "data.mutation_action.performed = true", "data.sub_results.module_tests.data.passed_tests = 1",
		"data.sub_results.module_action.data.schema_changes.added_columns = [res_partner.email4]", "data.sub_results.module_action.read_only = false")
}

func TestTheLoopOnOdoo19(t *testing.T) {
	t.Parallel()
	for name, open := range faces {
		t.Run(name, func(t *testing.T) {
			// The loop on Odoo 14 and the tests of the editors run updates on the other faces.
			if name != "MCP" {
				bed.OnlyIfThorough(t)
			}
			s := emptySite(t, bed.Odoo(t), false, beforeEmail3)
			addEmail3(s, open(s))
		})
	}
}

func TestTheLoopOnOdoo14ThroughAPrefix(t *testing.T) {
	t.Parallel()
	s := emptySite(t, bed.Odoo14(t), true, beforeEmail3)
	addEmail3(s, commandLine(s))
}
