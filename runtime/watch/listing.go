package watch

import (
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// racyWindow is the coarsest clock of a file system. A file written within
	// it of a listing can change again and keep its time, so its content is compared.
	racyWindow = 2 * time.Second
	// maxLinks is how many linked folders inside one another are followed.
	maxLinks      = 1
	maxHashedSize = 4 << 20
)

var (
	followed = map[string]bool{
		".py": true, ".pyi": true, ".xml": true, ".csv": true, ".js": true, ".ts": true,
		".css": true, ".scss": true, ".sass": true, ".less": true,
	}
	skipped     = map[string]bool{"__pycache__": true, "node_modules": true, "i18n": true, "i18n_extra": true}
	contentSeed = maphash.MakeSeed()
)

type role int

const (
	source     role = iota
	addonsRoot      // its files are no source; its folders are candidates
	candidate       // an addon if it has a manifest
	static          // of an addon that comes with Odoo; only src is followed
)

type folder struct {
	path     string
	role     role
	settled  bool
	links    int // linked folders on the way here, inside an addon
	watched  bool
	files    map[string]stamp
	children []string
}

type stamp struct {
	modified int64
	size     int64
	content  uint64 // 0 unless the file was listed within racyWindow
}

// pass is one comparison of folders with their last listings.
type pass struct {
	*Watcher
	changes map[string]Kind // nil on the first listing
	written map[string]bool
	found   []*folder
}

// run adds folders only after it has dropped those that are gone: a moved
// folder keeps its watch, which dropping its old name would remove.
func (p *pass) run(due map[string]*folder) {
	for _, path := range slices.Sorted(maps.Keys(due)) {
		if folder := p.folders[path]; folder != nil {
			p.list(folder)
		}
	}
	p.addFound()
}

func (p *pass) addFound() {
	for len(p.found) > 0 {
		folder := p.found[0]
		p.found = p.found[1:]
		if p.folders[folder.path] == nil {
			p.folders[folder.path] = folder
			p.list(folder)
		}
	}
}

func (p *pass) list(f *folder) {
	p.watch(f) // first, so that nothing falls between the listing and the watch
	entries, _ := os.ReadDir(f.path)
	if f.role == candidate && !slices.ContainsFunc(entries, isManifest) {
		entries = nil
	}
	files := map[string]stamp{}
	var children []string
	for _, entry := range entries {
		path, linked := filepath.Join(f.path, entry.Name()), entry.Type()&fs.ModeSymlink != 0
		if f.role != addonsRoot && followed[filepath.Ext(path)] && !entry.IsDir() {
			if now, exists := p.compare(path, f.files); exists {
				files[entry.Name()] = now
			}
			if linked {
				p.unwatched[f.path] = f // a write to the link's target raises no event here
			}
		} else if child := f.child(path, entry.IsDir(), linked); child != nil && !p.trees[child.path] {
			children = append(children, child.path)
			if linked && f.role == addonsRoot {
				p.anchors.addLinkedAddon(path, child.path)
			}
			if old := p.folders[child.path]; old != nil && old.links != child.links && f.role != addonsRoot {
				p.drop(child.path) // a folder has become a link, or the reverse
			}
			if p.folders[child.path] == nil {
				p.found = append(p.found, child)
			}
		} else if linked && f.role == addonsRoot && isDangling(path) {
			p.unwatched[f.path] = f // as into a submodule that is yet to be checked out
		}
	}
	for name := range f.files {
		if _, still := files[name]; !still {
			p.report(filepath.Join(f.path, name), Deleted)
		}
	}
	slices.Sort(children)
	for _, child := range f.children {
		if _, still := slices.BinarySearch(children, child); !still && !p.heldElsewhere(child, f) {
			p.drop(child)
		}
	}
	f.files, f.children = files, children
}

// heldElsewhere reports whether path is also the child of another folder, as
// a linked addon can be.
func (p *pass) heldElsewhere(path string, from *folder) bool {
	holds := func(parent string) bool {
		f := p.folders[parent]
		return f != nil && f != from && slices.Contains(f.children, path)
	}
	for tree := range p.trees {
		if holds(tree) {
			return true
		}
	}
	return holds(filepath.Dir(path))
}

func isDangling(link string) bool {
	_, err := os.Stat(link)
	return err != nil
}

func isManifest(entry fs.DirEntry) bool {
	return entry.Name() == "__manifest__.py" || entry.Name() == "__openerp__.py"
}

// child returns the entry as a folder to follow, or nil.
func (f *folder) child(path string, isDir, linked bool) *folder {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || skipped[name] || f.role == static && name != "src" {
		return nil
	}
	if linked {
		info, err := os.Stat(path)
		isDir = err == nil && info.IsDir()
	}
	child := &folder{path: path, settled: f.settled, links: f.links}
	switch {
	case f.role == addonsRoot:
		child.role = candidate
		if real, err := filepath.EvalSymlinks(path); linked && err == nil {
			child.path = real
		}
	case linked:
		child.links++
	case f.role == candidate && name == "static" && f.settled:
		child.role = static
	}
	if !isDir || child.links > maxLinks {
		return nil
	}
	return child
}

func (p *pass) compare(path string, before map[string]stamp) (now stamp, exists bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return now, false
	}
	old, known := before[filepath.Base(path)]
	now = stamp{modified: info.ModTime().UnixNano(), size: info.Size()}
	racy := time.Since(info.ModTime()).Abs() < racyWindow
	content := uint64(0)
	if (racy || old.content != 0) && info.Size() <= maxHashedSize {
		data, _ := os.ReadFile(path)
		content = maphash.Bytes(contentSeed, data)
	}
	if racy {
		now.content = content
	}
	switch {
	case !known:
		p.report(path, Created)
	case old.content != 0 && old.content == content:
	case old.content != 0 || old.modified != now.modified || old.size != now.size || p.written[path]:
		p.report(path, Changed)
	}
	return now, true
}

func (p *pass) report(path string, kind Kind) {
	if p.changes != nil {
		p.changes[path] = kind
	}
}

func (p *pass) watch(f *folder) {
	if f.watched {
		p.budget++
	}
	// Through a link it may be a folder that has a watch under another name.
	f.watched = p.events != nil && p.budget > 0 && f.links == 0 && p.events.Add(f.path) == nil
	if f.watched {
		p.budget--
		delete(p.unwatched, f.path)
	} else {
		p.unwatched[f.path] = f
	}
}

func (w *Watcher) unwatch(f *folder) {
	if f.watched && w.events != nil {
		_ = w.events.Remove(f.path) // fails if the folder is gone, and its watch with it
		w.budget++
	}
	f.watched = false
}

func (p *pass) drop(path string) {
	f := p.folders[path]
	if f == nil {
		return
	}
	delete(p.folders, path)
	delete(p.unwatched, path)
	p.unwatch(f)
	for name := range f.files {
		p.report(filepath.Join(path, name), Deleted)
	}
	for _, child := range f.children {
		p.drop(child)
	}
}
