// Package atomicfile writes a file so that it is never seen, or left, half written.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"oduit-ls/odoo/support/paths"
)

// Write keeps the mode of a file that exists, and a link to it.
func Write(path string, content []byte) error {
	path, mode := paths.Real(path), os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".oduit-ls-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
