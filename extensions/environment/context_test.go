package environment

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"oduit-ls/odoo/project"
)

func TestContextReportsWhatIsWrongAndStillCounts(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		".oduit.toml":                           "odoo_bin = 'odoo/odoo-bin'\npython_bin = 'gone'\naddons_path = 'a,b,nope,odoo/odoo/addons'\ndb_name = 'dev'",
		"odoo/odoo-bin":                         "",
		"odoo/odoo/release.py":                  "version_info = (19, 0, 0)",
		"odoo/odoo/addons/base/__manifest__.py": "{}",
		"a/zoo/__manifest__.py":                 "{}",
		"b/zoo/__manifest__.py":                 "{}",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Load(project.Request{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	c := describe(p, 0)
	var got []string
	for _, check := range c.DoctorChecks {
		got = append(got, check.Name+" "+string(check.Status))
	}
	want := []string{
		"python_bin error", "odoo_bin ok", "coverage_bin ok", "addons_path error",
		"duplicate_addons warning", "addons_scan ok", "odoo_version ok", "db_config warning",
	}
	if !slices.Equal(got, want) || c.DoctorSummary != (Summary{4, 2, 2}) {
		t.Errorf("checks = %q, summary = %+v", got, c.DoctorSummary)
	}
	if c.AvailableModuleCount != 2 || len(c.DuplicateModules) != 1 || c.DuplicateModules["zoo"][0] != filepath.Join(dir, "a", "zoo") {
		t.Errorf("%d addons, duplicates %v", c.AvailableModuleCount, c.DuplicateModules)
	}
	if c.Odoo.Series != "19.0" || !slices.Equal(c.InvalidAddonPaths, []string{"nope"}) || len(c.MissingCriticalConfig) != 0 {
		t.Errorf("context = %+v", c)
	}
}
