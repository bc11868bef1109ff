// Package truth compares the source index with the classes that a real Odoo registers.
package truth

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
)

// madeAtRunTime names what no reader of source can know. Without a field it is a class whose
// model name is computed, which the index must report as unknown.
type madeAtRunTime struct{ file, class, field, reason string }

var runTime19 = []madeAtRunTime{
	{"base/models/ir_rule.py", "IrRule", "global", "a Python keyword, so it is put in by setattr"},
	{"test_import_export/models/models_export_impex.py", "NewModel", "value", "the variable of a loop"},
	{"test_import_export/models/models_export_impex.py", "NewModel", "", "built and named in a loop"},
}

func TestOdoo19(t *testing.T) {
	t.Parallel()
	odoo := bed.Odoo(t)
	if odoo.Series != "19.0" {
		t.Skipf("the exceptions are those of 19.0, not %s", odoo.Series)
	}
	agreesFully(t, odoo, 600, runTime19)
}

func agreesFully(t *testing.T, odoo bed.OdooTree, leastAddons int, exceptions []madeAtRunTime) {
	t.Helper()
	roots := []string{odoo.Addons}
	if more, _ := os.ReadDir(filepath.Join(odoo.Root, "addons")); len(more) > 0 {
		roots = append(roots, filepath.Join(odoo.Root, "addons"))
	}
	result := compare(t, odoo, roots, func(*index.Addon) bool { return true })
	if result.addons < leastAddons {
		t.Errorf("%d addons imported, want at least %d", result.addons, leastAddons)
	}
	before := result.missed
	for _, exception := range exceptions {
		result.leaveOut(t, exception)
	}
	t.Logf("left out as made at run time: %s", count(without(before, result.missed)))
	result.report(t, t.Errorf)
}

func (c *comparison) leaveOut(t *testing.T, made madeAtRunTime) {
	t.Helper()
	var kept, unnamed []fact
	for _, f := range c.missed {
		if f.File != made.file || f.Class != made.class || made.field != "" && f.Field != made.field {
			kept = append(kept, f)
		} else if f.Model = ""; !slices.Contains(unnamed, f) {
			unnamed = append(unnamed, f)
		}
	}
	c.missed = kept
	if len(unnamed) == 0 {
		t.Errorf("the exception %v is not needed", made)
	}
	if made.field == "" {
		for _, f := range without(unnamed, c.invented) {
			t.Errorf("%s: not reported with an unknown model (%s)", f, made.reason)
		}
		c.invented = without(c.invented, unnamed)
	}
}
