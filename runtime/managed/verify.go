package managed

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"oduit-ls/odoo/text"
)

const manifestSchema = 1

type manifest struct {
	Schema      int     `json:"schema"`
	InstalledAt string  `json:"installedAt"`
	Platform    string  `json:"platform"`
	Arch        string  `json:"arch"`
	OdooLS      part    `json:"odools"`
	Typeshed    part    `json:"typeshed"`
	TypeScript  part    `json:"typescript"`
	Inventory   []entry `json:"inventory"`
	// HashFromUser is set if OdooLS's archive was checked against the user's hash, not a pinned one.
	HashFromUser bool `json:"hashFromUser,omitzero"`
}

type part struct {
	Version string `json:"version,omitzero"`
	Pinned  string `json:"archiveSha256"`
	Actual  string `json:"actualArchiveSha256"`
}

type entry struct {
	Path   string `json:"path"`
	Type   string `json:"type"`
	Mode   uint32 `json:"mode"`
	SHA256 string `json:"sha256,omitzero"`
	Size   int64  `json:"size,omitzero"`
}

// Verify hashes every file, and accepts neither a changed one nor one more.
func (p Pins) Verify(dir string) (Runtime, error) {
	if !exists(dir) {
		return Runtime{}, fmt.Errorf("%w in %s", ErrMissing, dir)
	}
	if err := p.check(dir); err != nil {
		return Runtime{}, fmt.Errorf("the runtime in %s is invalid: %w; delete that folder and install again", dir, err)
	}
	return At(dir), nil
}

func (p Pins) check(dir string) error {
	var stated manifest
	if content, err := text.ReadFile(filepath.Join(dir, manifestFile)); err != nil {
		return err
	} else if json.Unmarshal(content, &stated) != nil || stated.Schema != manifestSchema {
		return fmt.Errorf("%s is not a manifest of schema %d", manifestFile, manifestSchema)
	}
	if stated.HashFromUser && p.chosenVersion == "" {
		p.chosenVersion, p.OdooLS.SHA256 = stated.OdooLS.Version, stated.OdooLS.Pinned
	}
	if stated.OdooLS.Actual != p.OdooLS.SHA256 || stated.Typeshed.Actual != p.Typeshed.SHA256 || stated.TypeScript.Actual != p.TypeScript.SHA256 {
		return errors.New("it was not made from the pinned archives")
	}
	found, err := inventory(dir)
	if err != nil {
		return err
	}
	if p.chosenVersion == "" && found[binaryFile].SHA256 != p.BinarySHA256 {
		return fmt.Errorf("%s is not the pinned OdooLS %s", binaryFile, Version)
	}
	for _, needed := range []string{binaryFile, tsserverFile, typeshedFolder + "/stdlib/builtins.pyi"} {
		if found[needed].SHA256 == "" {
			return fmt.Errorf("%s is missing", needed)
		}
	}
	for _, listed := range stated.Inventory {
		if now, present := found[listed.Path]; !present {
			return fmt.Errorf("%s is missing", listed.Path)
		} else if now != listed {
			return fmt.Errorf("%s has changed", listed.Path)
		}
		delete(found, listed.Path)
	}
	if len(found) > 0 {
		return fmt.Errorf("%s does not belong there", slices.Min(slices.Collect(maps.Keys(found))))
	}
	return nil
}

func inventory(dir string) (map[string]entry, error) {
	found := map[string]entry{}
	return found, fs.WalkDir(os.DirFS(dir), ".", func(path string, item fs.DirEntry, err error) error {
		if err != nil || path == "." || path == manifestFile {
			return err
		}
		info, err := item.Info()
		if err != nil {
			return err
		}
		e := entry{Path: path, Type: "directory", Mode: uint32(info.Mode().Perm())}
		if info.Mode().IsRegular() {
			e.Type, e.Size = "file", info.Size()
			e.SHA256, err = hashFile(filepath.Join(dir, path))
		} else if !info.IsDir() {
			err = fmt.Errorf("%s is neither a file nor a folder", path)
		}
		found[path] = e
		return err
	})
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
