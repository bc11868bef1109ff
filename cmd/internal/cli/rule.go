package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/runtime/term"
)

func ruleCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "rule [CODE]", Aliases: []string{"rules"}, Short: "List the rules of check, or explain one",
		Example: "  oduit-ls rule\n  oduit-ls rule missing-dependency",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return g.completeParam(op.Param{Key: "code"})(cmd, args, typed)
		},
		RunE: func(command *cobra.Command, args []string) error {
			list, err := checks.Explain(strings.Join(args, ""))
			if err != nil {
				return badUsage(errors.New(op.AsFailure(err).WithRemedies()))
			}
			if asJSON, _ := command.Flags().GetBool("json"); asJSON {
				return checks.PrintJSON(os.Stdout, list.Rules)
			}
			list.Print(os.Stdout, term.For(os.Stdout))
			return nil
		},
	}
}
