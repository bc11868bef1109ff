package editor

import (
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

// diagnostics joins OdooLS's with the last run's, since a file has one list.
type diagnostics struct {
	session *Session

	mu       sync.Mutex
	semantic map[string]DiagnosticsParams
	ofRun    workspace.RunProblems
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
	if params.Diagnostics == nil || d.ofRun[path] != nil {
		var all []jsontext.Value
		_ = json.Unmarshal(params.Diagnostics, &all) // there may be none
		for _, problem := range d.ofRun[path] {
			all = append(all, diagnosticOf(problem))
		}
		params.Diagnostics = rpc.Encode(all)
	}
	params.URI = uri.File(path).String()
	if spelling, ok := d.session.uriOf.Load(path); ok {
		params.URI = spelling.(string)
	}
	d.session.peer.NotifyLatest(params.URI, protocol.MethodTextDocumentPublishDiagnostics, rpc.Encode(params))
}

func diagnosticOf(problem runlog.Problem) jsontext.Value {
	// LSP takes a character past the end of a line for its end.
	line, severity := uint32(max(problem.Line-1, 0)), protocol.DiagnosticSeverityWarning
	if problem.Severity == runlog.Error {
		severity = protocol.DiagnosticSeverityError
	}
	problem.File = ""
	return rpc.Encode(struct {
		Range    protocol.Range              `json:"range"`
		Severity protocol.DiagnosticSeverity `json:"severity"`
		Source   string                      `json:"source"`
		Message  string                      `json:"message"`
	}{protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line, Character: 1000}}, severity, "odoo", problem.String()})
}
