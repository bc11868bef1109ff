package frontend_test

import (
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/tests/internal/bed"
)

// transpiled is what Odoo's transpiler makes of a script. Needs is nil before Odoo 17.
type transpiled struct{ Names, Needs []string }

func TestBundlesAndModules(t *testing.T) {
	onEachOdoo(t, func(t *testing.T, s *site) {
		var odoos struct {
			Bundles map[string][]string
			Scripts map[string]transpiled
		}
		s.askOdoo("bundles.py", &odoos)
		files, refused := 0, 0
		for name, want := range odoos.Bundles {
			if files += len(want); want == nil {
				refused++
			}
			compareBundle(t, s, name, want)
		}
		if t.Logf("%d bundles with %d files; Odoo cannot build %d of them", len(odoos.Bundles), files, refused); files < 500 {
			t.Error("too few files")
		}
		if s.odoo.Series != "14.0" {
			compareScripts(t, s, odoos.Scripts)
		}
	})
}

func compareBundle(t *testing.T, s *site, name string, want []string) {
	answer := s.Agent("explain-bundle " + name).Want("data.basis = database")
	if faults := answer.Get("data.faults").Items(); len(faults) > 0 != (want == nil) {
		t.Errorf("%s: we have the faults %v, and Odoo has %d files", name, faults, len(want))
	}
	var got []string
	for _, file := range answer.Get("data.files").Items() {
		got = append(got, strings.TrimLeft(file.Get("file").String(), "/"))
	}
	// Odoo 14 has a script from demo data and one written into its template. The answer says that it leaves those out.
	want = slices.DeleteFunc(want, func(file string) bool { return file == "" || strings.HasSuffix(file, "/tour_disable.js") })
	if want != nil && !slices.Equal(got, want) {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		t.Errorf("%s: after %d files we have %q, and Odoo %q",
			name, same, got[same:min(same+2, len(got))], want[same:min(same+2, len(want))])
	}
}

// compareScripts asks the index itself, since most scripts are in no bundle of the database.
func compareScripts(t *testing.T, s *site, odoos map[string]transpiled) {
	snapshot, modules := s.snapshot(), 0
	for url, want := range odoos {
		addon, relative := assets.Split(url)
		file := assets.FileOf(snapshot.Addon(addon), relative)
		var names []string
		if file.IsModule(snapshot.Series()) {
			modules++
			names = strings.Fields(file.ModuleName() + " " + file.Skim().Alias.Text)
		}
		if !slices.Equal(names, want.Names) {
			t.Errorf("%s: we have the names %q, and Odoo %q", url, names, want.Names)
		}
		if want.Needs == nil || !file.Script().IsParsed {
			continue
		}
		// The transpiler also takes a call of require in a comment or a string, so it may have more.
		for _, taken := range file.Script().Imports {
			if name := file.Imported(taken.From.Text); !taken.IsRequire && !slices.Contains(want.Needs, name) {
				t.Errorf("%s: we have the import %s, and Odoo %q", url, name, want.Needs)
			}
		}
	}
	if t.Logf("%d scripts, of which %d are modules", len(odoos), modules); modules < 5 || bed.Thorough() && modules < 500 {
		t.Error("too few modules")
	}
}
