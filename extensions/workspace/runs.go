package workspace

import (
	"os"
	"sync"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/support/paths"
)

// Jobs are the project's long calls.
func (w *Workspace) Jobs() *op.Jobs { return &w.jobs }

// RunProblems are those of one run, by real path.
type RunProblems map[string][]runlog.Problem

// board holds the last run's problems for editors, also those that come later.
type board struct {
	mu       sync.Mutex
	problems RunProblems
	readers  map[*func(RunProblems)]bool
}

// Publish replaces the last run's problems.
func (w *Workspace) Publish(problems []runlog.Problem) {
	w.board.mu.Lock()
	defer w.board.mu.Unlock()
	w.outdateCatalog()
	w.board.problems = RunProblems{}
	for _, problem := range problems {
		if info, err := os.Stat(problem.File); err == nil && info.Mode().IsRegular() {
			path := paths.Real(problem.File)
			w.board.problems[path] = append(w.board.problems[path], problem)
		}
	}
	for reader := range w.board.readers {
		(*reader)(w.board.problems)
	}
}

// FollowRuns calls reader now and after each run. It must not block.
func (w *Workspace) FollowRuns(reader func(RunProblems)) (stop func()) {
	w.board.mu.Lock()
	defer w.board.mu.Unlock()
	if w.board.readers == nil {
		w.board.readers = map[*func(RunProblems)]bool{}
	}
	w.board.readers[&reader] = true
	reader(w.board.problems)
	return func() {
		w.board.mu.Lock()
		defer w.board.mu.Unlock()
		delete(w.board.readers, &reader)
	}
}
