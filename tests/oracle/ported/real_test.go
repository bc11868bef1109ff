// Package ported_test has a real Odoo install and test addons after a port.
package ported_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
)

var (
	wantedAddons = flag.Int("addons", 20, "how many addons to draw")
	namedAddons  = flag.String("only", "", "addons to take in place of a draw, with commas")
	fromOdoo     = flag.String("from-odoo", "", "a checkout of the earlier Odoo; by default, the bed's Odoo 14")
	fromAddons   = flag.String("from-addons", "", "a folder of addons for that Odoo")
	withPeer     = flag.Bool("peer", true, "do the same with odoo-linter")
	keptIn       = flag.String("keep", "", "a folder that gets each ported addon, with the port's report and Odoo's log")
)

// score counts the addons that install, and those that also pass their tests.
type score struct{ install, pass int }

func TestPortsOfRealAddons(t *testing.T) {
	bed.OnlyIfThorough(t)
	earlier, odoo := newControl(t), bed.Odoo(t)
	p, judge := installs.NewWith(t, odoo, t.TempDir())
	drive.Must(t, errors.Join(os.RemoveAll(p.Path("all")), os.Remove(p.Path("odoo"))))
	p.WithOdoo(odoo).Edit(".oduit.toml", "'custom,all'", "'custom'")
	drawn := draw(t, judge.Hold(installs.Business...), judge.Shelf)

	var ours, theirs score
	judged, silent, silentWhenVerified := 0, 0, 0
	for _, name := range drawn {
		if judged == *wantedAddons && *namedAddons == "" {
			break
		}
		dir := p.Path("custom/" + name)
		try := func(program string, args ...string) (output drive.Output, log string, result outcome) {
			drive.Must(t, errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(filepath.Join(*fromAddons, name)))))
			output = p.Exec("", program, append(args, dir)...)
			// The other tool is not to fail for the version alone.
			manifest := dir + "/__manifest__.py"
			p.Write(manifest, seriesInVersion.ReplaceAllString(p.Read(manifest), "${1}"+odoo.Series))
			log = judge.InstallAndTest(name)
			return output, log, outcomeOf(judge.IsInstalled(name), log)
		}
		output, log, result := try(p.Binary, "port", "--write", "--format", "json", "--from-odoo", *fromOdoo)
		if result.fault != "" && earlier.faultOf(name) != "" {
			t.Logf("%s is set aside, since on its own Odoo it %.300s", name, earlier.faultOf(name))
			drive.Must(t, os.RemoveAll(dir))
			continue
		}
		judged++
		ours.count(result)
		left := p.Parse([]byte(output.Stdout)).Get("left.*.message")
		if result.fault != "" && len(left.Items()) == 0 {
			silent++
			if !verifyShowsLine(p, odoo, judge, name) {
				silentWhenVerified++
			}
		}
		keep(t, dir, output.Stdout, log)
		theirResult := outcome{fault: "not run"}
		if *withPeer {
			_, _, theirResult = try(bed.OdooLinter(t), "check", "--fix", "--unsafe-fixes", "--version", odoo.Series,
				"--addons-path", odoo.Addons+","+odoo.Root+"/addons")
			theirs.count(theirResult)
		}
		drive.Must(t, os.RemoveAll(dir))
		t.Logf("%s: %.700s\n  left: %.500s\n  odl: %.30s", name, result.fault, left, theirResult.fault)
	}
	t.Logf("of %d addons: ours %+v, with nothing listed for %d of the others, and for %d with --verify; odl's %+v",
		judged, ours, silent, silentWhenVerified, theirs)
	if ours.install < theirs.install || ours.pass < theirs.pass || ours.pass == 0 {
		t.Error("want no less than odl")
	}
}

// verifyShowsLine reports whether --verify lists an error in a file of an addon that has been ported.
func verifyShowsLine(p *drive.Project, odoo bed.OdooTree, judge *installs.Judge, addon string) bool {
	config := p.Read(".oduit.toml")
	defer p.Write(".oduit.toml", config)
	p.Connect(odoo, judge.Cluster, judge.Held())
	verified := p.Parse([]byte(p.Run("port", addon, "--write", "--verify", "--format", "json").Stdout)).Get("verified.0")
	p.T.Logf("--verify on %s: %.400s", addon, verified)
	return strings.Contains(verified.Get("problems.*.file").String(), "custom/"+addon+"/")
}

var (
	seriesInVersion = regexp.MustCompile(`(["']version["']\s*:\s*["'])\d\d\.0`)
	testsRun        = regexp.MustCompile(`(\d+) failed, (\d+) error\(s\) of \d+ tests when loading`)
	// Odoo imports the tests before it marks the addon as installed.
	importOfTests = regexp.MustCompile(`odoo/tests/loader\.py", line \d+, in _?get_test`)
)

// outcome is what an install and the tests of one addon have shown. The fault is empty if all went well.
type outcome struct {
	isInstalled bool
	fault       string
}

func outcomeOf(isInstalled bool, log string) outcome {
	if !isInstalled && !importOfTests.MatchString(log) {
		return outcome{false, "does not install: " + installs.CauseIn(log)}
	}
	if found := testsRun.FindStringSubmatch(log); found == nil || found[1] != "0" || found[2] != "0" {
		return outcome{true, "fails its tests: " + installs.CauseIn(log)}
	}
	return outcome{isInstalled: true}
}

func (s *score) count(result outcome) {
	if result.isInstalled {
		s.install++
	}
	if result.fault == "" {
		s.pass++
	}
}

func keep(t *testing.T, addon, report, log string) {
	if *keptIn != "" {
		kept := filepath.Join(*keptIn, filepath.Base(addon))
		drive.Must(t, errors.Join(os.RemoveAll(kept), os.CopyFS(kept, os.DirFS(addon)),
			os.WriteFile(kept+".json", []byte(report), 0o644), os.WriteFile(kept+".log", []byte(log), 0o644)))
	}
}
