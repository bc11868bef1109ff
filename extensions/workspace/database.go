package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"oduit-ls/odoo/project"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/registry"
)

// detourTime is how long a server that the host could not reach is not tried again.
const detourTime = time.Minute

// databases is the two ways to a project's PostgreSQL.
type databases struct {
	pool        *postgres.Pool
	workers     *registry.Workers
	detourUntil atomic.Int64 // Unix nanoseconds
}

// Connection is the same for pgx and for Odoo.
func (w *Workspace) Connection(database string) project.Database {
	if !w.project.Contained() {
		return w.live.pool.Resolved(database)
	}
	settings := w.project.Database
	settings.Name = database
	return settings
}

// Release leaves a database, which is to be copied or dropped.
func (w *Workspace) Release(database string) {
	w.live.pool.Release()
	if database != w.project.Database.Name {
		w.live.workers.Forget(database)
	} else {
		w.live.workers.Disconnect(database)
	}
}

// direct is false for a container with no host named: our own default could be another server.
func (w *Workspace) direct() bool {
	return !w.project.Contained() || w.project.Database.Host != "" && time.Now().UnixNano() > w.live.detourUntil.Load()
}

// Rows runs a query from here if that can be, and else where Odoo runs.
func (w *Workspace) Rows(ctx context.Context, database string, query postgres.Query) ([]byte, error) {
	if w.direct() {
		rows, err := w.live.pool.Rows(ctx, database, query)
		if fault, ok := errors.AsType[*postgres.Fault](err); !ok || fault.Kind != postgres.Unreachable || !w.project.Contained() {
			return rows, err
		}
		w.live.detourUntil.Store(time.Now().Add(detourTime).UnixNano())
	}
	return w.live.workers.Rows(ctx, w.Connection(database), query)
}

// Registry asks Odoo, as its source is now.
func (w *Workspace) Registry(ctx context.Context, database, method string, question any, timeout time.Duration) ([]byte, error) {
	if !w.live.workers.Warm(database) && !w.project.Contained() {
		// This finds in a moment what Odoo would take seconds to.
		if _, err := w.Rows(ctx, database, postgres.Query{SQL: "SELECT FROM ir_module_module LIMIT 0", Timeout: timeout}); err != nil {
			return nil, err
		}
	}
	w.Watch()
	w.refresh()
	return w.live.workers.Ask(ctx, w.Connection(database), method, question, timeout)
}

// RegistryPIDs lists the workers.
func (w *Workspace) RegistryPIDs() []int {
	if w.err != nil {
		return nil
	}
	return w.live.workers.PIDs()
}

// reloadFor takes note of a file that a registry may have imported.
func (w *Workspace) reloadFor(path string) {
	if filepath.Ext(path) != ".py" || len(w.live.workers.PIDs()) == 0 {
		return
	}
	if addon := w.index.Snapshot().AddonOf(path); addon == nil {
		// Else it is in an addon that is new, and so not loaded.
		if paths.Within(paths.Real(w.project.OdooRoot), path) {
			w.live.workers.SourceChanged("")
		}
	} else if relative, _ := addon.Relative(path); !strings.HasPrefix(relative, "tests/") {
		w.live.workers.SourceChanged(addon.Name)
	}
}
