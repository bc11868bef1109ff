// Package ported_test has a real Odoo install and test addons after a port.
package ported_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
)

var (
	wantedAddons = flag.Int("addons", 20, "how many addons to draw")
	fromOdoo     = flag.String("from-odoo", "", "a checkout of the earlier Odoo; by default, the bed's Odoo 14")
	fromAddons   = flag.String("from-addons", "", "a folder of addons for that Odoo")
)

// held are in the database before each install. The addons are drawn from those that need no others.
var held = strings.Fields("sale_stock sale_management purchase_stock project hr contacts")

// score counts the addons that install, and those that also pass their tests.
type score struct{ install, pass int }

func TestPortsOfRealAddons(t *testing.T) {
	bed.OnlyIfThorough(t)
	if *fromOdoo == "" {
		*fromOdoo, *fromAddons = bed.Odoo14(t).Root, bed.OCA(t, bed.Odoo14(t))
	}
	odoo := bed.Odoo(t)
	p, judge := installs.New(t, odoo)
	drive.Must(t, errors.Join(os.RemoveAll(p.Path("all")), os.Remove(p.Path("odoo"))))
	p.WithOdoo(odoo).Edit(".oduit.toml", "'custom,all'", "'custom'")
	judge.HasDemoData = true
	present, earlier := judge.Hold(held...), installs.ShelfOf(*fromAddons, filepath.Join(*fromOdoo, "addons"), filepath.Join(*fromOdoo, "odoo", "addons"))
	drawn := slices.DeleteFunc(slices.Sorted(maps.Keys(installs.ShelfOf(*fromAddons))), func(name string) bool {
		manifest := earlier.Manifest(name)
		return strings.Contains(manifest, "external_dependencies") || slices.ContainsFunc(earlier.Needs(manifest), func(needed string) bool {
			return !slices.Contains(present, needed) && (judge.Shelf[needed] != "" || filepath.Dir(earlier[needed]) == *fromAddons)
		})
	})
	rand.New(rand.NewPCG(bed.Seed(t), 0)).Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	drawn = drawn[:min(len(drawn), *wantedAddons)]

	var ours, theirs score
	silent := 0
	for _, name := range drawn {
		try := func(s *score, program string, args ...string) (drive.Output, string) {
			dir := p.Path("custom/" + name)
			drive.Must(t, os.CopyFS(dir, os.DirFS(earlier[name])))
			defer func() { drive.Must(t, os.RemoveAll(dir)) }()
			output := p.Exec("", program, append(args, dir)...)
			// The other tool is not to fail for the version alone.
			manifest := dir + "/__manifest__.py"
			p.Write(manifest, seriesInVersion.ReplaceAllString(p.Read(manifest), "${1}"+odoo.Series))
			return output, s.judge(judge, name)
		}
		output, fault := try(&ours, p.Binary, "port", "--write", "--format", "json", "--from-odoo", *fromOdoo)
		left := p.Parse([]byte(output.Stdout)).Get("left.*.message")
		if fault != "" && len(left.Items()) == 0 {
			silent++
		}
		_, theirFault := try(&theirs, bed.OdooLinter(t), "check", "--fix", "--unsafe-fixes", "--version", odoo.Series, "--addons-path", odoo.Addons+","+odoo.Root+"/addons")
		t.Logf("%s: %.700s\n  left: %.500s\n  odl: %.30s", name, fault, left, theirFault)
	}
	t.Logf("of %d addons: ours %+v, with nothing listed for %d of the others; odl's %+v", len(drawn), ours, silent, theirs)
	if ours.install < theirs.install || ours.pass < theirs.pass || ours.pass == 0 {
		t.Error("want no less than odl")
	}
}

var (
	seriesInVersion = regexp.MustCompile(`(["']version["']\s*:\s*["'])\d\d\.0`)
	testsRun        = regexp.MustCompile(`(\d+) failed, (\d+) error\(s\) of \d+ tests`)
)

func (s *score) judge(judge *installs.Judge, addon string) (fault string) {
	if refusal := judge.Refusal(addon); refusal != "" {
		return "does not install: " + refusal
	}
	s.install++
	if tests, _ := filepath.Glob(judge.Custom(addon, "tests", "test_*.py")); len(tests) > 0 {
		log, _ := judge.Run(installs.Trial, "--update", addon, "--test-enable", "--test-tags", "/"+addon, "--log-handler", "odoo.tests:INFO")
		if found := testsRun.FindStringSubmatch(log); found == nil || found[1] != "0" || found[2] != "0" {
			return fmt.Sprint("fails its tests: ", installs.CauseIn(log))
		}
	}
	s.pass++
	return ""
}
