// Package daemon is the process that one project's clients share, and the way
// to it: a Unix socket in a folder that only the user can enter.
package daemon

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/runtime/buildinfo"
	"oduit-ls/runtime/rpc"
)

// FolderVariable moves the folder of sockets, locks and logs.
const FolderVariable = "ODUIT_LS_DAEMON_DIR"

// Spec is all that a daemon is started with.
type Spec struct {
	Request project.Request
	Options workspace.Options
	Key     Key
}

// Key names a daemon: a hash of the project's folder, and one of the build and
// the whole resolved configuration. Clients that differ in any of it never meet.
type Key string

// KeyOf returns the key for this build.
func KeyOf(loaded *project.Project, options workspace.Options) Key {
	identity := *loaded
	identity.Files = nil // which were read on the way depends on where one starts
	hash := sha256.New()
	hash.Write(rpc.Encode(identity))
	hash.Write(rpc.Encode(options))
	fmt.Fprintf(hash, "%q", loaded.Database.Password.Reveal())
	for _, name := range slices.Sorted(maps.Keys(loaded.Secrets)) {
		fmt.Fprintf(hash, "%q", loaded.Secrets[name].Reveal())
	}
	// Hashing the binary would take longer than most commands do.
	if executable, err := os.Executable(); err == nil {
		if info, err := os.Stat(executable); err == nil {
			fmt.Fprint(hash, buildinfo.Version, info.Size(), info.ModTime().UnixNano())
		}
	}
	return Key(projectPrefix(loaded.Root) + hex.EncodeToString(hash.Sum(nil)[:8]))
}

func projectPrefix(root string) string {
	sum := sha256.Sum256([]byte(paths.Real(root)))
	return hex.EncodeToString(sum[:4]) + "-"
}

// address is a daemon's files, less their extension.
type address string

func (a address) socket() string { return string(a) + ".sock" }
func (a address) lock() string   { return string(a) + ".lock" }
func (a address) log() string    { return string(a) + ".log" }

func addressOf(key Key) (address, error) {
	folder, err := privateFolder()
	return address(filepath.Join(folder, string(key))), err
}

func privateFolder() (string, error) {
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		folder = defaultFolder()
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	return folder, checkPrivate(folder)
}
