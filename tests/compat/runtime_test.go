package compat_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func tarGz(t *testing.T, files fstest.MapFS) []byte {
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	archive := tar.NewWriter(zipped)
	drive.Must(t, archive.AddFS(files))
	drive.Must(t, archive.Close())
	drive.Must(t, zipped.Close())
	return out.Bytes()
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// release is a runtime made of the stand-in, a server that has it, and a build that pins it.
type release struct {
	files     fstest.MapFS
	binary    string
	registry  string
	downloads atomic.Int32
}

const typeScriptPath = "npm/typescript/-/typescript-6.0.2.tgz"

func newRelease(t *testing.T) *release {
	program := []byte("#!/bin/sh\nexec " + bed.StandIn(t) + ` "$@"` + "\n")
	var stubs bytes.Buffer
	typeshed := zip.NewWriter(&stubs)
	drive.Must(t, typeshed.AddFS(fstest.MapFS{"stdlib/builtins.pyi": {Data: []byte("class int: ...")}, "stdlib/empty.pyi": {}}))
	drive.Must(t, typeshed.Close())
	r := &release{files: fstest.MapFS{
		"odools.tar.gz": {Data: tarGz(t, fstest.MapFS{"odoo_ls_server": {Data: program}})},
		"typeshed.zip":  {Data: stubs.Bytes()},
		typeScriptPath:  {Data: tarGz(t, fstest.MapFS{"package/bin/tsserver": {Data: []byte("#!/usr/bin/env node\n")}})},
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.downloads.Add(1)
		if name, moved := strings.CutPrefix(request.URL.Path, "/moved"); moved {
			http.Redirect(w, request, name, http.StatusFound)
		} else {
			http.FileServerFS(r.files).ServeHTTP(w, request)
		}
	}))
	t.Cleanup(server.Close)

	pin := func(url, file string) string {
		return fmt.Sprintf("Asset{%q, %d, %q}", url, len(r.files[file].Data), digest(r.files[file].Data))
	}
	dir := t.TempDir()
	pins := fmt.Sprintf("package managed\nvar Pinned = Pins{%s, %s, %s, %q, ``}", pin(server.URL+"/moved/odools.tar.gz", "odools.tar.gz"),
		pin(server.URL+"/typeshed.zip", "typeshed.zip"), pin(strings.TrimPrefix(typeScriptPath, "npm/"), typeScriptPath), digest(program))
	overlay, _ := json.Marshal(object{"Replace": object{"runtime/managed/pins.go": filepath.Join(dir, "pins.go")}})
	drive.Must(t, os.CopyFS(dir, fstest.MapFS{"pins.go": {Data: []byte(pins)}, "overlay.json": {Data: overlay}}))
	r.binary, r.registry = filepath.Join(dir, "oduit-ls"), server.URL+"/npm"
	build := exec.Command("go", "build", "-buildvcs=false", "-overlay", filepath.Join(dir, "overlay.json"), "-o", r.binary, "./cmd/oduit-ls")
	build.Dir = bed.Checkout()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return r
}

func (r *release) user(t *testing.T) *drive.Project {
	p := drive.New(t, drive.TinyOdoo).WithExamples().Setenv("STANDIN_VERSION=1.5.2")
	p.Binary = r.binary
	p.Write(p.Flag(".npmrc"), "registry="+r.registry+"\nupdate-notifier=false\n")
	return p
}

func wantFailure(t *testing.T, got drive.Output, want string) {
	t.Helper()
	if got.Status != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, want) {
		t.Errorf("want a failure with %q, got %+v", want, got)
	}
}

var atEmail = object{"path": "custom/" + loan, "symbol": "partner_id.email"}

