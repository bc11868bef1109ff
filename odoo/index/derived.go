package index

import (
	"os"
	"sync"
	"time"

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

// kindOfFact is the key in the cache for one of several facts about a file.
type kindOfFact struct {
	kind *int
	path string
}

// Derived makes a fact about any file, which later snapshots share for as long as the file stays the same. The fact is
// nil if the file cannot be read. Each call looks at the file's time and size, so keep the result while you work.
func Derived[T any](scan func(src []byte) *T) func(s *Snapshot, path string) *T {
	kind := new(int)
	return func(s *Snapshot, path string) *T {
		if src, isOpen := s.overlayOf(path); isOpen {
			return scan(src)
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil
		}
		if entry, found := s.index.files.entries.Load(kindOfFact{kind, path}); found && entry.(cachedFile).isOf(info) {
			return entry.(cachedFile).facts.(*T)
		}
		settled := time.Since(info.ModTime()) > CoarsestClock
		src, err := text.ReadFile(path)
		if err != nil {
			return nil
		}
		fact := scan(src)
		if settled {
			s.index.files.entries.Store(kindOfFact{kind, path}, cachedFile{info.Size(), info.ModTime(), fact})
		}
		return fact
	}
}

// PerAddon makes a fact that depends on one addon's files alone. It is worked out when it is first asked for, and
// later snapshots share it until a file of that addon changes.
func PerAddon[T any](work func(*Addon) T) func(*Addon) T {
	fact := PerAddonKey(func(a *Addon, _ struct{}) T { return work(a) })
	return func(a *Addon) T { return fact(a, struct{}{}) }
}

// PerAddonKey is like PerAddon, for a fact about each of many things in an addon.
func PerAddonKey[K comparable, T any](work func(*Addon, K) T) func(*Addon, K) T {
	type key struct {
		kind  *int
		thing K
	}
	kind := new(int)
	return func(a *Addon, thing K) T {
		once, found := a.facts.Load(key{kind, thing})
		if !found {
			once, _ = a.facts.LoadOrStore(key{kind, thing}, sync.OnceValue(func() T { return work(a, thing) }))
		}
		return once.(func() T)()
	}
}

// PerFile makes a fact about one of an addon's files, given by its relative path. The file is scanned again only when
// it has itself changed. The scan must keep no reference to the text.
func PerFile[T any](scan func(src []byte) *T) func(a *Addon, relative string) (*T, error) {
	type result struct {
		fact *T
		err  error
	}
	kind := new(int)
	read := PerAddonKey(func(a *Addon, relative string) (r result) {
		r.fact, r.err = cachedFacts(a, relative, func(path string) any { return kindOfFact{kind, path} }, scan)
		return r
	})
	return func(a *Addon, relative string) (*T, error) {
		r := read(a, relative)
		return r.fact, r.err
	}
}
