package rpc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
)

// maxOpenRequests bounds what one client can have under way.
const maxOpenRequests = 4096

// Work is the slow part of a request. It runs off the reading goroutine.
type Work func(ctx context.Context) ([]byte, error)

// Answer is the Work of a request whose answer is known already.
func Answer(result []byte, err error) Work {
	return func(context.Context) ([]byte, error) { return result, err }
}

// Incoming holds a peer's open requests, and answers each exactly once.
type Incoming struct {
	peer    *Peer
	running sync.WaitGroup

	mu   sync.Mutex
	open map[jsonrpc2.ID]*context.CancelFunc
}

// NewIncoming answers to peer.
func NewIncoming(peer *Peer) *Incoming {
	return &Incoming{peer: peer, open: map[jsonrpc2.ID]*context.CancelFunc{}}
}

// Accept runs prepare now, in the order of arrival, and its Work concurrently.
func (in *Incoming) Accept(id jsonrpc2.ID, prepare func() Work) {
	in.mu.Lock()
	if in.open[id] != nil || len(in.open) >= maxOpenRequests {
		in.mu.Unlock()
		in.peer.Reply(id, nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "this id is in use, or %d requests are open already", maxOpenRequests))
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	in.open[id] = &cancel
	in.mu.Unlock()

	var work Work
	if _, err := guarded(func() ([]byte, error) { work = prepare(); return nil, nil }); err != nil {
		work = Answer(nil, err)
	}
	in.running.Go(func() {
		defer cancel()
		result, err := guarded(func() ([]byte, error) { return work(ctx) })
		if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
			err = jsonrpc2.NewError(RequestFailed, err.Error())
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.open[id] == &cancel {
			delete(in.open, id)
			in.peer.Reply(id, result, err)
		}
	})
}

// guarded keeps one client's request from taking the backend from the others.
func guarded(run func() ([]byte, error)) (result []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a request panicked", "cause", cause, "stack", string(debug.Stack()))
			err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprint("internal error: ", cause))
		}
	}()
	return run()
}

// Cancel follows a cancellation: an open request is answered at once.
func (in *Incoming) Cancel(params []byte) {
	id := IDField(params)
	in.mu.Lock()
	defer in.mu.Unlock()
	if cancel := in.open[id]; cancel != nil {
		delete(in.open, id)
		(*cancel)()
		in.peer.Reply(id, nil, ErrCancelled)
	}
}

// Abandon cancels all that is open and waits for it to end.
func (in *Incoming) Abandon() {
	in.mu.Lock()
	for id, cancel := range in.open {
		delete(in.open, id)
		(*cancel)()
		in.peer.Reply(id, nil, ErrCancelled)
	}
	in.mu.Unlock()
	in.running.Wait()
}
