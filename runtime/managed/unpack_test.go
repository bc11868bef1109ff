package managed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestUnpackingTakesOnlyPlainFilesInsideItsFolder(t *testing.T) {
	for want, headers := range map[string][]tar.Header{
		"":                 {{Name: "./", Typeflag: tar.TypeDir}, {Name: "./a/b", Mode: 0o4777}},
		"leads out":        {{Name: "a/../../escaped"}},
		"leads out of":     {{Name: "/escaped"}},
		"neither":          {{Name: "a", Typeflag: tar.TypeSymlink, Linkname: ".."}},
		"neither a file":   {{Name: "a"}, {Name: "b", Typeflag: tar.TypeLink, Linkname: "a"}},
		"nor a folder":     {{Name: "a", Typeflag: tar.TypeFifo}},
		"twice":            {{Name: "a"}, {Name: "./A"}},
		"passes the limit": {{Name: "a", Size: maxFileSize + 1}},
	} {
		var out bytes.Buffer
		zipped := gzip.NewWriter(&out)
		archive := tar.NewWriter(zipped)
		for _, header := range headers {
			if err := archive.WriteHeader(&header); err != nil {
				t.Fatal(err)
			}
		}
		_, _ = archive.Close(), zipped.Close()
		dir := t.TempDir()
		err := (&unpacker{into: filepath.Join(dir, "in")}).tarGz(out.Bytes())
		if want == "" {
			if info, statErr := os.Stat(filepath.Join(dir, "in/a/b")); err != nil || statErr != nil || info.Mode() != 0o600 {
				t.Errorf("a plain archive: %v, %v, %v", err, statErr, info)
			}
		} else if err == nil || !strings.Contains(err.Error(), want) || exists(filepath.Join(dir, "escaped")) {
			t.Errorf("%v: got %v, want %q", headers[0].Name, err, want)
		}
	}
}

func TestAZipMayHoldNoLink(t *testing.T) {
	var out bytes.Buffer
	archive, header := zip.NewWriter(&out), &zip.FileHeader{Name: "link"}
	header.SetMode(fs.ModeSymlink)
	_, _ = archive.CreateHeader(header)
	_ = archive.Close()
	if err := (&unpacker{into: t.TempDir()}).zip(out.Bytes()); err == nil || !strings.Contains(err.Error(), "neither") {
		t.Errorf("got %v", err)
	}
}

func FuzzUnpack(f *testing.F) {
	var tarred, zipped bytes.Buffer
	files := fstest.MapFS{"a/b": {Data: []byte("c")}}
	asTar, asZip := tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	if err := errors.Join(asTar.AddFS(files), asTar.Close(), asZip.AddFS(files), asZip.Close()); err != nil {
		f.Fatal(err)
	}
	f.Add(tarred.Bytes(), "a")
	f.Add(zipped.Bytes(), "../a")
	f.Fuzz(func(t *testing.T, archive []byte, name string) {
		var compressed bytes.Buffer
		compressor := gzip.NewWriter(&compressed)
		_, _ = compressor.Write(archive)
		_ = compressor.Close()
		dir := t.TempDir()
		into := func() *unpacker { return &unpacker{into: filepath.Join(dir, "in")} }
		// A checksum keeps most changes to an archive from reaching its names.
		_, _, _ = into().tarGz(compressed.Bytes()), into().zip(archive), into().add(name, 0o644, 0, strings.NewReader(""))
		if beside, _ := os.ReadDir(dir); len(beside) > 1 || len(beside) == 1 && beside[0].Name() != "in" {
			t.Fatalf("%v was written outside the folder", beside)
		}
	})
}
