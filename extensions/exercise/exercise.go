// Package exercise uses an addon as its users will, on a scratch copy. It never changes the real database.
package exercise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/runtime/odoobin"
)

// Operations lists this family's operations.
func Operations() []*op.Operation { return []*op.Operation{Addon} }

// Addon is exercise-addon.
var Addon = op.Define(op.Spec{
	Name: "exercise-addon", Type: "addon_exercise", Safety: op.ReadOnly, Long: true, Tier: op.Beta, Featured: true,
	Summary: "Use an addon as its users will, with no test written: open its menus, views and forms, print its reports, and build its bundles.",
	Details: "It installs or updates the addon on a scratch copy, without mail, crons or a network. It acts as the administrator, " +
		"as a plain user, and as one user for each group. It fails if it finds a problem.",
	Example: "library",
}, func(ctx context.Context, call *op.Call, input Input) (*Exercise, error) {
	s, err := stage.Open(ctx, call, live.Flags{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return On(s, input)
})

// Input is that of exercise-addon.
type Input struct {
	lookup.ModuleInput
	Call        []string `json:"call" jsonschema:"Also call the addon's buttons, crons or routes. List which."`
	Only        string   `json:"only" jsonschema:"Only this view, report, mail template or cron, by its XML id; or this bundle or route."`
	User        string   `json:"user" jsonschema:"Only as admin, as user, or as a user in the group with this XML id, or in several with + between."`
	StepTimeout float64  `json:"step_timeout" rare:"true" default:"30" min:"0.1" max:"3600" jsonschema:"The time limit for each step, in seconds."`
	op.Page
}

const defaultStepSeconds = 30

var callable = []string{"buttons", "crons", "routes"}

// Exercise is the answer of exercise-addon.
type Exercise struct {
	Module       string         `json:"module"`
	Loading      string         `json:"loading" jsonschema:"What was done on the copy first: install, update or none."`
	Users        []string       `json:"users" jsonschema:"admin, user, and the groups that a user was made for."`
	Exercised    map[string]int `json:"exercised" jsonschema:"The steps that were taken, by their kind. A step counts once for each user."`
	NotExercised []PassedOver   `json:"not_exercised" page:"true"`
	LeftOut      int            `json:"failures_outside_addon" jsonschema:"They are among not_exercised."`
	NotCovered   []string       `json:"not_covered"`
	stage.Outcome
	op.Paging
}

// PassedOver is a step that could not be taken, or that proves nothing.
type PassedOver struct {
	Doing  string   `json:"doing"`
	Reason string   `json:"reason"`
	Users  []string `json:"users"`
}

// On moves a stage to a copy, and exercises an addon there.
func On(s *stage.Stage, input Input) (*Exercise, error) {
	task, loading, err := plan(s, input)
	if err != nil {
		return nil, err
	} else if err := s.UseScratch(true); err != nil {
		return nil, err
	}
	// No guard is needed: what an update removes, or finishes, is lost with the copy.
	run, err := s.Run(op.ReadOnly, stage.Logging{Compact: true}, task)
	if err != nil {
		return nil, err
	}
	e := &Exercise{Module: input.Module, Loading: loading, Outcome: run.Outcome, NotCovered: notCovered(input)}
	e.Log = ""
	if run.Exercised == nil {
		doing := "loading " + input.Module + " on the copy"
		if run.Loaded > 0 && run.ReturnCode != 0 {
			doing = "the exercise of " + input.Module
		}
		return nil, cmp.Or(s.Failure(run, "ModuleOperationError", doing), s.Blame(run, "ModuleOperationError", doing)).WithData(e)
	}
	e.take(s, run)
	switch steps := e.Exercised; {
	case len(e.Problems) > 0:
		first := e.Problems[0]
		headline := input.Module + " has " + checks.Count(len(e.Problems), "problem")
		failure := op.Fail("ExerciseFailure", "%s; the first, as %s, on trying to %s: %s", headline, first.User, first.Doing, s.Shorten(stage.FirstLine(first.String()), 16)).
			Coded("module.exercise_failed").Remedy("data.problems has each, with a call that repeats it.").WithData(e)
		failure.Headline = headline
		return nil, failure
	case len(steps) == 0 && input.Only != "":
		return nil, op.Fail("NotFoundError", "no step of the exercise is about %s", input.Only).
			Remedy("Give what the repeat of a problem has, or leave only out.").WithData(e)
	case len(steps) == 0:
		s.Warn("nothing was exercised: %s has no view, report, mail template or asset that a user gets to", input.Module)
	}
	return e, nil
}

func plan(s *stage.Stage, input Input) (task odoobin.Task, loading string, err error) {
	for _, kind := range input.Call {
		if !slices.Contains(callable, kind) {
			return task, "", op.Usage("call takes buttons, crons and routes, and not %q", kind).Suggest(kind, callable)
		}
	}
	if user := input.User; user != "" && user != "admin" && user != "user" && !strings.Contains(user, ".") {
		return task, "", op.Usage("user is admin, user, or the XML id of a group, and not %q", user)
	}
	m, err := s.Module(input.Module, false)
	if err != nil {
		return task, "", err
	} else if _, failure := s.Loadable(m); failure != nil {
		return task, "", failure
	}
	task = odoobin.Task{Kind: odoobin.Server, Exercise: &odoobin.Exercise{
		Module: input.Module, Only: input.Only, User: input.User, Call: input.Call, StepSeconds: cmp.Or(input.StepTimeout, defaultStepSeconds),
	}}
	switch {
	case !m.Installed:
		task.Install, loading = []string{input.Module}, "install"
	case m.Addon == nil || s.Reader().IsOwn(m.Addon.ManifestPath):
		task.Update, loading = []string{input.Module}, "update"
	default:
		loading = "none" // Odoo's own addons do not change, and an update of one brings on all that depend on it.
	}
	return task, loading, nil
}

// take keeps one problem for a fault that several users or views have met.
func (e *Exercise) take(s *stage.Stage, run *stage.Run) {
	e.Users, e.Exercised, e.LeftOut, e.Problems = run.Exercised.Names, run.Exercised.Counts, run.Exercised.Total, nil
	delete(e.Exercised, "users")
	delete(e.Exercised, "samples")
	seen := map[string]bool{}
	for _, misstep := range run.Missteps {
		problem := misstep.Problem
		exception, _, _ := strings.Cut(problem.Message, ":")
		if key := fmt.Sprint(problem.File, problem.Line, exception); !seen[key] {
			seen[key], problem.Repeat = true, e.repeat(misstep)
			problem.Message, problem.Traceback = s.Shorten(problem.Message, 16), stage.Ending(s.Call, problem.Traceback, 16)
			e.Problems = append(e.Problems, problem)
		}
	}
	s.Publish(e.Problems)
	positions := map[[2]string]int{}
	for _, passed := range run.PassedOver {
		key := [2]string{passed.Step.Doing, s.Config.HostPaths(passed.Message)}
		if _, isKnown := positions[key]; !isKnown {
			positions[key], e.NotExercised = len(e.NotExercised), append(e.NotExercised, PassedOver{Doing: key[0], Reason: key[1]})
		}
		if one := &e.NotExercised[positions[key]]; !slices.Contains(one.Users, passed.Step.User) {
			one.Users = append(one.Users, passed.Step.User)
		}
	}
}

var plainWord = lazyregexp.Compile(`^[\w./,-]+$`)

func (e *Exercise) repeat(misstep runlog.Misstep) string {
	words := []string{"oduit-ls", "agent", "exercise-addon", e.Module, "--only", misstep.Subject, "--user", misstep.User}
	verb, _, _ := strings.Cut(misstep.Doing, " ")
	if kind := map[string]string{"press": "buttons", "run": "crons", "get": "routes"}[verb]; kind != "" {
		words = append(words, "--call", kind)
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func notCovered(input Input) []string {
	gaps := []string{
		"what happens in the browser: scripts are built and not run, and no PDF is made from a report's HTML",
		"whether a result is right, records beyond the first few, the lines of a new form, portal users and other companies",
		"the branches of code and templates that those records do not lead to",
	}
	if rest := slices.DeleteFunc(slices.Clone(callable), func(kind string) bool { return slices.Contains(input.Call, kind) }); len(rest) > 0 {
		gaps = append(gaps, strings.Join(rest, ", ")+", which are called only if call names them")
	}
	return gaps
}
