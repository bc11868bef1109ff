package odoobin

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"oduit-ls/odoo/runlog"
	"oduit-ls/runtime/child"
	"oduit-ls/runtime/inodoo"
	"oduit-ls/runtime/postgres"
)

// Scratch is a copy of a database and its filestore. A process keeps it, and
// drops it when its input ends, as it does if we are killed.
type Scratch struct {
	Name   string
	keeper *process
	said   child.Tail
}

// Copy makes a scratch copy of the target's database.
func (t Target) Copy(ctx context.Context) (*Scratch, error) {
	random := make([]byte, 8)
	_, _ = rand.Read(random)
	s := &Scratch{Name: fmt.Sprintf("oduit_scratch_%x", random)}
	var err error
	if s.keeper, err = t.start(Task{Kind: scratch, Names: []string{s.Name}}, &s.said); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = s.keeper.in.Close() })()
	ready := false
	err = s.keeper.listen(func(event runlog.Event) bool {
		ready = event.Kind == "ready"
		return !ready
	})
	if ready && ctx.Err() == nil {
		return s, nil
	}
	if dropped := s.Drop(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err == nil {
		err = &postgres.Fault{Kind: inodoo.Unavailable, Detail: fmt.Sprint(dropped)}
	}
	return nil, err
}

// Drop returns when the copy is gone.
func (s *Scratch) Drop() error {
	_ = s.keeper.in.Close()
	fault := s.keeper.listen(func(runlog.Event) bool { return true })
	if status := s.keeper.wait(); status != 0 && fault == nil {
		return fmt.Errorf("the process ended with status %d: %s", status, strings.TrimSpace(string(s.said.Bytes())))
	}
	return fault
}
