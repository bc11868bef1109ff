// Package ported_test has a real Odoo install and test addons after a port.
package ported_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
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
	if *fromOdoo == "" {
		*fromOdoo, *fromAddons = bed.Odoo14(t).Root, bed.OCA(t, bed.Odoo14(t))
	}
	odoo := bed.Odoo(t)
	p, judge := installs.New(t, odoo)
	drive.Must(t, errors.Join(os.RemoveAll(p.Path("all")), os.Remove(p.Path("odoo"))))
	p.WithOdoo(odoo).Edit(".oduit.toml", "'custom,all'", "'custom'")
	drawn := draw(t, judge.Hold(installs.Business...), judge.Shelf)

	var ours, theirs score
	silent := 0
	for _, name := range drawn {
		dir := p.Path("custom/" + name)
		try := func(s *score, program string, args ...string) (output drive.Output, log, fault string) {
			drive.Must(t, errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(filepath.Join(*fromAddons, name)))))
			output = p.Exec("", program, append(args, dir)...)
			// The other tool is not to fail for the version alone.
			manifest := dir + "/__manifest__.py"
			p.Write(manifest, seriesInVersion.ReplaceAllString(p.Read(manifest), "${1}"+odoo.Series))
			log = judge.InstallAndTest(name)
			return output, log, s.count(judge.IsInstalled(name), log)
		}
		output, log, fault := try(&ours, p.Binary, "port", "--write", "--format", "json", "--from-odoo", *fromOdoo)
		left := p.Parse([]byte(output.Stdout)).Get("left.*.message")
		if fault != "" && len(left.Items()) == 0 {
			silent++
		}
		keep(t, dir, output.Stdout, log)
		theirFault := "not run"
		if *withPeer {
			_, _, theirFault = try(&theirs, bed.OdooLinter(t), "check", "--fix", "--unsafe-fixes", "--version", odoo.Series,
				"--addons-path", odoo.Addons+","+odoo.Root+"/addons")
		}
		drive.Must(t, os.RemoveAll(dir))
		t.Logf("%s: %.700s\n  left: %.500s\n  odl: %.30s", name, fault, left, theirFault)
	}
	t.Logf("of %d addons: ours %+v, with nothing listed for %d of the others; odl's %+v", len(drawn), ours, silent, theirs)
	if ours.install < theirs.install || ours.pass < theirs.pass || ours.pass == 0 {
		t.Error("want no less than odl")
	}
}

var (
	seriesInVersion = regexp.MustCompile(`(["']version["']\s*:\s*["'])\d\d\.0`)
	testsRun        = regexp.MustCompile(`(\d+) failed, (\d+) error\(s\) of \d+ tests when loading`)
	// Odoo imports the tests before it marks the addon as installed.
	importOfTests = regexp.MustCompile(`odoo/tests/loader\.py", line \d+, in _?get_test`)
)

func (s *score) count(isInstalled bool, log string) (fault string) {
	if !isInstalled && !importOfTests.MatchString(log) {
		return "does not install: " + installs.CauseIn(log)
	}
	s.install++
	if found := testsRun.FindStringSubmatch(log); found == nil || found[1] != "0" || found[2] != "0" {
		return "fails its tests: " + installs.CauseIn(log)
	}
	s.pass++
	return ""
}

func keep(t *testing.T, addon, report, log string) {
	if *keptIn != "" {
		kept := filepath.Join(*keptIn, filepath.Base(addon))
		drive.Must(t, errors.Join(os.RemoveAll(kept), os.CopyFS(kept, os.DirFS(addon)),
			os.WriteFile(kept+".json", []byte(report), 0o644), os.WriteFile(kept+".log", []byte(log), 0o644)))
	}
}
