package editor

import (
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"oduit-ls/extensions/checks"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/buildinfo"
	"oduit-ls/runtime/odools"
)

// checker keeps check-addon's diagnostics up with an editor's open files. What
// is typed during one check is gathered into the next.
type checker struct {
	diagnostics *diagnostics

	mu           sync.Mutex
	view         odools.View
	edited       string
	due, running bool
}

// othersDelay is how long the typing must pause before the other open files are checked.
const othersDelay = 200 * time.Millisecond

func (c *checker) show(view odools.View, edited string) {
	c.mu.Lock()
	c.view, c.edited = view, edited
	c.mu.Unlock()
	c.stir()
}

func (c *checker) stir() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.due = true; !c.running {
		c.running = true
		go c.run()
	}
}

// next is false once nothing is due, and then the run must end.
func (c *checker) next() (odools.View, string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running, c.due = c.due, false
	return c.view, c.edited, c.running
}

func (c *checker) interrupted() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.due
}

func (c *checker) run() {
	for view, edited, due := c.next(); due; view, edited, due = c.next() {
		c.diagnostics.keepChecked(view)
		if _, open := view[edited]; open {
			c.check(view, edited)
		}
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(view)), func(path string) bool { return path == edited })
		const step = 5 * time.Millisecond
		for waited := time.Duration(0); len(others) > 0 && waited < othersDelay && !c.interrupted(); waited += step {
			time.Sleep(step)
		}
		if len(others) > 0 && !c.interrupted() {
			c.check(view, others...)
		}
	}
}

func (c *checker) check(view odools.View, paths ...string) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a check failed", "paths", paths, "cause", cause)
		}
	}()
	found := checks.Files(c.diagnostics.session.workspace.Evidence(view), paths)
	for _, path := range paths {
		mapper := text.NewMapper([]byte(view[path].Text))
		var all []diagnostic
		for _, problem := range found[path] {
			all = append(all, diagnosticOfCheck(problem, mapper))
		}
		c.diagnostics.checked(path, view[path].Version, all)
	}
}

func diagnosticOfCheck(problem check.Problem, mapper *text.Mapper) diagnostic {
	d := onLine(problem.Line, problem.Severity == check.Error)
	d.Source, d.Code, d.Message = buildinfo.Name, problem.Code, problem.Message+". "+problem.Remedy
	if problem.Span.Start < problem.Span.End {
		d.Range = rangeOf(mapper, problem.Span)
	}
	return d
}

// doubles reports whether one of OdooLS's diagnostics is an error or a warning on the same text.
func doubles(ours diagnostic, theirs []jsontext.Value) bool {
	return slices.ContainsFunc(theirs, func(raw jsontext.Value) bool {
		var other struct {
			Range    protocol.Range              `json:"range"`
			Severity protocol.DiagnosticSeverity `json:"severity"`
		}
		before := func(a, b protocol.Position) bool {
			return a.Line < b.Line || a.Line == b.Line && a.Character < b.Character
		}
		return json.Unmarshal(raw, &other) == nil && other.Severity <= protocol.DiagnosticSeverityWarning &&
			other.Range.Start.Line == ours.Range.Start.Line && !before(other.Range.End, ours.Range.Start) && !before(ours.Range.End, other.Range.Start)
	})
}
