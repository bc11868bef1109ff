// Package registry keeps Odoo loaded in the project's own Python, one process
// to a database, and asks it a fixed set of questions. Each connection of
// such a worker is read-only in PostgreSQL.
package registry

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"oduit-ls/odoo/project"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/pyworker"
)

// The kinds of fault that come from Odoo.
const (
	OdooUnavailable               = pyworker.Unavailable
	LoadFailed      postgres.Kind = "registry_failed"
	UpdateNeeded    postgres.Kind = "update_needed"
	WrongSeries     postgres.Kind = "wrong_series"
	NoModel         postgres.Kind = "model_not_found"
	NoField         postgres.Kind = "field_not_found"
	NoUser          postgres.Kind = "user_not_found"
	BadDomain       postgres.Kind = "invalid_domain"
	BadInput        postgres.Kind = "invalid_input"
	SecretField     postgres.Kind = "secret_field"

	outdated postgres.Kind = "outdated"
	hung     postgres.Kind = "hung"
)

// IdleLimit is how long a worker stays without a question.
const IdleLimit = 10 * time.Minute

// Workers are those of one project.
type Workers struct {
	project *project.Project
	idle    time.Duration
	life    context.Context
	end     context.CancelFunc

	mu      sync.Mutex
	workers map[key]*worker
}

// key keeps SQL from waiting for a registry, or failing with it.
type key struct {
	database     string
	withRegistry bool
}

type worker struct {
	turn    chan struct{} // its holder owns process and timer
	process *process
	timer   *time.Timer

	pid    atomic.Int64
	addons atomic.Pointer[[]string] // nil until they are loaded
	stale  atomic.Bool
}

// NewWorkers starts none.
func NewWorkers(p *project.Project, idle time.Duration) *Workers {
	life, end := context.WithCancel(context.Background())
	return &Workers{project: p, idle: idle, life: life, end: end, workers: map[key]*worker{}}
}

func (ws *Workers) worker(k key) *worker {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.workers[k] == nil {
		ws.workers[k] = &worker{turn: make(chan struct{}, 1)}
	}
	return ws.workers[k]
}

func (ws *Workers) each(visit func(key, *worker)) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for k, w := range ws.workers {
		visit(k, w)
	}
}

// Warm reports whether the database's registry is loaded.
func (ws *Workers) Warm(database string) bool {
	warm := false
	ws.each(func(k key, w *worker) { warm = warm || k == key{database, true} && w.pid.Load() != 0 })
	return warm
}

// PIDs lists the processes that run.
func (ws *Workers) PIDs() (pids []int) {
	ws.each(func(_ key, w *worker) {
		if pid := w.pid.Load(); pid != 0 {
			pids = append(pids, int(pid))
		}
	})
	slices.Sort(pids)
	return pids
}

// SourceChanged has the next question reload a registry that holds the addon. An empty name is Odoo itself.
func (ws *Workers) SourceChanged(addon string) {
	ws.each(func(k key, w *worker) {
		if loaded := w.addons.Load(); k.withRegistry && (loaded == nil || addon == "" || slices.Contains(*loaded, addon)) {
			w.stale.Store(true)
		}
	})
}

// Forget ends the workers of a database that is about to be dropped.
func (ws *Workers) Forget(database string) {
	ws.each(func(k key, w *worker) {
		if k.database == database {
			w.retire()
			delete(ws.workers, k)
		}
	})
}

// Disconnect has the idle workers of a database close their connections, so
// that PostgreSQL can clone it. They stay warm.
func (ws *Workers) Disconnect(database string) {
	ws.each(func(k key, w *worker) {
		if k.database != database {
			return
		}
		select {
		case w.turn <- struct{}{}:
			defer func() { <-w.turn }()
		default:
			return // a question is being answered, so the database is in use anyway
		}
		if w.process != nil {
			// A worker that does not answer is replaced at its next question.
			_, _ = w.process.call(ws.life, postgres.Grace, "disconnect", timed{})
		}
	})
}

// Close ends all workers for good.
func (ws *Workers) Close() {
	ws.end()
	ws.each(func(_ key, w *worker) { w.retire() })
}

