package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/tests/internal/drive"
)

func (s *site) workerPID() int {
	s.T.Helper()
	return s.ask("query-model res.lang --fields pid").Want("success = true").Get("data.records.0.pid").Int()
}

// upheavals change the source, the database or the processes under a running backend.
var upheavals = []chapter{
	{"the worker stays warm, listens nowhere and comes back", func(s *site) {
		pid := s.workerPID()
		s.Write("custom/my_partner/tests/test_new.py", "")
		s.Write("custom/other/__manifest__.py", "{}")
		if again := s.workerPID(); again != pid {
			s.T.Errorf("worker %d was replaced by %d", pid, again)
		}
		tables := s.Read("/proc/net/tcp")
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			if inode, isSocket := strings.CutPrefix(target, "socket:["); isSocket && strings.Contains(tables, " "+strings.TrimSuffix(inode, "]")+" ") {
				s.T.Errorf("the worker has a TCP socket: %s", target)
			}
		}
		drive.Kill(s.T, pid)
		if s.workerPID() == pid {
			s.T.Error("a killed worker answered")
		}
	}},
	{"source ahead of the database", func(s *site) {
		s.Write(partnerFile, strings.Replace(s.Read(partnerFile), "    born =", "    email3 = fields.Char()\n    born =", 1)+
			"\n\nclass New(models.Model):\n    _name = 'my.new'\n    _description = 'New'\n")
		s.ask("db-tables --like res_partner").Want("success = true")
		s.ask("locate-field res.partner email3").Want("data.exists = true", "data.runtime_exists = false", "remediation = [Update my_partner in the database.]")
		s.ask("query-model res.partner --fields email2,display_name --domain", mine).Want("data.count = 1", "warnings has email3 is in the source")
		s.ask("read-record res.partner 1").Want("data.record.email3 = null", "data.record.name lacks null")
		s.ask("get-model-fields res.partner --module my_partner").Want("data.field_names has email3")
		s.ask("inspect-field res.partner email3 --with-db").Want("data.db_column_found = false")
		for _, words := range []string{"res.partner --fields email3", `res.users --domain [["email3","=","x"]] --fields login`, "my.new"} {
			s.ask("query-model "+words).Want("error_code = runtime.update_needed", "error has update my_partner")
		}
		s.runOdoo("--update", "my_partner")
		s.ask("query-model res.partner --fields email3 --limit 1").Want("data.records.0.email3 = false", "warnings = []")
	}},
	{"source that does not load", func(s *site) {
		saved := s.Read(partnerFile)
		s.Write(partnerFile, "import no_such_library\n"+saved)
		s.ask("search-count res.partner").Want("error_code = runtime.registry_failed", "error has no_such_library")
		s.ask("list-installed-addons").Want("success = true")
		// The worker is killed while it loads, once.
		s.Write(partnerFile+".doom", "")
		s.Write(partnerFile, "import os\nif os.path.exists(__file__ + '.doom'):\n    os.remove(__file__ + '.doom')\n    os.kill(os.getpid(), 9)\n"+saved)
		s.ask("search-count res.partner").Want("success = true")
		if os.Remove(s.Path(partnerFile+".doom")) == nil {
			s.T.Error("the worker was not killed")
		}
		s.Write(partnerFile, saved)
	}},
	{"a field that is only in the database", func(s *site) {
		s.sql("UPDATE ir_model_fields SET name = 'x_studio' WHERE model = 'res.partner' AND name = 'email3'")
		s.ask("check-field-exists res.partner x_studio").Want("data.exists = true", "data.source_exists = false", "warnings has only in the database")
	}},
	{"idle connections let a copy and a drop through", func(s *site) {
		s.ask("db-tables")
		s.workerPID()
		s.cluster.Query(s.T, "postgres", "CREATE DATABASE copy TEMPLATE "+s.database)
		s.ask("search-count res.lang --database copy").Want("data.count = 2")
		s.cluster.Query(s.T, "postgres", "DROP DATABASE copy")
		s.ask("search-count res.lang --database copy").Want("error_code = runtime.database_not_found")
	}},
	{"PostgreSQL goes down and comes back", func(s *site) {
		commands := []string{"db-tables", "search-count res.partner"}
		all := func(claim string) {
			s.T.Helper()
			for _, command := range commands {
				s.ask(command).Want(claim)
			}
		}
		all("success = true")
		s.cluster.Stop(s.T)
		s.cluster.Start(s.T)
		all("success = true")
		s.cluster.Stop(s.T)
		all("error_code = runtime.database_unreachable")
		s.ask("locate-field res.partner email2").Want("success = true", "data.runtime_exists = null", "warnings has answered from source alone")
		s.ask("doctor").Want("errors.*.check = [db_exists]")
		s.cluster.Start(s.T)
		all("success = true")
		s.cluster.Crash(s.T)
		all("error_code = runtime.database_unreachable")
		s.cluster.Start(s.T)
		all("success = true")
		s.cluster.Crash(s.T)
		s.cluster.Start(s.T)
		all("success = true")
	}},
	{"passwords", func(s *site) {
		s.sql(`CREATE ROLE guarded LOGIN SUPERUSER PASSWORD 'hunter2 ''\'`)
		rules := filepath.Join(s.cluster.Host, "data", "pg_hba.conf")
		s.Write(rules, "local all guarded md5\n"+s.Read(rules))
		s.cluster.Stop(s.T)
		s.cluster.Start(s.T)
		s.configure("db_user = 'guarded'\ndb_password = 'hunter2 wrong'", "")
		for _, command := range []string{"db-tables", "search-count res.partner"} {
			s.ask(command).Want("error_code = runtime.authentication_failed", ". lacks hunter2")
		}
		s.configure(`db_user = 'guarded'`+"\n"+`db_password = "hunter2 '\\"`, "")
		s.ask("performance-slow-queries --limit 500").Want("data.queries.*.query has CREATE ROLE guarded", ". lacks hunter2")
		if argv := s.Read(fmt.Sprintf("/proc/%d/cmdline", s.workerPID())); strings.Contains(argv+s.Run("daemon", "logs").Stdout, "hunter2") {
			s.T.Error("the password is in the worker's arguments or in the log")
		}
	}},
	{"the worker ends when idle, and with its backend", func(s *site) {
		s.configure("", "registry_idle_seconds = 1")
		drive.AwaitGone(s.T, s.workerPID())
		s.configure("", "")
		m := s.In(".").WithoutDaemon().MCP()
		pid := m.Use("oduit_query_model", object{"model": "res.lang", "fields": "pid"}).Get("data.records.0.pid").Int()
		if !drive.Alive(pid) {
			s.T.Fatalf("worker %d does not run", pid)
		}
		m.Kill()
		drive.AwaitGone(s.T, pid)
	}},
	{"no Python", func(s *site) {
		if s.contained {
			s.Write("../box/enter", "#!/bin/sh\necho 'service odoo is not running' >&2\nexit 1\n")
			s.configure("workers = 0", "")
			s.ask("db-tables").Want("error_code = runtime.odoo_unavailable", "error has service odoo is not running")
			s.configure(fmt.Sprintf("db_host = %q", s.cluster.Host), "")
		} else {
			s.configure("python_bin = 'gone'", "")
		}
		s.ask("db-tables").Want("success = true")
		s.ask("search-count res.partner").Want("error_code = runtime.odoo_unavailable", "remediation has python_bin")
	}},
}
