package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/proxy/link"
	"oduit-ls/runtime/rpc"
	"oduit-ls/runtime/term"
)

const checkHelp = `Predict from the source what would make addons fail to install or misbehave.
Without arguments it checks the project's own addons. "oduit-ls rule" lists the rules.

The exit status is 1 if there is an error; after --fix, if one remains. With --diff it is 1
if there is something to fix. It is 2 for bad usage.`

const checkExamples = `  oduit-ls check
  oduit-ls check library_loan --format sarif > check.sarif
  oduit-ls check --fix
  oduit-ls check --diff --unsafe-fixes
  oduit-ls check --write-baseline baseline.json
  oduit-ls check --baseline baseline.json`

func checkCommand(g *globals) *cobra.Command {
	flags := &checkFlags{}
	command := &cobra.Command{
		Use: "check [ADDON|PATH]...", Short: "Predict from the source what would make addons fail to install",
		Long: checkHelp, Example: checkExamples,
		Args:              func(_ *cobra.Command, args []string) error { return flags.complete(args) },
		ValidArgsFunction: g.completeParam(op.Param{Key: "module"}),
		RunE: func(command *cobra.Command, _ []string) error {
			agent := g.agent()
			defer agent.Close()
			run := checkRun{flags, caller{agent: agent, dir: agent.Dialer.Request.Dir}}
			switch {
			case flags.writeBaseline.given:
				return run.writeBaselineFile(command.Context())
			case flags.fix || flags.diff:
				return run.fixAddons(command.Context())
			}
			return run.checkAddons(command.Context())
		},
	}
	flags.addTo(command)
	for _, name := range []string{"select", "ignore"} {
		_ = command.RegisterFlagCompletionFunc(name, g.completeParam(op.Param{Key: name}))
	}
	_ = command.RegisterFlagCompletionFunc("format", g.completeParam(op.Param{Enum: checkFormats}))
	return command
}

// checkRun calls the operation that the flags stand for, and prints its answer.
type checkRun struct {
	*checkFlags
	caller
}

// caller is for a command that calls an operation, and words the answer itself.
type caller struct {
	agent *link.Agent
	dir   string
}

// ownConsent is the consent of a person who has typed --fix or --write-baseline.
var ownConsent = op.Consent{AllowMutation: true}

func (r caller) call(ctx context.Context, operation *op.Operation, input, answer any) error {
	outcome := r.agent.Operate(ctx, operation, rpc.Encode(input), link.Terms{})
	envelope, err := unpack(outcome, answer)
	if outcome.BadUsage {
		return badUsage(err)
	} else if err == nil {
		printNotes(envelope)
	}
	return err
}

func (r caller) printerTo(file *os.File) checks.Printer {
	return checks.Printer{Out: file, Dir: r.dir, Colours: term.For(file)}
}

func (r checkRun) checkAddons(ctx context.Context) error {
	var report checks.Report
	if err := r.call(ctx, checks.CheckAddon, r.input, &report); err != nil {
		return err
	}
	return cmp.Or(r.printReport(&report), r.statusOf(&report))
}

func (r checkRun) printReport(report *checks.Report) error {
	switch r.format {
	case "json":
		return checks.PrintJSON(os.Stdout, report)
	case "sarif":
		return report.PrintSARIF(os.Stdout, r.dir)
	case "github":
		report.PrintGitHub(os.Stdout, cmp.Or(os.Getenv("GITHUB_WORKSPACE"), r.dir))
	default:
		r.printerTo(os.Stdout).Report(report)
	}
	return nil
}

func (r checkRun) statusOf(report *checks.Report) error {
	if !report.OK || r.strict && report.Warnings > 0 {
		return exitFailed
	}
	return nil
}

func (r checkRun) fixAddons(ctx context.Context) error {
	input := checks.FixInput{
		Input: r.input, UnsafeFixes: r.unsafeFixes, Mutation: op.Mutation{Consent: ownConsent, DryRun: r.diff},
	}
	var fixing checks.Fixing
	if err := r.call(ctx, checks.FixAddon, input, &fixing); err != nil {
		return err
	}
	if err := r.printFixing(&fixing); err != nil {
		return err
	}
	if !r.diff {
		return r.statusOf(&fixing.Report)
	} else if fixing.FileCount > 0 {
		return exitFailed
	}
	return nil
}

func (r checkRun) printFixing(fixing *checks.Fixing) error {
	switch {
	case r.format == "json":
		return checks.PrintJSON(os.Stdout, fixing)
	case r.diff:
		defer r.printerTo(os.Stderr).FixSummary(fixing)
		return fixing.PrintDiff(os.Stdout, term.IsTerminal(os.Stdout))
	case r.format == "text":
		r.printerTo(os.Stdout).Fixing(fixing)
		return nil
	}
	r.printerTo(os.Stderr).FixSummary(fixing)
	return r.printReport(&fixing.Report)
}

func (r checkRun) writeBaselineFile(ctx context.Context) error {
	input := checks.BaselineInput{
		Subject: r.input.Subject, Baseline: r.input.Baseline, Mutation: op.Mutation{Consent: ownConsent},
	}
	var writing checks.BaselineWriting
	if err := r.call(ctx, checks.WriteBaseline, input, &writing); err != nil {
		return err
	}
	if r.format == "json" {
		return checks.PrintJSON(os.Stdout, &writing)
	}
	r.printerTo(os.Stdout).BaselineWriting(&writing)
	return nil
}
