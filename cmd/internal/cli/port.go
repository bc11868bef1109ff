package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/changes"
	"oduit-ls/extensions/checks"
	"oduit-ls/runtime/term"
)

const portHelp = `Port addons from an earlier series of Odoo to the project's, and say what is left to do.
It prints the diff, and changes nothing without --write.

The exit status is 1 while anything is left, and 2 for bad usage.`

const portExamples = `  oduit-ls port library
  oduit-ls port addons --from 16.0 --from-odoo ../odoo-16 --write --verify`

func portCommand(g *globals) *cobra.Command {
	var write bool
	var input changes.PortInput
	format := choiceFlag{"text", []string{"text", "json"}}
	command := &cobra.Command{
		Use: "port ADDON|PATH...", Short: "Port addons from an earlier Odoo, and say what is left",
		Long: portHelp, Example: portExamples, Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if input.Verify && !write {
				return badUsage(errors.New("--verify needs --write, since Odoo reads the files on disk"))
			}
			agent := g.agent()
			defer agent.Close()
			run := caller{agent: agent, dir: agent.Dialer.Request.Dir}
			var port changes.Port
			if input.Module, input.AllowMutation = strings.Join(args, ","), true; write {
				err = run.call(command.Context(), changes.PortAddon, input, &port)
			} else {
				err = run.call(command.Context(), changes.PlanPort, input.PortInput, &port)
			}
			switch {
			case err != nil:
			case format.value == "json":
				err = checks.PrintJSON(os.Stdout, &port)
			case write:
				port.Print(run.printerTo(os.Stdout))
			default:
				err = port.PrintDiff(os.Stdout, term.IsTerminal(os.Stdout))
				port.Print(run.printerTo(os.Stderr))
			}
			if err == nil && !port.Done {
				return exitFailed
			}
			return err
		},
	}
	command.Flags().StringVar(&input.From, "from", "", "the `series` that the addons are written for; by default, each manifest's")
	command.Flags().StringVar(&input.FromOdoo, "from-odoo", "", "the `folder` of that Odoo's source, to find what has taken the place of what")
	command.Flags().BoolVar(&write, "write", false, "change the files")
	command.Flags().BoolVar(&input.Verify, "verify", false, "then install and test each addon on a scratch copy of the database")
	format.addTo(command, g)
	return command
}
