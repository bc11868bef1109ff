package semantic

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/odools"
)

const (
	workspaceRoot       = "workspace"
	defaultMaxLocations = 100
)

// Scope is what one agent may name and be shown. The zero value, with a
// Workspace, means the whole project.
type Scope struct {
	Workspace        string
	AllowedRoots     []string // the project's folders, unless OnlyTheseRoots
	OnlyTheseRoots   bool
	MaxLocations     *int `json:",omitzero"`
	RequestTimeoutMs int
	Discovered       bool // by serve, whose status says how
}

// Root is a folder that paths are relative to.
type Root struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// roots lists the workspace, then addon-1, addon-2 and so on.
func (c *call) roots() []Root {
	roots := []Root{{workspaceRoot, paths.Real(c.Workspace)}}
	add := func(folder string, covers func(root, folder string) bool) {
		folder = paths.Real(folder)
		if !slices.ContainsFunc(roots, func(root Root) bool { return covers(root.Path, folder) }) {
			roots = append(roots, Root{fmt.Sprintf("addon-%d", len(roots)), folder})
		}
	}
	for _, folder := range c.AllowedRoots {
		add(folder, func(root, folder string) bool { return root == folder })
	}
	if loaded, err := c.space.Project(); err == nil && !c.OnlyTheseRoots {
		for _, folder := range slices.Concat([]string{cmp.Or(loaded.OdooRoot, c.Workspace)}, loaded.AddonRoots, linkedAddons(loaded.AddonRoots, loaded.CoreRoots)) {
			add(folder, paths.Within)
		}
	}
	return roots
}

// linkedAddons lists the project's addons that are links to somewhere else.
func linkedAddons(addonRoots, coreRoots []string) []string {
	var linked []string
	for _, root := range addonRoots {
		if slices.Contains(coreRoots, root) {
			continue
		}
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 {
				continue
			}
			if _, err := os.Stat(filepath.Join(root, entry.Name(), "__manifest__.py")); err == nil {
				linked = append(linked, filepath.Join(root, entry.Name()))
			}
		}
	}
	return linked
}

// rooted returns the first root that holds a real path, and the path in it.
func rooted(roots []Root, path string) (root, relative string, found bool) {
	for _, root := range roots {
		if paths.Within(root.Path, path) {
			relative, _ := filepath.Rel(root.Path, path)
			return root.Name, filepath.ToSlash(relative), true
		}
	}
	return "", "", false
}

// File names a file for a tool.
type File struct {
	Path string `json:"path" required:"true" jsonschema:"The file, relative to the workspace."`
	Root string `json:"root" jsonschema:"The root that path is relative to, as a location names it. The workspace by default."`
}

// read returns the file's real path and its text, unless it is out of scope.
func (f File) read(roots []Root) (path string, content []byte, err error) {
	refuse := func(format string, args ...any) (string, []byte, error) {
		return "", nil, odools.Errorf("INVALID_PATH", "%q %s", f.Path, fmt.Sprintf(format, args...))
	}
	at := slices.IndexFunc(roots, func(root Root) bool { return root.Name == cmp.Or(f.Root, workspaceRoot) })
	switch {
	case at < 0:
		return refuse("is in root %q, which does not exist; odools_status lists the roots", f.Root)
	case filepath.IsAbs(f.Path):
		if root, relative, found := rooted(roots, paths.Real(f.Path)); found {
			return refuse("is absolute; give path %q with root %q", relative, root)
		}
		return refuse("is absolute; give a path relative to the workspace")
	case strings.ContainsRune(f.Path, 0) || !filepath.IsLocal(f.Path):
		return refuse("leaves the workspace")
	}
	named := filepath.Join(roots[at].Path, f.Path)
	path = paths.Real(named)
	if _, _, inScope := rooted(roots, path); !inScope {
		return refuse("leaves the workspace through a link")
	}
	if info, err := os.Lstat(named); err != nil {
		return refuse("does not exist")
	} else if !info.Mode().IsRegular() {
		return refuse("is not a regular file")
	}
	if content, err = text.ReadFile(path); err != nil {
		return refuse("cannot be read: %v", err)
	}
	return path, content, nil
}
