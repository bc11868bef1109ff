// Package watch says which source files have changed since it was last asked,
// up to the moment of asking. It does not say what that means.
//
// On Linux it uses inotify, which needs one descriptor in all. Folders beyond
// the watch budget, and all folders elsewhere (kqueue would need a descriptor
// for each file), are compared with their last listing at each question.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	maxWatches = 40_000
	// settledInterval is how often an unwatched Settled tree is looked at.
	settledInterval = 2 * time.Second
	// barrierPatience is how long inotify may take before we stop trusting it.
	barrierPatience = 5 * time.Second
)

// Kind is what happened to a file.
type Kind int

// The kinds of change.
const (
	Changed Kind = iota
	Created
	Deleted
)

// Tree is a folder to follow. Its path may go through links; changes are reported by real paths.
type Tree struct {
	Path        string
	HoldsAddons bool // only its addons are followed
	Settled     bool // seldom edited, as Odoo's own source is
}

// Watcher follows trees. Its methods are for one goroutine at a time.
type Watcher struct {
	trees     map[string]bool
	anchors   anchors
	folders   map[string]*folder
	unwatched map[string]*folder
	budget    int
	settledAt time.Time
	stirred   func()

	events  *fsnotify.Watcher // nil if everything is polled
	cookie  *os.File
	barrier chan struct{}
	pumped  sync.WaitGroup

	mu         sync.Mutex
	touched    map[string]bool
	overflowed bool
}

// New lists the trees, which get watches in their order. Stirred is called,
// from another goroutine, when asking might be worthwhile; it must not block.
func New(trees []Tree, poll bool, stirred func()) *Watcher {
	budget := 0
	if !poll && runtime.GOOS == "linux" {
		// The user's other programs draw on the same allowance.
		allowance, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
		budget, _ = strconv.Atoi(strings.TrimSpace(string(allowance)))
		budget = min(budget/2, maxWatches)
	}
	return newWatcher(trees, budget, stirred)
}

func newWatcher(trees []Tree, budget int, stirred func()) *Watcher {
	w := &Watcher{
		folders: map[string]*folder{}, unwatched: map[string]*folder{}, touched: map[string]bool{},
		trees: map[string]bool{}, barrier: make(chan struct{}, 1), stirred: stirred,
		anchors: anchors{linked: map[string]fs.FileInfo{}, real: map[string]fs.FileInfo{}},
	}
	if budget > 0 && w.listen() == nil {
		w.budget = budget
	}
	trees = slices.Clone(trees)
	for i, tree := range trees {
		trees[i].Path = w.anchors.add(tree.Path)
		w.trees[trees[i].Path] = true
	}
	pass := &pass{Watcher: w}
	for _, tree := range trees {
		role := source
		if tree.HoldsAddons {
			role = addonsRoot
		}
		pass.found = append(pass.found, &folder{path: tree.Path, role: role, settled: tree.Settled})
		pass.addFound()
	}
	return w
}

// listen sets up the barrier: events come in order, so once the event for a
// write of our own has come, so have those for all earlier writes.
func (w *Watcher) listen() error {
	cookie, err := os.CreateTemp("", "oduit-ls-barrier-")
	if err != nil {
		return err
	}
	defer os.Remove(cookie.Name()) // its watch lasts while it is open
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return errors.Join(err, cookie.Close())
	}
	if err := events.Add(cookie.Name()); err != nil {
		return errors.Join(err, cookie.Close(), events.Close())
	}
	w.events, w.cookie = events, cookie
	w.pumped.Go(func() { w.pump(events, cookie.Name(), w.stirred) })
	return nil
}

func (w *Watcher) pump(events *fsnotify.Watcher, cookie string, stirred func()) {
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			if event.Name == cookie {
				if event.Has(fsnotify.Write) {
					w.liftBarrier()
				}
				continue
			}
			w.touch(event)
		case _, open := <-events.Errors:
			if !open {
				return
			}
			w.mu.Lock()
			w.overflowed = true
			w.mu.Unlock()
			w.liftBarrier() // its event may be among those lost
		}
		stirred()
	}
}

func (w *Watcher) touch(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.touched) >= maxWatches {
		w.overflowed = true
	} else {
		w.touched[event.Name] = w.touched[event.Name] || event.Has(fsnotify.Write|fsnotify.Create)
	}
}

func (w *Watcher) liftBarrier() {
	select {
	case w.barrier <- struct{}{}:
	default:
	}
}

func (w *Watcher) catchUp() {
	select {
	case <-w.barrier:
	default:
	}
	if _, err := w.cookie.WriteAt([]byte{0}, 0); err == nil {
		patience := time.NewTimer(barrierPatience)
		defer patience.Stop()
		select {
		case <-w.barrier:
			return
		case <-patience.C:
		}
	}
	w.Close()
	for path, folder := range w.folders {
		w.unwatched[path] = folder
	}
}

// restart replaces the event queue after a loss. The old one may hold watches
// on moved folders, and a barrier event that would end the next wait too early.
func (w *Watcher) restart() {
	if w.events == nil {
		return
	}
	budget := w.budget
	w.Close()
	for _, folder := range w.folders {
		if folder.watched {
			folder.watched = false
			budget++
		}
	}
	if w.listen() == nil {
		w.budget = budget
	}
}

// Changes returns what has changed since the last call, or since New.
func (w *Watcher) Changes() map[string]Kind {
	if w.events != nil {
		w.catchUp()
	}
	w.mu.Lock()
	touched, overflowed := w.touched, w.overflowed
	if len(touched) == 0 && !overflowed && len(w.unwatched) == 0 {
		w.mu.Unlock()
		return nil
	}
	w.touched, w.overflowed = map[string]bool{}, false
	w.mu.Unlock()

	due := map[string]*folder{}
	for path := range touched {
		if parent := w.folders[filepath.Dir(path)]; parent != nil {
			due[parent.path] = parent
		}
		// The name may now mean another folder. A watch follows the old one, and
		// must go before that is added under its new name.
		w.walk(path, func(f *folder) {
			w.unwatch(f)
			due[f.path] = f
		})
	}
	settledDue := time.Since(w.settledAt) > settledInterval
	if settledDue {
		w.settledAt = time.Now()
	}
	for path, folder := range w.unwatched {
		if settledDue || !folder.settled {
			due[path] = folder
		}
	}
	if overflowed {
		w.restart()
		due = w.folders
	}
	pass := &pass{Watcher: w, changes: map[string]Kind{}, written: touched}
	pass.run(due)
	return pass.changes
}

// Polled is the number of folders that have no watch.
func (w *Watcher) Polled() int { return len(w.unwatched) }

// Close gives up the watches.
func (w *Watcher) Close() {
	if w.events != nil {
		_ = w.events.Close()
		_ = w.cookie.Close()
		w.pumped.Wait()
		w.events, w.budget = nil, 0
	}
}

func (w *Watcher) walk(path string, visit func(*folder)) {
	if folder := w.folders[path]; folder != nil {
		visit(folder)
		for _, child := range folder.children {
			w.walk(child, visit)
		}
	}
}
