// Package semantic holds the odools_* tools: questions about a position, for
// agents. Their fields are odools-mcp's. Paths are relative to a root, and
// lines and columns count code points from 1.
package semantic

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/workspace"
	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/odools"
	"oduit-ls/runtime/rpc"
)

// Prefix starts the name of each tool.
const Prefix = "odools_"

// coldPatience ends a wait for OdooLS before an MCP client's own minute does.
const coldPatience = 45 * time.Second

// Tool describes one tool.
type Tool struct {
	Name    string
	Summary string
	Input   func() *jsonschema.Schema
	Output  reflect.Type

	call func(ctx context.Context, c *call, arguments []byte) result
}

// Tools lists the tools.
var Tools = []Tool{
	define("status", "Say whether OdooLS is ready, and list the roots that locations refer to. It never starts OdooLS.", status),
	define("definition", "Find where the name at a position is defined, in every addon that contributes to it.", locate(odools.Definition)),
	define("declaration", "Find where the name at a position is first declared.", locate(odools.Declaration)),
	define("references", "Find the uses of the name at a position, its declaration included.", locate(odools.References)),
	define("hover", "Give the type and documentation of the name at a position in a Python or XML file.", hover),
	define("file_diagnostics", "Give the problems that OdooLS finds in a file as it is on disk now.", fileDiagnostics),
}

type result interface{ header() *Header }

// Header is what every result carries.
type Header struct {
	Engine           string       `json:"engine"`
	Version          string       `json:"version" jsonschema:"Of the OdooLS that runs, else of the pinned one."`
	Channel          string       `json:"channel"`
	PositionEncoding string       `json:"positionEncoding" jsonschema:"Between oduit-ls and OdooLS. Columns here count code points."`
	Snippets         bool         `json:"snippets" jsonschema:"Whether the result may quote source text."`
	State            odools.State `json:"state"`

	failed bool
}

func (h *Header) header() *Header { return h }

// Timing is set on a call that found OdooLS not yet ready.
type Timing struct {
	ColdStart         bool  `json:"coldStart,omitzero"`
	StartupDurationMs int64 `json:"startupDurationMs,omitzero" jsonschema:"How long the call took."`
}

// call is one use of a tool.
type call struct {
	Scope
	space   *workspace.Workspace
	started time.Time
	cold    bool
}

// define gives the tool the reason why its arguments were refused, if they
// were, since each tool has its own shape of failure.
func define[In any, Out result](name, summary string, run func(context.Context, *call, In, error) Out) Tool {
	return Tool{
		Name: Prefix + name, Summary: summary, Input: op.InputSchemaFor[In], Output: reflect.TypeFor[Out]().Elem(),
		call: func(ctx context.Context, c *call, arguments []byte) result {
			var input In
			err := op.DecodeInput(arguments, &input)
			if err != nil {
				err = odools.Errorf("INVALID_ARGUMENTS", "%v", err)
			} else if failure := c.discoveryError(); failure != nil && name != "status" {
				err = failure
			}
			return run(ctx, c, input, err)
		},
	}
}

// Call runs a tool and returns its result, which is also how it fails.
func (t Tool) Call(ctx context.Context, space *workspace.Workspace, scope Scope, arguments []byte) (payload any, failed bool) {
	c := &call{Scope: scope, space: space, started: time.Now(), cold: !space.OdooLS().Status().Answering()}
	answer := t.call(ctx, c, arguments)
	server, header := space.OdooLS().Status(), answer.header()
	header.Version, header.State = cmp.Or(server.Version, odools.PinnedVersion), c.state(server)
	header.Engine, header.Channel, header.PositionEncoding = "OdooLS", managed.Channel(header.Version), "utf-16"
	return answer, header.failed
}

// state does not wait for a start to fail where there is no project.
func (c *call) state(server odools.Status) odools.State {
	if _, err := c.space.Project(); err != nil {
		return odools.Failed
	}
	return server.State
}

func (c *call) timing() Timing {
	if !c.cold {
		return Timing{}
	}
	return Timing{ColdStart: true, StartupDurationMs: time.Since(c.started).Milliseconds()}
}

// ask waits for an answer as long as an agent can.
func (c *call) ask(ctx context.Context, question workspace.Question) (workspace.Answer, error) {
	patience := coldPatience
	ctx, cancel := context.WithDeadline(ctx, c.started.Add(patience))
	defer cancel()
	wait := c.space.Ask(question)
	if timeout := time.Duration(c.RequestTimeoutMs) * time.Millisecond; timeout > 0 && timeout < patience && !c.cold {
		patience = timeout
		// Time that OdooLS spends restarting after a change on disk is not the request's.
		defer time.AfterFunc(timeout, func() {
			if c.space.OdooLS().Status().Answering() {
				cancel()
			}
		}).Stop()
	}
	answer, err := wait(ctx)
	switch {
	case err == nil || !errors.Is(err, ctx.Err()):
		return answer, err
	case c.space.OdooLS().Status().Starting():
		return answer, odools.Errorf("ODOOLS_INDEXING", "OdooLS is still indexing, and the source index cannot answer this; ask again shortly")
	}
	return answer, odools.Errorf("ODOOLS_REQUEST_TIMEOUT", "OdooLS did not answer within %v", patience)
}

// fail marks the result as an error and returns its error field.
func (h *Header) fail(err error) ErrorField {
	h.failed = true
	if failure, ok := errors.AsType[*DiscoveryError](err); ok {
		return rpc.Encode(failure)
	}
	return rpc.Encode("Error: " + err.Error())
}
