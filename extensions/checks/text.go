package checks

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/term"
)

// RelativeTo leaves a path outside dir whole.
func RelativeTo(dir, path string) string {
	for _, base := range []string{dir, paths.Real(dir)} {
		if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// Count words a number of things.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, endsInY := strings.CutSuffix(noun, "y"); endsInY {
		noun = stem + "ie"
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// Printer writes answers for people.
type Printer struct {
	Out     io.Writer
	Dir     string // paths are shown from here
	Colours term.Palette
	// Excerptless is set for problems in texts that are not on disk.
	Excerptless bool
}

// Report writes each problem in the form that editors follow to a line, and with that line as it is on disk.
func (p Printer) Report(report *Report) {
	p.Problems(report)
	p.summary(report)
}

// Problems writes those of a report, without its totals.
func (p Printer) Problems(report *Report) {
	files := map[string]*text.Mapper{}
	for _, problem := range report.Problems {
		if files[problem.Path] == nil {
			src, _ := text.ReadFile(problem.Path) // a file that cannot be read has no line to show
			files[problem.Path] = text.NewMapper(src)
		}
		place := fmt.Sprintf("%s:%d:%d:", RelativeTo(p.Dir, problem.Path), problem.Line, max(problem.Column, 1))
		fmt.Fprintln(p.Out, p.Colours.Bold(place), p.Colours.Status(problem.Severity, problem.Severity+":"),
			term.Plain(problem.Message), p.Colours.Faint("["+problem.Code+"]"))
		if !p.Excerptless {
			p.sourceLine(problem, files[problem.Path].LineText(problem.Line))
		}
		if problem.Stops == check.StopsUse {
			fmt.Fprintln(p.Out, "    The addon installs, and this fails when it is used.")
		}
		fmt.Fprintln(p.Out, "   ", term.Plain(problem.Advice(p.Dir)))
		if len(problem.Fixes) > 0 {
			fmt.Fprintln(p.Out, "   ", p.Colours.Faint(labelOf(problem.Fixes[0].Safe)+": "+problem.Fixes[0].Title))
		}
	}
}

func labelOf(safe bool) string {
	if safe {
		return "Fix"
	}
	return "Unsafe fix"
}

func (p Printer) sourceLine(problem Problem, line []byte) {
	marksText := problem.EndLine > 0
	if isOfWholeFile := !marksText && problem.Line <= 1 && problem.Column <= 1; isOfWholeFile || len(line) == 0 {
		return
	}
	start := max(problem.Column, 1) - 1
	end := start + 1
	if problem.EndLine > problem.Line {
		end = len(line)
	} else if marksText {
		end = problem.EndColumn - 1
	}
	shown, number := excerptOf(line, start, end), fmt.Sprint(problem.Line)
	fmt.Fprintln(p.Out, "   ", p.Colours.Faint(number+" |"), shown.text)
	if problem.Column > 0 {
		marker := p.Colours.Status(problem.Severity, strings.Repeat("^", shown.markWidth))
		gutter := p.Colours.Faint(strings.Repeat(" ", len(number)) + " |")
		fmt.Fprintln(p.Out, "   ", gutter, strings.Repeat(" ", shown.markOffset)+marker)
	}
}

func (p Printer) summary(report *Report) {
	status := "ok"
	if len(report.Problems) > 0 {
		status = report.Problems[0].Severity
	}
	fmt.Fprintln(p.Out, p.Colours.Status(status, report.totals()))
	for _, hint := range report.hints() {
		fmt.Fprintln(p.Out, hint)
	}
	p.Gaps(report.NotCovered)
	if !report.OK {
		const advice = "mend the first error and check again, since others may follow from it."
		fmt.Fprintln(p.Out, p.Colours.Bold("Next:"), advice)
	}
}

// Gaps writes what an answer does not cover.
func (p Printer) Gaps(gaps []Gap) {
	for _, gap := range gaps {
		fmt.Fprintln(p.Out, p.Colours.Faint("Not covered:"), term.Plain(gap.Sentence(p.Dir)))
	}
}

func (r *Report) totals() string {
	return fmt.Sprintf("%s, %s in %s",
		Count(r.Errors, "error"), Count(r.Warnings, "warning"), Count(len(r.Modules), "addon"))
}

// hints are the sentences that say which flags would help.
func (r *Report) hints() (hints []string) {
	switch safe, unsafe := r.Fixable, r.UnsafeFixable; {
	case safe > 0 && unsafe > 0:
		hints = append(hints,
			fmt.Sprintf("--fix would mend %s, and %d more with --unsafe-fixes.", Count(safe, "problem"), unsafe))
	case safe > 0:
		hints = append(hints, fmt.Sprintf("--fix would mend %s.", Count(safe, "problem")))
	case unsafe > 0:
		hints = append(hints, fmt.Sprintf("--fix --unsafe-fixes would mend %s.", Count(unsafe, "problem")))
	}
	if r.Baseline != nil && r.Baseline.Stale > 0 {
		stale := Count(r.Baseline.Stale, "entry")
		hints = append(hints, "The baseline has "+stale+" whose problem no longer occurs; --write-baseline renews it.")
	}
	return hints
}

// Fixing writes what was fixed, and then what remains.
func (p Printer) Fixing(fixing *Fixing) {
	for _, fixed := range fixing.Fixed {
		label := "fixed:"
		if !fixed.Safe {
			label = "guessed:"
		}
		p.outcome(fixed, p.Colours.Status("ok", label), fixed.Title)
	}
	p.refusals(fixing)
	p.Problems(&fixing.Report)
	p.fixTotals(fixing)
	p.summary(&fixing.Report)
}

// FixSummary is Fixing without the lists, for beside a diff or a report in another format.
func (p Printer) FixSummary(fixing *Fixing) {
	p.refusals(fixing)
	p.fixTotals(fixing)
	if !fixing.DryRun {
		return
	}
	fmt.Fprintln(p.Out, "That would leave", fixing.totals()+".")
	for _, hint := range fixing.hints() {
		fmt.Fprintln(p.Out, hint)
	}
	p.Gaps(fixing.NotCovered)
}

func (p Printer) refusals(fixing *Fixing) {
	for _, refused := range fixing.Refused {
		p.outcome(refused, p.Colours.Status("warning", "not fixed:"), refused.Title+": "+refused.Cause)
	}
}

func (p Printer) outcome(outcome FixOutcome, label, sentence string) {
	place := fmt.Sprintf("%s:%d:", RelativeTo(p.Dir, outcome.Path), outcome.Line)
	fmt.Fprintln(p.Out, p.Colours.Bold(place), label, term.Plain(sentence), p.Colours.Faint("["+outcome.Code+"]"))
}

func (p Printer) fixTotals(fixing *Fixing) {
	verb := "Fixed"
	if fixing.DryRun {
		verb = "Would fix"
	}
	fmt.Fprintf(p.Out, "%s %s in %s.\n", verb, Count(fixing.FixedCount, "problem"), Count(fixing.FileCount, "file"))
}

// BaselineWriting says what a baseline now holds.
func (p Printer) BaselineWriting(writing *BaselineWriting) {
	fmt.Fprintf(p.Out, "%s has %s: %d added, %d removed since they no longer occur, %d kept for what was not checked.\n",
		term.Plain(RelativeTo(p.Dir, writing.Path)), Count(writing.Entries, "entry"),
		writing.Added, writing.Removed, writing.Kept)
	p.Gaps(writing.NotCovered)
}
