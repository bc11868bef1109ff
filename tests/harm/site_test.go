// Package harm_test holds the product to its promises about a real database: nothing changes that nobody
// agreed to, no data is lost unannounced, and "in sync" is true. It runs on any series of Odoo.
package harm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

// site is a project whose database can be put back as it was after the install.
type site struct {
	*drive.Project
	odoo     bed.OdooTree
	cluster  *bed.Cluster
	database string
	series   int
}

const pristine = "pristine"

func newSite(t *testing.T, odoo bed.OdooTree, coreAddons ...string) *site {
	s := &site{Project: drive.New(t, "").Quick().WithOdoo(odoo), odoo: odoo, cluster: bed.Postgres(t)}
	s.series = odoo.Number()
	s.database = s.cluster.OdooDatabase(t, odoo, coreAddons...)
	s.Setenv("PATH=" + s.cluster.BinDir + ":" + os.Getenv("PATH"))
	s.configure("", "")
	return s
}

// configure adds lines at the top of the file, and under [oduit_ls].
func (s *site) configure(top, own string) {
	s.Connect(s.odoo, s.cluster, s.database)
	s.Write(".oduit.toml", top+"\n"+s.Read(".oduit.toml")+"[oduit_ls]\n"+own)
}

// odooBin runs Odoo without the product, and reports whether it ended well.
func (s *site) odooBin(args ...string) (log string, ok bool) {
	roots := s.Path("custom")
	if _, err := os.Stat(filepath.Join(s.odoo.Root, "addons", "web")); err == nil {
		roots += "," + filepath.Join(s.odoo.Root, "addons")
	}
	command := s.cluster.Odoo(s.T, s.odoo, s.database, append(args, "--addons-path", roots)...)
	// Byte code would be taken for that of an edit of the same length, made within the second.
	command.Env = append(command.Env, "PYTHONDONTWRITEBYTECODE=1")
	output, err := command.CombinedOutput()
	return string(output), err == nil
}

func (s *site) mustRunOdoo(args ...string) {
	s.T.Helper()
	if log, ok := s.odooBin(args...); !ok {
		s.T.Fatalf("odoo-bin %s:\n%s", args, log)
	}
}

func (s *site) keepAsPristine() {
	s.cluster.Query(s.T, "postgres", "DROP DATABASE IF EXISTS "+pristine)
	s.cluster.Query(s.T, "postgres", "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"+s.database+"'")
	s.cluster.Query(s.T, "postgres", fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s", pristine, s.database))
}

func (s *site) restorePristine() {
	s.cluster.Query(s.T, "postgres", fmt.Sprintf("DROP DATABASE %s WITH (FORCE)", s.database))
	s.cluster.Query(s.T, "postgres", fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s", s.database, pristine))
}

func (s *site) sql(query string) string { return s.cluster.Query(s.T, s.database, query) }

func (s *site) wantSQL(query, want string) {
	s.T.Helper()
	if got := s.sql(query); got != want {
		s.T.Errorf("%s gives %q, not %q", query, got, want)
	}
}

func (s *site) setState(module, state string) {
	s.sql(fmt.Sprintf("UPDATE ir_module_module SET state = '%s' WHERE name = '%s'", state, module))
}

func (s *site) dump() string { return s.cluster.Dump(s.T, s.database) }

// wantNoChange fails if the calls change the database.
func (s *site) wantNoChange(calls func()) {
	s.T.Helper()
	before := s.dump()
	if calls(); s.dump() != before {
		s.T.Error("the database has changed")
	}
}

// edit changes a file until the end of the chapter.
func (s *site) edit(name, old, replacement string) {
	s.T.Helper()
	s.T.Cleanup(s.Edit(name, old, replacement))
}

// add makes a file that lasts until the end of the chapter.
func (s *site) add(name, content string) {
	s.Write(name, content)
	s.T.Cleanup(func() { drive.Must(s.T, os.RemoveAll(s.Path(name))) })
}

type chapter struct {
	name string
	run  func(*site)
}

// runAll gives each chapter the pristine database and the plain configuration.
func (s *site) runAll(t *testing.T, chapters []chapter) {
	for _, c := range chapters {
		t.Run(c.name, func(t *testing.T) {
			own := *s
			own.Project = s.For(t)
			own.restorePristine()
			own.configure("", "")
			c.run(&own)
		})
	}
}
