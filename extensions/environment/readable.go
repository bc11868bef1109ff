package environment

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"oduit-ls/runtime/term"
)

// Print writes the report for people.
func (r *Report) Print(out io.Writer, colours term.Palette) {
	const indent = "                           "
	for _, check := range r.Checks {
		fmt.Fprintf(out, "%s %-17s %s\n", colours.Status(string(check.Status), fmt.Sprintf("%-8s", check.Status)), check.Name, term.Plain(check.Message))
		lines := slices.Concat(check.Details.ConfiguredPaths, check.Details.Findings, check.Details.PathMap)
		for _, name := range slices.Sorted(maps.Keys(check.Details.Duplicates)) {
			lines = append(lines, strings.Join(check.Details.Duplicates[name], " hides "))
		}
		if check.Origin != "" {
			lines = append(lines, "source: "+check.Origin)
		}
		for _, line := range lines {
			fmt.Fprintln(out, indent+colours.Faint(line))
		}
	}
	if len(r.NextSteps) > 0 {
		fmt.Fprintf(out, "\n%s\n- %s\n", colours.Bold("Next:"), strings.Join(r.NextSteps, "\n- "))
	}
}
