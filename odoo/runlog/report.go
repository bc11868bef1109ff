package runlog

import (
	"fmt"
	"strings"
)

// maxProblems bounds what a run that complains without end can cost.
const maxProblems = 1000

// Report is all that a run has said.
type Report struct {
	Problems []Problem
	Omitted  int // problems past the limit

	Updated []string // the addons that were installed or updated
	Loaded  int

	Tests    []TestID
	Failures []Failure
	Skipped  map[TestID]bool

	Coverage []Event
	Files    []Event

	Profiles []Event
	// Missteps, PassedOver and Exercised are those of an exercise. The last is nil if that did not come to its end.
	Missteps   []Misstep
	PassedOver []Event
	Exercised  *Event

	reader Reader
	seen   map[string]bool
}

// Failure is a failed assertion, or an exception in a test or its set-up.
type Failure struct {
	Problem
	ID     TestID
	Raised bool

	Frames []Frame // the steps of the last exception that are in addons
	InTest Frame   // the line of the test or of its set-up
	Origin Frame   // the innermost step in the user's own addons; empty if there is none
}

// NewReport is empty.
func NewReport(reader Reader) *Report {
	return &Report{Skipped: map[TestID]bool{}, reader: reader, seen: map[string]bool{}}
}

// Add takes in an event, and returns what the run is now doing, or "".
func (r *Report) Add(event Event) (activity string) {
	switch event.Kind {
	case "module":
		return fmt.Sprintf("loading %s (%d/%d)", event.Name, event.Done, event.Total)
	case "loaded":
		r.Updated, r.Loaded = event.Names, event.Total
	case "test":
		r.Tests = append(r.Tests, ParseTestID(event.Name))
		return fmt.Sprintf("test %d, %d failed: %s", len(r.Tests), len(r.Failures), r.Tests[len(r.Tests)-1].Name())
	case "skip":
		r.Skipped[ParseTestID(event.Name)] = true
	case "failure":
		failure := r.reader.failure(event)
		r.Failures = append(r.Failures, failure)
		r.Note(failure.Problem)
	case "log":
		if !OnlyRepeats(event) {
			r.Note(r.reader.Problem(event))
		}
	case "doing":
		return event.Message
	case "misstep":
		r.Missteps = append(r.Missteps, r.reader.misstep(event))
	case "passed_over":
		r.PassedOver = append(r.PassedOver, event)
	case "exercised":
		r.Exercised = &event
	case "profile":
		r.Profiles = append(r.Profiles, event)
	case "coverage":
		r.Coverage = append(r.Coverage, event)
	case "file":
		r.Files = append(r.Files, event)
	}
	return ""
}

// OnlyRepeats reports whether a line of the log sums up what has been reported before it.
func OnlyRepeats(event Event) bool {
	return strings.Contains(event.Message, " tests when loading database") || strings.Contains(event.Message, " failures, ") ||
		strings.HasPrefix(event.Message, "At least one test failed") || event.Message == "Failed to load registry" && event.Errors == nil
}

// Note adds a problem, once.
func (r *Report) Note(problem Problem) {
	switch key := problem.String(); {
	case r.seen[key]:
	case len(r.Problems) >= maxProblems && (problem.Severity == Warning || len(r.Problems) >= 2*maxProblems):
		r.Omitted++
	default:
		r.seen[key], r.Problems = true, append(r.Problems, problem)
	}
}

// Cause is the error that best explains a failed run: the last with an
// exception, else the last of all. It is nil if there was none.
func (r *Report) Cause() (cause *Problem) {
	for i, problem := range r.Problems {
		if problem.Severity == Error && (cause == nil || cause.Traceback == "" || problem.Traceback != "") {
			cause = &r.Problems[i]
		}
	}
	return cause
}
