package managed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The limits on one archive.
const (
	maxEntries   = 20_000
	maxFileSize  = 96 << 20
	maxTotalSize = 256 << 20
)

// unpacker writes one archive into a folder. It takes only files and folders.
type unpacker struct {
	into     string
	stripTop bool
	names    map[string]bool // in lower case, as some file systems compare them
	total    int64
}

func (u *unpacker) tarGz(archive []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode = fs.ModeIrregular
		}
		if err := u.add(header.Name, mode, header.Size, entries); err != nil {
			return err
		}
	}
}

func (u *unpacker) zip(archive []byte) error {
	entries, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	for _, entry := range entries.File {
		content, err := entry.Open() // it fails on reading past the stated size
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(entry.Name, entry.Mode(), int64(min(entry.UncompressedSize64, maxTotalSize)), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) add(written string, mode fs.FileMode, size int64, content io.Reader) error {
	name := path.Clean(written)
	if u.names == nil {
		u.names = map[string]bool{}
	}
	switch u.total += size; {
	case !filepath.IsLocal(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%q leads out of the archive", written)
	case !mode.IsRegular() && !mode.IsDir():
		return fmt.Errorf("%q is neither a file nor a folder", written)
	case u.names[strings.ToLower(name)]:
		return fmt.Errorf("%q comes twice", written)
	case len(u.names) == maxEntries || size > maxFileSize || u.total > maxTotalSize:
		return fmt.Errorf("%q passes the limits of %d entries, %d MiB each and %d MiB in all", written, maxEntries, maxFileSize>>20, maxTotalSize>>20)
	}
	if u.names[strings.ToLower(name)] = true; u.stripTop {
		_, name, _ = strings.Cut(name, "/")
	}
	target := filepath.Join(u.into, name)
	if mode.IsDir() {
		return os.MkdirAll(target, 0o700)
	} else if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
