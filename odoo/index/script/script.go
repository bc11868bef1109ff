// Package script reads what one JavaScript file of an addon declares and names: its imports and exports, its entries in
// registries, and the templates, models and routes that it asks for by a literal name.
//
// It opens no file, keeps no reference to the text, and knows neither the addon nor the series.
package script

import (
	"slices"

	"oduit-ls/odoo/syntax/js"
	"oduit-ls/odoo/text"
)

// Name is a name with its place in the file.
type Name = js.Name

// File is the outline of a script.
type File struct {
	Header
	// MayRegister is false if the text shows that the file adds to no registry.
	MayRegister bool
	// IsParsed is set if the file was read whole. Otherwise no more than its header, its Defines and its Strings are known.
	IsParsed bool
	// IsPastLimit is set if it was not parsed because it is larger than MaxSize, minified or nested too deeply.
	IsPastLimit bool

	Imports []Import
	Exports []Name // "default" among them
	Defines []Define
	// DefinesOthers is set by Skim for a call of odoo.define with a computed name.
	DefinesOthers bool
	// ModuleSyntax is the first import or export statement's keyword. It is empty if there is none.
	ModuleSyntax text.Span
	// Oddities are the statements that some series of Odoo cannot transpile.
	Oddities []Oddity

	Entries  []Entry
	Mentions []Mention
	Patches  []Patch
	// Values holds what variables and classes say of field types, by their names.
	Values map[string]Value
	// AmendsTypes is set if it changes the types that a widget of another script supports.
	AmendsTypes bool
	// AddsTemplates is set if it registers templates by itself.
	AddsTemplates bool
	// Bindings holds what the imported variables stand for, by their names.
	Bindings map[string]Binding
	// Free are the variables that the file uses and neither declares nor imports. Declared are those of its top level.
	Free     []Free
	Declared []string
	// Strings are the file's short strings. They are kept only if it may use them in ways that are not read.
	Strings map[string]bool
}

// Header is what the first comment says to Odoo's transpiler.
type Header struct {
	// IsMarked is set if it has @odoo-module on its first line, and IsMarkedBelow if on the line after that.
	IsMarked, IsMarkedBelow bool
	Ignore                  bool
	Alias                   Name
}

// Import is a statement or a call of require that takes from another module.
type Import struct {
	From Name
	// Names are the exports that it takes. Those of a call of require are not listed.
	Names []Imported
	// ExportsAll is set for "export * from".
	ExportsAll bool
	IsRequire  bool
}

// Imported is one name that an import takes.
type Imported struct {
	Name // as the other module exports it; for a default import the span is that of the variable
	// IsUsed is false if the file has no use for the variable, or only puts it into objects, which does not fail.
	IsUsed bool
}

// Default is the name of a module's default export.
const Default = "default"

// Binding is an export of a module. Export is empty for the module as a whole.
type Binding struct{ Module, Export string }

// Define is a call of odoo.define with a literal name.
type Define struct {
	Name
	// LacksList is set if the function follows the name, with no list of dependencies between them.
	LacksList bool
}

// Form is a kind of statement that Odoo's transpiler, which works with regular expressions, may not know.
type Form uint8

// The forms.
const (
	CommentInBraces Form = iota
	NotAtLineStart
	ExportOfPattern
	ExportOfGenerator
	ExportOfNamespace
	TopLevelAwait
	DefaultBesideOthers
	DollarInName
	SeveralExports
)

// Oddity is a statement of one of those forms.
type Oddity struct {
	Form Form
	Span text.Span
}

// The categories of the registries whose entries views and actions name.
const (
	Fields      = "fields"
	Formatters  = "formatters"
	Views       = "views"
	ViewWidgets = "view_widgets"
	Actions     = "actions"
	Services    = "services"
)

// Entry is something that the script adds to a registry.
type Entry struct {
	// Category is empty if the source does not show which registry it is, if any.
	Category string
	Key      Name
	Value    Value
}

// Value is what the definition of a field widget says of the types of field that it supports.
type Value struct {
	// Types is nil unless it has a literal list of them.
	Types []string
	// Like is the variable from which it takes them otherwise.
	Like string
}

// Subject is what a Mention names.
type Subject uint8

// The subjects.
const (
	Template Subject = iota
	Bundle
	Route
	Model
	Method
	Field
	Key  // of an entry
	Link // any other string that starts with a slash
)

// Mention is a literal name of something that is declared elsewhere.
type Mention struct {
	Subject Subject
	Name
	// Within is the model of a method or a field, and the category of a key.
	Within string
	// IsGuess is set if the text may be no such name at all.
	IsGuess bool
	// IsKey is set for a field that is a key of values to write.
	IsKey bool
}

// Patch is a call of patch on something imported.
type Patch struct {
	Target Name // the variable
	// Member is what follows it, such as prototype.
	Member Name
}

// Free is a variable without a declaration, at its first use.
type Free struct {
	Name
	// OnLoad is set if it is read while the module loads, and not only in a function.
	OnLoad bool
}

// HasHiddenExports reports whether the file has an export statement whose names are not among its Exports.
func (f *File) HasHiddenExports() bool {
	return slices.ContainsFunc(f.Oddities, func(oddity Oddity) bool {
		return oddity.Form == ExportOfPattern || oddity.Form == ExportOfNamespace
	})
}