func (w *worker) retire() {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	w.stop()
}

func (w *worker) stop() {
	if w.process != nil {
		w.process.stop()
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	w.process, w.timer = nil, nil
	w.pid.Store(0)
	w.addons.Store(nil)
}

type timed struct {
	TimeoutMs int64    `json:"timeout_ms"`
	Question  any      `json:"question,omitzero"`
	SQL       string   `json:"sql,omitzero"`
	Args      []string `json:"args"`
}

// Ask reads from the registry. The time-out starts once that is loaded.
func (ws *Workers) Ask(ctx context.Context, db project.Database, method string, question any, timeout time.Duration) ([]byte, error) {
	return ws.serve(ctx, db, method, timed{TimeoutMs: max(timeout.Milliseconds(), 1), Question: question})
}

// Rows is postgres.Pool's, for a server that only Odoo can reach.
func (ws *Workers) Rows(ctx context.Context, db project.Database, query postgres.Query) ([]byte, error) {
	return ws.serve(ctx, db, "rows", timed{TimeoutMs: max(query.Timeout.Milliseconds(), 1), SQL: query.AsJSON(), Args: query.Args})
}

// serve lets the worker go on if the caller leaves, so that a start is not wasted.
func (ws *Workers) serve(ctx context.Context, db project.Database, method string, params timed) ([]byte, error) {
	k := key{db.Name, params.SQL == ""}
	w := ws.worker(k)
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var result []byte
	done := make(chan error, 1)
	go func() {
		defer func() { <-w.turn }()
		var err error
		if result, err = ws.attempt(w, k, db, method, params); isTransient(err) {
			result, err = ws.attempt(w, k, db, method, params)
		}
		if w.timer != nil {
			w.timer.Stop()
		}
		w.timer = time.AfterFunc(ws.idle, w.retire)
		done <- err
	}()
	select {
	case err := <-done:
		return result, final(err)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func kindOf(err error) postgres.Kind {
	if fault, ok := errors.AsType[*postgres.Fault](err); ok {
		return fault.Kind
	}
	return ""
}

func isTransient(err error) bool { return errors.Is(err, errLost) || kindOf(err) == outdated }

func final(err error) error {
	switch fault, isFault := errors.AsType[*postgres.Fault](err); {
	case isFault && fault.Kind == OdooUnavailable:
		return fault
	case isTransient(err):
		return &postgres.Fault{Kind: LoadFailed, Detail: err.Error()}
	case kindOf(err) == hung:
		return &postgres.Fault{Kind: postgres.TimedOut, Detail: err.Error()}
	}
	return err
}

func (ws *Workers) attempt(w *worker, k key, db project.Database, method string, params timed) ([]byte, error) {
	if w.stale.Swap(false) {
		w.stop()
	}
	if w.process == nil {
		if err := ws.start(w, k, db, params.TimeoutMs); err != nil {
			return nil, err
		}
	}
	result, err := w.process.call(ws.life, time.Duration(params.TimeoutMs)*time.Millisecond+postgres.Grace, method, params)
	if isTransient(err) || kindOf(err) == hung {
		w.stop()
	}
	return result, err
}

func (ws *Workers) start(w *worker, k key, db project.Database, timeoutMs int64) (err error) {
	if err := ws.life.Err(); err != nil {
		return err
	}
	if w.process, err = launch(ws.project); err != nil {
		return err
	}
	w.pid.Store(int64(w.process.running.PID()))
	if _, err = w.process.call(ws.life, startPatience, "start", pyworker.SettingOf(ws.project, db)); err == nil && k.withRegistry {
		var names []byte
		var loaded []string
		if names, err = w.process.call(ws.life, startPatience, "load", timed{TimeoutMs: max(timeoutMs, 10_000)}); err == nil {
			err = json.Unmarshal(names, &loaded)
			w.addons.Store(&loaded)
		}
	}
	if failed := w.process; err != nil {
		if w.stop(); errors.Is(err, errLost) {
			// It may have been killed from outside, so it gets the second try that a warm one gets.
			return errors.Join(errLost, &postgres.Fault{Kind: OdooUnavailable, Detail: failed.lastWords()})
		}
	}
	return err
}
