//go:build linux

package live_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	copyName     = "SELECT datname FROM pg_database WHERE datname LIKE 'oduit_scratch%'"
	waitingLocks = "SELECT count(*) FROM pg_locks WHERE NOT granted"
	// scratchInstall is a quick run that needs a copy.
	scratchInstall = "install-module probe --scratch"
)

// administratorsObjects are what a superuser may have added, and the owner can neither read nor create.
const administratorsObjects = `CREATE EXTENSION pg_stat_statements;
	CREATE VIEW slowest AS SELECT query FROM pg_stat_statements;
	CREATE SCHEMA audit; CREATE TABLE audit."Log" (id serial PRIMARY KEY);
	ALTER FUNCTION unaccent(text) IMMUTABLE; CREATE INDEX unaccented ON res_users (unaccent(login::text));
	SELECT lo_create(1234)`

const dropAdministratorsObjects = `DROP EXTENSION pg_stat_statements CASCADE; DROP SCHEMA audit CASCADE;
	DROP INDEX unaccented; SELECT lo_unlink(1234)`

var scratchRuns = []chapter{
	{"beside a running Odoo and another role", func(s *site) {
		s.alter(administratorsObjects, dropAdministratorsObjects)
		for name, target := range map[string]string{"dangling": "gone", "loop": "loop", "up": "../.."} {
			s.Link(s.inFilestore(name), target)
			defer os.Remove(s.inFilestore(name))
		}
		drive.Must(s.T, syscall.Mkfifo(s.inFilestore("pipe"), 0o600))
		defer os.Remove(s.inFilestore("pipe"))
		s.visit("monitor", s.database, "")
		s.startNeighbour()
		s.Agent(probeTests).Want("success = true", "data.passed_tests = 3", "data.scratch = true",
			"warnings has lacks the extension pg_stat_statements, the view public.slowest, the index public.unaccented, which",
			`warnings has permission denied to create extension "pg_stat_statements"`,
			`warnings has lacks audit."Log", audit."Log_id_seq", which the role owner may not read`,
			"warnings has no large objects", "warnings has /dangling (a link that leads to no file)", "warnings has /loop (",
			"warnings has /up (a link to a folder that holds it)", "warnings has /pipe (neither")
		s.wantNoCopy()
		if s.Read("outside/file") != "real" {
			s.T.Error("the run wrote through a link of the filestore")
		}
	}},
	{"a role that may not create databases", func(s *site) {
		s.alter("ALTER ROLE owner NOCREATEDB", "ALTER ROLE owner CREATEDB")
		s.Agent(scratchInstall).Want("error_code = runtime.scratch_failed", "error has the role owner may not create databases",
			`remediation has ALTER ROLE "owner" CREATEDB`, "remediation lacks another user")
	}},
	{"a role that may not connect to postgres", func(s *site) {
		s.alter("REVOKE CONNECT ON DATABASE postgres FROM PUBLIC", "GRANT CONNECT ON DATABASE postgres TO PUBLIC")
		s.Agent(scratchInstall).Want("error_code = runtime.scratch_failed", "remediation has GRANT CONNECT ON DATABASE postgres")
	}},
	{"a table of Odoo's that may not be read", func(s *site) {
		s.alter("ALTER TABLE res_lang OWNER TO monitor", "ALTER TABLE res_lang OWNER TO owner")
		s.visit("monitor", s.database, "")
		s.Agent(scratchInstall).Want("error_code = runtime.scratch_failed", "remediation has GRANT SELECT ON public.res_lang TO")
	}},
	{"no pg_dump for a database in use", func(s *site) {
		s.withoutClientPrograms()
		s.visit("monitor", s.database, "")
		s.Agent(scratchInstall).Want("error_code = runtime.scratch_failed", "error has monitor (process ",
			"error has finds no pg_dump", "remediation has pg_path", "remediation lacks create databases")
	}},
	interruption{syscall.SIGTERM, toTree, whileDumping, withoutDaemon}.chapter(),
	interruption{syscall.SIGHUP, toClient, whileCloning, withDaemon}.chapter(),
	interruption{syscall.SIGKILL, toKeeper, whileDumping, withDaemon}.chapter(),
}

