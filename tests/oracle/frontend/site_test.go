// Package frontend_test holds what we say of routes and asset bundles to the answers of a real Odoo.
package frontend_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// site is a project with a database of its own.
type site struct {
	*drive.Project
	odoo     bed.OdooTree
	cluster  *bed.Cluster
	database string
}

// onEachOdoo runs a comparison on Odoo 19, and in the thorough run on Odoo 14 too.
func onEachOdoo(t *testing.T, compare func(*testing.T, *site)) {
	t.Parallel()
	t.Run("19", func(t *testing.T) {
		t.Parallel()
		compare(t, newSite(t, bed.Odoo(t)))
	})
	t.Run("14", func(t *testing.T) {
		bed.OnlyIfThorough(t)
		t.Parallel()
		compare(t, newSite(t, bed.Odoo14(t)))
	})
}

// newSite restores the database that tests/oracle/loaded uses too, so that it is installed only once.
func newSite(t *testing.T, odoo bed.OdooTree) *site {
	s := &site{Project: drive.New(t, "").Quick().WithOdoo(odoo), odoo: odoo, cluster: bed.Postgres(t)}
	if bed.Thorough() {
		addons := []string{"mail", "crm", "sale_management", "stock", "account", "hr", "project"}
		s.database = s.cluster.DemoDatabase(t, odoo, addons...)
	} else {
		s.database = s.cluster.OdooDatabase(t, odoo, "mail")
	}
	s.Connect(odoo, s.cluster, s.database)
	return s
}

// snapshot indexes the site's Odoo in this process.
func (s *site) snapshot() *index.Snapshot {
	series := s.odoo.Number()
	roots := []string{s.odoo.Addons, filepath.Join(s.odoo.Root, "addons")}
	return index.New(index.Layout{Roots: roots, Series: series}).Snapshot()
}

// writeAnswer ends each script that Odoo runs.
const writeAnswer = `
import json, os
with open(os.environ["OUTPUT"], "w") as output:
    json.dump(answer(env), output)
`

// askOdoo runs a Python file in Odoo's shell on the site's database, and decodes as JSON what the file's function
// answer(env) returns.
func (s *site) askOdoo(file string, answer any) {
	s.T.Helper()
	script, err := os.ReadFile(file)
	drive.Must(s.T, err)
	output := s.Flag("answer")
	shell := s.cluster.Odoo(s.T, s.odoo, s.database)
	shell.Args, shell.Stdin = slices.Insert(shell.Args, 2, "shell"), strings.NewReader(string(script)+writeAnswer)
	shell.Env = append(shell.Env, "OUTPUT="+output, "THOROUGH="+os.Getenv(bed.ThoroughVariable))
	if log, err := shell.CombinedOutput(); err != nil {
		s.T.Fatalf("%v\n%s", err, log)
	}
	drive.Must(s.T, json.Unmarshal([]byte(s.Read(output)), answer))
}
