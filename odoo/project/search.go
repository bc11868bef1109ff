package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/support/paths"
)

// Discovery runs before every command, so it is bounded in every direction.
const (
	maxScanDepth = 3      // of a folder of addons below the project's root
	maxFolders   = 20_000 // looked at, in all
	maxEntries   = 10_000 // read from one folder
)

// search looks at folders for discovery, at each one once.
type search struct {
	host      environ
	series    int // asked for, or 0
	homes     []string
	listings  map[string][]string
	addons    map[string]bool
	looked    int
	exhausted bool
}

func newSearch(host environ, series int) *search {
	s := &search{host: host, series: series, listings: map[string][]string{}, addons: map[string]bool{}}
	if home := host.home(); home != "" {
		s.homes = slices.Concat(lineage(home), lineage(paths.Real(home)))
	}
	return s
}

// isBoundary tells the folders that hold unrelated things and are never
// searched: the root, the home folder and those above it, and the likes of /tmp.
func (s *search) isBoundary(dir string) bool {
	return filepath.Dir(dir) == dir || slices.Contains(s.homes, dir) || isShared(dir)
}

// levels lists dir and its ancestors below the first boundary.
func (s *search) levels(dir string) []string {
	levels := lineage(dir)
	return levels[:slices.IndexFunc(levels, s.isBoundary)]
}

var skipped = []string{"node_modules", "__pycache__", "site-packages", "filestore"}

// subfolders lists the visible folders in dir, linked ones too, by name.
func (s *search) subfolders(dir string) []string {
	if folders, listed := s.listings[dir]; listed {
		return slices.Clone(folders)
	}
	if s.looked >= maxFolders {
		s.exhausted = true
		return nil
	}
	// Checked before opening, which would block on a named pipe.
	if !isDir(dir) {
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(maxEntries)
	var folders []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || slices.Contains(skipped, entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isDir(path) && !s.isBoundary(paths.Real(path)) {
			folders = append(folders, path)
		}
	}
	slices.Sort(folders)
	s.looked += len(folders)
	s.listings[dir] = folders
	return slices.Clone(folders)
}

func (s *search) isAddon(dir string) bool {
	is, known := s.addons[dir]
	if !known {
		is = isAddon(dir)
		s.addons[dir] = is
	}
	return is
}

func (s *search) addonsIn(dir string) []string {
	return slices.DeleteFunc(s.subfolders(dir), func(folder string) bool { return !s.isAddon(folder) })
}

func (s *search) holdsAddons(dir string) bool {
	return slices.ContainsFunc(s.subfolders(dir), s.isAddon)
}

func (s *search) sharesAddon(folder string, others []string) bool {
	for _, addon := range s.addonsIn(folder) {
		if slices.ContainsFunc(others, func(other string) bool { return s.addons[filepath.Join(other, filepath.Base(addon))] }) {
			return true
		}
	}
	return false
}

// addonFolders lists the folders under root that hold addons, nearest first.
// It enters no addon, virtual environment or checkout other than root, and
// leaves out Odoo's own folders.
func (s *search) addonFolders(root string) []string {
	var found []string
	level, inCheckout := []string{root}, isOdooRoot(root)
	for depth := 0; depth <= maxScanDepth; depth++ {
		var next []string
		for _, dir := range level {
			if dir != root && (isOdooRoot(dir) || isFile(dir, "pyvenv.cfg")) {
				continue
			}
			holds := s.holdsAddons(dir)
			if holds {
				found = append(found, dir)
			}
			for _, folder := range s.subfolders(dir) {
				name := filepath.Base(folder)
				core := inCheckout && dir == root && (name == "odoo" || name == "addons")
				// OCA's setup folder links to each addon a second time.
				if !core && !(holds && name == "setup") && !s.isAddon(folder) {
					next = append(next, folder)
				}
			}
		}
		level = next
	}
	return distinct(found)
}
