// Package assets tells what Odoo would send to the browser: the files of each bundle, the JavaScript modules in them,
// the entries of the registries, the client templates and the SCSS variables.
//
// Nothing is read before it is asked for, so a question about Python pays nothing. What depends on one addon alone
// outlives a snapshot. The package says what there is, and never whether that is a fault.
package assets

import (
	"path"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/index/templatefile"
	"oduit-ls/odoo/syntax/scss"
)

// Language is the part that a file has in a bundle.
type Language uint8

// The languages.
const (
	NoAsset Language = iota
	Script
	Templates
	Style
)

// LanguageOf goes by the extension, whose letter case matters to Odoo.
func LanguageOf(name string) Language {
	switch path.Ext(name) {
	case ".js":
		return Script
	case ".xml":
		return Templates
	case ".css", ".scss", ".sass", ".less":
		return Style
	}
	return NoAsset
}

// File is one asset. A path of an addon has one File for as long as the addon does not change.
type File struct {
	// Addon is nil for a URL, and for a path that starts with no addon's name.
	Addon *index.Addon
	// Relative is the path in the addon, and otherwise the text as written.
	Relative string
	Language Language

	// The outlines are never nil. That of a file which cannot be read is empty.

	// Skim is what a search of a script's text gives: its header and the names that it defines.
	Skim func() *script.File
	// Script is what a parse gives. It is Skim for a script that is too large or minified.
	Script    func() *script.File
	Templates func() *templatefile.File
	Style     func() *scss.File
}

var (
	skimmed   = index.PerFile(script.Skim)
	scanned   = index.PerFile(script.Scan)
	templated = index.PerFile(templatefile.Scan)
	styled    = index.PerFile(scss.Scan)
)

// FileOf gives the file at a relative path, which need not exist.
func FileOf(addon *index.Addon, relative string) *File { return interned(addon, relative) }

var interned = index.PerAddonKey(newFile)

func newFile(addon *index.Addon, relative string) *File {
	f := &File{Addon: addon, Relative: relative, Language: LanguageOf(relative)}
	f.Skim, f.Script = outline(f, skimmed), outline(f, scanned)
	f.Templates, f.Style = outline(f, templated), outline(f, styled)
	return f
}

func outline[T any](f *File, read func(*index.Addon, string) (*T, error)) func() *T {
	return sync.OnceValue(func() *T {
		if f.Addon != nil {
			if fact, err := read(f.Addon, f.Relative); err == nil {
				return fact
			}
		}
		return new(T)
	})
}

// At is the asset at a full path, or nil if that is none. Only what lies under static counts.
func At(snapshot *index.Snapshot, fullPath string) *File {
	addon := snapshot.AddonOf(fullPath)
	if addon == nil {
		return nil
	}
	relative, _ := addon.Relative(fullPath)
	if !strings.HasPrefix(relative, "static/") || LanguageOf(relative) == NoAsset {
		return nil
	}
	return FileOf(addon, relative)
}

// URL is the path under which Odoo serves the file, without the first slash.
func (f *File) URL() string {
	if f.Addon == nil {
		return f.Relative
	}
	return f.Addon.Name + "/" + f.Relative
}

// Path is the full name of a file of an addon, and empty for another.
func (f *File) Path() string {
	if f.Addon == nil {
		return ""
	}
	return f.Addon.Path(f.Relative)
}

// Exists reports whether the file is in an addon, on disk or not yet saved.
func (f *File) Exists() bool { return f.Addon != nil && len(f.Addon.Glob(f.Relative)) > 0 }

// IsSource reports whether the file is under static/src.
func (f *File) IsSource() bool { return strings.HasPrefix(f.Relative, "static/src/") }

// IsTest reports whether the file is under static/tests.
func (f *File) IsTest() bool { return strings.HasPrefix(f.Relative, "static/tests/") }

// IsLibrary reports whether the file is, by its place or its name, the work of others.
func (f *File) IsLibrary() bool {
	return strings.Contains(f.Relative, "/lib/") || strings.Contains(f.Relative, "/libs/") ||
		strings.Contains(path.Base(f.Relative), ".min.")
}