var slowScratchRuns = []chapter{
	{"a clone, although the registry has just been read", func(s *site) {
		s.withoutClientPrograms()
		s.Agent("search-count res.users").Want("success = true")
		s.Agent(probeTests).Want("data.passed_tests = 3", "warnings lacks the copy")
		s.wantNoCopy()
	}},
	{"a role that is not the owner", func(s *site) {
		s.alter("CREATE ROLE guest LOGIN CREATEDB", "DROP OWNED BY guest; DROP ROLE guest")
		s.actAs("guest")
		s.Agent(scratchInstall).Want("error_code = runtime.access_denied", "remediation has db_user", "remediation lacks another user")
		s.sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO guest; GRANT SELECT ON ALL SEQUENCES IN SCHEMA public TO guest")
		s.Agent(probeTests).Want("data.passed_tests = 3", "warnings lacks the copy")
		s.wantNoCopy()
	}},
	{"a superuser's copy lacks nothing", func(s *site) {
		s.alter(administratorsObjects, dropAdministratorsObjects)
		s.actAs(s.cluster.User)
		s.visit("monitor", s.database, "")
		s.Agent(probeTests).Want("data.passed_tests = 3", "warnings lacks the copy")
	}},
	{"an extension that a table of Odoo's needs", func(s *site) {
		s.alter("CREATE EXTENSION earthdistance CASCADE; ALTER TABLE res_partner ADD place earth", "DROP EXTENSION cube CASCADE")
		leave := s.visit("monitor", s.database, "")
		s.Agent(scratchInstall).Want("error_code = runtime.scratch_failed", "error has the table public.res_partner, which Odoo needs",
			`error has permission denied to create extension "earthdistance"`, "remediation has End the sessions")
		s.wantNoCopy()
		leave()
		s.Agent(scratchInstall).Want("success = true")
	}},
	{"another locale and encoding", func(s *site) {
		other := *s
		other.database = "latin"
		s.alter("CREATE DATABASE latin OWNER owner TEMPLATE template0 ENCODING 'LATIN1' LC_CTYPE 'POSIX'", "DROP DATABASE latin")
		// Odoo makes only UTF-8 databases, so this one has just the tables that are read before the dump begins.
		// A lock holds the dump up, so that the copy can be looked at.
		other.sql(`SET ROLE owner; CREATE TABLE ir_model (model text); CREATE TABLE ir_model_relation (name text)`)
		tables := s.Command(s.cluster.BinDir+"/pg_dump", "--schema-only", "--section=pre-data", "--table=ir_module_module*", s.database)
		tables.Env = s.cluster.Environ()
		definitions, err := tables.Output()
		drive.Must(s.T, err)
		s.Exec(string(definitions), s.cluster.BinDir+"/psql", "-h", s.cluster.Host, "-U", s.cluster.User, "latin")
		other.sql("SET ROLE owner; CREATE TABLE held (id int)")
		s.visit("owner", "latin", "BEGIN; LOCK held")
		other.configure("db_user = 'owner'", "")
		defer s.configure("db_user = 'owner'", "")
		c := s.begin("agent " + scratchInstall)
		s.awaitSQL(waitingLocks, "1")
		s.wantSQL("SELECT count(*), count(DISTINCT (encoding, datcollate, datctype)) FROM pg_database WHERE datname ~ '^(latin|oduit)'", "2|1")
		drive.Must(s.T, c.command.Process.Signal(os.Interrupt))
		c.answer().Want("error_type = Cancelled")
	}},
	{"a use of the database that only the clone finds", func(s *site) {
		// A prepared transaction refuses the clone as a session does that connects after the look.
		s.sql("ALTER SYSTEM SET max_prepared_transactions = 1")
		s.cluster.Stop(s.T)
		s.cluster.Start(s.T)
		s.alter("BEGIN; PREPARE TRANSACTION 'unseen'", "ROLLBACK PREPARED 'unseen'")
		s.Agent(scratchInstall).Want("success = true")
	}},
	{"a copy that cannot be dropped", func(s *site) {
		c := s.begin("agent " + slowTest)
		s.awaitStart()
		name := strings.TrimSpace(s.sql(copyName))
		s.wantSQL("SELECT has_database_privilege('monitor', '"+name+"', 'CONNECT')", "f")
		leave := s.visit(s.cluster.User, name, "")
		s.Write("go", "")
		defer os.Remove(s.Path("go"))
		c.answer().Want("success = true", "warnings has "+name+" was not dropped", "warnings has in use by "+s.cluster.User)
		s.Agent(scratchInstall).Want("success = true", "warnings has "+name+" of an earlier run could not be dropped")
		leave()
		s.Agent(scratchInstall).Want("success = true", "warnings lacks "+name)
		s.wantNoCopy()
	}},
}

// withoutClientPrograms has Odoo look for pg_dump in a folder that has none, until the end of the chapter.
func (s *site) withoutClientPrograms() {
	s.Write("bare.conf", "[options]\npg_path = "+s.Path("outside")+"\n")
	s.configure("db_user = 'owner'\nconfig_file = 'bare.conf'", "")
	s.T.Cleanup(func() { s.configure("db_user = 'owner'", "") })
}

