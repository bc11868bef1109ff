// Package manifest reads an addon's __manifest__.py as Odoo does: as a Python
// literal, with Odoo's defaults. It runs nothing and knows no other addon.
package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// FileName is the manifest's name; LegacyFileName works before Odoo 19.
const (
	FileName       = "__manifest__.py"
	LegacyFileName = "__openerp__.py"
)

// Find returns the manifest in dir that a series accepts, or "".
func Find(dir string, number int) string {
	if series.LegacyManifestName.In(number) {
		return FindAny(dir)
	}
	return findNamed(dir, FileName)
}

// FindAny returns the manifest in dir that any series accepts, or "".
func FindAny(dir string) string {
	if path := findNamed(dir, FileName); path != "" {
		return path
	}
	return findNamed(dir, LegacyFileName)
}

func findNamed(dir, name string) string {
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// Manifest is what could be read. It is never modified.
type Manifest struct {
	// Value is the whole dict; Absent if the file is unreadable.
	Value python.Value

	Name, Version, Summary, Description, Author, Website, License, Category string

	Depends, Excludes, Countries []Entry
	Data, Demo                   []Entry // in loading order
	Libraries, Programs          []Entry // external dependencies
	Installable                  bool
	AutoInstall                  bool
	// Triggers is auto_install as a list; nil means all dependencies.
	Triggers []Entry

	// Problems are those for which Odoo would not load the addon.
	Problems []text.Problem
	lines    map[string]int
}

// Entry is one string of a list.
type Entry struct {
	Text string
	Span text.Span
	Line int
}

// Texts never returns nil.
func Texts(entries []Entry) []string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
	}
	return texts
}

// Unreadable is the manifest of a file that cannot be parsed at all.
func Unreadable(problem text.Problem) *Manifest {
	return &Manifest{Installable: true, Problems: []text.Problem{problem}}
}

// Parse reads a manifest's text.
func Parse(src []byte) *Manifest {
	value, problem := python.ParseLiteral(src)
	if problem != nil {
		return Unreadable(*problem)
	}
	r := reader{&Manifest{Value: value, lines: map[string]int{}}, text.NewMapper(src)}
	if value.Kind != python.Dict {
		return Unreadable(text.Problem{Line: r.line(value), Message: "a manifest must be one dict"})
	}
	if part, found := value.FirstNonLiteral(); found {
		r.Problems = append(r.Problems, text.Problem{
			Line:    r.line(part),
			Message: "a manifest may hold only literals; Odoo reports an addon with an expression as not found",
			Remedy:  "Write a plain value, such as a string in quotes, True, False or None.",
		})
	}
	for pair := range slices.Chunk(value.Items, 2) {
		r.lines[pair[0].AsString()] = r.line(pair[0])
	}
	r.Name, r.Version, r.Summary, r.Description = r.text("name"), r.text("version"), r.text("summary"), r.text("description")
	r.Author, r.Website, r.License, r.Category = r.text("author"), r.text("website"), r.text("license"), r.text("category")
	r.Depends, r.Excludes, r.Countries = r.list(value, "depends"), r.list(value, "excludes"), r.list(value, "countries")
	r.Data = slices.Concat(r.list(value, "init_xml"), r.list(value, "update_xml"), r.list(value, "data"))
	r.Demo = slices.Concat(r.list(value, "demo_xml"), r.list(value, "demo"))
	external := value.Get("external_dependencies")
	r.Libraries, r.Programs = r.list(external, "python"), r.list(external, "bin")
	installable := value.Get("installable")
	// An expression here is a fault of the manifest, and does not switch the addon off.
	_, computed := installable.FirstNonLiteral()
	r.Installable = installable.Kind == python.Absent || computed || installable.Truthy()
	auto := value.Get("auto_install")
	if r.AutoInstall = auto.Truthy() || auto.IsSequence(); auto.IsSequence() {
		r.Triggers = append([]Entry{}, r.list(value, "auto_install")...)
	}
	return r.Manifest
}

// Line is where a key stands; 0 if it is absent.
func (m *Manifest) Line(key string) int { return m.lines[key] }

// Readable is false if nothing at all is known.
func (m *Manifest) Readable() bool { return m.Value.Kind == python.Dict }

// Requires lists what the addon of this name depends on. None means base.
func (m *Manifest) Requires(addon string) []string {
	if addon == "base" {
		return nil
	} else if len(m.Depends) == 0 {
		return []string{"base"}
	}
	return Texts(m.Depends)
}

type reader struct {
	*Manifest
	mapper *text.Mapper
}

func (r reader) line(value python.Value) int { return r.mapper.Line(int(value.Span.Start)) }

func (r reader) complain(at python.Value, format string, args ...any) {
	r.Problems = append(r.Problems, text.Problem{Line: r.line(at), Message: fmt.Sprintf(format, args...)})
}

// text also takes a number, or a list of authors.
func (r reader) text(key string) string {
	value := r.Value.Get(key)
	if value.Kind == python.String || value.Kind == python.Number {
		return value.Text
	}
	var parts []string
	for _, item := range value.Items {
		if value.IsSequence() {
			parts = append(parts, item.AsString())
		}
	}
	return strings.Join(parts, ", ")
}

func (r reader) list(dict python.Value, key string) []Entry {
	value := dict.Get(key)
	if !value.IsSequence() {
		if value.Truthy() {
			r.complain(value, "%s must be a list", key)
		}
		return nil
	}
	var entries []Entry
	for _, item := range value.Items {
		if item.Kind == python.String {
			entries = append(entries, Entry{item.Text, item.Span, r.line(item)})
		} else if _, computed := item.FirstNonLiteral(); !computed {
			r.complain(item, "%s may hold only strings", key)
		}
	}
	return entries
}
