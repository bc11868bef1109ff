package rpc

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// flushPatience is how long Close waits for a peer that does not read.
const flushPatience = 2 * time.Second

// ErrClosed answers the calls that were open when the connection ended.
var ErrClosed = errors.New("the connection was closed")

// Handler receives what a peer sends, in order, on the reading goroutine. It
// must not wait for that peer.
type Handler interface {
	Request(id jsonrpc2.ID, method string, params []byte)
	Notification(method string, params []byte)
}

// Peer is the other end of a connection. Sending to it never blocks.
type Peer struct {
	frames *FrameReader
	outbox *outbox
	hangUp func()

	mu     sync.Mutex
	lastID int64
	calls  map[jsonrpc2.ID]func([]byte, error) // nil once Serve has ended
}

// NewPeer reads frames of at most limit bytes from in and writes to out.
func NewPeer(in io.ReadCloser, out io.WriteCloser, limit int) *Peer {
	hangUp := sync.OnceFunc(func() {
		_ = in.Close()
		_ = out.Close()
	})
	return &Peer{
		frames: NewFrameReader(in, limit),
		outbox: &outbox{out: out, tryWrite: directWriter(out), broken: hangUp, byKey: map[string]*queuedFrame{}},
		hangUp: hangUp,
		calls:  map[jsonrpc2.ID]func([]byte, error){},
	}
}

// Serve reads until the stream ends. What cannot be understood goes to
// refused, with the response that JSON-RPC asks for.
func (p *Peer) Serve(handler Handler, refused func(response []byte)) {
	defer p.failCalls()
	for {
		message, body, err := p.frames.Next()
		if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			refused(Refusal(body, fault))
			continue
		} else if err != nil {
			return
		}
		switch message := message.(type) {
		case *jsonrpc2.Call:
			handler.Request(message.ID(), message.Method(), message.Params())
		case *jsonrpc2.Notification:
			handler.Notification(message.Method(), message.Params())
		case *jsonrpc2.Response:
			if done := p.takeCall(message.ID()); done != nil {
				done(message.Result(), message.Err())
			}
		}
	}
}

// Send sends an encoded message.
func (p *Peer) Send(body []byte) { p.outbox.put("", Frame(body)) }

// Reply answers a request.
func (p *Peer) Reply(id jsonrpc2.ID, result []byte, err error) {
	p.Send(jsonrpc2.AppendResponse(nil, id, result, err))
}

// Notify sends a notification.
func (p *Peer) Notify(method string, params []byte) {
	p.Send(jsonrpc2.AppendNotification(nil, method, params))
}

// NotifyLatest sends a notification that makes an unsent one with the same
// key needless.
func (p *Peer) NotifyLatest(key, method string, params []byte) {
	p.outbox.put(key, Frame(jsonrpc2.AppendNotification(nil, method, params)))
}

// Start sends a request. Done is called once, and never from Start itself.
func (p *Peer) Start(method string, params []byte, done func(result []byte, err error)) (id int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	if p.calls == nil {
		go done(nil, ErrClosed)
		return p.lastID
	}
	p.calls[jsonrpc2.NewNumberID(p.lastID)] = done
	p.Send(jsonrpc2.AppendCall(nil, jsonrpc2.NewNumberID(p.lastID), method, params))
	return p.lastID
}

// Cancel tells the peer that a request's answer is no longer wanted.
func (p *Peer) Cancel(id int64) {
	p.Notify(CancelMethod, Encode(struct {
		ID int64 `json:"id"`
	}{id}))
}

// Call sends a request and waits for its answer, or cancels it with ctx.
func (p *Peer) Call(ctx context.Context, method string, params []byte) ([]byte, error) {
	type answer struct {
		result []byte
		err    error
	}
	answers := make(chan answer, 1)
	id := p.Start(method, params, func(result []byte, err error) { answers <- answer{result, err} })
	select {
	case got := <-answers:
		return got.result, got.err
	case <-ctx.Done():
		p.takeCall(jsonrpc2.NewNumberID(id)) // the peer may never answer
		p.Cancel(id)
		return nil, ctx.Err()
	}
}

// Close sends what is queued and hangs up, which ends Serve.
func (p *Peer) Close() {
	select {
	case <-p.outbox.drained():
	case <-time.After(flushPatience):
	}
	p.hangUp()
}

func (p *Peer) takeCall(id jsonrpc2.ID) func([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	done := p.calls[id]
	delete(p.calls, id)
	return done
}

func (p *Peer) failCalls() {
	p.mu.Lock()
	calls := p.calls
	p.calls = nil
	p.mu.Unlock()
	for _, done := range calls {
		done(nil, ErrClosed)
	}
}

// Deaf is the Handler of a client that expects only responses.
type Deaf struct{ Peer *Peer }

// Request refuses.
func (d Deaf) Request(id jsonrpc2.ID, _ string, _ []byte) {
	d.Peer.Reply(id, nil, jsonrpc2.ErrMethodNotFound)
}

// Notification ignores.
func (Deaf) Notification(string, []byte) {}
