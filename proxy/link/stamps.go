package link

import (
	"io/fs"
	"os"
	"slices"

	"oduit-ls/odoo/project"
)

// stamps holds what was at each path that a project was loaded from; nil where there was nothing.
type stamps map[string]fs.FileInfo

// stampsOf includes the root folder, where a config file or an addon repository may appear.
func stampsOf(p *project.Project) stamps {
	found := stamps{}
	for _, path := range slices.Concat([]string{p.Root}, p.Files, p.AddonRoots) {
		found[path], _ = os.Stat(path)
	}
	for _, entry := range p.AddonsPath {
		if !entry.Exists {
			found[entry.Path], _ = os.Stat(entry.Path)
		}
	}
	return found
}

// renewed returns the stamps of the same paths as they are now.
func (s stamps) renewed() stamps {
	now := stamps{}
	for path := range s {
		now[path], _ = os.Stat(path)
	}
	return now
}

// hold reports whether all is as it was. A copy that has taken a file's place can have its size and time.
func (s stamps) hold() bool {
	for path, before := range s {
		now, _ := os.Stat(path)
		if now == nil && before == nil {
			continue
		}
		if !os.SameFile(before, now) || before.Size() != now.Size() || !before.ModTime().Equal(now.ModTime()) {
			return false
		}
	}
	return true
}
