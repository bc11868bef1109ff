package edit

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"oduit-ls/odoo/support/paths"
)

// writing keeps two drafts of one process from both finding a file unchanged, and both replacing it.
var writing sync.Mutex

// Write saves every changed file, or none. It first puts each new content beside its file, then makes sure that no
// file has changed since it was read, and only then renames. A file keeps its mode, and a link to it stays a link.
// The error is, or wraps, a *Refusal.
func (d *Draft) Write() error { return d.write(os.Rename) }

func (d *Draft) write(rename func(from, to string) error) error {
	writing.Lock()
	defer writing.Unlock()
	changed := d.changedFiles()
	// This first look spares the folder of a file that must not be changed even the staged copies.
	if err := d.checkUnchanged(changed); err != nil {
		return err
	}
	var batch batch
	defer batch.cleanUp()
	for _, file := range changed {
		if err := batch.stage(file); err != nil {
			return refuse(file.names[0], err)
		}
	}
	if err := d.checkUnchanged(changed); err != nil {
		return err
	}
	for i, staged := range batch.files {
		from, to := staged.next, staged.real
		if staged.next == "" {
			from, to = staged.real, staged.previous
		}
		if err := rename(from, to); err != nil {
			return errors.Join(refuse(staged.real, err), rollBack(batch.files[:i], rename))
		}
	}
	batch.madeFolders = nil
	for _, file := range changed {
		file.read = file.now
	}
	return nil
}

func (d *Draft) checkUnchanged(files []*file) error {
	for _, file := range files {
		name := file.names[0]
		if paths.Real(name) != file.real || paths.Real(file.real) != file.real {
			return refuse(name, ErrChanged)
		}
		onDisk, err := readContent(name)
		if err != nil || onDisk.exists != file.read.exists || !bytes.Equal(onDisk.raw, file.read.raw) {
			return refuse(name, ErrChanged)
		}
		if err := d.checkGuards(file.real); err != nil {
			return refuse(name, err)
		}
	}
	return nil
}

// checkWritable refuses the files that a rename would replace although a plain write would not.
func checkWritable(real string) error {
	info, err := os.Lstat(real)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return errors.New("it is a link that leads nowhere")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return nil
}

// batch is what one Write has put on disk so far.
type batch struct {
	files       []*stagedFile
	madeFolders []string // parents first
}

// stagedFile names the copies that lie beside a file.
type stagedFile struct {
	real     string
	next     string // empty for a file that goes
	previous string // empty for a new file
}

func (b *batch) stage(file *file) error {
	staged := &stagedFile{real: file.real, next: spareName(file.real)}
	b.files = append(b.files, staged)
	if !file.now.exists {
		staged.next, staged.previous = "", spareName(file.real)
		return nil
	}
	if !file.read.exists {
		if err := b.makeFolder(filepath.Dir(file.real)); err != nil {
			return err
		}
		return writeNew(staged.next, file.now.raw, nil)
	}
	info, err := os.Stat(file.real)
	if err != nil {
		return err
	}
	staged.previous = spareName(file.real)
	if err := writeNew(staged.previous, file.read.raw, info); err != nil {
		return err
	}
	return writeNew(staged.next, file.now.raw, info)
}

func spareName(beside string) string {
	return filepath.Join(filepath.Dir(beside), ".oduit-ls-"+rand.Text())
}

func (b *batch) makeFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := b.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	b.madeFolders = append(b.madeFolders, folder)
	return os.Mkdir(folder, 0o777)
}

// writeNew makes a file with the mode and the owner of another, or as any new file is made if like is nil.
func writeNew(path string, content []byte, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	if like != nil && err == nil {
		keepOwner(out, like)
		err = out.Chmod(like.Mode()) // the umask has narrowed it
	}
	return errors.Join(err, out.Close())
}

// rollBack undoes the renames that were made. A copy that it cannot put back is kept, and named in the error.
func rollBack(renamed []*stagedFile, rename func(from, to string) error) (failures error) {
	for _, staged := range renamed {
		if staged.previous == "" {
			failures = errors.Join(failures, os.Remove(staged.real))
		} else if err := rename(staged.previous, staged.real); err != nil {
			lost := fmt.Errorf("%s could not be put back, and its old content is in %s", staged.real, staged.previous)
			failures, staged.previous = errors.Join(failures, lost), ""
		}
	}
	return failures
}

func (b *batch) cleanUp() {
	for _, staged := range b.files {
		_ = os.Remove(staged.next)
		_ = os.Remove(staged.previous)
	}
	for _, folder := range slices.Backward(b.madeFolders) {
		_ = os.Remove(folder)
	}
}
