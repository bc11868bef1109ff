// Package joined_test holds the operations that join source, database and language server to Odoo's own answers.
package loaded_test

import (
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

type site struct {
	*drive.Project
	odoo     bed.OdooTree
	cluster  *bed.Cluster
	database string
}

func newSite(t *testing.T, odoo bed.OdooTree, database func(*bed.Cluster) string) *site {
	s := &site{Project: drive.New(t, "").Quick().WithOdoo(odoo).WithExamples(), odoo: odoo, cluster: bed.Postgres(t)}
	s.database = database(s.cluster)
	s.Connect(odoo, s.cluster, s.database)
	return s
}

func needShare(t *testing.T, what string, agreeing, all, least int, share float64) {
	t.Helper()
	if t.Logf("%s: %d of %d", what, agreeing, all); all < least || float64(agreeing) < share*float64(all) {
		t.Errorf("%s: want %.1f%% of at least %d", what, 100*share, least)
	}
}
