package environment

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Print writes the report for people.
func (r *Report) Print(out io.Writer) {
	const indent = "                           "
	for _, check := range r.Checks {
		fmt.Fprintf(out, "%-8s %-17s %s\n", check.Status, check.Name, check.Message)
		lines := slices.Concat(check.Details.ConfiguredPaths, check.Details.Findings, check.Details.PathMap)
		for _, name := range slices.Sorted(maps.Keys(check.Details.Duplicates)) {
			lines = append(lines, strings.Join(check.Details.Duplicates[name], " hides "))
		}
		if check.Origin != "" {
			lines = append(lines, "source: "+check.Origin)
		}
		for _, line := range lines {
			fmt.Fprintln(out, indent+line)
		}
	}
	if len(r.NextSteps) > 0 {
		fmt.Fprintf(out, "\nNext:\n- %s\n", strings.Join(r.NextSteps, "\n- "))
	}
}