func TestTheManagedRuntime(t *testing.T) {
	t.Parallel()
	bed.Node(t)
	r := newRelease(t)
	const ours, theirs = ".local/share/oduit-ls/runtime-1.5.2", ".local/share/odools-mcp/runtime-1.5.2"

	t.Run("is installed on request, and used", func(t *testing.T) {
		p := r.user(t)
		m := p.MCP()
		m.Use("odools_definition", atEmail).Want("error has RUNTIME_MISSING", "error has install-runtime")
		if r.downloads.Load() != 0 {
			t.Error("something was downloaded while serving")
		}
		installed := p.Run("install-runtime")
		if !strings.Contains(installed.Stderr, "100%") {
			t.Errorf("no progress: %+v", installed)
		}
		p.Parse([]byte(installed.Stdout)).Want("status = installed", "offline = false", "binary = "+p.Flag(ours+"/odoo_ls_server"))
		m.Use("odools_definition", atEmail).Want("source = odools")
		m.Use("odools_status", nil).Want("javascriptState = ready", "typescript.version = 6.0.2", "typescript.path has /bin/tsserver")
		before := r.downloads.Load()
		p.Parse([]byte(p.Run("verify-runtime").Stdout)).Want("status = verified")
		if again := p.Run("install-runtime", "--version", "1.5.2"); again.Status != 0 || r.downloads.Load() != before {
			t.Errorf("a second install: %+v", again)
		}
	})

	offline := func(p *drive.Project, dir string) []string {
		drive.Must(t, os.CopyFS(p.Flag("archives"), r.files))
		return []string{"install-runtime", "--runtime-dir", dir, "--odools-archive", p.Flag("archives/odools.tar.gz"),
			"--typeshed-archive", p.Flag("archives/typeshed.zip"), "--typescript-archive", p.Flag("archives/" + typeScriptPath)}
	}
	t.Run("is another version if the user gives its hash", func(t *testing.T) {
		p := r.user(t).Setenv("STANDIN_VERSION=1.6.2")
		chosen := func(hash string) drive.Output {
			return p.Run("install-runtime", "--version", "1.6.2", "--sha256", hash, "--odools-archive", p.Flag("archives/odools.tar.gz"),
				"--typeshed-archive", p.Flag("archives/typeshed.zip"), "--typescript-archive", p.Flag("archives/"+typeScriptPath))
		}
		pinned := offline(p, "")
		wantFailure(t, chosen("abc"), "64 hexadecimal digits")
		wantFailure(t, chosen(digest(nil)), "SHA-256 is "+digest(r.files["odools.tar.gz"].Data))
		wantFailure(t, p.Run("install-runtime", "--version", "../1.6.2", "--sha256", digest(nil)), "is not a version")
		p.Parse([]byte(chosen(strings.ToUpper(digest(r.files["odools.tar.gz"].Data))).Stdout)).Want("version = 1.6.2", "runtimeDir has runtime-1.6.2")
		wantFailure(t, chosen(digest(nil)), "not made from")
		p.Parse([]byte(p.Run("verify-runtime").Stdout)).Want("status = verified", "runtimeDir has runtime-1.6.2")
		p.MCP().Use("odools_definition", atEmail).Want("source = odools", "version = 1.6.2", "channel = stable")

		// A binary that is given by path gets the runtime's TypeScript.
		m := p.Setenv("ODUIT_LS_ODOOLS=" + bed.StandIn(t)).MCP()
		m.Use("odools_definition", atEmail).Want("source = odools")
		m.Use("odools_status", nil).Want("javascriptState = ready", "typescript.path has runtime-1.6.2")

		p.Write(p.Flag(".local/share/oduit-ls/runtime-1.6.2/odoo_ls_server"), "#!/bin/sh\n")
		wantFailure(t, p.Run("verify-runtime"), "odoo_ls_server has changed")
		p.Run(append(pinned[:1], pinned[3:]...)...)
		p.Parse([]byte(p.Run("verify-runtime").Stdout)).Want("runtimeDir has runtime-1.5.2")
	})
	t.Run("comes from three files or none, and whole or not at all", func(t *testing.T) {
		p, before := r.user(t), r.downloads.Load()
		args := offline(p, "target/runtime")
		wantFailure(t, p.Run(args[:7]...), "all three")
		wantFailure(t, p.Run("install-runtime", "--version", "1.2.0"), "only version 1.5.2")
		archive := p.Flag("archives/" + typeScriptPath)
		good := p.Read(archive)
		for content, want := range map[string]string{good + "x": "size", "x" + good[1:]: "SHA-256"} {
			p.Write(archive, content)
			wantFailure(t, p.Run(args...), want)
		}
		if left, _ := os.ReadDir(p.Path("target")); len(left) > 0 {
			t.Errorf("a failed install left %v", left)
		}
		p.Write(archive, good)
		p.Parse([]byte(p.Run(args...).Stdout)).Want("offline = true", "runtimeDir = target/runtime")
		if r.downloads.Load() != before {
			t.Error("an offline install downloaded")
		}
		wantFailure(t, p.Setenv("npm_config_registry="+strings.Replace(r.registry, "//", "//me:hunter2@", 1)+"/gone").Run("install-runtime"), "404")
	})

	t.Run("is neither used nor replaced once it is changed", func(t *testing.T) {
		p := r.user(t)
		args := offline(p, p.Flag(ours))
		for file, want := range map[string]string{"typeshed/stdlib/empty.pyi": "has changed", "logs/x.log": "logs does not belong", "odoo_ls_server": "is not the pinned"} {
			drive.Must(t, os.RemoveAll(p.Flag(ours)))
			p.Run(args...)
			p.Write(p.Flag(ours+"/"+file), "changed")
			wantFailure(t, p.Run("verify-runtime"), want)
			wantFailure(t, p.Run(args...), want)
			p.WithoutDaemon().MCP().Use("odools_definition", atEmail).Want("error has RUNTIME_INVALID")
			if p.Read(p.Flag(ours+"/"+file)) != "changed" {
				t.Errorf("%s was replaced", file)
			}
		}
	})

	t.Run("may be one that odools-mcp installed", func(t *testing.T) {
		p := r.user(t)
		p.Run(offline(p, p.Flag(theirs))...)
		drive.Must(t, os.WriteFile(p.Flag(theirs+"/typescript/package-lock.json"), []byte("{}"), 0o600))
		p.Write(p.Flag(theirs+"/runtime-manifest.json"), r.theirManifest(t, p.Flag(theirs)))
		p.Parse([]byte(p.Run("verify-runtime").Stdout)).Want("runtimeDir = " + p.Flag(theirs))
		serve(p, "--discover-workspace").Use("odools_definition", atEmail).Want("source = odools")
	})
}

