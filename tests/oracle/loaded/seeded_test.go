package loaded_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// seededAddons are the OCA's that need no more than mail.
var seededAddons = []string{"agreement", "auditlog", "base_user_role", "mail_activity_team", "base_territory", "brand", "operating_unit"}

// slip is a mistake that people make. Its pattern's group, at the first match in an addon, is replaced.
type slip struct{ name, extension, pattern, replacement string }

const inArch = `(?s)name="arch".*?`

var slips = []slip{
	{"ref", ".xml", `<field name="(?:\w+)" ref="([\w.]+)"`, "${1}_x"},
	{"ref in eval", ".xml", `eval="[^"]*ref\('([\w.]+)'\)`, "${1}_x"},
	{"ref of no dependency", ".xml", `name="inherit_id" ref="([\w.]+)"`, "sale.view_order_form"},
	{"menu parent", ".xml", `<menuitem[^>]*parent="([\w.]+)"`, "${1}_x"},
	{"menu action", ".xml", `<menuitem[^>]*action="([\w.]+)"`, "${1}_x"},
	{"record model", ".xml", `<record[^>]*model="([\w.]+)"`, "${1}s.x"},
	{"record field", ".xml", `<record[^>]*>\s*<field name="(\w+)"`, "${1}_x"},
	{"view model", ".xml", `<field name="model">([\w.]+)<`, "${1}x"},
	{"view field", ".xml", inArch + `<field name="(\w+)" />`, "${1}_x"},
	{"button", ".xml", `<button\s+(?:type="object"\s+name="(\w+)"|name="(\w+)"[^>]*type="object")`, "${1}${2}_x"},
	{"xpath", ".xml", `<xpath\s+expr="[^"]*@name='(\w+)'`, "${1}_x"},
	{"field locator", ".xml", `<field name="(\w+)" position=`, "${1}_x"},
	{"position", ".xml", `position="(after|before|inside)"`, "below"},
	{"attrs", ".xml", inArch + `<field name="\w+"( )/>`, ` attrs="{'invisible': [('id', '=', 1)]}" `},
	{"tree", ".xml", `name="view_mode">(list)`, "tree"},
	{"filter domain", ".xml", `<filter[^>]*domain="\[\('(\w+)'`, "${1}_x"},
	{"filter group", ".xml", `<filter[^>]*'group_by': ?'(\w+)'`, "${1}_x"},
	{"unclosed tag", ".xml", `<field name="name">[^<]*(</field>)`, "</feld>"},
	{"access model", ".csv", `[,."](model_\w+)`, "${1}_x"},
	{"access group", ".csv", `[,.](group_(?:user|system|erp_manager))`, "${1}_x"},
	{"blank in a cell", ".csv", `(,)"?(?:\w+\.)?model_\w+`, ", "},
	{"field type", ".py", `fields\.(Many2one)\(`, "Many2One"},
	{"comodel", ".py", `fields\.Many2one\(\s*(?:comodel_name=)?"([\w.]+)"`, "${1}x"},
	{"related", ".py", `related="([\w.]+)"`, "${1}_x"},
	{"depends", ".py", `api\.depends\("([\w.]+)"`, "${1}_x"},
	{"inverse name", ".py", `fields\.One2many\(\s*(?:"[\w.]+",\s*"(\w+)"|[^)]*inverse_name="(\w+)")`, "${1}${2}_x"},
	{"inherit", ".py", `_inherit = \[?"([\w.]+)"`, "${1}x"},
	{"bracket", ".py", `= fields\.Char\([^()\n]*(\))\n`, ""},
	{"data file", "__manifest__.py", `"views/(\w+)\.xml"`, "${1}_x"},
	{"dependency", "__manifest__.py", `"depends": \[\s*"(\w+)"`, "${1}_x"},
}

// harmless are the seeds with which Odoo installs all the same. The thorough run checks this list.
var harmless = []string{
	"agreement: tree", "auditlog: tree", "base_user_role: tree", "mail_activity_team: tree", "base_territory: tree", "operating_unit: tree",
	"mail_activity_team: attrs", "brand: depends",
}

type seed struct {
	addon, name, file, text string
	line                    int
}

func seedsOf(p *drive.Project, addon string) (seeds []seed) {
	var files []string
	drive.Must(p.T, filepath.WalkDir(p.Path("custom/"+addon), func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains([]string{"static", "tests", "demo", "migrations", "readme"}, entry.Name()) {
			return fs.SkipDir
		}
		files = append(files, path)
		return err
	}))
	for _, slip := range slips {
		pattern := regexp.MustCompile(slip.pattern)
		for _, file := range files {
			if !strings.HasSuffix(file, slip.extension) {
				continue
			}
			text := p.Read(file)
			if match := pattern.FindStringSubmatchIndex(text); match != nil {
				group := match[2:][slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }):]
				changed := text[:group[0]] + string(pattern.ExpandString(nil, slip.replacement, text, match)) + text[group[1]:]
				seeds = append(seeds, seed{addon, addon + ": " + slip.name, file, changed, 1 + strings.Count(text[:group[0]], "\n")})
				break
			}
		}
	}
	return seeds
}

