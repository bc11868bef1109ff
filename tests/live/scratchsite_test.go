//go:build linux

package live_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// probeAddon has tests that look at the copy from inside.
const probeAddon = `
-- custom/probe/__manifest__.py --
{'name': 'Probe', 'version': '1.0', 'author': 'Me', 'depends': ['base'], 'license': 'LGPL-3'}
-- custom/probe/__init__.py --
-- custom/probe/tests/__init__.py --
from . import test_probe
-- custom/probe/tests/test_probe.py --
import contextlib
import os
import pathlib
import time
import xmlrpc.client

from odoo import http, sql_db
from odoo.tests import TransactionCase, tagged
from odoo.tools import config

HERE = pathlib.Path(__file__).parents[3]
SAME_IN_BOTH = [
    "SELECT encoding, datcollate, datctype FROM pg_database WHERE datname = current_database()",
    "SELECT conname, obj_description(oid, 'pg_constraint') FROM pg_constraint WHERE conname LIKE 'res%' ORDER BY 1",
    "SELECT similarity('copy', 'copies'), unaccent('é')",
    "SELECT login FROM res_users ORDER BY 1",
    "SHOW search_path",
]


class TestProbe(TransactionCase):
    def test_database(self):
        with contextlib.closing(sql_db.db_connect((HERE / "original").read_text()).cursor()) as original:
            for query in SAME_IN_BOTH:
                original.execute(query)
                self.cr.execute(query)
                self.assertEqual(self.cr.fetchall(), original.fetchall())

    def test_filestore(self):
        filestore = pathlib.Path(config.filestore(self.cr.dbname))
        for name in ("linked_file", "linked_folder/file"):
            self.assertEqual((filestore / name).read_text(), "real")
            (filestore / name).write_text("changed")

    def test_only_this_odoo_lists_the_copy(self):
        self.assertEqual(http.db_list(force=True, **self.host()), [self.cr.dbname])
        for address in HERE.glob("neighbour"):
            with xmlrpc.client.ServerProxy(address.read_text() + "/xmlrpc/2/db") as neighbour:
                self.assertEqual(neighbour.list(), [(HERE / "original").read_text()])

    def host(self):
        if "host" in http.db_list.__code__.co_varnames:
            return {"host": "localhost"}
        return {"httprequest": type("Request", (), {"environ": {}})}


@tagged("-standard")
class TestSlow(TransactionCase):
    def test_waits(self):
        (HERE / "started").write_text(f"{os.getpid()}\n")
        while not (HERE / "go").exists():
            time.sleep(0.05)
`

const (
	probeTests = "test-summary --scratch --install probe"
	slowTest   = probeTests + " --test-tags */probe:TestSlow"
)

// handOver gives the role owner all that Odoo has made.
const handOver = `DO $$ DECLARE name text; BEGIN
	FOR name IN SELECT oid::regclass FROM pg_class
		WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v', 'S') ORDER BY relkind = 'S'
	LOOP EXECUTE format('ALTER TABLE %s OWNER TO owner', name); END LOOP;
	EXECUTE format('ALTER DATABASE %I OWNER TO owner', current_database());
END $$`

// newOwnersSite has a database whose owner may create databases and is no superuser.
func newOwnersSite(t *testing.T, odoo bed.OdooTree, contained bool) *site {
	s := emptySite(t, odoo, contained, probeAddon)
	s.Quick()
	s.sql("CREATE ROLE owner LOGIN CREATEDB; CREATE ROLE monitor LOGIN; " + handOver)
	s.sql("CREATE EXTENSION IF NOT EXISTS pg_trgm; CREATE EXTENSION IF NOT EXISTS unaccent")
	s.sql("ALTER DATABASE " + s.database + ` SET search_path = public, "Odd name"`)
	s.configure("db_user = 'owner'", "")
	s.Write("original", s.database)
	s.Write("outside/file", "real")
	s.Link(s.inFilestore("linked_file"), s.Path("outside/file")).Link(s.inFilestore("linked_folder"), s.Path("outside"))
	return s
}

func (s *site) inFilestore(name string) string {
	return filepath.Join(s.cluster.DataDir, "filestore", s.database, name)
}

// alter runs a statement, and its opposite at the end of the chapter.
func (s *site) alter(statement, opposite string) {
	s.sql(statement)
	s.T.Cleanup(func() { s.sql(opposite) })
}

// actAs makes a role the db_user until the end of the chapter.
func (s *site) actAs(role string) {
	s.configure(fmt.Sprintf("db_user = %q", role), "")
	s.T.Cleanup(func() { s.configure("db_user = 'owner'", "") })
}

