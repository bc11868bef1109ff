package live_test

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const pondFile = "repo/addons/pond/__init__.py"

// An update of pond writes the file "updating" in the project, and goes on once there is no file "hold".
const pond = `
-- repo/addons/pond/__manifest__.py --
{'name': 'Pond', 'version': '1.0', 'author': 'Me', 'depends': ['base'], 'license': 'LGPL-3'}
-- ` + pondFile + ` --
import os
import time

from odoo import fields, models


class Fish(models.Model):
    _name = "pond.fish"
    _description = "Fish"

    name = fields.Char("Old label")

    def init(self):
        open("updating", "w").close()
        while os.path.exists("hold"):
            time.sleep(0.05)
`

// pondSite has pond's folder in addons_path, beside the lines that it is configured with.
type pondSite struct{ *site }

func (s pondSite) configure(top, own string) {
	s.site.configure("addons_path = 'repo/addons'\n"+top, own)
}

func (s pondSite) wasUpdated() bool { return os.Remove(s.Path("updating")) == nil }

func TestGuards(t *testing.T) {
	t.Parallel()
	s := pondSite{emptySite(t, bed.Odoo(t), false, pond)}
	s.Quick()
	s.configure("", "")
	if s.Agent("install-module pond").Want("success = true"); !s.wasUpdated() {
		t.Fatal("a run of Odoo leaves no mark")
	}
	for _, c := range []struct {
		name string
		run  func(pondSite)
	}{
		{"safety keys in doubt", safetyKeysInDoubt},
		{"documents in doubt", documentsInDoubt},
		{"cancelling an update", cancellingAnUpdate},
		{"a URI as the database", uriAsTheDatabase},
		{"a replaced repository", replacedRepository},
	} {
		s.runAll(t, []chapter{{c.name, func(own *site) {
			pondSite{own}.configure("", "")
			c.run(pondSite{own})
		}}})
	}
}

func safetyKeysInDoubt(s pondSite) {
	const update = "update-module pond --allow-mutation"
	for _, c := range []struct{ top, own, cause string }{
		{"", "write_protect_db = true", ".oduit.toml:11: write_protect_db has no effect in [oduit_ls]"},
		{"write_protect = true", "", ".oduit.toml:2: write_protect has no effect, and seems to mean write_protect_db"},
		{"write_protect_bd = true", "", ".oduit.toml:2: write_protect_bd has no effect"},
	} {
		s.configure(c.top, c.own)
		s.Agent(update).Want("error_code = "+forbidden, "error has "+c.cause, "data.agent_runtime_db_mutation_policy = forbidden")
		s.Agent("check-addons-installed --modules pond").Want("success = true", "warnings has "+c.cause)
		s.Agent("resolve-config").Want("warnings.# = 2", "data.safety_doubts.0.meant = write_protect_db")
	}
	s.Agent("doctor").Want("data.checks has safety_keys", "remediation has Write it as write_protect_db under [odoo_params]")

	// The client is running before the odoo.conf is there.
	drive.Must(s.T, os.Remove(s.Path(".oduit.toml")))
	s.Write("config/README", "")
	agent := s.MCP()
	agent.Use("oduit_context", nil).Want("data.environment.source = discovered")
	conf := fmt.Sprintf("[options]\ndb_name = %s\ndb_host = %s\ndb_user = %s\n", s.database, s.cluster.Host, s.cluster.User)
	s.Write("config/odoo.conf", conf+"write_protect_db = True\n")
	defer os.RemoveAll(s.Path("config"))
	agent.Use("oduit_mutate", object{"operation": "update-module", "arguments": object{"module": "pond", "allow_mutation": true}}).
		Want("error_code = "+forbidden, "error has which write_protect_db forbids")
	s.Write("config/odoo.conf", conf+"agent_needs_mutation_flag = True\n")
	s.Agent("update-module pond").Want("error_code = " + needsFlag)
	s.Write("config/odoo.conf", conf+"junk\nwrite_protect_db = True\n")
	s.Agent(update).Want("error_code = "+forbidden, "error has odoo.conf:6")
	if refused := s.Run("init"); refused.Status != 1 || !strings.Contains(refused.Stderr, "odoo.conf:6") {
		s.T.Errorf("init gave %+v", refused)
	}
	if s.wasUpdated() {
		s.T.Error("an update ran")
	}
}

func documentsInDoubt(s pondSite) {
	for _, line := range []string{"allowed_addon_dirs = []", "allowed_addons_dirs = ['repo']"} {
		s.configure("", "[documentation]\n"+line)
		for _, write := range []string{"technical-doc", "technical-evidence", "technical-report", "technical-doc-refresh", "technical-doc-accept"} {
			s.Agent(write+" pond --allow-mutation").Want("error_type = DocumentationTargetNotAllowedError", "error has .oduit.toml:12")
		}
		s.Agent("technical-doc pond").Want("success = true", "warnings has no document is written")
		s.Agent("plan-update pond").Want("data.agent_runtime_db_mutation_policy = allow")
	}
	if _, err := os.Stat(s.Path("repo/addons/pond/docs")); err == nil {
		s.T.Error("a document was written")
	}
}

