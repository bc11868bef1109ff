package harm_test

import (
	"bytes"
	"os"
	"strconv"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const countTestVisits = "SELECT count(*) FROM shop_visit WHERE who = 'a test'"

var consentChapters = []chapter{
	{"a pending update", func(s *site) {
		s.edit(otherCode, "name = fields", "title = fields")
		s.setState("other", "to upgrade")
		s.wantNoChange(func() {
			s.Agent("test-summary --module shop").Want("success = true", "data.scratch = true", "read_only = true", "warnings has other (to upgrade)")
			for _, call := range []string{"update-module shop", "test-summary --update shop", "inspect-cron base.autovacuum_job --trigger", "i18n-loadlang fr_FR"} {
				s.Agent(call).Want("error_code = mutation.pending_modules", "error has other (to upgrade)", "data.pending_modules.*.module = [other]")
			}
			s.Agent("plan-update shop").Want("data.risk_level = high", "data.data_loss.items.*.subject = [other.thing:name]")
			s.Agent("i18n-export other -o -").Want("error has in the state \"to upgrade\"")
			s.Agent("search-count shop.visit").Want("data.count = 2")
		})
		s.Agent("install-module spare --allow-pending").
			Want("success = true", "data.finished_pending.*.module = [other]", "data.data_loss.values_lost = 1", "data.with_demo = "+strconv.FormatBool(s.series < 19))
	}},
	{"a pending uninstall", func(s *site) {
		s.setState("other", "to remove")
		s.wantNoChange(func() {
			s.Agent("install-module spare").Want("error_code = mutation.pending_modules", "error has other (to remove)")
			s.Agent("install-module spare --allow-pending").Want("error_code = mutation.pending_modules", "remediation has allow_uninstall")
			s.Agent("db-drift").Want("data.in_sync = false", "data.reasons.0.message has an uninstall of other is pending")
		})
		s.configure("allow_uninstall = true", "")
		s.edit(shopCode, "    price =", "    added = fields.Char()\n    price =")
		s.Agent("update-module shop --allow-pending").Want("success = true", "warnings has also finished what was pending: other (to remove)",
			"data.schema_changes.added_columns = [shop_item.added]", "data.data_loss.not_covered has the data of other")
		s.wantSQL("SELECT to_regclass('things') IS NULL", "t")
	}},
	{"a test that commits", func(s *site) {
		s.configure("needs_mutation_flag = true", "")
		s.wantNoChange(func() {
			s.Agent("test-summary --module shop").Want("data.passed_tests = 1", "data.scratch = true", "read_only = true", "warnings has --allow-mutation")
		})
		s.Agent("validate-addon-change shop --allow-mutation").Want("success = true", "read_only = false", "safety_level = controlled_runtime_mutation",
			"data.sub_results.module_tests.read_only = false", "data.sub_results.module_tests.data.scratch = false")
		s.wantSQL(countTestVisits, "1")
	}},
	{"a fault that only check finds", func(s *site) {
		s.edit(shopData, `<form><field name="name"/>`, `<form><field name="nmae"/>`)
		s.Agent("validate-addon-change shop").Want("error_code = module.check_failed", "error has nmae", "data.verification_summary.failed_step = check")
		s.wantSQL(countTestVisits, "0")
	}},
	{"an update that is cancelled while a dependent loads", func(s *site) {
		s.add("hold", "")
		var output bytes.Buffer
		command := s.Command(s.Binary, "agent", "update-module", "shop")
		command.Stdout = &output
		drive.Must(s.T, command.Start())
		drive.Eventually(s.T, "shop_more loads", func() bool { return os.Remove(s.Path("held")) == nil })
		drive.Must(s.T, command.Process.Signal(os.Interrupt))
		_ = command.Wait()
		s.Envelope(drive.Output{Stdout: output.String(), Status: command.ProcessState.ExitCode()}).
			Want("error_type = Cancelled", "error has shop_more (to upgrade)", "data.pending_modules.*.module has shop_more")
		drive.Must(s.T, os.Remove(s.Path("hold")))
		s.Agent("update-module shop").Want("success = true", "data.finished_pending.*.module has shop_more", "data.pending_modules = []")
	}},
	{"an uninstall that a manifest forbids", func(s *site) {
		s.configure("allow_uninstall = true", "")
		s.edit(shopManifest, "['base']", "['base', 'other']")
		s.Agent("uninstall-module other --allow-uninstall").Want("error_code = runtime.uninstall_dependency_blocked", "data.dependent_modules = [shop shop_more]")
	}},
	{"an uninstall without the source", func(s *site) {
		s.configure("allow_uninstall = true", "")
		drive.Must(s.T, os.Rename(s.Path("custom/other"), s.Flag("other")))
		defer os.Rename(s.Flag("other"), s.Path("custom/other"))
		s.Agent("uninstall-module other --allow-uninstall --dry-run").Want("data.tables_left_behind = [things]", "remediation has put the source of other back")
		s.Agent("uninstall-module other --allow-uninstall").
			Want("error_code = runtime.uninstall_incomplete", "data.uninstalled = true", "data.tables_left_behind = [things]", `remediation has DROP TABLE "things"`)
	}},
	{"the install of an installed addon leaves what is under noupdate", func(s *site) {
		if s.series >= 19 {
			s.T.Skip("Odoo itself does nothing then")
		}
		s.sql("UPDATE ir_rule SET domain_force = '[]' WHERE name = 'Kept'")
		s.Agent("install-module shop").Want("success = true", "data.modules_updated = [shop shop_more]")
		s.wantSQL("SELECT domain_force FROM ir_rule WHERE name = 'Kept'", "[]")
	}},
}

func TestDemoDataInANewDatabaseIsReported(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	for _, odoo := range bed.Odoos(t) {
		s := newSite(t, odoo)
		s.Unpack(shop)
		s.database = "brand_new"
		s.configure("", "")
		answer := s.Agent("install-module spare").Want("success = true")
		hasDemo := s.sql("SELECT count(*) FROM res_users WHERE login = 'demo'") == "1"
		if answer.Want("data.with_demo = " + strconv.FormatBool(hasDemo)); hasDemo != (s.series < 19) {
			t.Errorf("Odoo %s: demo data is %t", odoo.Series, hasDemo)
		}
	}
}
