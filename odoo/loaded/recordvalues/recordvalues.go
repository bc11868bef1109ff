// Package recordvalues reads the values that a data file writes into records, and compares them
// with stored ones. It runs nothing and asks no database: what it cannot work out is Unknown.
package recordvalues

import "oduit-ls/odoo/syntax/python"

// File is what loading one data file does.
type File struct {
	Records []Record
	Deletes []Delete
	// Opaque lists what the file does on each update besides writing and deleting records by id.
	Opaque []Opaque
	// Attached are the files whose content it stores, as addon/path.
	Attached []string
}

// Record is one declaration of an XML id.
type Record struct {
	XMLID, Model string
	Line         int
	NoUpdate     bool
	ForceCreate  bool // an update creates the record if it is missing, even under noupdate
	Values       []Value
}

// Value is what a record says of one field.
type Value struct {
	Field string
	Line  int
	// Expression has a reference as a call of ref. It is Computed if the value cannot be read.
	Expression python.Value
	Addon      string // whose file it is in, which completes an XML id
	FromCSV    bool
	// SameAs is the full XML id of a record whose field of this name gives the value, if that is so.
	SameAs string
	// OnlyAtCreation is set where Odoo's loader leaves the value out of an update.
	OnlyAtCreation bool
}

// Delete is a <delete> element with an id.
type Delete struct {
	XMLID string
	Line  int
}

// Opaque is a part of a file whose effect cannot be told from the source.
type Opaque struct {
	Line int
	What string // such as "a <function> call"
	// DeletesFrom is a model of which it can remove any record.
	DeletesFrom string
}

// GroupsField stands for the field behind the attribute groups, which Odoo 19 calls group_ids.
const GroupsField = "groups_id"

var unreadable = python.Value{Kind: python.Computed}

func textValue(text string) python.Value { return python.Value{Kind: python.String, Text: text} }

func call(name string, arguments ...python.Value) python.Value {
	return python.Value{Kind: python.Call, Text: name, Items: arguments}
}

func reference(id string) python.Value { return call("ref", textValue(id)) }

func list(items ...python.Value) python.Value { return python.Value{Kind: python.List, Items: items} }

// setOf is the command that makes a many2many hold exactly these XML ids.
func setOf(ids []string) python.Value {
	var references []python.Value
	for _, id := range ids {
		references = append(references, reference(id))
	}
	return list(call("Command.set", list(references...)))
}
