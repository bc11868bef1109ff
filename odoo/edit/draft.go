package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// Guards say what a Draft must not do.
type Guards struct {
	// Odoo lists the folders of Odoo itself. No file in them is changed, by whatever link it is reached.
	Odoo []string
	// Allow, if set, returns why another file must not be changed. It is given the path without links.
	Allow func(path string) error
	// Parse, if set, returns why a text is not valid. A fix that makes a valid text invalid is refused.
	Parse func(path string, src []byte) error
}

// The causes of a refusal that callers tell apart.
var (
	ErrOdoo    = errors.New("it is a file of Odoo itself")
	ErrChanged = errors.New("it has changed since it was read")
)

// Refusal is why a file cannot be changed.
type Refusal struct {
	Path  string
	Cause error
}

func (r *Refusal) Error() string { return fmt.Sprintf("cannot change %s: %v", r.Path, r.Cause) }

func (r *Refusal) Unwrap() error { return r.Cause }

// refuse leaves out the path that an error of the file system repeats.
func refuse(path string, cause error) *Refusal {
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err
	}
	return &Refusal{Path: path, Cause: cause}
}

// Draft holds changed files in memory until they are written. It reads each file once, and the spans of edits count
// in its current text of that file. Paths are absolute. It is not safe for concurrent use.
type Draft struct {
	guards Guards
	byReal map[string]*file
	byName map[string]*file
}

// NewDraft reads nothing yet.
func NewDraft(guards Guards) *Draft {
	guards.Odoo = slices.Clone(guards.Odoo)
	for i, folder := range guards.Odoo {
		guards.Odoo[i] = paths.Real(folder)
	}
	return &Draft{guards: guards, byReal: map[string]*file{}, byName: map[string]*file{}}
}

// Open reads a file into the draft, unless it is there, and returns its current text, which is nil for a file that
// does not exist. A caller that has worked out its edits from another reading of the file compares the two texts,
// or works them out again. From here on, Write notices any change of the file. The error is a *Refusal.
func (d *Draft) Open(path string) ([]byte, error) {
	opened, err := d.open(path)
	if err != nil {
		return nil, err
	}
	return opened.now.text, nil
}

// Move gives a file another name, with the content that it has in the draft. The error is a *Refusal.
func (d *Draft) Move(from, to string) error {
	source, err := d.open(from)
	if err != nil {
		return err
	}
	target, err := d.open(to)
	switch {
	case err != nil:
		return err
	case !source.now.exists:
		return refuse(from, errors.New("it does not exist"))
	case target.now.exists:
		return refuse(to, errors.New("it exists already"))
	}
	target.now, source.now = source.now, content{}
	return nil
}

// Holds reports whether a file was opened by this path.
func (d *Draft) Holds(path string) bool { return d.byName[path] != nil }

func (d *Draft) open(path string) (*file, error) {
	if known := d.byName[path]; known != nil {
		return known, nil
	}
	real := paths.Real(path)
	opened := d.byReal[real]
	if opened == nil {
		if err := d.MayChange(path); err != nil {
			return nil, err
		}
		read, err := readContent(path)
		if err != nil {
			return nil, refuse(path, err)
		}
		opened = &file{real: real, read: read, now: read}
	}
	opened.names = append(opened.names, path)
	d.byReal[real], d.byName[path] = opened, opened
	return opened, nil
}

// MayChange returns a *Refusal if a guard or the file's mode forbids a change. It does not read the file.
func (d *Draft) MayChange(path string) error {
	if err := d.checkGuards(paths.Real(path)); err != nil {
		return refuse(path, err)
	}
	return nil
}

func (d *Draft) checkGuards(real string) error {
	if slices.ContainsFunc(d.guards.Odoo, func(folder string) bool { return paths.Within(folder, real) }) {
		return ErrOdoo
	}
	if d.guards.Allow != nil {
		if err := d.guards.Allow(real); err != nil {
			return err
		}
	}
	return checkWritable(real)
}

// Texts returns the current text of every opened file that exists, under its path without links and under each path
// by which it was opened.
func (d *Draft) Texts() map[string][]byte {
	texts := map[string][]byte{}
	for _, held := range []map[string]*file{d.byReal, d.byName} {
		for path, file := range held {
			if file.now.exists {
				texts[path] = file.now.text
			}
		}
	}
	return texts
}

// Changed lists the files that differ from what was read, sorted, by their paths without links.
func (d *Draft) Changed() (changed []string) {
	for _, file := range d.changedFiles() {
		changed = append(changed, file.real)
	}
	return changed
}

func (d *Draft) changedFiles() (changed []*file) {
	for _, real := range slices.Sorted(maps.Keys(d.byReal)) {
		if file := d.byReal[real]; file.changed() {
			changed = append(changed, file)
		}
	}
	return changed
}

// ReadSaved is text.ReadSaved for the files as they will be once the draft is written.
func (d *Draft) ReadSaved(path string) (text.Saved, error) {
	if held := cmp.Or(d.byName[path], d.byReal[path]); held != nil && held.now.exists {
		return text.SavedAs(path, held.now.raw), nil
	}
	return text.ReadSaved(path)
}
