package datafile

import (
	"sync"

	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// document is an XML file with the meaning that each of its elements has for Odoo's loader.
type document struct {
	*xml.Flat
	roles []role // by the index of the element
}

var documents = sync.Pool{New: func() any { return new(document) }}

// readDocument parses src. The caller releases the result.
func readDocument(src []byte) *document {
	d := documents.Get().(*document)
	d.Flat = xml.Scan(src)
	d.assignRoles()
	return d
}

func (d *document) release() {
	d.Flat.Release()
	*d = document{roles: d.roles[:0]}
	documents.Put(d)
}

// ParseXML reads a data file as a tree. It differs from xml.Parse only for a damaged file: the records that an
// unclosed element has swallowed are back under the parent in which Odoo's loader would look for them.
func ParseXML(src []byte) *xml.Document {
	d := readDocument(src)
	defer d.release()
	return d.Document()
}

// Declares reports whether a tag gives an XML id when Odoo's loader meets it.
func Declares(tag string) bool {
	_, ok := forms[tag]
	return ok
}

// role is what an element means to Odoo's loader. The same tag can be a
// declaration in one place and a view's markup in another.
type role uint8

const (
	roleMarkup      role = iota
	roleContainer        // odoo, openerp, data
	roleDeclaration      // one of the kinds of record
	roleField            // a value of a declaration
	roleCommand          // delete, function
)

// assignRoles also hands an element that an unclosed one has swallowed back to
// the parent that it has a role in.
func (d *document) assignRoles() {
	for i := range d.Elements {
		e := &d.Elements[i]
		d.roles = append(d.roles, roleMarkup)
		for parent := e.Parent; ; parent = d.Elements[parent].Parent {
			if found := d.roleUnder(parent, e); found != roleMarkup {
				d.roles[i], e.Parent = found, parent
				break
			}
			if parent == xml.NoParent || !d.Elements[parent].Unclosed {
				break
			}
		}
	}
}

func (d *document) roleUnder(parentIndex int32, e *xml.Element) role {
	if parentIndex == xml.NoParent {
		// Only a container is valid here, but a damaged one leaves its records at the top.
		return d.topLevelRole(e)
	}
	switch parent := &d.Elements[parentIndex]; d.roles[parentIndex] {
	case roleContainer:
		return d.topLevelRole(e)
	case roleField:
		if d.Is(e.Tag, "record") && d.Attribute(parent, "type") == (text.Span{}) {
			return roleDeclaration
		}
	case roleDeclaration:
		switch {
		case d.Is(e.Tag, "field") && (d.Is(parent.Tag, "record") || d.Is(parent.Tag, "asset")):
			return roleField
		case d.Is(e.Tag, "menuitem") && d.Is(parent.Tag, "menuitem"):
			return roleDeclaration
		}
	}
	return roleMarkup
}

func (d *document) topLevelRole(e *xml.Element) role {
	switch string(d.Bytes(e.Tag)) {
	case "odoo", "openerp", "data":
		return roleContainer
	case "delete", "function":
		return roleCommand
	}
	if _, ok := forms[string(d.Bytes(e.Tag))]; ok {
		return roleDeclaration
	}
	return roleMarkup
}
