package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/checks"
)

var checkFormats = []string{"text", "json", "sarif", "github"}

// checkFlags is what the command line of check says.
type checkFlags struct {
	input                          checks.Input
	format                         string
	strict, fix, unsafeFixes, diff bool
	writeBaseline                  optionalFile
}

func (f *checkFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.format, "format", "text", "text, json, sarif or github")
	flags.BoolVar(&f.strict, "strict", false, "also exit with 1 for warnings")
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also apply guesses")
	flags.BoolVar(&f.diff, "diff", false, "show what --fix would change, and write nothing")
	flags.StringSliceVar(&f.input.Select, "select", nil, "run only the rules with these `codes`; * stands for any text")
	flags.StringSliceVar(&f.input.Ignore, "ignore", nil, "leave out the rules with these `codes`")
	flags.StringVar(&f.input.Baseline, "baseline", "", "report only the problems that this `file` lacks")
	f.writeBaseline.argumentsSoFar = flags.NArg
	flags.Var(&f.writeBaseline, "write-baseline", "record the problems in this file, or in that of --baseline")
	flags.Lookup("write-baseline").NoOptDefVal = noFile
}

// complete takes the arguments, and refuses flags that do not go together.
func (f *checkFlags) complete(args []string) error {
	switch forCodeHosts := f.format == "sarif" || f.format == "github"; {
	case !slices.Contains(checkFormats, f.format):
		return fmt.Errorf("--format is text, json, sarif or github, not %q", f.format)
	case f.writeBaseline.given && (f.fix || f.diff):
		return fmt.Errorf("--write-baseline does not go with --fix or --diff; fix first, then write the baseline")
	case forCodeHosts && (f.diff || f.writeBaseline.given):
		return fmt.Errorf("--format %s reports problems, so it does not go with --diff or --write-baseline", f.format)
	}
	if f.writeBaseline.given {
		var written string
		written, args = f.writeBaseline.take(args, f.input.Baseline)
		if written != "" && f.input.Baseline != "" && written != f.input.Baseline {
			return fmt.Errorf("--baseline and --write-baseline name two files; give one")
		}
		if f.input.Baseline = cmp.Or(written, f.input.Baseline); f.input.Baseline == "" {
			return fmt.Errorf("--write-baseline needs a file, as in --write-baseline baseline.json")
		}
	}
	f.input.Module = strings.Join(args, ",")
	return nil
}

// noFile is the value of an optionalFile that has no "=". The help shows it as --write-baseline[=FILE].
const noFile = "FILE"

// optionalFile is a flag whose file may follow it as the next word, which the parser then takes for an argument.
type optionalFile struct {
	argumentsSoFar func() int
	given          bool
	file           string
	nextArgument   int
}

func (o *optionalFile) Set(value string) error {
	o.given, o.nextArgument = true, o.argumentsSoFar()
	if value != noFile {
		o.file = value
	}
	return nil
}

func (o *optionalFile) String() string { return o.file }

func (o *optionalFile) Type() string { return "" }

// take returns the flag's file, and the arguments without it. If another flag has named the file, the next word is
// an addon, unless it is that file again or ends in .json, as no addon does.
func (o *optionalFile) take(args []string, namedElsewhere string) (file string, rest []string) {
	if o.file != "" || o.nextArgument >= len(args) {
		return o.file, args
	}
	next := args[o.nextArgument]
	if namedElsewhere != "" && next != namedElsewhere && !strings.HasSuffix(next, ".json") {
		return "", args
	}
	return next, slices.Delete(slices.Clone(args), o.nextArgument, o.nextArgument+1)
}
