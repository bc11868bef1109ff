package registry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"

	"oduit-ls/odoo/project"
	"oduit-ls/runtime/child"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/pyworker"
	"oduit-ls/runtime/rpc"
)

const (
	maxAnswer = 256 << 20
	// startPatience covers importing Odoo and loading a large registry.
	startPatience = 5 * time.Minute
)

// process is one run of the worker.
type process struct {
	running *child.Process
	peer    *rpc.Peer
	stderr  child.Tail
	gone    sync.WaitGroup
	exit    error
}

func launch(p *project.Project) (*process, error) {
	cmd, err := pyworker.Command(p)
	if err != nil {
		return nil, err
	}
	w := &process{}
	cmd.Stderr = &w.stderr
	var in, out *os.File
	if w.running, in, out, err = child.StartPiped(cmd); err != nil {
		return nil, &postgres.Fault{Kind: OdooUnavailable, Detail: err.Error()}
	}
	slog.Info("registry worker started", "pid", w.running.PID())
	_, _ = in.Write(pyworker.Worker.Line()) // a worker that has gone shows in the first call
	w.peer = rpc.NewPeer(out, in, maxAnswer)
	w.gone.Go(func() { w.exit = w.running.Wait() })
	w.gone.Go(func() { w.peer.Serve(rpc.Deaf{Peer: w.peer}, func([]byte) {}) })
	return w, nil
}

// stop closes the input first, which is what ends a worker in a container.
func (w *process) stop() {
	w.peer.Close()
	defer time.AfterFunc(postgres.Grace, w.running.Kill).Stop()
	w.gone.Wait()
}

var errLost = errors.New("the worker has gone")

// call gives a *postgres.Fault, or errLost.
func (w *process) call(ctx context.Context, patience time.Duration, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result, err := w.peer.Call(ctx, method, rpc.Encode(params))
	var fault postgres.Fault
	switch answer, answered := errors.AsType[*jsonrpc2.Error](err); {
	case err == nil:
		return result, nil
	case answered && json.Unmarshal(answer.Data, &fault) == nil:
		return nil, fault.Classify()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, &postgres.Fault{Kind: hung, Detail: fmt.Sprintf("Odoo did not answer within %v", patience.Round(time.Second))}
	}
	return nil, errLost
}

// lastWords is for after stop.
func (w *process) lastWords() string {
	words := []string{"the process ended"}
	if w.exit != nil {
		words = append(words, fmt.Sprintf("(%v)", w.exit))
	}
	text := w.stderr.Bytes()
	if said := strings.Fields(string(text[max(0, len(text)-400):])); len(said) > 0 {
		words = append(append(words, "saying:"), said...)
	}
	return strings.Join(words, " ")
}
