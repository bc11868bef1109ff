package index

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"oduit-ls/odoo/text"
)

// Problem is something wrong with a file.
type Problem struct {
	Path string
	text.Problem
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

func problemsIn(path string, found []text.Problem) []Problem {
	problems := make([]Problem, len(found))
	for i, problem := range found {
		problems[i] = Problem{path, problem}
	}
	return problems
}

// unreadable words an error without repeating the path.
func unreadable(err error) text.Problem {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	remedy := "Declare the encoding utf-8, and save the file as that."
	if errors.Is(err, text.ErrTooLarge) {
		remedy = "Split the file."
	} else if !errors.Is(err, text.ErrEncoding) {
		remedy = "Make it a plain file that you may read."
	}
	return text.Problem{Message: "cannot read the file: " + err.Error(), Remedy: remedy}
}

// CoarsestClock is the worst resolution of file times. A file that young may
// change again and keep its stamp.
const CoarsestClock = 2 * time.Second

// fileCache keeps each file's facts, by its real path, for as long as its stamp holds.
type fileCache struct{ entries sync.Map }

type cachedFile struct {
	size     int64
	modified time.Time
	facts    any
}

// isOf reports whether the file still has the stamp with which it was read.
func (c cachedFile) isOf(info fs.FileInfo) bool {
	return c.size == info.Size() && c.modified.Equal(info.ModTime())
}

func (c *fileCache) forget(path string) { c.entries.Delete(path) }

// factsOf scans one of an addon's files, in the editor's text if there is one.
func factsOf[T any](a *Addon, relative string, scan func(src []byte) *T) (*T, error) {
	return cachedFacts(a, relative, func(path string) any { return path }, scan)
}

func cachedFacts[T any](a *Addon, relative string, keyOf func(path string) any, scan func([]byte) *T) (*T, error) {
	path := a.Real + string(os.PathSeparator) + relative
	if src, open := a.overlays[path]; open {
		return scan(src), nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if entry, found := a.index.files.entries.Load(keyOf(path)); found {
		cached := entry.(cachedFile)
		if facts, same := cached.facts.(*T); same && cached.isOf(info) {
			return facts, nil
		}
	}
	settled := time.Since(info.ModTime()) > CoarsestClock
	var facts *T
	if err := text.Borrow(path, info, func(src []byte) { facts = scan(src) }); err != nil {
		return nil, err
	}
	if settled {
		a.index.files.entries.Store(keyOf(path), cachedFile{info.Size(), info.ModTime(), facts})
	}
	return facts, nil
}
