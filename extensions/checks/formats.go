package checks

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"oduit-ls/runtime/buildinfo"
	"oduit-ls/runtime/term"
)

func relativeTo(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Print writes the report for people, in the form that editors follow to a line.
func (r *Report) Print(out io.Writer, dir string, colours term.Palette) {
	for _, p := range r.Problems {
		place := fmt.Sprintf("%s:%d:%d:", relativeTo(dir, p.Path), p.Line, max(p.Column, 1))
		fmt.Fprintf(out, "%s %s %s %s\n    %s\n",
			colours.Bold(place), colours.Status(p.Severity, p.Severity+":"), term.Plain(p.Message), colours.Faint("["+p.Code+"]"), term.Plain(p.Remedy))
	}
	status := "ok"
	if len(r.Problems) > 0 {
		status = r.Problems[0].Severity
	}
	fmt.Fprintln(out, colours.Status(status, fmt.Sprintf("%s, %s in %s", count(r.Errors, "error"), count(r.Warnings, "warning"), count(len(r.Modules), "addon"))))
	for _, gap := range r.NotCovered {
		fmt.Fprintln(out, colours.Faint("Not covered:"), term.Plain(gap.sentence(dir)))
	}
	if !r.OK {
		fmt.Fprintln(out, colours.Bold("Next:"), "mend the first error and check again, since others may follow from it.")
	}
}

type sarifRule struct {
	ID string `json:"id"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitzero"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

// sarifNotice tells of the run itself, here of what it did not cover.
type sarifNotice struct {
	Kind    sarifRule    `json:"descriptor"`
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifInvocation struct {
	Successful bool          `json:"executionSuccessful"`
	Notices    []sarifNotice `json:"toolExecutionNotifications"`
}

type sarifResult struct {
	Rule      string           `json:"ruleId"`
	Level     string           `json:"level"`
	Message   sarifMessage     `json:"message"`
	Locations [1]sarifLocation `json:"locations"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

// In a SARIF message, square brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// PrintSARIF writes the report as SARIF 2.1.0, with paths relative to dir.
func (r *Report) PrintSARIF(out io.Writer, dir string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = buildinfo.Name, buildinfo.Version
	for _, p := range r.Problems {
		if !slices.Contains(driver.Rules, sarifRule{p.Code}) {
			driver.Rules = append(driver.Rules, sarifRule{p.Code})
		}
		result, path := sarifResult{Rule: p.Code, Level: p.Severity}, relativeTo(dir, p.Path)
		address := url.URL{Path: filepath.ToSlash(path)}
		if filepath.IsAbs(path) {
			address.Scheme = "file"
		}
		at := &result.Locations[0].Physical
		result.Message.Text, at.Artifact.URI, at.Region.Line, at.Region.Column = sarifText.Replace(p.Message+". "+p.Remedy), address.String(), p.Line, p.Column
		run.Results = append(run.Results, result)
	}
	invocation := sarifInvocation{Successful: true}
	for _, gap := range r.NotCovered {
		message := sarifMessage{sarifText.Replace("Not covered: " + gap.sentence(dir))}
		invocation.Notices = append(invocation.Notices, sarifNotice{sarifRule{gap.Code}, "note", message})
	}
	run.Invocations = []sarifInvocation{invocation}
	return json.MarshalWrite(out, struct {
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"2.1.0", []sarifRun{run}}, jsontext.WithIndent("  "))
}
