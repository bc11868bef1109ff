// Package backend serves one workspace over any number of connections, in the
// daemon or in a client's own process. A connection starts with a Hello, and
// then speaks LSP or the agent methods of this package.
package backend

import (
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/semantic"
	"oduit-ls/extensions/workspace"
	"oduit-ls/proxy/internal/editor"
	"oduit-ls/runtime/rpc"
)

// HelloMethod is the notification that carries a Hello.
const HelloMethod = "hello"

// Hello holds all that belongs to a connection and not to the project.
type Hello struct {
	Dir     string
	Environ []string

	Editor bool           // it will speak LSP
	Allow  []string       // of an editor
	Resume jsontext.Value `json:",omitzero"` // of an editor that was initialized by an earlier backend
	Scope  semantic.Scope // of an agent
}

// Backend is a workspace and its clients.
type Backend struct {
	Workspace *workspace.Workspace
	// Stop, if set, is what a client's request to stop does.
	Stop func()

	editors, agents atomic.Int32
}

// Serve returns when the connection has ended and nothing is left of it.
func (b *Backend) Serve(conn io.ReadWriteCloser) {
	// The margin is for what a client adds to a frame that it passes on.
	peer := rpc.NewPeer(conn, conn, rpc.MaxFrame+1<<20)
	c := &connection{backend: b, peer: peer}
	peer.Serve(c, peer.Send)
	if c.session != nil {
		c.session.Close()
		c.count.Add(-1)
	}
	peer.Close()
}

type session interface {
	rpc.Handler
	Close()
}

type connection struct {
	backend *Backend
	peer    *rpc.Peer
	session session // nil before the Hello
	count   *atomic.Int32
}

func (c *connection) Request(id jsonrpc2.ID, method string, params []byte) {
	if c.session == nil {
		c.peer.Reply(id, nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "a connection starts with hello"))
		return
	}
	c.session.Request(id, method, params)
}

func (c *connection) Notification(method string, params []byte) {
	if c.session != nil {
		c.session.Notification(method, params)
		return
	}
	var hello Hello
	if method != HelloMethod || json.Unmarshal(params, &hello) != nil {
		slog.Warn("a connection did not start with hello")
		return
	}
	caller := op.Caller{Dir: hello.Dir, Environ: hello.Environ}
	if hello.Editor {
		c.session = editor.NewSession(c.peer, c.backend.Workspace, caller, editor.Settings{Allow: hello.Allow, Resume: hello.Resume})
		c.count = &c.backend.editors
	} else {
		c.session = &agentSession{backend: c.backend, peer: c.peer, incoming: rpc.NewIncoming(c.peer), caller: caller, scope: hello.Scope}
		c.count = &c.backend.agents
	}
	c.count.Add(1)
}
