// Package damaged_test damages real addons at random, and holds what check says of each to what a real install does.
package damaged_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
	"oduit-ls/tests/internal/slips"
)

var (
	wantedFailures = flag.Int("failures", 150, "how many damaged addons that do not install to draw for each series")
	otherProgram   = flag.String("program", "", "the absolute path of another build of oduit-ls to measure")
)

const slipsPerAddon = 20

// score counts damaged addons.
type score struct {
	failing, found             int // found are those that check gives an error for
	failingParsed, foundParsed int // the same, of those whose files all parse
	installing, accused        int // accused are those that check gives an error for that is said to stop the install
}

func (s *score) add(other score) {
	*s = score{
		s.failing + other.failing, s.found + other.found, s.failingParsed + other.failingParsed,
		s.foundParsed + other.foundParsed, s.installing + other.installing, s.accused + other.accused,
	}
}

func (s score) String() string {
	return fmt.Sprintf("an error for %d of %d that fail (%d of %d that parse); an install error for %d of %d that install",
		s.found, s.failing, s.foundParsed, s.failingParsed, s.accused, s.installing)
}

func TestRandomDamageAgainstRealInstalls(t *testing.T) {
	bed.OnlyIfThorough(t)
	var total score
	var mutex sync.Mutex
	t.Run("on", func(t *testing.T) {
		for _, odoo := range bed.Odoos(t) {
			t.Run(odoo.Series, func(t *testing.T) {
				t.Parallel()
				got := newTrial(t, odoo).run()
				t.Logf("Odoo %s: %s", odoo.Series, got)
				mutex.Lock()
				defer mutex.Unlock()
				total.add(got)
			})
		}
	})
	t.Logf("in all: %s", total)
	if 100*total.found < 95*total.failing || 100*total.accused >= total.installing {
		t.Error("want an error for 95% of those that fail, and an install error for under 1% of those that install")
	}
}

// trial is a project whose folder custom holds a copy of one real addon at a time.
type trial struct {
	*drive.Project
	t     *testing.T
	judge *installs.Judge
	score score
}

func newTrial(t *testing.T, full bed.OdooTree) *trial {
	project, judge := installs.New(t, full)
	project.Binary = cmp.Or(*otherProgram, project.Binary)
	return &trial{Project: project, t: t, judge: judge}
}

func (r *trial) random(topic string) *rand.Rand {
	return bed.Random(r.T, r.judge.Odoo.Series+topic)
}

func (r *trial) run() score {
	for _, addon := range victims(r.judge.Shelf, r.random("addons"), r.judge.Community) {
		if r.score.failing >= *wantedFailures {
			return r.score
		}
		if texts, lines := textsOf(r.t, r.judge.Shelf[addon]); leastLines <= lines && lines <= mostLines {
			drive.Must(r.T, os.CopyFS(r.Path("custom/"+addon), os.DirFS(r.judge.Shelf[addon])))
			r.damage(addon, texts)
			drive.Must(r.T, os.RemoveAll(r.Path("custom/"+addon)))
		}
	}
	r.T.Errorf("the addons have run out after %d failures", r.score.failing)
	return r.score
}

// refusal asks Odoo about the addon as it is now. Odoo's answers are kept in the bed, so a second run takes seconds.
func (r *trial) refusal(addon string, texts slips.Files, s slips.Slip) string {
	question := fmt.Sprint("install ", addon, texts, s.Written, s.Removed)
	return bed.Remember(r.T, r.judge.Odoo, question, func() string { return r.judge.Refusal(addon) })
}

var unparsable = regexp.MustCompile(`SyntaxError|IndentationError|TabError`)

func (r *trial) damage(addon string, texts slips.Files) {
	if refusal := r.refusal(addon, texts, slips.Slip{}); refusal != "" {
		r.T.Logf("%s is left out, since it does not install as it is: %s", addon, refusal)
		return
	}
	known := r.errors(addon)
	if slices.ContainsFunc(known, problem.stopsInstall) {
		r.T.Errorf("%s installs as it is, and check says: %v", addon, known)
	}
	random, sieve := r.random(addon), r.random(addon+" sieve")
	for range slipsPerAddon {
		s := slips.Draw(random, texts)
		// Two of three failures would be files that do not parse. Those are easy to find, and would hide the rest.
		for !s.Parses(nil) && sieve.IntN(5) > 0 {
			s = slips.Draw(random, texts)
		}
		undo := s.Apply(r.T, r.Path("custom/"+addon), texts)
		refusal := r.refusal(addon, texts, s)
		errors := slices.DeleteFunc(r.errors(addon), func(found problem) bool {
			return slices.ContainsFunc(known, func(old problem) bool { return old.Message == found.Message })
		})
		undo()
		r.count(fmt.Sprintf("%s: %s", r.judge.Shelf[addon], s.Describe(texts)), refusal, errors)
	}
}

func (r *trial) count(what, refusal string, errors []problem) {
	var one score
	if refusal == "" {
		one.installing = 1
		if slices.ContainsFunc(errors, problem.stopsInstall) {
			one.accused = 1
			r.T.Logf("ACCUSED %s\n  Odoo installs it\n  check: %.600s", what, fmt.Sprint(errors))
		}
	} else {
		one.failing, one.found = 1, min(len(errors), 1)
		if !unparsable.MatchString(refusal) {
			one.failingParsed, one.foundParsed = one.failing, one.found
		}
		switch {
		case len(errors) == 0:
			r.T.Logf("MISSED %s\n  %s", what, refusal)
		case !slices.ContainsFunc(errors, problem.stopsInstall):
			r.T.Logf("UNDERRATED %s\n  %s\n  check: %.600s", what, refusal, fmt.Sprint(errors))
		case len(errors) > 3:
			r.T.Logf("ECHOED %d times: %s\n  check: %.600s", len(errors), what, fmt.Sprint(errors))
		}
	}
	r.score.add(one)
}

type problem struct {
	Severity, Stops, Code, Path string
	Line                        int
	Message                     string
}

func (p problem) stopsInstall() bool { return p.Stops != "use" }

func (p problem) String() string {
	return fmt.Sprintf("%s:%d %s (%s): %s;", filepath.Base(p.Path), p.Line, p.Code, p.Stops, p.Message)
}

// errors gives those that check finds. That check takes the folder for no addon is one too, but no other failure is.
func (r *trial) errors(addon string) []problem {
	output := r.Run("check", "--format", "json", "custom/"+addon)
	var report struct{ Problems []problem }
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil || output.Stdout == "" {
		if _, err := os.Stat(r.Path("custom/" + addon + "/__manifest__.py")); err == nil {
			r.T.Fatalf("check has failed on %s: %s", addon, output.Stderr)
		}
		return []problem{{Message: output.Stderr}}
	}
	return slices.DeleteFunc(report.Problems, func(found problem) bool { return found.Severity != "error" })
}
