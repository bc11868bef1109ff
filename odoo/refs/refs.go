// Package refs lists the places where a file names a model, a field, a
// method or an XML id. Checks, navigation and usages all start from that list.
// It says what is named, never whether that exists.
package refs

import (
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Kind is what sort of thing is named.
type Kind uint8

// The kinds. An Element is what a locator finds in the inherited view.
const (
	Model Kind = iota + 1
	Field
	Method
	XMLID
	Addon
	DataFile
	Element
)

// Use is the part that a name plays where it stands.
type Use string

// The uses, as find-usages gives them.
const (
	Declaration Use = "declaration"
	Inherit     Use = "inherit"
	Comodel     Use = "comodel"
	Inverse     Use = "inverse_name"
	Related     Use = "related"
	Depends     Use = "depends"
	Trigger     Use = "trigger" // of a constraint or an onchange
	Compute     Use = "compute" // a field's compute, inverse or search method
	Python      Use = "python"
	Domain      Use = "domain"
	Context     Use = "context"
	Condition   Use = "condition"
	View        Use = "view"
	Locator     Use = "locator"
	Groups      Use = "groups"
	Template    Use = "template"
	Data        Use = "data"
	CSV         Use = "csv"
	Manifest    Use = "manifest"
)

// Owner is the model that a field or a method is sought in: where a path of fields leads from a named one.
type Owner struct {
	Model string
	Via   []string
}

func (o Owner) then(fields ...string) Owner { return Owner{o.Model, slices.Concat(o.Via, fields)} }

// In returns nil if the schema has no such model.
func (o Owner) In(schema *orm.Schema) *orm.Model { return schema.Follow(o.Model, o.Via...) }

// Certainty is how sure it is which thing a name means.
type Certainty uint8

const (
	// Certain means that the source decides it. Errors and edits come from such references alone.
	Certain Certainty = iota
	// Possible means that the name is of its Owner on some of the ways that the code can take, or by a convention.
	Possible
	// Unknown means that the name is of a value whose model the source does not show. Its Owner is empty.
	Unknown
)

// Reference is one name in a file.
type Reference struct {
	Kind  Kind
	Use   Use
	Name  string // an XML id is in full; empty where the name is yet to be typed
	Span  text.Span
	Owner Owner // for an XML id, the model that its record should be of, if that is known

	Certainty Certainty
	// Guarded is set if the code around the name asks whether the thing is there, or catches its absence.
	Guarded bool
	// Guess is set for a text that is a name only if there is such a thing.
	Guess bool
	// Optional is set where Odoo puts up with a name that does not exist.
	Optional bool
	// Super is set for a member of super().
	Super bool

	Class  *index.Class // that it is in
	Member string       // the field or method of that class
	Target *xml.Node    // of an Element, without its parent and children
}

// MustExist reports whether it is a fault if there is no such thing.
func (r Reference) MustExist() bool { return r.Certainty == Certain && !r.Guess && r.Name != "" }

// File is what a file mentions.
type File struct {
	Source     []byte
	References []Reference
	// Python is the tree of a Python file other than a manifest.
	Python *ast.Module
	// Faulty are the file's views whose combination has a fault when Odoo loads them.
	Faulty []*views.View
}

type reader struct {
	*scope.Scope
	File
	addon  *index.Addon // nil for a file outside the addons
	path   string       // as the index spells it
	cursor int          // if not negative, only what is around this matters
	filter string       // if not empty, only the records that hold this text matter
}

// In reads a whole file.
func In(s *scope.Scope, path string) File { return read(&reader{Scope: s, path: path, cursor: -1}) }

// Naming is In for one who seeks a name. It may pass over what lacks that text.
func Naming(s *scope.Scope, path, name string) File {
	return read(&reader{Scope: s, path: path, cursor: -1, filter: name})
}

// At lists the mentions that a cursor touches, the likeliest first.
func At(s *scope.Scope, path string, offset int) []Reference {
	file := read(&reader{Scope: s, path: path, cursor: offset})
	return slices.DeleteFunc(file.References, func(m Reference) bool { return !m.Span.Touches(offset) })
}

func read(r *reader) File {
	var err error
	if r.Source, err = r.Text(r.path); err != nil {
		return File{}
	}
	if r.addon = r.AddonOf(r.path); r.addon != nil {
		relative, _ := r.addon.Relative(r.path)
		r.path = r.addon.Path(relative)
	}
	switch extension := strings.ToLower(filepath.Ext(r.path)); {
	case r.addon != nil && r.path == r.addon.ManifestPath:
		r.manifest()
	case extension == ".py":
		r.python()
	case extension == ".xml":
		r.container(r.Tree(r.path))
	case extension == ".csv":
		r.csv()
	}
	return r.File
}

func (r *reader) manifest() {
	m := r.addon.Manifest()
	for _, entry := range slices.Concat(m.Depends, m.Triggers, m.Excludes) {
		r.References = append(r.References, Reference{Kind: Addon, Use: Manifest, Name: entry.Text, Span: entry.Span})
	}
	for _, entry := range slices.Concat(m.Data, m.Demo) {
		r.References = append(r.References, Reference{Kind: DataFile, Use: Manifest, Name: entry.Text, Span: entry.Span})
	}
}

func (r *reader) written(s text.Span) string {
	if int(s.End) > len(r.Source) { // the file has changed since its tree was read
		return ""
	}
	return string(r.Source[s.Start:s.End])
}

// plainName tells a name from an expression that computes one.
var plainName = lazyregexp.Compile(`^[\pL\pN_.-]*$`)

// add takes the whole of a span for one name.
func (r *reader) add(m Reference, s text.Span) {
	written := r.written(s)
	m.Name = strings.TrimSpace(written)
	m.Span.Start = s.Start + int32(strings.Index(written, m.Name))
	m.Span.End = m.Span.Start + int32(len(m.Name))
	if !plainName.MatchString(m.Name) || (m.Kind == Field || m.Kind == Method) && m.Owner.Model == "" {
		return
	} else if m.Kind == XMLID && r.addon != nil && m.Name != "" {
		m.Name = index.Qualify(r.addon.Name, m.Name)
	}
	r.References = append(r.References, m)
}

func (r *reader) split(s text.Span, separator string, each func(text.Span)) {
	for item := range strings.SplitSeq(r.written(s), separator) {
		s.End = s.Start + int32(len(item))
		each(s)
		s.Start = s.End + int32(len(separator))
	}
}

// maxPath is far more steps than a path of fields has.
const maxPath = 32

// addPath takes a span for fields that lead from one to the next, and returns where they end.
func (r *reader) addPath(m Reference, s text.Span, separator string) Owner {
	m.Kind = Field
	r.split(s, separator, func(step text.Span) {
		if len(m.Owner.Via) < maxPath {
			r.add(m, step)
			m.Owner = m.Owner.then(strings.TrimSpace(r.written(step)))
		}
	})
	return m.Owner
}

// addIDs takes a span for XML ids between commas; "-" or "!" negates a group.
func (r *reader) addIDs(m Reference, list text.Span) {
	m.Kind = XMLID
	r.split(list, ",", func(item text.Span) {
		item.Start = item.End - int32(len(strings.TrimLeft(r.written(item), "-! \t\r\n")))
		r.add(m, item)
	})
}

// addMatches takes the first group of each match in a span for a name.
func (r *reader) addMatches(m Reference, s text.Span, pattern *lazyregexp.Regexp) {
	for _, match := range pattern.FindAllStringSubmatchIndex(r.written(s), -1) {
		r.add(m, text.Span{Start: s.Start + int32(match[2]), End: s.Start + int32(match[3])})
	}
}

// before narrows a span to what precedes the first of some characters.
func (r *reader) before(s text.Span, characters string) text.Span {
	if at := strings.IndexAny(r.written(s), characters); at >= 0 {
		s.End = s.Start + int32(at)
	}
	return s
}
