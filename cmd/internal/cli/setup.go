package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"oduit-ls/extensions/environment"
	"oduit-ls/extensions/op"
	"oduit-ls/proxy/link"
)

func doctorCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the set-up, and say where each value came from", Args: cobra.NoArgs,
		Example: "  oduit-ls doctor",
		RunE: func(command *cobra.Command, _ []string) error {
			g.noDaemon = true // it must work when the daemon is what is wrong
			agent := g.agent()
			defer agent.Close()
			outcome := agent.Operate(command.Context(), environment.Doctor, nil, link.Terms{})
			if asJSON, _ := command.Flags().GetBool("json"); asJSON {
				return printOutcome(outcome)
			}
			var envelope op.Envelope
			var report environment.Report
			if err := errors.Join(json.Unmarshal(outcome.Payload, &envelope), json.Unmarshal(envelope.Data, &report)); err != nil {
				return err
			} else if report.Checks == nil {
				return fmt.Errorf("%s\n%s", envelope.Error, strings.Join(envelope.Remediation, "\n"))
			}
			if report.Print(os.Stdout); outcome.Failed {
				return exitFailed
			}
			return nil
		},
	}
}

func initCommand(g *globals) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "init", Short: "Write a .oduit.toml that states what was discovered", Args: cobra.NoArgs,
		Example: "  oduit-ls init --dry-run",
		RunE: func(*cobra.Command, []string) error {
			loaded, err := g.dialer().Resolve().Project()
			if err != nil {
				return fmt.Errorf("%w\n%s", err, strings.Join(op.AsFailure(err).Remediation, "\n"))
			}
			return environment.Init(loaded, dryRun, os.Stdout)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the file and write nothing")
	return command
}
