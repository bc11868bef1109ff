package bed

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// Cluster is a private PostgreSQL server that listens on a Unix socket only and trusts its user.
type Cluster struct {
	Host    string // the socket's folder, which libpq, pgx and Odoo all take as a host
	Port    int
	User    string // a superuser; Odoo refuses to connect as "postgres"
	BinDir  string // holds psql, pg_dump and the other programs
	DataDir string // Odoo's --data-dir, with the file store of each OdooDatabase

	owner     account
	server    *exec.Cmd
	exited    chan struct{}
	databases atomic.Int32
}

// SystemPostgres is the program folder of the machine's own PostgreSQL server, or empty.
func SystemPostgres() string {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off PATH
	slices.Reverse(candidates)
	for _, initdb := range append(candidates, onPath("initdb")) {
		if path, err := filepath.EvalSymlinks(initdb); err == nil && filepath.IsAbs(path) {
			return filepath.Dir(path)
		}
	}
	return ""
}

// Postgres starts an empty cluster that is removed when the test ends.
func Postgres(t testing.TB) *Cluster {
	t.Helper()
	binDir := SystemPostgres()
	if binDir == "" {
		binDir = PostgresPart.require(t, "bin")
	}
	// Not t.TempDir: a socket's path must be short, and the server's user must reach it.
	host, err := os.MkdirTemp("", "oduit-ls-pg")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(host)) })
	c := &Cluster{Host: host, Port: 5432, User: "odoo", BinDir: binDir, DataDir: t.TempDir()}
	c.owner, err = serverAccount(host)
	must(t, err)
	run(t, c.asOwner("initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "--locale=C", "--username", c.User))
	t.Cleanup(func() { c.Stop(t) })
	c.Start(t)
	return c
}

func (c *Cluster) asOwner(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.BinDir, program), append([]string{"-D", filepath.Join(c.Host, "data")}, args...)...)
	command.Dir, command.Env = c.Host, []string{"LC_ALL=C", "PATH=" + startPath}
	c.owner.apply(command)
	return command
}

// Start starts a stopped cluster and waits until it accepts connections.
func (c *Cluster) Start(t testing.TB) {
	t.Helper()
	server := c.asOwner("postgres", "-k", c.Host, "-p", strconv.Itoa(c.Port), "-c", "listen_addresses=",
		"-c", "fsync=off", "-c", "full_page_writes=off", "-c", "shared_preload_libraries=pg_stat_statements")
	log := &startLog{ready: make(chan struct{})}
	server.Stderr = log
	must(t, server.Start())
	exited := make(chan struct{})
	c.server, c.exited = server, exited
	go func() {
		_ = server.Wait() // the log says why
		close(exited)
	}()
	select {
	case <-log.ready:
	case <-exited:
		c.server = nil
		t.Fatalf("PostgreSQL did not start:\n%s", log.text)
	}
}

// startLog keeps the server's log up to the line that says it is ready.
type startLog struct {
	text  []byte
	ready chan struct{}
	done  bool
}

func (l *startLog) Write(chunk []byte) (int, error) {
	if !l.done {
		l.text = append(l.text, chunk...)
		if l.done = bytes.Contains(l.text, []byte("ready to accept connections")); l.done {
			close(l.ready)
		}
	}
	return len(chunk), nil
}

// Stop disconnects all clients and waits for the server to end. The data stays for Start.
func (c *Cluster) Stop(t testing.TB) { c.end(t, os.Interrupt) }

// Crash has every process of the server exit at once, so that Start must recover the data.
func (c *Cluster) Crash(t testing.TB) { c.end(t, syscall.SIGQUIT) }

func (c *Cluster) end(t testing.TB, signal os.Signal) {
	t.Helper()
	if c.server != nil {
		must(t, c.server.Process.Signal(signal))
		<-c.exited
		c.server = nil
	}
}

// Environ is the starting environment with every PG* variable pointing at this cluster alone.
func (c *Cluster) Environ() []string {
	environ := slices.DeleteFunc(slices.Clone(startEnviron), func(entry string) bool {
		// Without its byte code, Odoo takes seconds longer to start.
		return strings.HasPrefix(entry, "PG") || strings.HasPrefix(entry, "PYTHONDONTWRITEBYTECODE=")
	})
	return append(environ, "PGHOST="+c.Host, "PGPORT="+strconv.Itoa(c.Port), "PGUSER="+c.User)
}

