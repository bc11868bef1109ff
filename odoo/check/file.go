package check

import (
	"path/filepath"
	"strings"

	"oduit-ls/odoo/check/damage"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Role is what a file is to Odoo.
type Role uint8

// The roles of a file.
const (
	Unloaded Role = iota
	Manifest
	Code // Python that runs when the addon is imported
	Data // XML or CSV that the manifest lists
)

// File is one file of the addon. Its text and its trees are read on first need, and must not be changed.
type File struct {
	Path      string
	Relative  string // to the addon, with slashes
	Extension string // in lower case, with its dot
	Role      Role
	// Order is the place of a data file among the addon's, and -1 for another file.
	Order int
	Demo  bool
	// IsPortedTest is set for Python under tests, in an addon that is written for an earlier series.
	IsPortedTest bool
	// Asset is set for a script, a style sheet or a file of templates under static.
	Asset *assets.File
	// IndexProblems are what the index has met in the file. One without a line means that the file cannot be read.
	IndexProblems []text.Problem

	checker  *Checker
	source   []byte
	read     bool
	resolved *refs.File
	tree     *ast.Module
	errors   []python.Error
	lines    *text.Mapper
	memo     memo
	reports  []*Report
	latest   *Report // not yet among the reports

	errorCount, warningCount int // of the reports that are not silenced
}

// placement is what the index knows of a file that Odoo loads, or would load if it could be read.
type placement struct {
	role     Role
	order    int
	problems []text.Problem
}

var placements = PerAddon(func(p *Pass) map[string]placement {
	byPath, code, data := map[string]placement{}, p.Code(p.Addon), p.Addon.Data()
	for _, path := range code.Files {
		byPath[path] = placement{role: Code, order: -1}
	}
	for i, file := range data.Files {
		byPath[file.Path] = placement{role: Data, order: i}
	}
	for _, problems := range [][]index.Problem{code.Problems, data.Problems} {
		for _, problem := range problems {
			place, known := byPath[problem.Path]
			if !known {
				place = placement{role: Data, order: -1}
			}
			place.problems = append(place.problems, problem.Problem)
			byPath[problem.Path] = place
		}
	}
	return byPath
})

func (c *Checker) open(path string) *File {
	relative, _ := c.addon.Relative(path)
	file := &File{Path: path, Relative: relative, Extension: strings.ToLower(filepath.Ext(path)), Order: -1, checker: c}
	if path == c.addon.ManifestPath {
		file.Role = Manifest
	} else if place, loaded := placements(c.pass(nil, nil))[path]; loaded {
		file.Role, file.Order, file.IndexProblems = place.role, place.order, place.problems
		file.Demo = place.order >= 0 && c.addon.Data().Files[place.order].Demo
	} else if strings.HasPrefix(relative, "static/") && assets.LanguageOf(relative) != assets.NoAsset {
		file.Asset = assets.FileOf(c.addon, relative)
	} else if strings.HasPrefix(relative, "tests/") && file.Extension == ".py" {
		file.IsPortedTest = c.pass(nil, nil).WrittenFor() != 0
	}
	return file
}

// Source is the file's decoded text. It is empty if the file cannot be read.
func (f *File) Source() []byte {
	if !f.read {
		f.source, _ = f.checker.Text(f.Path) // the index reports a file that cannot be read
		f.read = true
	}
	return f.source
}

// Written is the text of a span.
func (f *File) Written(span text.Span) string {
	if src := f.Source(); int(span.End) <= len(src) {
		return string(src[span.Start:span.End])
	}
	return "" // the file has changed since the index read it
}

// Line is the line of an offset, from 1.
func (f *File) Line(offset int32) int { return f.mapper().Line(int(offset)) }

func (f *File) mapper() *text.Mapper {
	if f.lines == nil {
		f.lines = text.NewMapper(f.Source())
	}
	return f.lines
}

// Saved is how the file lies on disk.
func (f *File) Saved() (text.Saved, error) { return f.checker.project.ReadSaved(f.Path) }

// References lists the names in the file.
func (f *File) References() []refs.Reference { return f.resolve().References }

// Searches lists the domains that a Python file gives to the ORM.
func (f *File) Searches() []refs.Search { return f.resolve().Searches }

func (f *File) resolve() *refs.File {
	if f.resolved == nil {
		f.resolved = new(refs.In(f.checker.Scope, f.Path))
		if !f.read {
			f.source, f.read = f.resolved.Source, true
		}
	}
	return f.resolved
}

// Python is the tree of a Python file or a manifest.
func (f *File) Python() *ast.Module {
	switch {
	case f.tree != nil:
	case f.resolved != nil && f.resolved.Python != nil:
		f.tree, f.errors = f.resolved.Python, f.resolved.SyntaxErrors
	default:
		f.tree, f.errors = python.Parse(f.Source())
	}
	return f.tree
}

// SyntaxErrors are those that the parser has met in a Python file or a manifest.
func (f *File) SyntaxErrors() []python.Error {
	f.Python()
	return f.errors
}

// XML is the tree of an XML file.
func (f *File) XML() *xml.Document { return f.checker.Document(f.Path) }

// Damage lists why Odoo cannot read a data file. What such a file seems to say is mostly an effect of the damage.
func (f *File) Damage() []damage.Fault { return damageOf(f.checker.pass(nil, f)) }

var damageOf = PerFile(func(p *Pass) []damage.Fault {
	saved, err := p.File.Saved()
	return damage.InData(damage.File{
		Extension: p.File.Extension, Source: p.File.Source(), Saved: saved, ReadError: err,
		IndexProblems: p.File.IndexProblems, Series: p.Series(),
	})
})
