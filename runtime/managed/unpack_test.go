package managed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