func (s *site) installs(addon string) bool {
	s.cluster.Query(s.T, "postgres", "DROP DATABASE IF EXISTS trial")
	s.cluster.Query(s.T, "postgres", "CREATE DATABASE trial TEMPLATE "+s.database)
	install := s.cluster.Odoo(s.T, s.odoo, "trial", "--addons-path", s.Path("custom"), "--init", addon)
	// Byte code is known by size and second, and would outlive a seed.
	return install.Run() == nil && s.cluster.Query(s.T, "trial", fmt.Sprintf("SELECT state FROM ir_module_module WHERE name = '%s'", addon)) == "installed"
}

func TestSeededFaults(t *testing.T) {
	bed.OnlyOn19(t)
	t.Parallel()
	odoo := bed.Odoo(t)
	s := &site{Project: drive.New(t, "").WithOdoo(odoo)}
	if bed.Thorough() {
		s = newSite(t, odoo, func(c *bed.Cluster) string { return c.OdooDatabase(t, odoo, "mail") })
	}
	for _, addon := range seededAddons {
		drive.Must(t, os.CopyFS(s.Path("custom/"+addon), os.DirFS(filepath.Join(bed.OCA(t, odoo), addon))))
	}
	s.Quick()
	found, fatal := 0, 0
	for _, addon := range seededAddons {
		if clean := s.Agent("check-addon " + addon); strings.Contains(clean.Get("data.problems.*.stops").String(), "install") {
			t.Errorf("%s is said not to install: %s", addon, clean)
		}
		if bed.Thorough() && !s.installs(addon) {
			t.Fatalf("%s does not install as it is", addon)
		}
		for _, seed := range seedsOf(s.Project, addon) {
			before := s.Read(seed.file)
			s.Write(seed.file, seed.text)
			if bed.Thorough() && s.installs(addon) != slices.Contains(harmless, seed.name) {
				t.Errorf("%q: the list of harmless seeds is wrong about it", seed.name)
			}
			problems := s.Agent("check-addon " + addon).Get("data.problems")
			if s.Write(seed.file, before); slices.Contains(harmless, seed.name) {
				continue
			}
			if fatal++; slices.ContainsFunc(problems.Items(), func(problem drive.Doc) bool {
				return problem.Get("severity").Value == "error" && problem.Get("path").Value == seed.file && problem.Get("line").Int() == seed.line
			}) {
				found++
			} else {
				t.Logf("missed %s at %s:%d: %.400s", seed.name, filepath.Base(seed.file), seed.line, problems)
			}
		}
	}
	needShare(t, "seeded faults found at their line", found, fatal, 60, 0.9)
}

// realFaults lists the errors in Odoo's own addons, as Debian has them. Each has been read, and is real.
// They have no line numbers, and may be mended, so that Debian's next version passes too.
func realFaults(t *testing.T, series string) []string {
	listed, err := os.ReadFile(filepath.Join("testdata", "faults-"+series+".txt"))
	if os.IsNotExist(err) {
		return nil
	}
	drive.Must(t, err)
	return strings.Split(strings.TrimSpace(string(listed)), "\n")
}

func TestOdoosOwnAddonsHaveNoOtherErrors(t *testing.T) {
	t.Parallel()
	for _, odoo := range bed.Odoos(t) {
		p := drive.New(t, "").WithOdoo(odoo).WithoutDaemon()
		p.Quick()
		var manifests, addons, errors []string
		for _, root := range odoo.OwnRoots() {
			found, _ := filepath.Glob(filepath.Join(root, "*", "__manifest__.py"))
			manifests = append(manifests, found...)
		}
		for _, manifest := range manifests {
			if !regexp.MustCompile(`installable['"]: False`).MatchString(p.Read(manifest)) {
				addons = append(addons, filepath.Base(filepath.Dir(manifest)))
			}
		}
		all, known := len(addons), realFaults(t, odoo.Series)
		if !bed.Thorough() {
			// CI takes every eighth addon.
			var sample []string
			for some := range slices.Chunk(addons, 8) {
				sample = append(sample, some[0])
			}
			addons = sample
		}
		report := p.Agent("check-addon " + strings.Join(addons, ","))
		for _, problem := range report.Get("data.problems").Items()[:report.Get("data.error_count").Int()] {
			_, file, _ := strings.Cut(problem.Get("path").String(), "addons/")
			if fault := fmt.Sprintf("%s %s", file, problem.Get("message")); !slices.Contains(known, fault) {
				errors = append(errors, fault)
			}
		}
		t.Logf("Odoo %s: %d addons, %s errors, %s warnings", odoo.Series, len(addons), report.Get("data.error_count"), report.Get("data.warning_count"))
		listed := fmt.Sprintf("Odoo %s has these errors:\n%s", odoo.Series, strings.Join(errors, "\n"))
		// No list fits everyone's checkout of another series, so there the errors are bounded, and shown to be read.
		if t.Log(listed); all < 350 || known != nil && errors != nil || len(errors) > all/8 {
			t.Errorf("%d errors are not known, in %d addons", len(errors), all)
		}
	}
}
