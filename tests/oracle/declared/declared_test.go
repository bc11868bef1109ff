// Package declared compares the source index with the classes that a real Odoo registers.
package declared

import (
	"slices"
	"testing"

	"oduit-ls/tests/internal/bed"
)

// madeAtRunTime names what no reader of source can know. Without a field it is a class whose
// model name is computed, which the index must report as unknown.
type madeAtRunTime struct{ file, class, field, reason string }

// runTime lists them for all series.
func runTime() []madeAtRunTime {
	list := []madeAtRunTime{
		{"base/models/ir_rule.py", "IrRule", "global", "a Python keyword, so it is put in by setattr"},
		{"test_import_export/models/models_export_impex.py", "NewModel", "value", "the variable of a loop"},
		{"test_import_export/models/models_export_impex.py", "NewModel", "", "built and named in a loop"},
		{"test_impex/models.py", "NewModel", "value", "the variable of a loop"},
		{"test_impex/models.py", "NewModel", "", "built and named in a loop"},
	}
	for _, class := range []string{
		"Char", "CharRequired", "CharReadonly", "CharStates", "CharNoreadonly", "CharStillreadonly", "M2o", "M2oRelated",
		"M2oRequired", "M2oRequiredRelated", "O2m", "O2mChild", "PreviewModel", "FloatModel", "ComplexModel",
	} {
		list = append(list, madeAtRunTime{"base_import/models/test_models.py", class, "", "named by a function"},
			madeAtRunTime{"test_base_import/models/test_base_import.py", class, "", "named by a function"})
	}
	return list
}

func TestOdoo19(t *testing.T) {
	t.Parallel()
	agreesFully(t, bed.Odoo(t))
}

func TestOdoo14(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	agreesFully(t, bed.Odoo14(t))
}

func TestThirdPartyAddons(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	for name, tree := range map[string]func(testing.TB) bed.OdooTree{"14": bed.Odoo14, "19": bed.Odoo} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			odoo := tree(t)
			result := compare(t, odoo, bed.OCA(t, odoo))
			result.needAddons(t, 100)
			result.report(t, t.Logf)
			all, wrong := count(result.odoo), count(slices.Concat(result.missed, result.invented))
			if all.fields == 0 || wrong.classes*1000 > all.classes || wrong.fields*1000 > all.fields {
				t.Errorf("%s differ, of %s: agreement is below 99.9%%", wrong, all)
			}
		})
	}
}

// needAddons keeps a broken Python from passing with nothing to compare.
func (c *comparison) needAddons(t *testing.T, least int) {
	t.Helper()
	if c.addons < least {
		t.Errorf("%d addons imported, want at least %d", c.addons, least)
	}
}

func agreesFully(t *testing.T, odoo bed.OdooTree) {
	t.Helper()
	result := compare(t, odoo, odoo.OwnRoots()...)
	result.needAddons(t, 360)
	before := result.missed
	for _, exception := range runTime() {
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
	if made.field == "" {
		for _, f := range without(unnamed, c.invented) {
			t.Errorf("%s: not reported with an unknown model (%s)", f, made.reason)
		}
		c.invented = without(c.invented, unnamed)
	}
}
