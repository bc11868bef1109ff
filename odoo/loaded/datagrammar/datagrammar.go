// Package datagrammar says which parts of an XML data file Odoo's loader refuses, by the schema in Odoo's own source.
package datagrammar

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// Grammar is import_xml.rng, the RELAX NG schema to which Odoo holds an XML data file before it loads any of it.
// It knows which attributes, children and text an element may have. It does not judge their values, order or
// number, so it accepts all that Odoo does. It is for one goroutine.
type Grammar struct {
	start       *xml.Node
	definitions map[string]*xml.Node
	shapes      map[*xml.Node][]shape // by the schema's <element>
}

// shape is one of the forms that an element may take, such as a <field> with ref and one with eval.
type shape struct {
	required, allowed []string             // attributes
	children          map[string]*xml.Node // the schema's <element> for each tag
	text              bool
}

// anyTag stands for every tag among a shape's children.
const anyTag = "*"

// Misfit is a part of a data file that the grammar does not allow.
type Misfit struct {
	Node            *xml.Node
	Span            text.Span
	Message, Remedy string
}

// Read returns nil if src is no schema.
func Read(src []byte) *Grammar {
	g := &Grammar{definitions: map[string]*xml.Node{}, shapes: map[*xml.Node][]shape{}}
	for node := range xml.Parse(src).Top.All() {
		switch patternOf(node) {
		case "define":
			g.definitions[node.Get("name")] = node
		case "start":
			g.start = node
		}
	}
	if g.start == nil {
		return nil
	}
	return g
}

func patternOf(node *xml.Node) string { return node.Tag[strings.IndexByte(node.Tag, ':')+1:] }

// with is the shape that has the parts of both.
func (s shape) with(other shape) shape {
	children := map[string]*xml.Node{}
	maps.Copy(children, s.children)
	maps.Copy(children, other.children)
	return shape{
		slices.Concat(s.required, other.required), slices.Concat(s.allowed, other.allowed), children, s.text || other.text,
	}
}

// sequence lists the shapes that result from all the patterns in a node.
func (g *Grammar) sequence(parent *xml.Node) []shape {
	shapes := []shape{{}}
	for _, pattern := range parent.Children {
		var longer []shape
		for _, next := range g.alternatives(pattern) {
			for _, known := range shapes {
				longer = append(longer, known.with(next))
			}
		}
		shapes = longer
	}
	return shapes
}

// alternatives lists the shapes that one pattern allows.
func (g *Grammar) alternatives(pattern *xml.Node) (shapes []shape) {
	switch patternOf(pattern) {
	case "attribute":
		name := []string{pattern.Get("name")}
		return []shape{{required: name, allowed: name}}
	case "element":
		children := map[string]*xml.Node{}
		for _, tag := range tagsOf(pattern) {
			children[tag] = pattern
		}
		return []shape{{children: children}}
	case "text", "data", "value":
		return []shape{{text: true}}
	case "ref":
		if definition := g.definitions[pattern.Get("name")]; definition != nil {
			return g.sequence(definition)
		}
	case "choice":
		for _, option := range pattern.Children {
			shapes = append(shapes, g.alternatives(option)...)
		}
		return shapes
	case "optional", "zeroOrMore", "oneOrMore":
		var merged shape
		for _, one := range g.sequence(pattern) {
			merged = merged.with(one)
		}
		merged.required = nil
		return []shape{merged}
	}
	return g.sequence(pattern)
}

// tagsOf lists the tags that the schema's <element> is for.
func tagsOf(element *xml.Node) (tags []string) {
	if name := element.Get("name"); name != "" || len(element.Children) == 0 {
		return []string{name}
	}
	for node := range element.Children[0].All() {
		switch patternOf(node) {
		case "name":
			tags = append(tags, strings.TrimSpace(node.Text))
		case "anyName":
			tags = append(tags, anyTag)
		}
	}
	return tags
}

// Misfits checks a file's tree. It gives at most one misfit for an element.
func (g *Grammar) Misfits(top *xml.Node) []Misfit { return g.misfits(top, g.start) }

func (g *Grammar) misfits(node, definition *xml.Node) (found []Misfit) {
	if g.shapes[definition] == nil {
		g.shapes[definition] = g.sequence(definition)
	}
	// The shape with the fewest misfits is the one that was most likely meant. Among equals, one that demands
	// an attribute which the element lacks is the less likely.
	var nearest shape
	least := math.MaxInt
	for _, candidate := range g.shapes[definition] {
		// Nearly every element fits a shape, so the messages are worded only for the one that is chosen.
		distance := len(candidate.lacking(node))
		candidate.misfits(node, func(text.Span, string, string, ...any) { distance++ })
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	nearest.misfits(node, func(at text.Span, remedy, format string, args ...any) {
		if found == nil {
			found = []Misfit{{node, at, fmt.Sprintf(format, args...), remedy}}
		}
	})
	for _, child := range node.Children {
		if inner := nearest.children[child.Tag]; inner != nil {
			found = append(found, g.misfits(child, inner)...)
		}
	}
	return found
}

// lacking lists the required attributes that an element does not have.
func (s shape) lacking(node *xml.Node) (names []string) {
	for _, name := range s.required {
		if node.Attr(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// misfits looks at one element, and not into its children.
func (s shape) misfits(node *xml.Node, report func(at text.Span, remedy, format string, args ...any)) {
	for _, attr := range node.Attrs {
		declaresPrefix := strings.HasPrefix(attr.Name, "xmlns:") || attr.Name == "xmlns" && attr.Value == ""
		if !declaresPrefix && !slices.Contains(s.allowed, attr.Name) {
			report(attr.Span, "Remove it, or correct its name.",
				"Odoo does not allow the attribute %s on this <%s>", attr.Name, node.Tag)
		}
	}
	for _, name := range s.lacking(node) {
		report(node.TagSpan, "Add it.", "this <%s> lacks the attribute %s", node.Tag, name)
	}
	for _, child := range node.Children {
		if s.children[child.Tag] != nil || s.children[anyTag] != nil {
			continue
		}
		known := strings.Join(slices.Sorted(maps.Keys(s.children)), ", ")
		switch {
		case node.Parent == nil:
			report(child.TagSpan, "Put the records inside <odoo>.", "Odoo does not take <%s> as the root", child.Tag)
		case node.Tag == "field":
			report(child.TagSpan, `For markup, give the field type="xml" or type="html"; in text, write "<" as &lt;.`,
				"Odoo does not allow <%s> in this <field>", child.Tag)
		case known == "":
			report(child.TagSpan, "Remove it.", "Odoo allows no element in this <%s>", node.Tag)
		default:
			report(child.TagSpan, "It takes "+known+".", "Odoo does not allow <%s> in this <%s>", child.Tag, node.Tag)
		}
		break
	}
	for i := 0; !s.text && i <= len(node.Children); i++ {
		if stray := strings.Trim(*node.TextBefore(i), " \t\r\n"); stray != "" {
			report(node.TagSpan, "Remove it.", "Odoo allows no text in this <%s>, which has %.30q", node.Tag, stray)
			break
		}
	}
}
