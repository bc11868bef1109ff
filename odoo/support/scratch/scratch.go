// Package scratch lends slices in which a list of unknown length is built up.
// The index keeps very many such lists: growing each by append would leave
// its earlier arrays to the collector, and spare room in the last one.
package scratch

import "sync"

// Pool is safe for concurrent use. Its zero value is ready.
type Pool[T any] struct{ free sync.Pool }

// Borrow returns an empty slice to append to, which must be given to Keep.
func (p *Pool[T]) Borrow() []T {
	if lent, ok := p.free.Get().(*[]T); ok {
		return *lent
	}
	return nil
}

// Keep takes a borrowed slice back, and returns a copy without spare room. The copy of an empty one is nil.
func (p *Pool[T]) Keep(built []T) []T {
	kept := append([]T(nil), built...)
	clear(built)
	p.free.Put(new(built[:0]))
	return kept[:len(kept):len(kept)]
}
