package odoobin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"oduit-ls/odoo/runlog"
	"oduit-ls/runtime/child"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/pyworker"
)

// Scratch is a copy of a database and its filestore. A process, its keeper,
// drops it when its input ends, which also happens if we are killed.
type Scratch struct {
	Name string

	target   Target
	keeper   *process
	said     child.Tail
	warnings []string

	mayExist  bool  // the keeper has begun to copy, and has not said since how the drop went
	ready     bool  // the copy is complete
	dropError error // why the keeper could not drop the copy
}

// Copy makes a scratch copy of the target's database. If it fails, or if ctx
// ends, what was made so far has been dropped when it returns.
func (t Target) Copy(ctx context.Context) (*Scratch, error) {
	random := make([]byte, 8)
	_, _ = rand.Read(random)
	s := &Scratch{Name: fmt.Sprintf("oduit_scratch_%x", random), target: t}
	keeper, err := t.start(Task{Kind: scratch, Names: []string{s.Name}}, &s.said)
	if err != nil {
		return nil, err
	}
	s.keeper = keeper
	defer context.AfterFunc(ctx, func() { _ = keeper.in.Close() })()
	err = keeper.listen(func(event runlog.Event) bool {
		s.hear(event)
		return !s.ready
	})
	if s.ready && ctx.Err() == nil {
		return s, nil
	}
	status := s.dismiss(keeper)
	if err == nil {
		err = s.silentEnd(status)
	}
	left := s.dropForKilledKeeper()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if fault, ok := errors.AsType[*postgres.Fault](err); ok && left != nil {
		fault.Detail += fmt.Sprintf("; the next scratch run drops what may be left of %s: %v", s.Name, left)
	}
	return nil, err
}

// TakeWarnings returns what the keeper has warned of since the last call, such as objects that the copy lacks.
func (s *Scratch) TakeWarnings() []string {
	warnings := s.warnings
	s.warnings = nil
	return warnings
}

// Drop returns when the copy is gone, or says why it is not.
func (s *Scratch) Drop() error {
	s.dismiss(s.keeper)
	return s.dropForKilledKeeper()
}

func (s *Scratch) hear(event runlog.Event) {
	switch event.Kind {
	case "warning":
		s.warnings = append(s.warnings, event.Message)
	case "copying":
		s.mayExist = true
	case "ready":
		s.ready = true
	case "dropped":
		s.mayExist = false
	case "not_dropped":
		s.mayExist, s.dropError = false, errors.New(event.Message)
	}
}

// dismiss ends a keeper's input, and returns its exit status.
func (s *Scratch) dismiss(keeper *process) int {
	_ = keeper.in.Close()
	return s.await(keeper)
}

func (s *Scratch) await(keeper *process) (status int) {
	// How the drop went is an event of its own, so a fault adds nothing.
	_ = keeper.listen(func(event runlog.Event) bool {
		s.hear(event)
		return true
	})
	return keeper.wait()
}

// dropForKilledKeeper has a new process drop the copy if its keeper has ended
// without doing so. It returns why the copy is still there, if it is.
func (s *Scratch) dropForKilledKeeper() error {
	if !s.mayExist {
		return s.dropError
	}
	successor, err := s.target.start(Task{Kind: dropScratch, Names: []string{s.Name}}, &s.said)
	if err != nil {
		return err
	}
	if status := s.await(successor); s.mayExist {
		return errors.New(s.lastWords(status))
	}
	return s.dropError
}

// silentEnd is the fault of a keeper that has ended before the copy was ready, without saying why.
func (s *Scratch) silentEnd(status int) *postgres.Fault {
	// A command prefix reports a signal as a status above 128.
	if killed := status < 0 || status > 128; killed || s.mayExist {
		return &postgres.Fault{
			Kind:     ScratchFailed,
			Detail:   "the copying was stopped from outside: " + s.lastWords(status),
			Remedies: []string{"Run the command again."},
		}
	}
	return &postgres.Fault{Kind: pyworker.Unavailable, Detail: s.lastWords(status)}
}

func (s *Scratch) lastWords(status int) string {
	ending := fmt.Sprintf("the process ended with status %d", status)
	if status < 0 {
		ending = "the process was killed by a signal"
	}
	if said := strings.TrimSpace(string(s.said.Bytes())); said != "" {
		return ending + ": " + said
	}
	return ending
}
