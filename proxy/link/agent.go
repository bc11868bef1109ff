package link

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/go-json-experiment/json"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/semantic"
	"oduit-ls/proxy/backend"
	"oduit-ls/runtime/rpc"
)

// Agent is a client that sees the disk. It connects at its first call, and
// again when its backend has gone or the configuration has changed.
type Agent struct {
	Dialer *Dialer
	Scope  semantic.Scope
	Manner op.Manner

	mu      sync.Mutex
	target  *Target
	current *agentConn
	closing sync.WaitGroup
}

type agentConn struct {
	peer  *rpc.Peer
	calls sync.WaitGroup
	lost  chan struct{}
}

// Operate runs an operation. Whatever happens, the outcome holds an envelope.
func (a *Agent) Operate(ctx context.Context, operation *op.Operation, arguments []byte, budget int) backend.Outcome {
	invocation := backend.Invocation{Name: operation.Name, Arguments: string(arguments), Budget: budget, Manner: a.Manner}
	outcome, err := a.invoke(ctx, backend.OperationMethod, invocation, operation.Safety == op.ReadOnly)
	if errors.Is(err, rpc.ErrClosed) {
		err = op.Fail("ProcessError", "the backend ended before it answered").Remedy("`oduit-ls daemon logs` may say why.")
	}
	if err != nil {
		return backend.OutcomeOf(operation.Refusal(err))
	}
	return outcome
}

// UseTool calls a tool of package semantic.
func (a *Agent) UseTool(ctx context.Context, name string, arguments []byte) (backend.Outcome, error) {
	return a.invoke(ctx, backend.ToolMethod, backend.Invocation{Name: name, Arguments: string(arguments)}, true)
}

// invoke asks a second time if the backend went away, where that is harmless.
func (a *Agent) invoke(ctx context.Context, method string, invocation backend.Invocation, repeatable bool) (outcome backend.Outcome, err error) {
	params := rpc.Encode(invocation)
	if len(params) > rpc.MaxFrame {
		return outcome, op.Usage("the arguments are over the limit of %d MiB", rpc.MaxFrame>>20)
	}
	result, err := a.call(ctx, method, params)
	if repeatable && errors.Is(err, rpc.ErrClosed) {
		result, err = a.call(ctx, method, params)
	}
	if err != nil {
		return outcome, err
	}
	return outcome, json.Unmarshal(result, &outcome)
}

func (a *Agent) call(ctx context.Context, method string, params []byte) ([]byte, error) {
	conn := a.acquire()
	defer conn.calls.Done()
	result, err := conn.peer.Call(ctx, method, params)
	if errors.Is(err, rpc.ErrClosed) {
		<-conn.lost
	}
	return result, err
}

func (a *Agent) acquire() *agentConn {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.target == nil {
		a.target = a.Dialer.Resolve()
	} else if next := a.target.Successor(); next != nil {
		a.target = next
		a.retire()
	}
	if a.current != nil {
		select {
		case <-a.current.lost:
			a.retire()
		default:
		}
	}
	if a.current == nil {
		stream := a.target.Connect(backend.Hello{Scope: a.Scope})
		conn := &agentConn{peer: rpc.NewPeer(stream, stream, math.MaxInt32), lost: make(chan struct{})}
		go func() {
			defer close(conn.lost)
			conn.peer.Serve(rpc.Deaf{Peer: conn.peer}, func([]byte) {})
		}()
		a.current = conn
	}
	a.current.calls.Add(1)
	return a.current
}

// retire closes the connection once its calls have their answers.
func (a *Agent) retire() {
	if conn := a.current; conn != nil {
		a.current = nil
		a.closing.Go(func() {
			conn.calls.Wait()
			conn.peer.Close()
			<-conn.lost
		})
	}
}

// Close waits for the calls under way.
func (a *Agent) Close() {
	a.mu.Lock()
	a.retire()
	a.mu.Unlock()
	a.closing.Wait()
}
