package index

import (
	"os"
	"sync"
	"time"

	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// PerSnapshot makes a fact that is worked out once for each snapshot, when it is first asked for.
func PerSnapshot[T any](work func(*Snapshot) T) func(*Snapshot) T {
	key := new(int)
	return func(s *Snapshot) T {
		once, found := s.facts.Load(key)
		if !found {
			once, _ = s.facts.LoadOrStore(key, sync.OnceValue(func() T { return work(s) }))
		}
		return once.(func() T)()
	}
}

// Derived makes a fact about any file, which later snapshots share for as long as the file stays the same. The fact is
// nil if the file cannot be read. Each call looks at the file's time and size, so keep the result while you work.
func Derived[T any](scan func(src []byte) *T) func(s *Snapshot, path string) *T {
	type key struct {
		kind *int
		path string
	}
	kind := new(int)
	return func(s *Snapshot, path string) *T {
		if len(s.overlays) > 0 {
			if src, open := s.overlays[paths.Real(path)]; open {
				return scan(src)
			}
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil
		}
		if entry, found := s.index.files.entries.Load(key{kind, path}); found && entry.(cachedFile).isOf(info) {
			return entry.(cachedFile).facts.(*T)
		}
		settled := time.Since(info.ModTime()) > coarsestClock
		src, err := text.ReadFile(path)
		if err != nil {
			return nil
		}
		fact := scan(src)
		if settled {
			s.index.files.entries.Store(key{kind, path}, cachedFile{info.Size(), info.ModTime(), fact})
		}
		return fact
	}
}
