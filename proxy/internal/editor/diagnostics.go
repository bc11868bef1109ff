package editor

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/runlog"
	"oduit-ls/runtime/odools"
	"oduit-ls/runtime/rpc"
)

// DiagnosticsParams is LSP's publishDiagnostics with the list left raw.
type DiagnosticsParams struct {
	URI         string         `json:"uri"`
	Version     *int           `json:"version,omitzero"`
	Diagnostics jsontext.Value `json:"diagnostics"`
}

// diagnostics joins OdooLS's with check-addon's and the last run's, since a file has one list.
type diagnostics struct {
	session *Session

	mu       sync.Mutex
	semantic map[string]DiagnosticsParams
	ofCheck  map[string]checked
	ofRun    workspace.RunProblems
}

type checked struct {
	version int
	found   []diagnostic
}

type diagnostic struct {
	Range    protocol.Range              `json:"range"`
	Severity protocol.DiagnosticSeverity `json:"severity"`
	Code     string                      `json:"code,omitzero"`
	Source   string                      `json:"source"`
	Message  string                      `json:"message"`
}

func (d *diagnostics) Diagnosed(path string, buffer *odools.Buffer, found []byte) {
	const maxDiagnostics = 1000
	params := DiagnosticsParams{Diagnostics: bound("", found, maxDiagnostics)}
	if buffer != nil {
		params.Version = &buffer.Version
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.semantic[path] = params
	if d.publish(path); string(found) == "[]" {
		delete(d.semantic, path)
	}
}

func (d *diagnostics) checked(path string, version int, found []diagnostic) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.ofCheck[path]
	if len(found)+len(before.found) == 0 || version == before.version && slices.Equal(found, before.found) {
		return
	}
	d.ofCheck[path] = checked{version, found}
	if d.publish(path); len(found) == 0 {
		delete(d.ofCheck, path)
	}
}

// keepChecked withdraws what was found in the files that have been closed.
func (d *diagnostics) keepChecked(open odools.View) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for path := range d.ofCheck {
		if _, still := open[path]; !still {
			delete(d.ofCheck, path)
			d.publish(path)
		}
	}
}

func (d *diagnostics) ran(problems workspace.RunProblems) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.ofRun
	d.ofRun = problems
	for path := range before {
		if problems[path] == nil {
			d.publish(path)
		}
	}
	for path := range problems {
		d.publish(path)
	}
}

func (d *diagnostics) publish(path string) {
	if !d.session.allows(diagnosticsFeature) {
		return
	}
	params := d.semantic[path]
	if ours, has := d.ofCheck[path]; has || params.Diagnostics == nil || d.ofRun[path] != nil {
		var theirs []jsontext.Value
		_ = json.Unmarshal(params.Diagnostics, &theirs) // there may be none
		all := slices.Clone(theirs)
		for _, found := range ours.found {
			if !doubles(found, theirs) {
				all = append(all, rpc.Encode(found))
			}
		}
		for _, problem := range d.ofRun[path] {
			all = append(all, rpc.Encode(diagnosticOfRun(problem)))
		}
		// An editor drops a list that is for an older text.
		if has && (params.Version == nil || *params.Version < ours.version) {
			params.Version = &ours.version
		}
		params.Diagnostics = rpc.Encode(all)
	}
	params.URI = uri.File(path).String()
	if spelling, ok := d.session.uriOf.Load(path); ok {
		params.URI = spelling.(string)
	}
	d.session.peer.NotifyLatest(params.URI, protocol.MethodTextDocumentPublishDiagnostics, rpc.Encode(params))
}

func onLine(number int, grave bool) diagnostic {
	// LSP takes a character past the end of a line for its end.
	line := uint32(max(number-1, 0))
	d := diagnostic{Range: protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line, Character: 1000}}, Severity: protocol.DiagnosticSeverityWarning}
	if grave {
		d.Severity = protocol.DiagnosticSeverityError
	}
	return d
}

func diagnosticOfRun(problem runlog.Problem) diagnostic {
	d := onLine(problem.Line, problem.Severity == runlog.Error)
	problem.File = ""
	d.Source, d.Message = "odoo", problem.String()
	return d
}
