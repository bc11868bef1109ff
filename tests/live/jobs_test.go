package live_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"oduit-ls/tests/internal/drive"
)

const waits = "*/zoo:TestOdd.test_waits"

// awaitStart returns the Odoo that is in test_waits, and its child.
func (s *site) awaitStart() (pids []int) {
	drive.Eventually(s.T, "the test has started", func() bool {
		content, _ := os.ReadFile(s.Path("started"))
		return bytes.HasSuffix(content, []byte("\n"))
	})
	for word := range strings.FieldsSeq(s.Read("started")) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	drive.Must(s.T, os.Remove(s.Path("started")))
	return pids
}

var jobs = []chapter{
	{"a call that outlasts MCP's patience", func(s *site) {
		s.configure("db_password = 'hunter2'", "")
		defer s.configure("", "")
		m := s.Setenv("ODUIT_LS_MCP_PATIENCE=1s").MCP()
		call := object{"operation": "test-summary", "arguments": object{"test_tags": waits, "allow_mutation": true}}
		response := m.Call("tools/call", object{"name": "oduit_mutate", "arguments": call, "_meta": object{"progressToken": "p"}})
		id := m.Result("oduit_mutate", response).Want("type = job_status", "data.state = running").Get("data.job_id").String()
		m.Await("progress", func(message drive.Doc) bool { return message.Get("params.progressToken").String() == "p" })
		odoo := s.awaitStart()[1]
		if argv := s.Exec("", "ps", "-ww", "-o", "args=", "-p", strconv.Itoa(odoo)).Stdout; argv == "" || strings.Contains(argv, "hunter2") {
			s.T.Errorf("Odoo's argv is %q", argv)
		}
		m.Use("oduit_mutate", call).Want("data.job_id = "+id, "warnings has joined")
		follow := func(operation, id string) drive.Doc {
			return m.Use("oduit_run", object{"operation": operation, "arguments": object{"job_id": id}})
		}
		follow("job-log", id).Want("data.lines has test_waits", "data.activity has test_waits")
		second := m.Use("oduit_mutate", object{"operation": "test-summary", "arguments": object{"test_tags": "/zoo:TestZoo.test_c_passes", "allow_mutation": true}}).
			Want("data.activity has waiting for another run").Get("data.job_id").String()
		s.Write("go", "")
		defer os.Remove(s.Path("go"))
		s.Agent("job-wait "+id).Want("type = test_summary", "data.passed_tests = 1")
		s.Agent("job-wait "+second).Want("data.passed_tests = 1", "meta.job_id = "+second)
		follow("job-wait", "nope").Want("error_type = NotFoundError")
	}},
	{"an interrupt", func(s *site) {
		var output bytes.Buffer
		command := s.Command(s.Binary, "agent", "test-summary", "--update", "zoo", "--test-tags", waits)
		command.Stdout = &output
		drive.Must(s.T, command.Start())
		pids := s.awaitStart()
		drive.Must(s.T, command.Process.Signal(os.Interrupt))
		_ = command.Wait()
		drive.AwaitGone(s.T, pids...)
		// Odoo 19 commits the state before the tests, and 14 after them.
		state := strings.TrimSpace(s.sql("SELECT state FROM ir_module_module WHERE name = 'zoo'"))
		s.Envelope(drive.Output{Stdout: output.String(), Status: command.ProcessState.ExitCode()}).
			Want("error_type = Cancelled", "data.passed_tests = 0", "remediation has in the state "+strconv.Quote(state))
		s.Agent("update-module zoo").Want("success = true", "data.previous_state = "+state)
	}},
	{"a cancelled request", func(s *site) {
		e := s.Editor()
		id := e.Start("oduit/testSummary", object{"test_tags": waits})
		pids := s.awaitStart()
		e.Notify("$/cancelRequest", object{"id": id})
		drive.AwaitGone(s.T, pids...)
	}},
	{"a crash with a scratch copy", func(s *site) {
		command := s.Command(s.Binary, "--no-daemon", "agent", "test-summary", "--scratch", "--test-tags", waits)
		drive.Must(s.T, command.Start())
		pids := s.awaitStart()
		s.wantSQL(countCopies, "1")
		drive.Must(s.T, command.Process.Kill())
		_ = command.Wait()
		drive.AwaitGone(s.T, pids...)
		drive.Eventually(s.T, "the copy is dropped", func() bool { return strings.TrimSpace(s.sql(countCopies)) == "0" })

		// As after a power cut.
		s.sql("CREATE DATABASE oduit_scratch_0123456789abcdef")
		s.MCP().Use("oduit_run", object{"operation": "test-summary", "arguments": object{"test_tags": "*/zoo:TestOdd.test_commits"}}).Want("data.scratch = true")
		s.wantSQL(countCopies, "0")
		if left, _ := filepath.Glob(s.cluster.DataDir + "/filestore/oduit_scratch*"); left != nil {
			s.T.Errorf("these are left: %s", left)
		}
	}},
}
