package datafile

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"

	"oduit-ls/odoo/text"
)

// Target is the kind of thing that a reference names.
type Target uint8

// The things that a data file refers to by name.
const (
	TargetModel Target = iota + 1
	TargetXMLID
)

// Reference is a mention of a model or of an XML id.
type Reference struct {
	Target Target
	Name   string // as written: an XML id may lack its addon prefix
	Span   text.Span
}

// ReferenceAt returns the model name or XML id that a cursor at offset
// touches. The file is CSV if its name says so, else XML.
func ReferenceAt(filename string, src []byte, offset int) (Reference, bool) {
	c := cursor{src, offset}
	var found Reference
	if strings.EqualFold(filepath.Ext(filename), ".csv") {
		found = c.inCSV()
	} else {
		d := readDocument(src)
		defer d.release()
		found = c.inXML(d)
	}
	return found, found.Target != 0
}

// cursor's methods return the zero Reference when they find none.
type cursor struct {
	src    []byte
	offset int
}

const quote = `(?:['"]|&quot;|&apos;)`

// The ways to put an XML id into a longer text; the first group is the id.
var (
	refCall       = regexp.MustCompile(`\bref\(\s*` + quote + `([\w.-]+)` + quote)
	viewInContext = regexp.MustCompile(`_view_ref` + quote + `\s*:\s*` + quote + `([\w.-]+)` + quote)
	substitution  = regexp.MustCompile(`(?:^|[^%])%\(([\w.-]+)\)d`)
	// Only in an action's name is %(id)s surely an id and not a text to format.
	actionName = regexp.MustCompile(`^%\(([\w.-]+)\)s$`)
)

// plainName tells a name from an expression that computes one.
var plainName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

// loaderAttributes are the attributes that hold one name, by the tag that
// Odoo's loader reads them on.
var loaderAttributes = map[string]map[string]Target{
	"record":     {"id": TargetXMLID, "model": TargetModel},
	"field":      {"ref": TargetXMLID, "model": TargetModel},
	"template":   {"id": TargetXMLID, "inherit_id": TargetXMLID, "website_id": TargetXMLID},
	"menuitem":   {"id": TargetXMLID, "parent": TargetXMLID, "action": TargetXMLID},
	"asset":      {"id": TargetXMLID},
	"delete":     {"id": TargetXMLID, "model": TargetModel},
	"function":   {"model": TargetModel, "uid": TargetXMLID},
	"value":      {"model": TargetModel},
	"report":     {"id": TargetXMLID, "model": TargetModel, "name": TargetXMLID, "paperformat": TargetXMLID},
	"act_window": {"id": TargetXMLID, "view_id": TargetXMLID, "res_model": TargetModel, "src_model": TargetModel, "binding_model": TargetModel},
}

// namingFields are the fields, in XML or CSV, whose text is one name.
var namingFields = map[string]Target{
	"model": TargetModel, "res_model": TargetModel, "src_model": TargetModel, "report_name": TargetXMLID,
}

func (c cursor) inXML(d *document) Reference {
	var inner *element
	for i := range d.elements {
		if e := &d.elements[i]; int(e.span.Start) < c.offset && c.offset < int(e.span.End) {
			inner = e
		}
	}
	if inner == nil {
		return Reference{}
	}
	for _, a := range d.attributesOf(inner) {
		if a.value.Touches(c.offset) {
			return c.inAttribute(d, inner, a)
		}
	}
	content, _ := d.leadingText(inner)
	name := string(d.bytes(d.attribute(inner, "name")))
	if inner.role == roleField && namingFields[name] != 0 {
		return c.name(content, namingFields[name])
	}
	if d.is(inner.tag, "attribute") { // which sets an attribute in an inherited view
		return c.inMarkupValue(name, content)
	}
	return c.embedded(content, refCall, viewInContext, substitution)
}

func (c cursor) inAttribute(d *document, e *element, a attribute) Reference {
	name, tag := string(d.bytes(a.name)), string(d.bytes(e.tag))
	// The arguments of a function nest freely, and have no role of their own.
	if e.role != roleMarkup || tag == "value" || tag == "function" {
		if target := loaderAttributes[tag][name]; target != 0 {
			return c.name(a.value, target)
		}
	}
	return c.inMarkupValue(name, a.value)
}

// inMarkupValue looks in the value of an attribute that any element may have.
func (c cursor) inMarkupValue(attribute string, value text.Span) Reference {
	switch attribute {
	case "groups", "t-groups":
		return c.inList(value)
	case "t-call", "t-snippet", "t-snippet-call":
		return c.name(value, TargetXMLID)
	case "name":
		return c.embedded(value, substitution, actionName)
	}
	return c.embedded(value, refCall, viewInContext, substitution)
}

func (c cursor) inCSV() Reference {
	var header []string
	for row := range rows(c.src) {
		if header == nil {
			header = row.names(c.src)
			continue
		}
		for i, cell := range row.cells[:min(len(row.cells), len(header))] {
			if !cell.Touches(c.offset) {
				continue
			}
			if column := header[i]; column == "id" || strings.HasSuffix(column, ":id") || strings.HasSuffix(column, "/id") {
				return c.inList(cell)
			}
			return c.name(cell, namingFields[header[i]])
		}
	}
	return Reference{}
}

// name takes the whole of s for one name.
func (c cursor) name(s text.Span, target Target) Reference {
	s = trim(c.src, s)
	if target == 0 || !s.Touches(c.offset) || !plainName.Match(c.src[s.Start:s.End]) {
		return Reference{}
	}
	return Reference{Target: target, Name: string(c.src[s.Start:s.End]), Span: s}
}

// inList looks in XML ids separated by commas; "-" or "!" negates a group.
func (c cursor) inList(list text.Span) Reference {
	start := int(list.Start)
	for item := range bytes.SplitSeq(c.src[list.Start:list.End], []byte(",")) {
		end := start + len(item)
		if c.offset <= end {
			return c.name(span(end-len(bytes.TrimLeft(item, "-! \t\r\n")), end), TargetXMLID)
		}
		start = end + 1
	}
	return Reference{}
}

func (c cursor) embedded(s text.Span, patterns ...*regexp.Regexp) Reference {
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllSubmatchIndex(c.src[s.Start:s.End], -1) {
			if id := span(int(s.Start)+match[2], int(s.Start)+match[3]); id.Touches(c.offset) {
				return c.name(id, TargetXMLID)
			}
		}
	}
	return Reference{}
}
