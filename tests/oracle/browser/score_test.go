package browser_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// problem is one that check reports.
type problem struct {
	Severity, Code, Path string
	Line                 int
	Message              string
}

func (p problem) String() string {
	return fmt.Sprintf("%s:%d %s: %s;", filepath.Base(p.Path), p.Line, p.Code, p.Message)
}

// newProblems gives those of a severity that the undamaged addon does not have.
func newProblems(severity string, problems, usual []problem) []problem {
	return slices.DeleteFunc(slices.Clone(problems), func(found problem) bool {
		return found.Severity != severity || slices.ContainsFunc(usual, func(old problem) bool {
			return old.Severity == severity && old.Message == found.Message
		})
	})
}

// newMessages gives those that the undamaged addon does not cause, each on a line of its own.
func newMessages(messages, usual []string) (lines string) {
	const most = 3
	messages = slices.DeleteFunc(slices.Clone(messages), func(text string) bool { return slices.Contains(usual, text) })
	for _, message := range messages[:min(most, len(messages))] {
		lines += fmt.Sprintf("\n  browser: %.400s", strings.Join(strings.Fields(message), " "))
	}
	return lines
}

// score counts slips.
type score struct {
	failing, found, warned     int // found have a new error from check, and warned only a new warning
	failingParsed, foundParsed int // the same, of those that leave the syntax whole
	loading, unconfirmed       int // unconfirmed have a new error from check, and no fault in the browser
}

func (s score) String() string {
	return fmt.Sprintf("an error for %d of %d that fail (%d of %d that parse), and only a warning for %d; "+
		"an error for %d of %d that load",
		s.found, s.failing, s.foundParsed, s.failingParsed, s.warned, s.unconfirmed, s.loading)
}

// outcome is what the browser and check say after one slip.
type outcome struct {
	slip     string
	parses   bool
	verdict  verdict
	problems []problem
}

func (s *score) count(t testing.TB, v *victim, got outcome) {
	faults := newMessages(got.verdict.Faults, v.usualVerdict.Faults)
	errors := newProblems("error", got.problems, v.usualProblems)
	warnings := newProblems("warning", got.problems, v.usualProblems)
	if faults == "" {
		s.loading++
		others := newMessages(got.verdict.Others, v.usualVerdict.Others)
		if len(errors) > 0 {
			s.unconfirmed++
			t.Logf("UNCONFIRMED %s%s\n  check: %.600s", got.slip, others, fmt.Sprint(errors))
		} else if others != "" {
			t.Logf("UNCOUNTED, as neither a loader nor a template error: %s%s", got.slip, others)
		}
		return
	}
	s.failing++
	if got.parses {
		s.failingParsed++
		s.foundParsed += min(1, len(errors))
	}
	switch {
	case len(errors) > 0:
		s.found++
	case len(warnings) > 0:
		s.warned++
		t.Logf("WARNED %s%s\n  check: %.600s", got.slip, faults, fmt.Sprint(warnings))
	default:
		t.Logf("MISSED %s%s", got.slip, faults)
	}
}
