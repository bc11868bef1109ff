package watch

import (
	"io/fs"
	"os"
	"path/filepath"

	"oduit-ls/odoo/support/paths"
)

// anchors hold what was at the paths of the trees when their watches began; nil where there was nothing. A watch
// stays with its folder, and no event tells when a folder above it is renamed or a link on the way is re-pointed.
// So these paths are looked up again at each question, at one system call each.
type anchors struct {
	// linked are the paths that go through links, each with the folder that it led to.
	linked map[string]fs.FileInfo
	// real are the real paths and all the folders above them.
	real map[string]fs.FileInfo
}

// add returns the real path. It keeps an earlier anchor, whose loss may not have been reported yet.
func (a anchors) add(path string) (real string) {
	real = paths.Real(path)
	if _, known := a.linked[path]; !known && real != path {
		a.linked[path], _ = os.Stat(real)
	}
	for folder := real; ; folder = filepath.Dir(folder) {
		if _, known := a.real[folder]; known {
			return real
		}
		a.real[folder], _ = os.Lstat(folder)
	}
}

// addLinkedAddon anchors the folder that the link points into, which many links share. The link and its target
// raise events of their own. Only a link that leads on through another needs an anchor to itself.
func (a anchors) addLinkedAddon(link, real string) {
	target, _ := os.Readlink(link)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(link), target)
	}
	target = filepath.Clean(target)
	if filepath.Join(a.add(filepath.Dir(target)), filepath.Base(target)) != real {
		a.add(link)
	}
}

// Displaced reports whether the path of a tree or of a linked addon now leads to another folder. Changes cannot
// say what differs then, and the watcher must be replaced.
func (w *Watcher) Displaced() bool {
	return anyDiffers(w.anchors.linked, os.Stat) || anyDiffers(w.anchors.real, os.Lstat)
}

func anyDiffers(folders map[string]fs.FileInfo, lookUp func(string) (fs.FileInfo, error)) bool {
	for path, before := range folders {
		now, _ := lookUp(path)
		if (before != nil || now != nil) && !os.SameFile(before, now) {
			return true
		}
	}
	return false
}
