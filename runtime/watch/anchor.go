package watch

import (
	"io/fs"
	"os"
	"path/filepath"

	"oduit-ls/odoo/paths"
)

// anchor is the folder that a path led to when its watch began. A watch stays with that folder, and no event tells
// when a folder above it is renamed or a link on the way is re-pointed. So each path is looked up again.
type anchor struct {
	folder fs.FileInfo // nil if there was none
	// real is the path without links. It is empty for a linked addon: there can be hundreds, and to resolve a path
	// costs a system call for each of its parts. The folder that holds the link's target has an anchor for that.
	real string
}

func (a anchor) holds(path string) bool {
	folder, err := os.Stat(path)
	if err != nil || a.folder == nil {
		return err != nil && a.folder == nil
	}
	return os.SameFile(a.folder, folder) && (a.real == "" || a.real == paths.Real(path))
}

// anchorFolder returns the real path. Like anchorLink, it keeps an earlier anchor, whose loss may be unreported yet.
func (w *Watcher) anchorFolder(path string) (real string) {
	if _, anchored := w.anchors[path]; !anchored {
		folder, _ := os.Stat(path)
		w.anchors[path] = anchor{folder, paths.Real(path)}
	}
	return w.anchors[path].real
}

func (w *Watcher) anchorLink(link, target string) {
	if _, anchored := w.anchors[link]; !anchored {
		folder, _ := os.Stat(target)
		w.anchors[link] = anchor{folder: folder}
		w.anchorFolder(filepath.Dir(target))
	}
}

// Displaced reports whether the path of a tree or of a linked addon now leads to another folder. Changes cannot
// say what differs then, and the watcher must be replaced.
func (w *Watcher) Displaced() bool {
	for path, anchor := range w.anchors {
		if !anchor.holds(path) {
			return true
		}
	}
	return false
}
