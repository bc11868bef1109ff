// Package paths compares file paths.
package paths

import (
	"path/filepath"
	"strings"
)

// Within reports whether path is folder or lies under it. Both are clean.
func Within(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(folder, string(filepath.Separator)))
}

// Real resolves the symbolic links in as much of path as exists, so that a
// file has one name before it is first saved and after it is deleted.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Real(parent), filepath.Base(path))
}
