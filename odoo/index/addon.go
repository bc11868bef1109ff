package index

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/paths"
)

// Addon is one addon, read piece by piece on first need.
type Addon struct {
	roots.Location

	index    *Index
	overlays map[string][]byte
	manifest func() *manifest.Manifest
	data     func() *Data
	code     atomic.Pointer[Code]
	facts    sync.Map // those of PerAddon

	mu       sync.Mutex
	modules  map[string]*module
	listings map[string]map[string]bool
}

func newAddon(x *Index, location roots.Location, overlays map[string][]byte) *Addon {
	a := &Addon{Location: location, index: x, overlays: overlays}
	a.manifest, a.data = sync.OnceValue(a.readManifest), sync.OnceValue(a.readData)
	return a
}

// Manifest is never nil.
func (a *Addon) Manifest() *manifest.Manifest { return a.manifest() }

// ManifestProblems are those for which Odoo would not load the addon.
func (a *Addon) ManifestProblems() []Problem {
	return problemsIn(a.ManifestPath, a.Manifest().Problems)
}

func (a *Addon) readManifest() *manifest.Manifest {
	read, err := factsOf(a, filepath.Base(a.ManifestPath), manifest.Parse)
	if err != nil {
		return manifest.Unreadable(unreadable(err))
	}
	return read
}

// Path is the full name of one of the addon's files.
func (a *Addon) Path(relative string) string { return filepath.Join(a.Dir, relative) }

// Relative is the opposite of Path, with slashes, by whatever link.
func (a *Addon) Relative(path string) (relative string, inside bool) {
	base := a.Dir
	if !paths.Within(base, path) {
		base, path = a.Real, paths.Real(path)
	}
	relative, _ = filepath.Rel(base, path)
	return filepath.ToSlash(relative), paths.Within(base, path)
}

// Files lists, relative and sorted, what is on disk now under a folder of the
// addon. Caches, hidden folders and links to folders are passed over.
func (a *Addon) Files(folder string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(a.Real), folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != folder && (entry.Name() == "__pycache__" || entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, path)
		case entry.Type()&fs.ModeSymlink != 0:
			if info, err := os.Stat(a.Path(path)); err == nil && info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
		return nil
	})
	slices.Sort(files)
	return files
}

// listing maps the names in a folder to whether each may be a folder. Unsaved
// files count.
func (a *Addon) listing(folder string) map[string]bool {
	if names, listed := a.listings[folder]; listed {
		return names
	}
	dir := filepath.Join(a.Real, folder)
	names := map[string]bool{}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names[entry.Name()] = entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && mayFollow(dir, entry.Name())
		}
	}
	for path := range a.overlays {
		if filepath.Dir(path) == dir {
			names[filepath.Base(path)] = false
		}
	}
	if a.listings == nil {
		a.listings = map[string]map[string]bool{}
	}
	a.listings[folder] = names
	return names
}

// mayFollow lets an import pass one link to a folder, and none that leads back
// up, so that no arrangement of links makes a loop.
func mayFollow(dir, link string) bool {
	target := filepath.Join(dir, link)
	info, err := os.Stat(target)
	return err == nil && info.IsDir() && paths.Real(dir) == dir && !paths.Within(paths.Real(target), dir)
}
