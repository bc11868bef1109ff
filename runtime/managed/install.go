package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Archives are files to use in place of downloads: all three, or none.
type Archives struct{ OdooLS, Typeshed, TypeScript string }

// Offline reports whether any is given.
func (a Archives) Offline() bool { return a != Archives{} }

// Install makes dir appear whole or not at all. It accepts a valid runtime that
// is there, and never replaces an invalid one.
func (p Pins) Install(ctx context.Context, dir string, archives Archives, progress io.Writer) (Runtime, error) {
	if archives.Offline() && slices.Contains([]string{archives.OdooLS, archives.Typeshed, archives.TypeScript}, "") {
		return Runtime{}, errors.New("an offline install needs all three archives")
	}
	if entries, err := os.ReadDir(dir); exists(dir) && (err != nil || len(entries) > 0) {
		return p.Verify(dir)
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return Runtime{}, err
	}
	stage, err := os.MkdirTemp(filepath.Dir(dir), "."+filepath.Base(dir)+".installing-")
	if err != nil {
		return Runtime{}, err
	}
	defer os.RemoveAll(stage)
	if err := p.fill(ctx, stage, archives, progress); err != nil {
		return Runtime{}, err
	}
	if err := cmp.Or(ctx.Err(), p.seal(stage), p.check(stage)); err != nil {
		return Runtime{}, err
	}
	_ = os.Remove(dir) // only if it is empty
	// Of installs at once, one renames and the others verify what it left.
	if err := os.Rename(stage, dir); err != nil && !exists(dir) {
		return Runtime{}, err
	}
	return p.Verify(dir)
}

func (p Pins) fill(ctx context.Context, stage string, archives Archives, progress io.Writer) (err error) {
	registry := ""
	if !archives.Offline() {
		if registry, err = npmRegistry(ctx); err != nil {
			return err
		}
	}
	for _, part := range []struct {
		Asset
		address, file string
		unpack        func([]byte) error
	}{
		{p.OdooLS, p.OdooLS.URL, archives.OdooLS, (&unpacker{into: stage}).tarGz},
		{p.Typeshed, p.Typeshed.URL, archives.Typeshed, (&unpacker{into: filepath.Join(stage, typeshedFolder)}).zip},
		{p.TypeScript, registry + p.TypeScript.URL, archives.TypeScript, (&unpacker{into: filepath.Join(stage, typeScriptFolder), stripTop: true}).tarGz},
	} {
		var content []byte
		if archives.Offline() {
			content, err = part.readFile(part.file)
		} else {
			content, err = part.download(ctx, part.address, progress)
		}
		if err == nil {
			fmt.Fprintf(progress, "Unpacking %s\n", part.name())
			err = part.unpack(content)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(part.file, part.name()), err)
		}
	}
	return nil
}

// seal writes the manifest.
func (p Pins) seal(stage string) error {
	programs := At(stage)
	if err := errors.Join(os.Chmod(programs.Binary, 0o700), os.Chmod(programs.TSServer, 0o700)); err != nil {
		return err
	}
	found, err := inventory(stage)
	if err != nil {
		return err
	}
	m := manifest{
		Schema: manifestSchema, InstalledAt: time.Now().UTC().Format(time.RFC3339), Platform: runtime.GOOS, Arch: strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
		HashFromUser: p.chosenVersion != "",
		OdooLS:       part{cmp.Or(p.chosenVersion, Version), p.OdooLS.SHA256, p.OdooLS.SHA256},
		Typeshed:     part{"", p.Typeshed.SHA256, p.Typeshed.SHA256},
		TypeScript:   part{TypeScriptVersion, p.TypeScript.SHA256, p.TypeScript.SHA256},
	}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		m.Inventory = append(m.Inventory, found[path])
	}
	content, err := json.Marshal(m)
	return cmp.Or(err, os.WriteFile(filepath.Join(stage, manifestFile), content, 0o600))
}
