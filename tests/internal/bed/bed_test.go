package bed_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

const installedAddons = "SELECT string_agg(name, ' ' ORDER BY name) FROM ir_module_module WHERE state = 'installed' AND name ~ '^(base$|library)'"

func TestOdooInstallsBaseAndTheExamples(t *testing.T) {
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	untouched := cluster.OdooDatabase(t, odoo)
	if got := cluster.Query(t, untouched, installedAddons); got != "base" {
		t.Fatalf("installed: %q, want base", got)
	}
	if odoo.Series != "19.0" {
		t.Skipf("the examples are for 19.0, not %s", odoo.Series)
	}

	database := cluster.OdooDatabase(t, odoo) // restored from the cache
	log := cluster.RunOdoo(t, odoo, database,
		"--addons-path", filepath.Join(bed.Checkout(), "examples", "addons"),
		"--init", "library_loan,library_rating", "--test-tags", "/library,/library_loan")
	if !strings.Contains(log, "0 failed, 0 error(s) of 2 tests") || regexp.MustCompile(`(WARNING|ERROR) .*library`).MatchString(log) {
		t.Errorf("the examples' two tests did not pass cleanly:\n%s", log)
	}

	cluster.Stop(t)
	cluster.Start(t)
	for name, want := range map[string]string{untouched: "base", database: "base library library_loan library_loan_rating library_rating"} {
		if got := cluster.Query(t, name, installedAddons); got != want {
			t.Errorf("installed in %s: %q, want %q", name, got, want)
		}
	}
}

func TestOdoo14InstallsBase(t *testing.T) {
	odoo, cluster := bed.Odoo14(t), bed.Postgres(t)
	if got := cluster.Query(t, cluster.OdooDatabase(t, odoo), installedAddons); got != "base" || odoo.Series != "14.0" {
		t.Fatalf("installed on %s: %q, want base on 14.0", odoo.Series, got)
	}
}

func TestOduitRuns(t *testing.T) {
	output, err := exec.Command(bed.Oduit(t), "--help").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "agent") {
		t.Fatalf("%v\n%s", err, output)
	}
}
