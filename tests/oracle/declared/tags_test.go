package declared

import (
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
)

func TestTagsSelectTheTestsThatOdooLoads(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	addons := strings.Fields("account crm hr mail mrp project purchase sale sale_stock stock website")
	for _, odoo := range bed.Odoos(t) {
		oracle := python(t, odoo, append([]string{"tags.py", odoo.Root}, addons...)...)
		var complaints strings.Builder
		oracle.Stderr = &complaints
		printed, err := oracle.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, &complaints)
		}
		loaded := map[string]bool{}
		for tag := range strings.FieldsSeq(string(printed)) {
			loaded[tag] = true
		}
		series := odoo.Number()
		snapshot := index.New(index.Layout{Roots: odoo.OwnRoots(), Series: series}).Snapshot()
		found := map[string]bool{}
		for _, addon := range addons {
			for _, testCase := range snapshot.Suite(snapshot.Addon(addon)).Cases {
				for _, test := range testCase.Tests {
					if tag := testCase.Tag(test.Name); testCase.Collected {
						if found[tag] = true; !loaded[tag] {
							t.Errorf("Odoo %s runs nothing for %s", odoo.Series, tag)
						}
					}
				}
			}
		}
		for tag := range loaded {
			if !found[tag] {
				t.Errorf("the index misses %s of Odoo %s", tag, odoo.Series)
			}
		}
		if t.Logf("Odoo %s: %d tests", odoo.Series, len(loaded)); len(loaded) < 500 {
			t.Error("too few tests were loaded to compare")
		}
	}
}
