package files

import (
	"fmt"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
	"oduit-ls/odoo/text"
)

// checkNewerForms reports syntax that the project's Python lacks, or may lack if its version is not known.
func checkNewerForms(p *check.Pass) {
	for _, use := range p.File.Python().Newer {
		if use.Form == ast.BareExceptions {
			checkBareExceptions(p, use)
			continue
		}
		report := reportIfLacking(p, use)
		if report == nil {
			continue
		}
		remedy := fmt.Sprintf("Write it another way, or run Odoo on Python 3.%d or later.", use.Since)
		if use.Form == ast.OwnQuoteInField {
			remedy = "Use the other kind of quote between the braces, or compute the value before the string."
			offerOtherQuote(p, report, use)
		}
		if p.Project.PythonMinor == 0 {
			remedy += " The version of the project's Python is not known; python_bin in .oduit.toml can tell it."
		}
		report.Remedy(remedy).WarningIf(p.Project.PythonMinor == 0)
	}
}

// reportIfLacking returns nil if the project's Python is sure to take the form.
func reportIfLacking(p *check.Pass, use ast.FormUse) *check.Report {
	known, oldest := p.Project.PythonMinor, oldestPython(p)
	switch {
	case known != 0 && known < use.Since:
		return p.Report(use.Span, "%s needs Python 3.%d, and the project has 3.%d", use.Name, use.Since, known)
	case known == 0 && oldest < use.Since:
		return p.Report(use.Span, "%s needs Python 3.%d, and this Odoo also runs on 3.%d", use.Name, use.Since, oldest)
	}
	return nil
}

// oldestPython is the minor version of the oldest Python that the project's Odoo runs on.
func oldestPython(p *check.Pass) int {
	switch {
	case p.Project.OldestPythonMinor != 0:
		return p.Project.OldestPythonMinor
	case p.On(series.NeedsPython310):
		return 10
	case p.On(series.NeedsPython37):
		return 7
	}
	return 6
}

// offerOtherQuote swaps the quotes in a field whose strings are all plain and have the same quote.
func offerOtherQuote(p *check.Pass, report *check.Report, use ast.FormUse) {
	written := p.File.Written(use.Span)
	own, other := `"`, `'`
	if !strings.Contains(written, own) {
		own, other = other, own
	}
	isPlain := !strings.ContainsAny(written, other+"\\{\r\n") && !strings.Contains(written, own+own+own)
	if use.Node != nil && isPlain {
		swapped := strings.ReplaceAll(written, own, other)
		report.SafeFix("Use "+other+" between the braces", fix.Replace(use.Span, swapped))
	}
}

// checkBareExceptions is for `except A, B:`. It is an error even if the Python is not known, since it is far more
// often left over from Python 2 than written for 3.14.
func checkBareExceptions(p *check.Pass, use ast.FormUse) {
	name, comma := python2Target(p, use.Node.(*ast.Tuple))
	if name == "" {
		if report := reportIfLacking(p, use); report != nil {
			brackets := []edit.Edit{fix.Insert(use.Span.Start, "("), fix.Insert(use.Span.End, ")")}
			report.Remedy("Put the exceptions in brackets. To name the one that was caught, write `as` for the comma.").
				SafeFix("Put the exceptions in brackets", brackets...)
		}
		return
	}
	isValid := p.Project.PythonMinor >= use.Since
	report := p.Report(use.Span, "a comma before %s is Python 2's way to name the exception", name).
		Remedy(fmt.Sprintf("Write `as %s`. If %s is a second exception, put both in brackets.", name, name)).
		WarningIf(isValid)
	if report.Hidden() {
		return
	}
	// A name that the module binds may well be an exception, such as the timeout of socket.
	table := tableOf(p)
	isSure := !isValid && table.Module.Bindings(name) == nil && len(table.Stars) == 0
	report.Fix(edit.Fix{Title: "Write as " + name, Safe: isSure, Edits: []edit.Edit{fix.Replace(comma, " as ")}})
}

// tableOf is for a migration script too, which facts.PythonFile is not.
var tableOf = check.PerFile(func(p *check.Pass) *names.Table { return names.Resolve(p.File.Python()) })

// python2Target gives the lower-case name in `except A, name:`, and the comma with its blanks. Else the name is empty.
func python2Target(p *check.Pass, exceptions *ast.Tuple) (name string, comma text.Span) {
	if len(exceptions.Elts) != 2 {
		return "", comma
	}
	second, isName := exceptions.Elts[1].(*ast.Name)
	if !isName || second.ID != strings.ToLower(second.ID) || second.Span.End != exceptions.Span.End {
		return "", comma
	}
	start := exceptions.Span.Start
	first := strings.TrimRight(p.File.Written(text.Span{Start: start, End: second.Span.Start}), ", \t\\\r\n")
	return second.ID, text.Span{Start: start + int32(len(first)), End: second.Span.Start}
}
