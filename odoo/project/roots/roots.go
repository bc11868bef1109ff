// Package roots finds the addons in a list of folders, as Odoo does. It reads
// no manifest.
package roots

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/paths"
)

// Location is where an addon lies.
type Location struct {
	Name         string
	Root         string
	Dir          string // with links as the user has them; files are reported under it
	Real         string
	ManifestPath string
	Shadowed     []string // other folders of this name, which Odoo passes over
}

// Pick narrows a root, as Doodba does, to some of its addons.
type Pick struct {
	Globs []string
	// An addon of one tier replaces those of later tiers on purpose, so they
	// are not its duplicates.
	Tier int
}

func (p Pick) admits(name string) bool {
	return slices.ContainsFunc(p.Globs, func(glob string) bool {
		matched, _ := path.Match(glob, name)
		return matched
	})
}

// mayBeAddon reports whether Odoo looks for a manifest in an entry of a root.
func mayBeAddon(entry fs.DirEntry, pick Pick, narrowed bool) bool {
	return !strings.HasPrefix(entry.Name(), ".") && !entry.Type().IsRegular() && (!narrowed || pick.admits(entry.Name()))
}

// List is sorted by name. The first root to hold a name wins, and links to one
// folder count once.
func List(roots []string, picks map[string]Pick, series int) []*Location {
	var found []*Location
	byName, seen := map[string]*Location{}, map[[2]string]bool{}
	for _, root := range roots {
		entries, _ := os.ReadDir(root)
		realRoot := paths.Real(root)
		pick, narrowed := picks[root]
		for _, entry := range entries {
			name := entry.Name()
			if !mayBeAddon(entry, pick, narrowed) {
				continue
			}
			addon := &Location{Name: name, Root: root, Dir: filepath.Join(root, name), Real: filepath.Join(realRoot, name)}
			if addon.ManifestPath = manifest.Find(addon.Dir, series); addon.ManifestPath == "" {
				continue
			}
			if entry.Type()&fs.ModeSymlink != 0 {
				addon.Real = paths.Real(addon.Dir)
			}
			identity := [2]string{name, addon.Real}
			switch first := byName[name]; {
			case first == nil:
				byName[name], found = addon, append(found, addon)
			case !seen[identity] && picks[first.Root].Tier == pick.Tier:
				first.Shadowed = append(first.Shadowed, addon.Dir)
			}
			seen[identity] = true
		}
	}
	slices.SortFunc(found, func(a, b *Location) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Folders lists all of this name, first the one that Odoo uses.
func (l *Location) Folders() []string { return append([]string{l.Dir}, l.Shadowed...) }
