// Package browser_test damages the front end of real addons at random, and holds what check says of each to what
// the web client does in a real browser.
package browser_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/slips"
)

var (
	wantedFailures = flag.Int("failures", 60, "how many slips that give a loader or template error to draw")
	otherProgram   = flag.String("program", "", "the absolute path of another build of oduit-ls to measure")
)

// mostSlipsPerFailure ends a run in which the judge sees nothing.
const mostSlipsPerFailure = 30

func TestRandomDamageAgainstARealBrowser(t *testing.T) {
	bed.OnlyIfThorough(t)
	odoo := bed.Odoo(t)
	if odoo.Series < "17.0" {
		t.Skipf("the judge does not know the web client of Odoo %s", odoo.Series)
	}
	r := newTrial(t, odoo)
	got := r.run()
	t.Logf("Odoo %s: %s", odoo.Series, got)
	t.Logf("%d loads took %.1f s, and %d checks took %.1f s",
		r.judge.loads, r.judge.loadTime.Seconds(), r.checks, r.checkTime.Seconds())
	if 100*got.found < 90*got.failing {
		t.Error("want an error for 90% of those that fail")
	}
}

// trial is a project whose folder custom holds the victims, and whose folder all has links to every other addon.
type trial struct {
	*drive.Project
	judge     *judge
	checks    int
	checkTime time.Duration
}

func newTrial(t *testing.T, full bed.OdooTree) *trial {
	bare := bed.BareOdoo(t, full)
	project := drive.New(t, "").Quick().WithOdoo(bare)
	project.Binary = cmp.Or(*otherProgram, project.Binary)
	project.Write(".oduit.toml", fmt.Sprintf("[odoo_params]\npython_bin = %q\naddons_path = 'custom,all'\n", full.Python))
	var roots, copied []string
	taken := map[string]bool{"base": true}
	for _, root := range []string{full.Addons, filepath.Join(full.Root, "addons"), bed.OCA(t, full)} {
		manifests, _ := filepath.Glob(filepath.Join(root, "*", manifest))
		if len(manifests) > 0 {
			roots = append(roots, root)
		}
		for _, file := range manifests {
			folder := filepath.Dir(file)
			name := filepath.Base(folder)
			switch {
			case taken[name]:
			case slices.Contains(candidates, name):
				drive.Must(t, os.CopyFS(project.Path("custom/"+name), os.DirFS(folder)))
				copied = append(copied, name)
			default:
				project.Link("all/"+name, folder)
			}
			taken[name] = true
		}
	}
	return &trial{Project: project, judge: &judge{
		t: t, full: full, bare: bare, addons: slices.Sorted(slices.Values(copied)),
		originalPath: strings.Join(roots, ","), servedPath: project.Path("custom") + "," + project.Path("all"),
	}}
}

func (r *trial) random(topic string) *rand.Rand {
	return bed.Random(r.T, r.judge.full.Series+topic)
}

// victims lists each addon that has something to damage, as many times as its weight says.
func (r *trial) victims() (weighted []*victim) {
	for _, name := range r.judge.addons {
		v := &victim{name: name, folder: r.Path("custom/" + name), random: r.random(name)}
		v.texts = slips.Files{manifest: r.Read(filepath.Join(v.folder, manifest))}
		for _, file := range r.judge.bundled(name, v.texts[manifest]) {
			if isFrontEndSource(file) {
				v.texts[file] = r.Read(filepath.Join(v.folder, file))
			}
		}
		if len(v.texts) == 1 {
			continue
		}
		v.usualVerdict, v.usualProblems = r.judge.load(v, slips.Slip{}), r.check(v)
		if !v.usualVerdict.Started {
			r.T.Fatalf("the web client does not start with %s as it is: %+v", name, v.usualVerdict)
		}
		if usual := newMessages(slices.Concat(v.usualVerdict.Faults, v.usualVerdict.Others), nil); usual != "" {
			r.T.Logf("%s has errors as it is:%s", name, usual)
		}
		if errors := newProblems("error", v.usualProblems, nil); len(errors) > 0 {
			r.T.Logf("UNDAMAGED %s\n  check: %.600s", name, fmt.Sprint(errors))
		}
		weighted = append(weighted, slices.Repeat([]*victim{v}, v.weight())...)
	}
	return weighted
}

func (r *trial) run() (total score) {
	victims, scriptParses := r.victims(), scriptParser(r.judge.t)
	order, sieve := r.random("addons"), r.random("sieve")
	seen := map[string]bool{}
	for draws := 0; total.failing < *wantedFailures; draws++ {
		if draws == mostSlipsPerFailure**wantedFailures {
			r.T.Fatalf("%d slips have given only %d failures", draws, total.failing)
		}
		v := victims[order.IntN(len(victims))]
		s := v.draw()
		// Most failures would be files that do not parse. Those are easy to find, and would hide the rest.
		for !s.Parses(scriptParses) && sieve.IntN(5) > 0 {
			s = v.draw()
		}
		change := fmt.Sprint(v.name, s.Written, s.Removed)
		if seen[change] {
			continue
		}
		seen[change] = true
		undo := s.Apply(r.T, v.folder, v.texts)
		total.count(r.T, v, outcome{
			slip: v.name + ": " + s.Describe(v.texts), parses: s.Parses(scriptParses),
			verdict: r.judge.load(v, s), problems: r.check(v),
		})
		undo()
	}
	return total
}

func (r *trial) check(v *victim) []problem {
	began := time.Now()
	output := r.Run("check", "--format", "json", "custom/"+v.name)
	r.checks++
	r.checkTime += time.Since(began)
	var report struct{ Problems []problem }
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil {
		r.T.Fatalf("check has failed on %s: %v\n%s", v.name, err, output.Stderr)
	}
	return report.Problems
}
