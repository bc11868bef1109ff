package link

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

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

	lastToken atomic.Int64
	followers sync.Map // func(op.Progress), by token
}

// Terms are those of one call.
type Terms struct {
	Budget   int
	ReadOnly bool
	Progress func(op.Progress) // if set; it is called as answers are read
}

// listener passes progress on to the call that it belongs to.
type listener struct {
	rpc.Deaf
	agent *Agent
}

func (l listener) Notification(method string, params []byte) {
	var report backend.Report
	if method == backend.ProgressMethod && json.Unmarshal(params, &report) == nil {
		if follow, ok := l.agent.followers.Load(report.Token); ok {
			follow.(func(op.Progress))(report.Progress)
		}
	}
}

type agentConn struct {
	peer  *rpc.Peer
	calls sync.WaitGroup
	lost  chan struct{}
}

// Operate runs an operation. Whatever happens, the outcome holds an envelope.
func (a *Agent) Operate(ctx context.Context, operation *op.Operation, arguments []byte, terms Terms) backend.Outcome {
	invocation := backend.Invocation{Name: operation.Name, Arguments: string(arguments), Budget: terms.Budget, PatienceMs: a.Manner.Patience.Milliseconds(), Manner: a.Manner}
	if invocation.ReadOnly = terms.ReadOnly; terms.Progress != nil {
		invocation.Token = a.lastToken.Add(1)
		a.followers.Store(invocation.Token, terms.Progress)
		defer a.followers.Delete(invocation.Token)
	}
	outcome, err := a.invoke(ctx, backend.OperationMethod, invocation, operation.Safety == op.ReadOnly)
	if errors.Is(err, rpc.ErrClosed) {
		failure := op.Fail("ProcessError", "the backend ended before it answered").Remedy("`oduit-ls daemon logs` may say why.")
		if err = failure; operation.Long {
			failure.Remedy("Its run of Odoo has ended too. check-addons-installed says what state that has left.")
		}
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
			conn.peer.Serve(listener{rpc.Deaf{Peer: conn.peer}, a}, func([]byte) {})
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
