// Package datafile reads the XML and CSV data files of an addon: the records
// that Odoo's loader makes of them. Their syntax is in odoo/syntax.
//
// It works on one file's decoded text (see package text). It opens no file,
// keeps no reference to the text, evaluates nothing, and does not know which
// addon the file belongs to, so ids are given as written. Damage is reported
// as a problem and costs only the records that it touches.
package datafile

import (
	"strings"

	"oduit-ls/odoo/text"
)

// File is what a data file declares.
type File struct {
	// Records are those that have an id, in the order of the file. An id may
	// come more than once, as Odoo allows.
	Records  []Record
	Problems []text.Problem
}

// Kind is the form that declares a record: an XML tag, or a CSV row.
type Kind string

// The forms that give a record an id. ActWindow and Report are shortcuts of
// older series.
const (
	KindRecord    Kind = "record"
	KindTemplate  Kind = "template"
	KindMenuItem  Kind = "menuitem"
	KindAsset     Kind = "asset"
	KindActWindow Kind = "act_window"
	KindReport    Kind = "report"
	KindRow       Kind = "row"
)

// Record is one declaration of an XML id.
type Record struct {
	// ID is as written, with or without an addon prefix.
	ID string
	// Model is the model of the record itself, such as ir.ui.view for a
	// template. In an addon named theme_*, Odoo stores templates and assets
	// under that name prefixed with "theme.".
	Model    string
	Kind     Kind
	Span     text.Span // the whole element or row
	IDSpan   text.Span // the id, without its quotes
	Line     int       // where Span starts, from 1
	NoUpdate bool
	View     *View // nil unless the record is a view or a template
}

// View holds what a view's record says, with Odoo's defaults for the rest.
type View struct {
	Model     string // the model shown; empty for a template
	Name      string
	InheritID string // as written
	Priority  int
	Mode      string // ModePrimary or ModeExtension
	Type      string // empty unless the record states it
	// ArchRoot is the first tag of the arch, such as form or xpath. For a
	// template it is what Odoo makes of it: t, or data when it inherits.
	ArchRoot string
	Inactive bool
	// Says is which of these the record sets, where it may only update a view.
	Says Said
}

// Said is a set of a view's fields.
type Said uint8

// The fields that decide how views combine.
const (
	SaysModel Said = 1 << iota
	SaysParent
	SaysPriority
	SaysMode
	SaysArch
	SaysActive
)

var saidByField = map[string]Said{
	"model": SaysModel, "inherit_id": SaysParent, "priority": SaysPriority, "mode": SaysMode, "arch": SaysArch, "active": SaysActive,
}

// The modes of a view.
const (
	ModePrimary   = "primary"
	ModeExtension = "extension"
)

// SameViewType knows that list views were called tree before Odoo 18.
func SameViewType(a, b string) bool { return a == b || a+b == "treelist" || a+b == "listtree" }

// SameModel knows that a theme stores its views and assets under the name of their model with "theme." before it.
func SameModel(a, b string) bool {
	return strings.TrimPrefix(a, "theme.") == strings.TrimPrefix(b, "theme.")
}

// DefaultPriority is the priority of a view that states none.
const DefaultPriority = 16
