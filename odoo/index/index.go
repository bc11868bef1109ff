// Package index records what a project's source declares: addons, models,
// fields, methods, XML ids and tests. It follows imports and manifests as Odoo
// does, runs nothing and infers no type.
//
// A Snapshot reads an addon when first asked about it, and never changes what
// it has said. A change on disk derives a new Snapshot, which shares the
// addons that were not touched. All is safe for concurrent use, and nothing
// that is returned may be modified.
package index

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"oduit-ls/odoo/manifest"
	"oduit-ls/odoo/paths"
)

// Layout says where the addons are.
type Layout struct {
	Roots    []string // in Odoo's order: the first to hold a name wins
	Excluded []string // folders of addons in Roots that Odoo is not shown
	Series   int      // 0 if unknown, which means the newest
}

// Index hands out the current Snapshot.
type Index struct {
	layout Layout
	files  fileCache

	mu      sync.Mutex
	current *Snapshot // nil until the roots are listed
}

// New reads nothing yet.
func New(layout Layout) *Index { return &Index{layout: layout} }

// Snapshot returns the project as it was last known to be.
func (x *Index) Snapshot() *Snapshot {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.current == nil {
		x.current = newSnapshot(x, x.list(), nil)
	}
	return x.current
}

// Invalidate takes note that files changed, given by their real paths.
func (x *Index) Invalidate(changed ...string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, path := range changed {
		x.files.forget(path)
	}
	if x.current != nil {
		x.current = x.current.renew(changed, nil)
	}
}

// Rescan takes note that anything may have changed. A file whose size and
// time are the same is still not read again.
func (x *Index) Rescan() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.current = nil
}

// list finds the addons, sorted by name.
func (x *Index) list() []*Addon {
	var addons []*Addon
	byName, seen := map[string]*Addon{}, map[[2]string]bool{}
	excluded := map[string]bool{}
	for _, dir := range x.layout.Excluded {
		excluded[dir] = true
	}
	for _, root := range x.layout.Roots {
		entries, _ := os.ReadDir(root)
		realRoot := paths.Real(root)
		for _, entry := range entries {
			name := entry.Name()
			found := Location{Name: name, Root: root, Dir: filepath.Join(root, name), Real: filepath.Join(realRoot, name)}
			if strings.HasPrefix(name, ".") || entry.Type().IsRegular() || excluded[found.Dir] {
				continue
			}
			if found.ManifestPath = manifest.Find(found.Dir, x.layout.Series); found.ManifestPath == "" {
				continue
			}
			if entry.Type()&fs.ModeSymlink != 0 {
				found.Real = paths.Real(found.Dir)
			}
			identity := [2]string{name, found.Real}
			if seen[identity] {
				continue
			}
			seen[identity] = true
			if first := byName[name]; first != nil {
				first.Shadowed = append(first.Shadowed, found.Dir)
				continue
			}
			byName[name] = newAddon(x, found, nil)
			addons = append(addons, byName[name])
		}
	}
	slices.SortFunc(addons, func(a, b *Addon) int { return strings.Compare(a.Name, b.Name) })
	return addons
}

// gather applies read to each addon on all processors. A panic goes to the
// caller, who may turn it into an answer.
func gather[T any](addons []*Addon, read func(*Addon) T) []T {
	results := make([]T, len(addons))
	var workers errgroup.Group
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(addons)) {
		workers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v", cause)
				}
			}()
			for i := next.Add(1) - 1; int(i) < len(addons); i = next.Add(1) - 1 {
				results[i] = read(addons[i])
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		panic(err)
	}
	return results
}
