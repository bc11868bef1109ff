// Package workspace joins one project's sources of evidence, the index,
// OdooLS and the database, and keeps them in step with the disk. Each starts on first need.
package workspace

import (
	"cmp"
	"sync"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
	"oduit-ls/runtime/odools"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/registry"
)

// Options is what, beside the project, makes one backend differ from another.
type Options struct {
	OdooLS     string // a binary, in place of the configured or managed one
	TSServer   string // to go with that binary
	RuntimeDir string // of the managed runtime
	// The user's own odools.toml, in place of a generated one.
	ConfigFile, Profile string
	LogsDir             string
	Limits              *odools.Limits `json:",omitzero"`
}

// Workspace is one project. It is safe for concurrent use.
type Workspace struct {
	project *project.Project
	err     error // why there is no project
	options Options
	index   *index.Index
	odools  *odools.Server
	disk    freshness
	live    databases
	jobs    op.Jobs
	board   board
	catalog catalog
}

// Open starts nothing. With a project that did not load, every question gets err.
func Open(loaded *project.Project, err error, options Options) *Workspace {
	w := &Workspace{project: loaded, err: err, options: options}
	limits := odools.DefaultLimits()
	if err == nil {
		w.index = index.New(index.Layout{Roots: loaded.AddonRoots, Picks: loaded.Picks, Series: loaded.Series})
		w.live.pool, w.live.workers = postgres.NewPool(loaded.Database), registry.NewWorkers(loaded, cmp.Or(loaded.Settings.RegistryIdle, registry.IdleLimit))
		limits.MemoryCeiling = cmp.Or(int64(loaded.Settings.OdooLSMemoryMB)<<20, limits.MemoryCeiling)
	}
	w.odools = odools.NewServer(w.planLaunch, *cmp.Or(options.Limits, &limits))
	return w
}

// Close stops all that the workspace has started.
func (w *Workspace) Close() {
	w.jobs.Close()
	w.odools.Stop()
	w.unwatch()
	if w.err == nil {
		w.live.workers.Close()
		w.live.pool.Release()
	}
}

// Project returns the configuration.
func (w *Workspace) Project() (*project.Project, error) { return w.project, w.err }

// OdooLS returns the supervisor.
func (w *Workspace) OdooLS() *odools.Server { return w.odools }

// Warm starts OdooLS, as an open file needs it for diagnostics, and reads the database for hovers.
func (w *Workspace) Warm() {
	if w.err == nil {
		w.odools.Activate()
		w.stored()
	}
}

// Evidence is the project as a client with these open files sees it.
func (w *Workspace) Evidence(view odools.View) op.Evidence {
	return evidence{w, view, sync.OnceValues(func() (*index.Snapshot, error) { return w.snapshot(view) })}
}

type evidence struct {
	*Workspace
	view     odools.View
	snapshot func() (*index.Snapshot, error)
}

func (e evidence) Anew() op.Evidence { return e.Workspace.Evidence(e.view) }

func (e evidence) Snapshot() (*index.Snapshot, error) { return e.snapshot() }

func (w *Workspace) snapshot(view odools.View) (*index.Snapshot, error) {
	if w.err != nil {
		return nil, w.err
	}
	if err := w.project.RequireAddons(); err != nil {
		return nil, err
	}
	w.refreshIndex()
	snapshot := w.index.Snapshot()
	if len(view) == 0 {
		return snapshot, nil
	}
	overlays := make(map[string][]byte, len(view))
	for path, buffer := range view {
		overlays[path] = []byte(buffer.Text)
	}
	return snapshot.WithOverlays(overlays), nil
}