func (s *site) awaitSQL(query, want string) {
	s.T.Helper()
	drive.Eventually(s.T, query+" gives "+want, func() bool {
		return strings.TrimSpace(s.cluster.Query(s.T, "postgres", query)) == want
	})
}

// visit opens a session that runs the statements. It stays until leave is called or the chapter ends,
// and the test fails if it was disconnected before.
func (s *site) visit(role, database, statements string) (leave func()) {
	session := s.Command(s.cluster.BinDir+"/psql", "--no-psqlrc", "-qAt", "-v", "ON_ERROR_STOP=1", "-U", role, database)
	session.Env = s.cluster.Environ()
	input, err := session.StdinPipe()
	drive.Must(s.T, err)
	output, err := session.StdoutPipe()
	drive.Must(s.T, err)
	drive.Must(s.T, session.Start())
	_, _ = fmt.Fprintln(input, statements+"; SELECT 'connected';")
	_, err = output.Read(make([]byte, 1))
	drive.Must(s.T, err)
	leave = func() {
		if session.ProcessState == nil {
			_, _ = fmt.Fprintln(input, "SELECT 'still connected';")
			_ = input.Close()
			drive.Must(s.T, session.Wait())
		}
	}
	s.T.Cleanup(leave)
	return leave
}

// startNeighbour runs an Odoo server as the role owner until the end of the chapter. It has no filter on databases.
func (s *site) startNeighbour() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	drive.Must(s.T, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	drive.Must(s.T, listener.Close())
	s.Write("../neighbour.conf", "[options]\n")
	server := s.Command(s.odoo.Python, s.odoo.Bin, "--config", s.Path("../neighbour.conf"), "--data-dir", s.cluster.DataDir,
		"--db_host", s.cluster.Host, "--db_user", "owner", "--http-interface", "127.0.0.1", "--http-port", port)
	drive.Must(s.T, server.Start())
	s.Write("neighbour", "http://127.0.0.1:"+port)
	s.T.Cleanup(func() {
		drive.Must(s.T, os.Remove(s.Path("neighbour")))
		drive.Must(s.T, server.Process.Kill())
		_ = server.Wait()
	})
	// The server loads its only database for the first request.
	drive.Eventually(s.T, "the other Odoo answers", func() bool {
		response, err := http.Get(s.Read("neighbour") + "/web/webclient/version_info")
		if err == nil {
			_ = response.Body.Close()
		}
		return err == nil
	})
	s.awaitSQL("SELECT count(*) > 0 FROM pg_stat_activity WHERE usename = 'owner' AND datname = '"+s.database+"'", "t")
}

func (s *site) wantNoCopy() {
	s.T.Helper()
	if left := strings.TrimSpace(s.cluster.Query(s.T, "postgres", countCopies)); left != "0" {
		s.T.Errorf("%s copies are left", left)
	}
	if left, _ := filepath.Glob(s.cluster.DataDir + "/filestore/oduit_scratch*"); left != nil {
		s.T.Errorf("these are left: %s", left)
	}
}

// call is a command of oduit-ls that has been started in a process group of its own.
type call struct {
	site    *site
	command *exec.Cmd
	output  bytes.Buffer
}

func (s *site) begin(words string) *call {
	c := &call{site: s, command: s.Command(s.Binary, strings.Fields(words)...)}
	c.command.Stdout, c.command.SysProcAttr = &c.output, &syscall.SysProcAttr{Setpgid: true}
	drive.Must(s.T, c.command.Start())
	return c
}

func (c *call) answer() drive.Doc {
	c.site.T.Helper()
	_ = c.command.Wait() // the envelope is checked against the status
	return c.site.Envelope(drive.Output{Stdout: c.output.String(), Status: c.command.ProcessState.ExitCode()})
}

// family lists a process and its descendants, each before its children.
func (s *site) family(pid int) []int {
	family := []int{pid}
	for _, child := range s.processes("--ppid", pid) {
		family = append(family, s.family(child)...)
	}
	return family
}

// keeperBelow finds the keeper of a copy: the child that leads a session, and is not above the run's Odoo.
func (s *site) keeperBelow(backend, odoo int) int {
	for _, child := range s.processes("--ppid", backend) {
		if slices.Contains(s.processes("--sid", child), child) && !slices.Contains(s.family(child), odoo) {
			return child
		}
	}
	s.T.Fatal("the copy has no keeper")
	return 0
}

func (s *site) processes(relation string, pid int) (pids []int) {
	for word := range strings.FieldsSeq(s.Exec("", "ps", "-o", "pid=", relation, strconv.Itoa(pid)).Stdout) {
		found, _ := strconv.Atoi(word)
		pids = append(pids, found)
	}
	return pids
}
