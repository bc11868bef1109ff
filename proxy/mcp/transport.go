package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.lsp.dev/jsonrpc2"

	"oduit-ls/runtime/rpc"
)

// lastAnswersPatience is how long answers are awaited after the input has
// ended, as it does early when a script pipes requests in.
const lastAnswersPatience = 5 * time.Second

// lineTransport is MCP's stdio transport. The SDK's own ends the session at
// the first line that it cannot read; this one answers with an error and goes on.
type lineTransport struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	stopped  <-chan struct{}
	stop     context.CancelFunc

	mu       sync.Mutex
	out      io.Writer
	open     int // calls that await their response
	answered chan struct{}
}

func newLineTransport(ctx context.Context, in io.Reader, out io.Writer) *lineTransport {
	ctx, stop := context.WithCancel(ctx)
	return &lineTransport{
		in: bufio.NewReader(in), out: out, stopped: ctx.Done(), stop: stop,
		messages: make(chan jsonrpc.Message), answered: make(chan struct{}, 1),
	}
}

func (t *lineTransport) Connect(context.Context) (sdk.Connection, error) {
	go t.readAll()
	return t, nil
}

func (t *lineTransport) SessionID() string { return "" }

func (t *lineTransport) Close() error {
	t.stop()
	return nil
}

func (t *lineTransport) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.messages:
		return message, nil
	case <-t.stopped:
		return nil, io.EOF
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if _, isResponse := message.(*jsonrpc.Response); isResponse {
		defer t.count(-1)
	}
	return t.writeLine(line)
}

func (t *lineTransport) writeLine(line []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *lineTransport) count(change int) (open int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open += change; change < 0 {
		select {
		case t.answered <- struct{}{}:
		default:
		}
	}
	return t.open
}

func (t *lineTransport) readAll() {
	defer t.stop()
	for {
		message, line, err := t.next()
		if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			_ = t.writeLine(rpc.Refusal(line, fault))
			continue
		} else if err != nil {
			break
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			t.count(+1)
		}
		select {
		case t.messages <- message:
		case <-t.stopped:
			return
		}
	}
	for patience := time.After(lastAnswersPatience); t.count(0) > 0; {
		select {
		case <-t.answered:
		case <-patience:
			return
		}
	}
}

// next returns a *jsonrpc2.Error for a line that is no message.
func (t *lineTransport) next() (message jsonrpc.Message, line []byte, err error) {
	for len(bytes.TrimSpace(line)) == 0 {
		if line, err = t.readLine(); err != nil {
			return nil, nil, err
		}
	}
	if !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return nil, line, jsonrpc2.NewError(jsonrpc2.ParseError, "the line is not valid JSON")
	}
	if message, err = jsonrpc.DecodeMessage(line); err != nil {
		return nil, line, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the line is not one JSON-RPC 2.0 message")
	}
	return message, line, nil
}

// readLine keeps nothing of a line that is over the limit.
func (t *lineTransport) readLine() ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, more, err := t.in.ReadLine()
		if err != nil {
			return nil, err
		}
		if size += len(part); size > rpc.MaxFrame {
			parts = nil
		} else {
			parts = append(parts, bytes.Clone(part))
		}
		if more {
			continue
		} else if size > rpc.MaxFrame {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "a line of %d bytes is over the limit of %d MiB", size, rpc.MaxFrame>>20)
		}
		return bytes.Join(parts, nil), nil
	}
}
