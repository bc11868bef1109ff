// Package testrun runs Odoo's tests. A run in which none ran has failed.
package testrun

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odoobin"
)

// Operations lists this family's operations.
func Operations() []*op.Operation { return []*op.Operation{TestSummary} }

// TestSummary is test-summary.
var TestSummary = op.Define(op.Spec{
	Name: "test-summary", Type: "test_summary", Safety: op.RuntimeMutation, Long: true, Tier: op.Stable,
	Summary: "Run tests, and give each failure with its file, line and cause. If no test ran, that is a failure.",
	Details: "Only --install and --update make it a mutation. A test can commit, so under write protection tests run on a scratch copy.",
	Example: "--module library",
}, func(ctx context.Context, call *op.Call, input Input) (*Summary, error) {
	s, err := stage.Open(ctx, call, live.Flags{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return On(ctx, s, input)
})

// Selection says which tests are meant.
type Selection struct {
	Module   string `json:"module,omitzero" jsonschema:"Run this addon's tests."`
	Install  string `json:"install,omitzero" jsonschema:"Install this addon first, or update it if it is installed."`
	Update   string `json:"update,omitzero" jsonschema:"Update this addon first."`
	Coverage string `json:"coverage,omitzero" jsonschema:"Measure this addon's lines. Odoo's Python needs the package coverage."`
	TestFile string `json:"test_file,omitzero" jsonschema:"Run the tests of this file."`
	TestTags string `json:"test_tags,omitzero" jsonschema:"As Odoo takes them, such as /sale:TestSale.test_total."`
	Failed   bool   `json:"failed,omitzero" jsonschema:"Run the tests that failed when they last ran."`
	Changed  bool   `json:"changed,omitzero" jsonschema:"Run what recommend-tests picks for the git diff."`
}

// Input is that of test-summary.
type Input struct {
	Selection
	StopOnError bool `json:"stop_on_error" jsonschema:"Run no test after the first that fails."`
	op.Consent
	stage.Venue
	stage.Logging
}

// Intent is for the gate.
func (in Input) Intent() op.Intent {
	if in.Install == "" && in.Update == "" {
		return op.Intent{Safety: op.ReadOnly}
	}
	return op.Intent{Safety: in.Changes(), Consent: in.AllowMutation}
}

// On runs the tests on a stage that the caller has.
func On(ctx context.Context, s *stage.Stage, input Input) (*Summary, error) {
	summary := newSummary(s, input.Selection)
	task, err := plan(ctx, s, input, summary)
	if err != nil {
		return nil, op.AsFailure(err).WithData(summary)
	}
	protected := s.ReadOnly || s.Policy(s.Config).Agent == op.Forbidden
	if protected && !input.Scratch && !s.OnScratch() {
		s.Warn("the tests run on a scratch copy, since %s must not change", s.Original)
	}
	if err := s.UseScratch(protected || input.Scratch); err != nil {
		return nil, err
	}
	run, err := s.Run(input.Intent().Safety, input.Logging, task)
	if err != nil {
		return nil, err
	}
	summary.take(s, run)
	if err := remember(s, run, summary.Tags); err != nil {
		s.Warn("the failures could not be kept for --failed: %v", err)
	}
	if failure := summary.judge(s, run, input); failure != nil {
		summary.NextSteps = failure.Remediation
		return nil, failure.WithData(summary)
	}
	return summary, nil
}

func plan(ctx context.Context, s *stage.Stage, input Input, summary *Summary) (task odoobin.Task, err error) {
	if err := input.Check(); err != nil {
		return task, err
	}
	var install, update []string
	for _, name := range summary.Modules {
		m, err := s.Module(name, name == input.Install && !input.Scratch)
		switch {
		case err != nil:
			return task, err
		case !m.Installed && name == input.Install:
			install = append(install, name)
		case !m.Installed && !s.Source.Graph().Closure(input.Install)[name]:
			return task, op.Fail("TestFailure", "no test ran: %s is not installed in %s", name, s.Original).
				Remedy("Add --install %s, with --scratch if it is not to stay.", name)
		// Odoo 19 would take --init of an installed addon for nothing to do.
		case name == input.Install || name == input.Update:
			update = append(update, name)
		}
		if _, failure := s.Loadable(m); failure != nil {
			return task, failure
		}
	}
	if summary.Tags, err = input.tags(ctx, s, summary); err != nil {
		return task, err
	}
	task = odoobin.Task{Kind: odoobin.Server, StopOnError: input.StopOnError, Cover: input.Coverage}
	task.Arguments = []string{"--test-enable", "--test-tags=" + strings.Join(summary.Tags, ",")}
	if install != nil {
		task.Arguments = append(task.Arguments, "--init="+strings.Join(install, ","))
	}
	if update != nil {
		task.Arguments = append(task.Arguments, "--update="+strings.Join(update, ","))
	}
	return task, nil
}

func (sel Selection) modules() (names []string) {
	for _, name := range []string{sel.Module, sel.Install, sel.Update, sel.Coverage} {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (sel Selection) main() string { return cmp.Or(sel.Module, sel.Coverage, sel.Install, sel.Update) }
