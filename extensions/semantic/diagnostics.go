package semantic

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/workspace"
	"oduit-ls/runtime/odools"
)

const (
	maxDiagnostics  = 100
	maxMessageUnits = 4096
	// validationPatience covers the second that OdooLS may put validation off by.
	validationPatience = 2500 * time.Millisecond
	limitation         = "OdooLS reports when it chooses to, so an empty list does not prove that the file is sound."
)

// DiagnosticsInput asks about a file.
type DiagnosticsInput struct {
	File
	WaitMs int `json:"waitMs" min:"0" max:"30000" jsonschema:"How long to wait for OdooLS to report on the file's present text."`
}

// Diagnostics is the result of file_diagnostics.
type Diagnostics struct {
	Header
	Source           op.Source    `json:"source,omitzero"`
	Status           string       `json:"status" jsonschema:"received, stale (only the syntax was checked), not_received, timed_out or unavailable."`
	Received         bool         `json:"received"`
	DocumentVersion  *int         `json:"documentVersion"`
	PublishedVersion *int         `json:"publishedVersion"`
	Freshness        string       `json:"freshness" jsonschema:"version_matched, unversioned_uncertain or unknown."`
	Diagnostics      []Diagnostic `json:"diagnostics"`
	Truncated        bool         `json:"truncated"`
	TimedOut         bool         `json:"timedOut"`
	PositionBase     int          `json:"positionBase" jsonschema:"Always 0: these ranges are LSP's, in UTF-16 units."`
	Transport        string       `json:"transport"`
	Clean            *bool        `json:"clean" jsonschema:"Always null; see limitation."`
	Limitation       string       `json:"limitation"`
	Error            ErrorField   `json:"error" jsonschema:"Text or null; an object where discovery failed."`
	ColdStart        bool         `json:"coldStart"`
	StartupDuration  int64        `json:"startupDurationMs,omitzero"`
}

// Diagnostic is one problem.
type Diagnostic struct {
	Range    protocol.Range `json:"range"`
	Message  string         `json:"message"`
	Severity int            `json:"severity,omitzero" jsonschema:"1 error, 2 warning, 3 information, 4 hint."`
	Code     jsontext.Value `json:"code,omitzero"`
}

func fileDiagnostics(ctx context.Context, c *call, input DiagnosticsInput, err error) *Diagnostics {
	result := &Diagnostics{Status: "not_received", Freshness: "unknown", Transport: "publishDiagnostics", Limitation: limitation}
	if err == nil {
		err = result.find(ctx, c, input)
	}
	if err != nil {
		result.Status, result.Error = "unavailable", result.fail(err)
	}
	return result
}

func (d *Diagnostics) find(ctx context.Context, c *call, input DiagnosticsInput) error {
	path, content, err := input.read(c.roots())
	if err != nil || !odools.Reads(path) {
		return err
	}
	// The agent holds the file open like an editor, or a real one's unsaved text
	// could take its place before OdooLS has validated it.
	view := odools.View{path: {Text: string(content)}}
	holder := c.space.OdooLS().Attach(deaf{})
	defer holder.Detach()
	holder.Update(view, path)
	// Its answer shows that OdooLS has got as far as this text.
	_, err = c.ask(ctx, workspace.Question{
		Method: odools.Hover, Path: path, View: view,
		Params: func(uri string) []byte { return odools.PositionParams(odools.Hover, uri, 0, 0) },
	})
	timing := c.timing()
	if d.ColdStart, d.StartupDuration = timing.ColdStart, timing.StartupDurationMs; err != nil {
		return err
	}

	wait := time.Duration(input.WaitMs) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, min(max(wait, validationPatience), time.Until(c.started.Add(coldPatience+10*time.Second))))
	defer cancel()
	for {
		report, next := c.space.OdooLS().Reported(path, view[path].Text)
		if report != nil && report.Complete || report == nil && wait == 0 {
			return d.fill(report)
		}
		select {
		case <-next:
		case <-ctx.Done():
			if d.TimedOut = wait > 0; d.TimedOut {
				d.Status = "timed_out"
			}
			return d.fill(report)
		}
	}
}

func (d *Diagnostics) fill(report *odools.Report) error {
	if report == nil {
		return nil
	}
	d.Source, d.Received, d.Status, d.Freshness = op.FromOdooLS, true, "received", "unversioned_uncertain"
	if !report.Complete {
		d.Status = "stale"
	}
	if report.Version > 0 {
		d.Freshness, d.DocumentVersion, d.PublishedVersion = "version_matched", &report.Version, &report.Version
	}
	if err := json.Unmarshal(report.Diagnostics, &d.Diagnostics); err != nil {
		return err
	}
	d.Truncated = len(d.Diagnostics) > maxDiagnostics
	d.Diagnostics = d.Diagnostics[:min(len(d.Diagnostics), maxDiagnostics)]
	for i := range d.Diagnostics {
		message, truncated := cut(d.Diagnostics[i].Message, maxMessageUnits)
		d.Diagnostics[i].Message, d.Truncated = message, d.Truncated || truncated
	}
	return nil
}

type deaf struct{}

func (deaf) StatusChanged(odools.Status)              {}
func (deaf) Diagnosed(string, *odools.Buffer, []byte) {}