func cancellingAnUpdate(s pondSite) {
	s.Write("hold", "")
	defer os.Remove(s.Path("hold"))
	s.Setenv("ODUIT_LS_MCP_PATIENCE=100ms")
	owner, reader := s.MCP("--tools", "all"), s.MCP("--read-only", "--tools", "all")
	update := object{"operation": "update-module", "arguments": object{"module": "pond", "allow_mutation": true}}
	id := owner.Use("oduit_mutate", update).Want("type = job_status", "read_only = false").Get("data.job_id").String()
	job := object{"job_id": id}
	drive.Eventually(s.T, "the update is under way", s.wasUpdated)

	reader.Use("oduit_job_cancel", job).Want("error_code = " + forbidden)
	reader.Use("oduit_run", update).Want("error_code = " + forbidden)
	for _, client := range []*drive.MCP{reader, owner} {
		client.Use("oduit_run", object{"operation": "job-cancel", "arguments": job}).Want("error_code = " + forbidden)
	}
	reader.Use("oduit_job_wait", job).Want("data.state = running")

	s.Agent("job-cancel "+id).Want("data.state = cancelled", "read_only = false", "safety_level = controlled_runtime_mutation")
	reader.Use("oduit_job_cancel", job).Want("read_only = true", "warnings has ended already")
	s.sql("UPDATE ir_module_module SET state = 'installed' WHERE name = 'pond'")
}

// The role's password has signs that a URI must encode. Any spelling of it holds "hunter2".
func uriAsTheDatabase(s pondSite) {
	s.sql("CREATE ROLE angler LOGIN SUPERUSER PASSWORD 'hunter2@/:+,'")
	s.sql(`COPY (VALUES ('local all angler scram-sha-256'), ('local all all trust')) TO '` +
		strings.TrimSpace(s.sql("SHOW hba_file")) + `'`)
	s.sql("SELECT pg_reload_conf()")
	host := url.PathEscape(s.cluster.Host)
	inUserPart := "postgresql://angler:hunter2%40%2F%3A+,@" + host + "/" + s.database
	inQuery := "postgres:///" + s.database + "?host=" + host + "&user=angler&%70assword=hunter2%40/:+,"
	var shown []string
	ask := func(words string, more ...string) drive.Doc {
		s.T.Helper()
		answer := s.ask(words, more...)
		shown = append(shown, answer.String())
		return answer
	}

	s.configure("db_name = '"+strings.Replace(inUserPart, "hunter2", "hunter2x", 1)+"'", "")
	drive.Eventually(s.T, "a wrong password is refused", func() bool {
		return ask("db-tables").Get("error_code").String() == "runtime.authentication_failed"
	})
	s.configure("db_name = '"+inUserPart+"'", "")
	ask("resolve-config").Want("data.effective_config.db_name = "+s.database, "data.database.db_user = angler")
	ask("doctor").Want("data.checks has is a database of Odoo")
	ask("overview --database", inQuery).Want("data.database = "+s.database, "meta.sources has database")
	ask("overview --database", "postgresql://angler:hunter2@elsewhere.invalid/x").Want("warnings has not the configured one")
	ask("db-tables --database", "dbname=x password=hunter2").Want("error_code = input.invalid")
	ask("db-tables --databse=" + inUserPart).Want("error_code = input.invalid")
	ask("db-tables", inUserPart).Want("error_code = input.invalid")

	// Odoo reads this odoo.conf, and PGDATABASE, by itself too.
	s.Write("uri.conf", "[options]\ndb_name = "+inQuery+"\n")
	s.Write(".oduit.toml", fmt.Sprintf("python_bin = %q\naddons_path = 'repo/addons'\nconfig_file = 'uri.conf'\ndata_dir = %q", s.odoo.Python, s.cluster.DataDir))
	s.Setenv("PGDATABASE=" + inUserPart)
	ask("resolve-config").Want("data.database.db_user = angler")
	ask("get-model-fields pond.fish").Want("success = true")
	ask("--show-command update-module pond --log-level debug").Want("success = true", "data.command has --database="+s.database)
	shown = append(shown, s.Run("daemon", "logs").Stdout)
	for _, daemon := range s.Daemons().Items() {
		for _, pid := range append(daemon.Get("registry_pids").Items(), daemon.Get("pid")) {
			shown = append(shown, s.Exec("", "ps", "-ww", "-o", "args=", "-p", pid.String()).Stdout)
		}
	}
	s.Setenv("PGDATABASE=")
	for _, text := range shown {
		if at := strings.Index(text, "hunter2"); at >= 0 {
			s.T.Errorf("the password is shown after: %s", text[max(0, at-200):at])
		}
	}
}

func replacedRepository(s pondSite) {
	const ask = "get-model-fields pond.fish --attributes string"
	s.Agent(ask).Want("data has Old label")
	s.Exec("", "sh", "-ec", "mv repo old; cp -r old repo")
	s.Edit(pondFile, "Old label", "New label")
	s.Agent(ask).Want("data has New label")
}