// The parts of an interruption. The tree is the backend with all its descendants.
const (
	toClient, toGroup, toDaemon, toKeeper, toTree = "the client", "its group", "the daemon", "the keeper", "the tree"
	whileCloning, whileDumping, whileTesting      = "while cloning", "while dumping", "while testing"
	withDaemon, withoutDaemon                     = "agent", "--no-daemon agent"
)

// interruption is a signal in the course of a scratch run.
type interruption struct {
	signal                  syscall.Signal
	recipient, moment, mode string
}

func (i interruption) chapter() chapter {
	return chapter{fmt.Sprintf("%v to %s %s (%s)", i.signal, i.recipient, i.moment, i.mode), i.run}
}

// reachMoment starts a run and holds it at the moment. It returns the run's Odoo, if that has started.
func (i interruption) reachMoment(s *site) (c *call, odoo int) {
	switch i.moment {
	case whileCloning:
		// This lock stops the clone but lets new sessions in, as long as the clone is not yet waiting for it.
		s.visit("owner", "postgres", "BEGIN; COMMENT ON DATABASE "+s.database+" IS NULL")
	case whileDumping:
		s.visit("owner", s.database, "BEGIN; LOCK res_country")
	}
	c = s.begin(i.mode + " " + slowTest)
	if i.moment == whileTesting {
		return c, s.awaitStart()[0]
	}
	s.awaitSQL(waitingLocks, "1")
	return c, 0
}

func (i interruption) run(s *site) {
	// A daemon of this chapter's own has no other job's processes below it.
	s.Run("daemon", "stop", "--all")
	c, odoo := i.reachMoment(s)
	client := c.command.Process.Pid
	backend := client
	if i.mode == withDaemon {
		backend = s.Parse([]byte(s.Run("daemon", "status").Stdout)).Get("daemons.0.pid").Int()
	}
	if backend <= 0 {
		s.T.Fatal("there is no daemon")
	}
	keeper, tree := s.keeperBelow(backend, odoo), s.family(backend)
	run := s.family(keeper)
	if odoo != 0 {
		run = append(run, odoo)
	}
	recipients := map[string][]int{toClient: {client}, toGroup: {-client}, toDaemon: {backend}, toKeeper: {keeper}, toTree: tree}
	for _, pid := range recipients[i.recipient] {
		_ = syscall.Kill(pid, i.signal) // it may have ended with its parent
	}
	switch {
	case i.recipient == toKeeper && i.moment == whileTesting:
		s.Write("go", "")
		defer os.Remove(s.Path("go"))
		c.answer().Want("success = true", "warnings lacks not dropped")
	case i.recipient == toKeeper:
		c.answer().Want("error_code = runtime.scratch_failed", "error has stopped from outside")
	case i.recipient == toClient || i.recipient == toGroup:
		c.answer().Want("error_type = Cancelled")
	default:
		c.answer().Want("success = false")
	}
	if i.mode == withDaemon && (i.recipient == toDaemon || i.recipient == toTree) {
		drive.AwaitGone(s.T, backend) // it lets go of its clients before it has tidied up
	}
	s.wantNoCopy()
	drive.AwaitGone(s.T, run...)
}

func everyInterruption() (chapters []chapter) {
	signals := []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}
	recipients := [][2]string{
		{toClient, withDaemon}, {toClient, withoutDaemon}, {toGroup, withoutDaemon}, {toDaemon, withDaemon},
		{toKeeper, withDaemon}, {toTree, withDaemon}, {toTree, withoutDaemon},
	}
	// Each recipient gets each signal and meets each moment, though not in every pairing.
	for m, moment := range []string{whileCloning, whileDumping, whileTesting} {
		for r, recipient := range recipients {
			chapters = append(chapters, interruption{signals[(m+r)%len(signals)], recipient[0], moment, recipient[1]}.chapter())
		}
	}
	return append(chapters, interruption{syscall.SIGKILL, toKeeper, whileTesting, withDaemon}.chapter())
}

func TestScratchAsOwner(t *testing.T) {
	t.Parallel()
	newOwnersSite(t, bed.Odoo(t), false).runAll(t, scratchRuns)
}

func TestScratchInRareCases(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	newOwnersSite(t, bed.Odoo(t), false).runAll(t, slices.Concat(slowScratchRuns, everyInterruption()))
}

func TestScratchOnOdoo14ThroughAPrefix(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	newOwnersSite(t, bed.Odoo14(t), true).runAll(t, scratchRuns)
}
