package data

import (
	"fmt"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/text"
)

// finding is a fault that one look finds for two rules: the one about what Odoo refuses, and the one about what it
// silently drops or misreads.
type finding struct {
	at              text.Span
	message, remedy string
	silent          bool
	tolerated       bool // it is a warning of the rule about what Odoo refuses
	fix             edit.Fix
	// wrong may be a slip for one of known.
	wrong string
	known []string
	// written is where wrong stands, if a fix can write another name there.
	written text.Span
}

// findings collects them for a file.
type findings struct {
	*check.Pass
	all []*finding
}

func (f *findings) refuse(at text.Span, format string, args ...any) *finding {
	f.all = append(f.all, &finding{at: at, message: fmt.Sprintf(format, args...)})
	return f.all[len(f.all)-1]
}

func (f *findings) ignore(at text.Span, format string, args ...any) *finding {
	found := f.refuse(at, format, args...)
	found.silent = true
	return found
}

func (f *finding) mend(remedy string) *finding {
	f.remedy = remedy
	return f
}

func (f *finding) offer(title string, safe bool, edits ...edit.Edit) *finding {
	f.fix = edit.Fix{Title: title, Safe: safe, Edits: edits}
	return f
}

func (f *finding) report(p *check.Pass) *check.Report {
	report := p.Report(f.at, "%s", f.message).WarningIf(f.tolerated).Remedy(f.remedy).Fix(f.fix)
	if f.known != nil {
		report.Nearest(f.wrong, f.written, func() []string { return f.known })
	}
	return report
}

// findingsOf looks at all the values of the pass's file.
var findingsOf = check.PerFile(func(p *check.Pass) []*finding {
	found := &findings{Pass: p}
	for _, e := range entriesOf(p) {
		if e.origin != inRow {
			found.inEntry(e)
		}
	}
	found.inAttributes()
	return found.all
})

// reportFindings makes the hook of one of the two rules.
func reportFindings(silent bool) func(*check.Pass) {
	return func(p *check.Pass) {
		if p.File.Role != check.Data {
			return
		}
		for _, found := range findingsOf(p) {
			if found.silent == silent {
				found.report(p)
			}
		}
	}
}

// spanOf narrows a span to the first place in it where a word is written. It is empty if there is none.
func spanOf(p *check.Pass, word string, within text.Span) text.Span {
	at := strings.Index(p.File.Written(within), word)
	if at < 0 {
		return text.Span{}
	}
	return text.Span{Start: within.Start + int32(at), End: within.Start + int32(at+len(word))}
}
