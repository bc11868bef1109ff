package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/changes"
	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/op"
	"oduit-ls/runtime/term"
)

const renameHelp = `Rename a field, a method, a model or an XML id in the project's addons, and write the
migration that keeps its data. It prints the diff, and changes nothing without --write.

Each other place with the old name is listed on standard error. The exit status is 1 if the
rename is refused, and 2 for bad usage.`

const renameExamples = `  oduit-ls rename library.book:isbn isbn_code
  oduit-ls rename library.book:action_withdraw action_retire --write
  oduit-ls rename library.book library.title
  oduit-ls rename library.library_book_view_form book_form`

func renameCommand(g *globals) *cobra.Command {
	var write, certainOnly, all bool
	format := choiceFlag{"text", []string{"text", "json"}}
	command := &cobra.Command{
		Use: "rename TARGET NEW", Short: "Rename a field, a method, a model or an XML id, and keep its data",
		Long: renameHelp, Example: renameExamples, Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			agent := g.agent()
			defer agent.Close()
			run := caller{agent: agent, dir: agent.Dialer.Request.Dir}
			input := map[string]any{"target": args[0], "new_name": args[1], "certain_only": certainOnly}
			operation := changes.PlanRename
			if write {
				operation, input["allow_mutation"] = changes.Rename, true
			}
			var renaming changes.Renaming
			switch err := run.call(command.Context(), operation, input, &renaming); {
			case err != nil:
				return err
			case format.value == "json":
				return checks.PrintJSON(os.Stdout, &renaming)
			case write:
				renaming.Print(run.printerTo(os.Stdout), all)
				return nil
			}
			defer renaming.Print(run.printerTo(os.Stderr), all)
			return renaming.PrintDiff(os.Stdout, term.IsTerminal(os.Stdout))
		},
	}
	command.Flags().BoolVar(&write, "write", false, "change the files")
	command.Flags().BoolVar(&certainOnly, "certain-only", false, "change only what the source decides, and list what would be inferred")
	command.Flags().BoolVar(&all, "all", false, "list the places that seem to mean something else, however many")
	format.addTo(command, g)
	return command
}

const reviewHelp = `Judge the work tree against a git revision: what breaks, also in addons that were not touched,
which data an update would lose, and which access is wider. BASE... is the merge base with
BASE. The default is the merge base with the default branch, or HEAD on that branch.

The exit status is 1 if something breaks or loses data, and 2 for bad usage.`

const reviewExamples = `  oduit-ls review
  oduit-ls review HEAD
  oduit-ls review origin/main... --format markdown`

func reviewCommand(g *globals) *cobra.Command {
	var strict bool
	format := choiceFlag{"text", []string{"text", "json", "sarif", "markdown", "github"}}
	command := &cobra.Command{
		Use: "review [BASE]", Short: "Say what a change breaks, which data it loses, and which access it widens",
		Long: reviewHelp, Example: reviewExamples, Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			agent := g.agent()
			defer agent.Close()
			run := caller{agent: agent, dir: agent.Dialer.Request.Dir}
			var review changes.Review
			err := run.call(command.Context(), changes.ReviewChange, changes.ReviewInput{Base: cmp.Or(args...)}, &review)
			if err == nil {
				err = printReview(run, format.value, &review)
			}
			if err == nil && (!review.OK || strict && review.Warnings > 0) {
				return exitFailed
			}
			return err
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "also exit with 1 for warnings, such as wider access")
	format.addTo(command, g)
	return command
}

func printReview(run caller, format string, review *changes.Review) error {
	switch format {
	case "json":
		return checks.PrintJSON(os.Stdout, review)
	case "sarif":
		return review.AsReport().PrintSARIF(os.Stdout, run.dir)
	case "github":
		review.AsReport().PrintGitHub(os.Stdout, cmp.Or(os.Getenv("GITHUB_WORKSPACE"), run.dir))
	case "markdown":
		review.PrintMarkdown(os.Stdout, run.dir)
	default:
		review.Print(run.printerTo(os.Stdout))
	}
	return nil
}

// choiceFlag is a --format that takes one of some words.
type choiceFlag struct {
	value   string
	choices []string
}

func (f *choiceFlag) addTo(command *cobra.Command, g *globals) {
	command.Flags().Var(f, "format", strings.Join(f.choices, ", "))
	_ = command.RegisterFlagCompletionFunc("format", g.completeParam(op.Param{Enum: f.choices}))
}

func (f *choiceFlag) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(f.choices, ", "))
	}
	f.value = value
	return nil
}

func (f *choiceFlag) String() string { return f.value }

func (f *choiceFlag) Type() string { return "string" }