// theirManifest has the keys that odools-mcp writes, and shares no code with ours.
func (r *release) theirManifest(t *testing.T, dir string) string {
	var inventory []object
	drive.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(dir, path))
		switch {
		case path == "." || path == "runtime-manifest.json":
		case entry.IsDir():
			inventory = append(inventory, object{"path": path, "type": "directory", "mode": 0o700})
		case bytes.HasPrefix(content, []byte("#!")):
			inventory = append(inventory, object{"path": path, "type": "file", "mode": 0o700, "sha256": digest(content), "size": len(content)})
		default:
			inventory = append(inventory, object{"path": path, "type": "file", "mode": 0o600, "sha256": digest(content), "size": len(content)})
		}
		return err
	}))
	part := func(file string, more object) object {
		more["url"], more["archiveSha256"], more["actualArchiveSha256"] = file, digest(r.files[file].Data), digest(r.files[file].Data)
		return more
	}
	manifest, err := json.MarshalIndent(object{
		"schema": 1, "adapterVersion": "0.1.0", "installedAt": "2026-01-01T00:00:00.000Z", "platform": "linux", "arch": "x64", "inventory": inventory,
		"odools":     part("odools.tar.gz", object{"channel": "beta", "version": "1.5.2", "tag": "1.5.2"}),
		"typeshed":   part("typeshed.zip", object{}),
		"typescript": part(typeScriptPath, object{"version": "6.0.2", "tsserver": "typescript/node_modules/typescript/bin/tsserver"}),
	}, "", "  ")
	drive.Must(t, err)
	return string(manifest)
}
