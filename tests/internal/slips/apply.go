package slips

import (
	"os"
	"path/filepath"
	"testing"

	"oduit-ls/tests/internal/drive"
)

// Apply makes the slip in a folder that holds the undamaged addon.
func (s Slip) Apply(t testing.TB, folder string, addon Files) (undo func()) {
	write := func(name, text string) { drive.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)) }
	remove := func(name string) { drive.Must(t, os.Remove(filepath.Join(folder, name))) }
	for name, text := range s.Written {
		write(name, text)
	}
	if s.Removed != "" {
		remove(s.Removed)
	}
	return func() {
		for name := range s.Written {
			if text, existed := addon[name]; existed {
				write(name, text)
			} else {
				remove(name)
			}
		}
		if s.Removed != "" {
			write(s.Removed, addon[s.Removed])
		}
	}
}
