package changes

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"oduit-ls/extensions/checks"
	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/runtime/term"
)

// Print writes for people what a rename changes, and what it leaves. With all, it lists the harmless places too.
func (r *Renaming) Print(p checks.Printer, all bool) {
	list := func(heading string, places []Place) {
		if len(places) > 0 {
			fmt.Fprintln(p.Out, p.Colours.Bold(heading))
		}
		for _, place := range places {
			fmt.Fprintf(p.Out, "%s:%d:%d: %s %s\n", term.Plain(checks.RelativeTo(p.Dir, place.Path)), place.Line, place.Column,
				term.Plain(place.Text), p.Colours.Faint("["+place.Reason+"]"))
		}
	}
	list("Changed because nothing else has the name. Take back any that is a key of another program:", r.Inferred)
	const mostHarmless = 30
	if harmless := r.Left[r.LookCount:]; all || len(harmless) <= mostHarmless {
		list("Left, since they seem to mean something else:", harmless)
	} else {
		fmt.Fprintf(p.Out, "%d further places seem to mean something else. --all lists them.\n", len(harmless))
	}
	list("Left for you to look at:", r.Left[:r.LookCount])
	for _, record := range r.InDatabase {
		fmt.Fprintln(p.Out, term.Plain(fmt.Sprintf("In the database, the %s of %s %d has the old name. %s", record.Field, record.Model, record.ID, record.XMLID)))
	}
	verb := "Would rename"
	if r.Written {
		verb = "Renamed"
	}
	fmt.Fprintf(p.Out, "%s %s in %s, and %d left to look at.\n", verb, checks.Count(r.ChangedCount, "place"), checks.Count(len(r.Files), "file"), r.LookCount)
	for _, script := range r.Migrations {
		fmt.Fprintf(p.Out, "%s goes from version %s to %s, with %s.\n", script.Module, script.From, script.To, term.Plain(checks.RelativeTo(p.Dir, script.Path)))
	}
	for _, note := range r.Notes {
		fmt.Fprintln(p.Out, term.Plain(note))
	}
	p.Gaps(r.NotSearched)
	if !r.Written {
		fmt.Fprintln(p.Out, p.Colours.Bold("Next:"), "nothing was written; --write applies it.")
	}
}

type section struct {
	heading  string
	problems []checks.Problem
}

func (r *Review) sections() []section {
	return []section{{"New problems", r.Problems}, {"Data", r.Data}, {"Wider access", r.Access}}
}

func (r *Review) totals() string {
	if len(r.Changed) == 0 {
		return "No addon has changed in more than comments and formatting"
	}
	return fmt.Sprintf("%s, %s in the change to %s",
		checks.Count(r.Errors, "error"), checks.Count(r.Warnings, "warning"), checks.Count(len(r.Changed), "addon"))
}

func (r *Review) against() string { return fmt.Sprintf("%s (%.10s)", r.Base.Revision, r.Base.Commit) }

type step struct {
	label string
	names []string
}

func (r *Review) steps() []step {
	return []step{{"Update", r.Update}, {"Install", r.New}, {"Test tags", r.TestTags}}
}

// Print writes a review for a terminal.
func (r *Review) Print(p checks.Printer) {
	for _, part := range r.sections() {
		if len(part.problems) > 0 {
			fmt.Fprintln(p.Out, p.Colours.Bold(part.heading))
			p.Problems(&checks.Report{Problems: part.problems})
			fmt.Fprintln(p.Out)
		}
	}
	fmt.Fprintln(p.Out, r.totals(), "since", term.Plain(r.against()))
	for _, next := range r.steps() {
		if len(next.names) > 0 {
			fmt.Fprintln(p.Out, p.Colours.Bold(next.label+":"), term.Plain(strings.Join(next.names, ",")))
		}
	}
	p.Gaps(r.NotCovered)
}

// PrintMarkdown writes a review as a comment for a pull request. Paths are relative to dir.
func (r *Review) PrintMarkdown(out io.Writer, dir string) {
	parts := []string{"## oduit-ls review", r.totals() + " since " + markdown.Code(r.against()) + "."}
	for _, part := range r.sections() {
		table := markdown.NewTable("Severity", "Place", "Finding", "Remedy")
		for _, problem := range part.problems {
			place := fmt.Sprintf("%s:%d", filepath.ToSlash(checks.RelativeTo(dir, problem.Path)), problem.Line)
			table.Add(problem.Severity, markdown.Code(place), markdown.Text(problem.Message)+" "+markdown.Code(problem.Code), markdown.Text(problem.Advice(dir)))
		}
		if len(part.problems) > 0 {
			parts = append(parts, "### "+part.heading, table.String())
		}
	}
	for _, next := range r.steps() {
		if len(next.names) > 0 {
			parts = append(parts, "**"+next.label+":** "+markdown.Code(strings.Join(next.names, ",")))
		}
	}
	var gaps []string
	for _, gap := range r.NotCovered {
		gaps = append(gaps, "- "+markdown.Text(gap.Sentence(dir)))
	}
	fmt.Fprintln(out, markdown.Paragraphs(append(parts, "<details><summary>Not covered</summary>", strings.Join(gaps, "\n"), "</details>")...))
}
