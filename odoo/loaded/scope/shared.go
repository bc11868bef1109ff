package scope

import (
	"sync"

	"oduit-ls/odoo/index"
)

// Shared holds what the scopes of one task have read of the addons that they build on, so that each such file is read
// and parsed once. The scopes may be of several snapshots and goroutines. The zero value is ready for use.
type Shared struct{ facts sync.Map }

// sharedFact is a key in Shared. An addon with a changed file is another value, and so has other keys.
type sharedFact struct {
	addon *index.Addon
	path  string
	kind  any
}

// Share has the scope keep in a Shared what it reads outside one addon. The files of that one are read by no other scope
// of the task, as a rule, and would only take up memory.
func (s *Scope) Share(shared *Shared, own *index.Addon) *Scope {
	s.shared, s.own = shared, own
	return s
}

// OfFile gives what work makes of a file or a folder. A path has one fact of each type. It may be shared with other
// scopes, and must not be changed.
func OfFile[T any](s *Scope, path string, work func() T) T {
	if s.shared == nil {
		return work()
	}
	addon := s.AddonOf(path)
	if addon == nil || addon == s.own {
		return work()
	}
	key := sharedFact{addon, path, (*T)(nil)}
	once, isKnown := s.shared.facts.Load(key)
	if !isKnown {
		once, _ = s.shared.facts.LoadOrStore(key, sync.OnceValue(work))
	}
	return once.(func() T)()
}

// Text returns a file as the snapshot's editor has it.
func (s *Scope) Text(path string) ([]byte, error) {
	type read struct {
		src []byte
		err error
	}
	file := OfFile(s, path, func() (file read) {
		file.src, file.err = s.Snapshot.Text(path)
		return file
	})
	return file.src, file.err
}
