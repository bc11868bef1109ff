package datafile

import (
	"bytes"
	"html"
	"sync"

	"oduit-ls/odoo/text"
)

// document is an XML file as flat lists of spans into its text.
type document struct {
	src        []byte
	elements   []element // in the order of their start tags
	attributes []attribute
	faults     []fault
	gaveUp     fault  // why reading stopped early, if it did
	scratch    []byte // the lexer rewrites its input, so it gets a copy
}

const noParent = -1

type element struct {
	span, tag text.Span
	content   text.Span // between the start tag and the end tag
	// The element's attributes are document.attributes[firstAttribute:endAttribute].
	firstAttribute, endAttribute int32
	parent                       int32
	// unclosed elements have taken what follows them for their children.
	unclosed bool
	role     role
}

type attribute struct{ name, value text.Span }

type fault struct {
	offset  int
	message string
	remedy  string
}

var documents = sync.Pool{New: func() any { return new(document) }}

// readDocument parses src. The caller releases the result.
func readDocument(src []byte) *document {
	d := documents.Get().(*document)
	d.src = src
	parseInto(d)
	d.assignRoles()
	return d
}

func (d *document) release() {
	*d = document{elements: d.elements[:0], attributes: d.attributes[:0], scratch: d.scratch[:0]}
	documents.Put(d)
}

func (d *document) bytes(s text.Span) []byte { return d.src[s.Start:s.End] }

func (d *document) is(s text.Span, word string) bool { return string(d.bytes(s)) == word }

func (d *document) attributesOf(e *element) []attribute {
	return d.attributes[e.firstAttribute:e.endAttribute]
}

// attribute returns the trimmed value of an attribute; it is empty if absent.
func (d *document) attribute(e *element, name string) text.Span {
	for _, a := range d.attributesOf(e) {
		if d.is(a.name, name) {
			return trim(d.src, a.value)
		}
	}
	return text.Span{}
}

// value returns the text that an attribute stands for.
func (d *document) value(e *element, name string) string {
	return html.UnescapeString(string(d.bytes(d.attribute(e, name))))
}

// leadingText returns an element's trimmed text, up to its first child. Like
// Odoo, it looks through a CDATA section.
func (d *document) leadingText(e *element) (s text.Span, escaped bool) {
	s = trim(d.src, e.content)
	if inside, ok := bytes.CutPrefix(d.bytes(s), []byte("<![CDATA[")); ok {
		start := int(s.End) - len(inside)
		inside, _, _ = bytes.Cut(inside, []byte("]]>"))
		return trim(d.src, span(start, start+len(inside))), false
	}
	before, _, _ := bytes.Cut(d.bytes(s), []byte("<"))
	return trim(d.src, span(int(s.Start), int(s.Start)+len(before))), true
}

func (d *document) text(e *element) string {
	s, escaped := d.leadingText(e)
	if escaped {
		return html.UnescapeString(string(d.bytes(s)))
	}
	return string(d.bytes(s))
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
	for i := range d.elements {
		e := &d.elements[i]
		for parent := e.parent; ; parent = d.elements[parent].parent {
			if e.role = d.roleUnder(parent, e); e.role != roleMarkup {
				e.parent = parent
				break
			}
			if parent == noParent || !d.elements[parent].unclosed {
				break
			}
		}
	}
}

func (d *document) roleUnder(parentIndex int32, e *element) role {
	if parentIndex == noParent {
		// Only a container is valid here, but a damaged one leaves its records at the top.
		return d.topLevelRole(e)
	}
	switch parent := &d.elements[parentIndex]; parent.role {
	case roleContainer:
		return d.topLevelRole(e)
	case roleField:
		if d.is(e.tag, "record") && d.attribute(parent, "type") == (text.Span{}) {
			return roleDeclaration
		}
	case roleDeclaration:
		switch {
		case d.is(e.tag, "field") && (d.is(parent.tag, "record") || d.is(parent.tag, "asset")):
			return roleField
		case d.is(e.tag, "menuitem") && d.is(parent.tag, "menuitem"):
			return roleDeclaration
		}
	}
	return roleMarkup
}

func (d *document) topLevelRole(e *element) role {
	switch string(d.bytes(e.tag)) {
	case "odoo", "openerp", "data":
		return roleContainer
	case "delete", "function":
		return roleCommand
	}
	if _, ok := forms[string(d.bytes(e.tag))]; ok {
		return roleDeclaration
	}
	return roleMarkup
}
