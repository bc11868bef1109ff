package checks

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"oduit-ls/runtime/term"
)

// A workflow command ends at a line end. Its properties also end at a comma or a colon.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// PrintGitHub writes the report as annotations of a GitHub workflow. Paths are relative to dir, which GitHub takes
// for the root of the repository.
func (r *Report) PrintGitHub(out io.Writer, dir string) {
	for _, problem := range r.Problems {
		path := filepath.ToSlash(RelativeTo(dir, problem.Path))
		place := fmt.Sprintf("file=%s,line=%d", githubProperty.Replace(path), problem.Line)
		switch {
		case problem.EndLine > problem.Line: // GitHub takes columns only within one line
			place += fmt.Sprintf(",endLine=%d", problem.EndLine)
		case problem.EndLine > 0:
			place += fmt.Sprintf(",col=%d,endLine=%d,endColumn=%d", problem.Column, problem.EndLine, problem.EndColumn)
		case problem.Column > 0:
			place += fmt.Sprintf(",col=%d", problem.Column)
		}
		// The log shows only the message, so that names the place too.
		headline := fmt.Sprintf("%s:%d: %s", path, problem.Line, problem.Message)
		message := term.Plain(headline) + "\n" + term.Plain(problem.Advice(dir))
		fmt.Fprintf(out, "::%s %s,title=%s::%s\n",
			problem.Severity, place, githubProperty.Replace(problem.Code), githubMessage.Replace(message))
	}
	// GitHub shows few notices, so the totals and all gaps share one.
	lines := append([]string{r.totals() + "."}, r.hints()...)
	for _, gap := range r.NotCovered {
		lines = append(lines, "Not covered: "+term.Plain(gap.Sentence(dir)))
	}
	fmt.Fprintf(out, "::notice title=oduit-ls check::%s\n", githubMessage.Replace(strings.Join(lines, "\n")))
}