func (c *Cluster) client(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.BinDir, program), args...)
	command.Env = c.Environ()
	return command
}

// Query runs SQL and returns one line per row, with "|" between columns.
func (c *Cluster) Query(t testing.TB, database, sql string) string {
	t.Helper()
	return run(t, c.client("psql", "--no-psqlrc", "--tuples-only", "--no-align", "--dbname", database, "--command", sql))
}

// RunOdoo runs odoo-bin on a database of this cluster until it has loaded, and returns its log.
func (c *Cluster) RunOdoo(t testing.TB, odoo OdooTree, database string, args ...string) string {
	t.Helper()
	return run(t, c.Odoo(t, odoo, database, args...))
}

// Odoo prepares what RunOdoo runs.
func (c *Cluster) Odoo(t testing.TB, odoo OdooTree, database string, args ...string) *exec.Cmd {
	t.Helper()
	config := filepath.Join(t.TempDir(), "odoo.conf") // keeps the user's own ~/.odoorc out
	must(t, os.WriteFile(config, []byte("[options]\n"), 0o600))
	command := exec.Command(odoo.Python, append([]string{
		odoo.Bin, "--config", config, "--data-dir", c.DataDir, "--database", database,
		"--db_host", c.Host, "--db_port", strconv.Itoa(c.Port), "--db_user", c.User,
		// Tests start the HTTP server in spite of --no-http.
		"--no-http", "--http-interface", "127.0.0.1", "--http-port", freePort(t),
		"--max-cron-threads", "0", "--stop-after-init",
	}, args...)...)
	command.Env = c.Environ()
	return command
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// OdooDatabase makes a new database with base and the given addons of that Odoo installed,
// and returns its name. Odoo installs each set once; later calls restore the cached result.
func (c *Cluster) OdooDatabase(t testing.TB, odoo OdooTree, addons ...string) string {
	t.Helper()
	return c.database(t, odoo, addons)
}

// DemoDatabase is OdooDatabase with demo data, which Odoo has unasked before 19.
func (c *Cluster) DemoDatabase(t testing.TB, odoo OdooTree, addons ...string) string {
	t.Helper()
	if odoo.Series < "19.0" {
		return c.database(t, odoo, addons)
	}
	return c.database(t, odoo, addons, "--with-demo")
}

// DatabaseFrom is OdooDatabase without demo data, for addons on a path. The path must be the same in each run.
func (c *Cluster) DatabaseFrom(t testing.TB, odoo OdooTree, addonsPath string, addons ...string) string {
	t.Helper()
	flags := []string{"--addons-path", addonsPath}
	if odoo.Series < "19.0" {
		flags = append(flags, "--without-demo", "all")
	}
	return c.database(t, odoo, addons, flags...)
}

func (c *Cluster) database(t testing.TB, odoo OdooTree, addons []string, flags ...string) string {
	t.Helper()
	name := fmt.Sprintf("odoo_%d", c.databases.Add(1))
	install := strings.Join(append([]string{"base"}, slices.Sorted(slices.Values(addons))...), ",")
	filestore := filepath.Join(c.DataDir, "filestore", name)
	installed := false
	template := derive(t, "database", odoo.identity+c.BinDir+install+strings.Join(flags, " "), func(folder string) {
		c.RunOdoo(t, odoo, name, append(flags, "--init", install)...)
		run(t, c.client("pg_dump", "--format=custom", "--file", filepath.Join(folder, "dump"), name))
		must(t, copyTree(filestore, filepath.Join(folder, "filestore"), nil))
		installed = true
	})
	if !installed {
		run(t, c.client("createdb", "--template=template0", name))
		run(t, c.client("pg_restore", "--single-transaction", "--dbname", name, filepath.Join(template, "dump")))
		must(t, copyTree(filepath.Join(template, "filestore"), filestore, nil))
	}
	return name
}

// Dump is the whole database as SQL. It is the same text while nothing changes.
func (c *Cluster) Dump(t testing.TB, database string) string {
	t.Helper()
	output, err := c.client("pg_dump", database).Output()
	must(t, err)
	var kept strings.Builder
	for line := range strings.Lines(string(output)) {
		// A dump is fenced by a random key.
		if !strings.HasPrefix(line, `\restrict`) && !strings.HasPrefix(line, `\unrestrict`) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
