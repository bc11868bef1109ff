package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/extensions/tests/testrun"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/runlog"
	"oduit-ls/runtime/term"
)

// PlanPort is plan-port.
var PlanPort = op.Define(op.Spec{
	Name: "plan-port", Type: "port_plan", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "Give the diff that ports addons from an earlier Odoo to the project's, and say what is left to do by hand.",
	Details: "It writes nothing. With from_odoo it compares the two Odoos, and names what has taken the place of each thing that is gone.",
	Example: "library --from 18.0",
}, planPort)

// PortAddon is port-addon.
var PortAddon = op.WithDryRun(op.Define(op.Spec{
	Name: "port-addon", Type: "port", Safety: op.SourceMutation, Tier: op.Beta,
	Summary: "Port addons from an earlier Odoo to the project's, and say what is left to do by hand.",
	Details: "It applies what plan-port gives, to all files or to none. The call succeeds when that is done: read data.left.",
	Example: "library --from 18.0 --dry-run",
}, portAddon), "port", portAddon)

// PortInput is that of port-addon.
type PortInput struct {
	checks.PortInput
	Verify bool `json:"verify" jsonschema:"Then install and test each addon on a scratch copy of the database."`
	op.Mutation
}

// Intent tells the gate that the call changes the source.
func (in PortInput) Intent() op.Intent { return in.To(op.SourceMutation) }

// Port is the answer of plan-port and port-addon.
type Port struct {
	checks.Porting
	Verified []Verification `json:"verified,omitzero"`
}

// Verification is what a real install and the tests of one addon have shown.
type Verification struct {
	Module string `json:"module"`
	Passed bool   `json:"passed" brief:"keep"`
	Tests  int    `json:"tests_run" brief:"keep" jsonschema:"With none, only the install was shown to work."`
	Error  string `json:"error,omitzero"`
	// Problems have no tracebacks.
	Problems []runlog.Problem `json:"problems,omitzero" jsonschema:"The errors of the install and of the tests. test-summary gives their tracebacks."`
}

func planPort(ctx context.Context, call *op.Call, input checks.PortInput) (*Port, error) {
	porting, _, err := checks.DraftPort(ctx, call, input)
	if err != nil {
		return nil, err
	}
	return &Port{Porting: *porting}, nil
}

func portAddon(ctx context.Context, call *op.Call, input PortInput) (*Port, error) {
	porting, draft, err := checks.DraftPort(ctx, call, input.PortInput)
	if err != nil {
		return nil, err
	}
	port := &Port{Porting: *porting}
	if input.DryRun {
		return port, nil
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err := draft.Write(); err != nil {
		return nil, checks.FailureToWrite(err)
	}
	if port.Written = true; input.Verify {
		port.verify(ctx, call)
	}
	return port, nil
}

// verify makes a call of its own for each addon, which sees the files as they are now. It installs and tests in one run:
// in a later one, Odoo would test a new addon before it has loaded the others, whose required columns are then not filled.
func (p *Port) verify(ctx context.Context, call *op.Call) {
	caller := call.Caller
	caller.Evidence = caller.Evidence.Anew()
	for _, name := range slices.Sorted(maps.Keys(p.From)) {
		arguments, _ := json.Marshal(map[string]any{"module": name, "install": name, "scratch": true})
		verified := verificationOf(name, testrun.TestSummary.Run(ctx, caller, arguments))
		p.Verified, p.Done = append(p.Verified, verified), p.Done && verified.Passed
	}
}

func verificationOf(addon string, outcome *op.Envelope) Verification {
	var run struct {
		Total      int              `json:"total_tests"`
		Skipped    int              `json:"skipped_tests"`
		ReturnCode int              `json:"return_code"`
		Problems   []runlog.Problem `json:"problems"`
	}
	hasRun := json.Unmarshal(outcome.Data, &run) == nil // A call that was refused has no data.
	v := Verification{Module: addon, Passed: outcome.Success, Tests: run.Total - run.Skipped, Error: outcome.Error}
	for _, problem := range run.Problems {
		if problem.Traceback = ""; problem.Severity == check.Error {
			v.Problems = append(v.Problems, problem)
		}
	}
	// An addon without tests has only to install.
	if hasRun && strings.HasPrefix(outcome.Error, "no test ran") && run.ReturnCode == 0 && v.Problems == nil {
		v.Passed, v.Error = true, ""
	}
	return v
}

// Print writes for people what a port has changed that wants a look, and what is left.
func (p *Port) Print(out checks.Printer) {
	heading := out.Colours.Bold("Changed, and to be looked over:") + "\n"
	for _, change := range p.Changed {
		if !change.Safe && change.Code != "manifest-version" {
			fmt.Fprintf(out.Out, "%s%s\n", heading, term.Plain(fmt.Sprintf("%s:%d: %s: %s", checks.RelativeTo(out.Dir, change.Path), change.Line, change.Message, change.Title)))
			heading = ""
		}
	}
	if len(p.Left) > 0 {
		fmt.Fprintln(out.Out, out.Colours.Bold("Left to do, in this order:"))
		out.Excerptless = !p.Written
		out.Problems(&checks.Report{Problems: p.Left})
	}
	verb := "Would make"
	if p.Written {
		verb = "Made"
	}
	fmt.Fprintf(out.Out, "%s %s in %s for Odoo %s, and %d left to do.\n", verb, checks.Count(p.ChangedCount, "change"), checks.Count(len(p.Files), "file"), p.To, p.LeftCount)
	for _, run := range p.Verified {
		switch {
		case run.Passed && run.Tests == 0:
			fmt.Fprintln(out.Out, run.Module, "installs. No test ran, so nothing more is known.")
		case run.Passed:
			fmt.Fprintln(out.Out, run.Module, "installs, and no test fails.")
		default:
			fmt.Fprintln(out.Out, run.Module, "fails in Odoo:", term.Plain(run.Error))
		}
		for _, problem := range run.Problems {
			problem.File = checks.RelativeTo(out.Dir, problem.File)
			fmt.Fprintln(out.Out, " ", term.Plain(problem.String()))
		}
	}
	out.Gaps(p.NotCovered)
	if !p.Written {
		fmt.Fprintln(out.Out, out.Colours.Bold("Next:"), "nothing was written; --write applies it.")
	}
}
