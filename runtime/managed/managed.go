// Package managed installs and verifies the pinned OdooLS, with typeshed and
// TypeScript, in the folder format of odools-mcp. Only Install uses the network.
package managed

import (
	"errors"
	"os"
	"path/filepath"
)

// The versions in a runtime.
const (
	Version           = "1.5.2"
	TypeScriptVersion = "6.0.2"
)

// Where things are in a runtime.
const (
	binaryFile       = "odoo_ls_server"
	typeshedFolder   = "typeshed"
	typeScriptFolder = "typescript/node_modules/typescript"
	tsserverFile     = typeScriptFolder + "/bin/tsserver"
	manifestFile     = "runtime-manifest.json"
)

// Asset is an archive.
type Asset struct {
	URL    string // TypeScript's is a path on the user's npm registry
	Size   int64
	SHA256 string
}

// Pins says what a runtime is made of.
type Pins struct {
	OdooLS, Typeshed, TypeScript Asset
	BinarySHA256                 string
}

// Runtime is the programs in a folder.
type Runtime struct {
	Dir      string `json:"runtimeDir"`
	Binary   string `json:"binary"`
	TSServer string `json:"tsserver"`
}

// At looks at nothing.
func At(dir string) Runtime {
	return Runtime{dir, filepath.Join(dir, binaryFile), filepath.Join(dir, tsserverFile)}
}

// ErrMissing is for a folder that does not exist.
var ErrMissing = errors.New("no runtime is installed")

// DefaultDir is our own folder, unless only odools-mcp has installed one. We
// never write to that one, since odools-mcp would not accept our manifest.
func DefaultDir() string {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, _ := os.UserHomeDir()
		data = filepath.Join(home, ".local", "share")
	}
	ours, theirs := filepath.Join(data, "oduit-ls", "runtime-"+Version), filepath.Join(data, "odools-mcp", "runtime-"+Version)
	if !exists(ours) && exists(theirs) {
		return theirs
	}
	return ours
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
