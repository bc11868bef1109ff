// Package refs is the one resolver. It lists the places where a file names a
// model, a field, a method, an XML id or a part of the front end, and says how
// sure each is. Checks, navigation and usages all start from that list.
//
// In Python it knows which model a value is a recordset of, within one function
// and its class, and no other type. It follows no calls but the ORM's own. It
// says what is named, never whether that is a fault.
package refs

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Kind is what sort of thing is named.
type Kind uint8

// The kinds. An Element is what a locator finds in the inherited view. An attribute
// of a recordset counts as a Method where it is called, and otherwise as a Field.
const (
	Model Kind = iota + 1
	Field
	Method
	XMLID
	Addon
	DataFile
	Element
)

// The kinds of the front end.
const (
	Entry          Kind = iota + Element + 1 // of a registry, such as a widget
	Module                                   // of JavaScript
	Export                                   // of a module
	ClientTemplate                           // one that the browser renders
	Asset                                    // the path of a file, or a glob
	Bundle
	Route     // a URL, or the pattern of a declaration
	StyleName // a variable of SCSS with its "$", or a mixin
)

// IsFrontEnd reports whether the kind is one of those.
func (k Kind) IsFrontEnd() bool { return k >= Entry }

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
	SQL         Use = "sql"
	Script      Use = "javascript"
	Import      Use = "import"
	Patch       Use = "patch"
	Style       Use = "style"
	Text        Use = "text" // a word in a string whose purpose is not known
)

// Owner is the model that a field or a method is sought in: where a path of fields leads from a named one.
type Owner struct {
	Model string
	Via   []string
}

func (o Owner) then(fields ...string) Owner { return Owner{o.Model, slices.Concat(o.Via, fields)} }

func (o Owner) equals(other Owner) bool {
	return o.Model == other.Model && slices.Equal(o.Via, other.Via)
}

// In returns nil if the schema has no such model.
func (o Owner) In(schema *orm.Schema) *orm.Model { return schema.Follow(o.Model, o.Via...) }

// Certainty is how sure it is which thing a name means.
type Certainty uint8

const (
	// Certain means that the source decides it. Errors and edits come from such references alone.
	Certain Certainty = iota
	// Possible means that the name is of its Owner on some of the ways that the code can take, or by a convention.
	// The same span then has a reference for each other Owner that it may have.
	Possible
	// Unknown means that the name is of a value whose model the source does not show. Its Owner is empty.
	Unknown
)

func (c Certainty) String() string { return [...]string{"certain", "possible", "unknown"}[c] }

// Notation is the way in which code writes a name.
type Notation uint8

// The notations.
const (
	AsText      Notation = iota // any other, such as a step of a path in a string
	AsAttribute                 // records.name, read or called
	AsTarget                    // records.name = …
	AsKey                       // a key of the values for create, write or their like
	AsLookup                    // an XML id that is given to a call that fails without its record, such as env.ref
)

// Reference is one name in a file.
type Reference struct {
	Kind  Kind
	Use   Use
	Name  string // an XML id is in full; empty where the name is yet to be typed
	Span  text.Span
	Owner Owner // for an XML id, the model that its record should be of, if that is known
	// Within is the registry of an Entry, and the module of an Export.
	Within string

	Certainty Certainty
	// Guess is set for a text that is a name only if there is such a thing, such as an attribute of a recordset.
	Guess bool
	// Guarded is set if the code around the name asks whether the thing is there, or catches its absence.
	Guarded bool
	// Optional is set where Odoo puts up with a name that does not exist.
	Optional bool
	// OnUse is set where Odoo installs the addon without looking the name up, and fails when it is first used.
	OnUse bool
	// Super is set for a member of super().
	Super bool
	// InBody is set in a function, a lambda or a snippet of code, which runs only when something calls it.
	InBody   bool
	Notation Notation

	Class  *index.Class // that it is in
	Member string       // the field or method of that class; for a widget, the field of Owner that it shows
	Target *xml.Node    // of an Element, without its parent and children
}

// MustExist reports whether it is a fault if there is no such thing.
func (r Reference) MustExist() bool { return r.Certainty == Certain && !r.Guess && r.Name != "" }

// IsAttribute reports whether it is written after a dot. It is then a Guess, since recordsets have other attributes
// than fields and methods.
func (r Reference) IsAttribute() bool { return r.Notation == AsAttribute || r.Notation == AsTarget }

// Noun says what a name of the front end is the name of.
func (r Reference) Noun() string {
	if r.Kind == Entry {
		return cmp.Or(nounsOfEntries[r.Within], "entry")
	}
	return nounsOfKinds[r.Kind]
}

var (
	nounsOfEntries = map[string]string{
		script.Fields: "field widget", script.Views: "view class", script.ViewWidgets: "view widget",
		script.Actions: "client action", script.Services: "service",
	}
	nounsOfKinds = map[Kind]string{
		Module: "module", Export: "export", ClientTemplate: "client template", Asset: "asset", Bundle: "bundle",
		Route: "route", StyleName: "name in SCSS",
	}
)

// Search is an expression that Python code gives to the ORM as a domain, or as a part of one.
type Search struct {
	Domain ast.Expr
	// Owner is empty unless the model is certain.
	Owner Owner
	// Partial is set if the expression is not all of the domain.
	Partial bool
	// InMemory is set if no query is made of it.
	InMemory bool
}

// File is what a file names.
type File struct {
	Source []byte
	// References are in the order of the file.
	References []Reference
	// Python is the tree of a Python file other than a manifest, and SyntaxErrors are those of its parser.
	Python       *ast.Module
	SyntaxErrors []python.Error
	// IsUnparsed is set for a script that has a syntax error, or is too large or minified.
	IsUnparsed bool
	// Searches are the domains in a Python file.
	Searches []Search
	// Faulty are the file's views whose combination has a fault when Odoo loads them.
	Faulty []*views.View
}
