package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/proxy/link"
	"oduit-ls/runtime/rpc"
	"oduit-ls/runtime/term"
)

func checkCommand(g *globals) *cobra.Command {
	var format string
	var strict bool
	command := &cobra.Command{
		Use: "check [ADDON|PATH]...", Short: "Predict from the source what would make addons fail to install",
		Long: "Predict from the source what would make addons fail to install or misbehave.\n" +
			"Without arguments it checks the project's own addons. The exit status is 1 if there is an error.",
		Example: "  oduit-ls check\n  oduit-ls check library_loan --format sarif > check.sarif",
		Args: func(*cobra.Command, []string) error {
			if format != "text" && format != "sarif" {
				return fmt.Errorf("--format is text or sarif, not %q", format)
			}
			return nil
		},
		ValidArgsFunction: g.completeParam(op.Param{Key: "module"}),
		RunE: func(command *cobra.Command, args []string) error {
			agent := g.agent()
			defer agent.Close()
			outcome := agent.Operate(command.Context(), checks.CheckAddon, rpc.Encode(checks.Input{Module: strings.Join(args, ",")}), link.Terms{})
			var report checks.Report
			envelope, err := unpack(outcome, &report)
			if err != nil {
				return err
			}
			printNotes(envelope)
			if dir := agent.Dialer.Request.Dir; format == "text" {
				report.Print(os.Stdout, dir, term.For(os.Stdout))
			} else if err := report.PrintSARIF(os.Stdout, dir); err != nil {
				return err
			}
			if !report.OK || strict && report.Warnings > 0 {
				return exitFailed
			}
			return nil
		},
	}
	command.Flags().StringVar(&format, "format", "text", "text or sarif")
	command.Flags().BoolVar(&strict, "strict", false, "also exit with 1 for warnings")
	return command
}
