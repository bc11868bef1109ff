// Package xml parses XML into a tree of elements that remember where they were written, and evaluates XPath on it.
// Damage is reported and costs only the elements that it touches. The package works on decoded text (see package
// text), opens no file, and knows nothing of addons.
package xml

import (
	"slices"
	"strings"

	"oduit-ls/odoo/text"
)

// Document is a parsed file.
type Document struct {
	// Top has no tag. Its children are the elements at the top of the file: one, unless the file is damaged.
	Top      *Node
	Comments []text.Span // each from "<!--" to "-->", both included, in the order of the file
	Errors   []Error     // in the order in which they were found
}

// Error is a place where a file is not well-formed XML.
type Error struct {
	Span    text.Span
	Message string
	Remedy  string // may be empty
}

// Parse reads XML. It gives a tree for any input.
func Parse(src []byte) *Document {
	f := Scan(src)
	defer f.Release()
	return f.Document()
}

// Document builds the tree. The result stays valid after Release.
func (f *Flat) Document() *Document {
	whole := string(f.Source) // the tree's texts are slices of this
	written := func(s text.Span) string { return whole[s.Start:s.End] }
	attributes := make([]Attr, len(f.attributes))
	for i, a := range f.attributes {
		attributes[i] = Attr{Name: written(a.Name), Value: decoded(written(a.Value), inAttribute), NameSpan: a.Name, Span: a.Value}
	}
	top := &Node{Span: span(0, len(whole))}
	nodes := make([]Node, len(f.Elements))
	for i := range f.Elements {
		e, node := &f.Elements[i], &nodes[i]
		node.Tag, node.Attrs = written(e.Tag), slices.Clip(attributes[e.firstAttribute:e.endAttribute])
		node.Span, node.TagSpan = e.Span, e.Tag
		node.StartTag = text.Span{Start: e.Span.Start, End: e.Content.Start}
		if e.Content.End < e.Span.End {
			nameStart := int(e.Content.End) + len("</")
			node.EndTagSpan = span(nameStart, nameStart+len(node.Tag))
		}
		node.TextSpan, _ = f.leadingText(e)
		if e.Parent == NoParent {
			top.Append(node)
		} else {
			nodes[e.Parent].Append(node)
		}
	}
	for i := range nodes {
		nodes[i].fillTexts(whole, f.Elements[i].Content)
	}
	if strings.Contains(whole, "xmlns") || strings.Contains(whole, "xml:") {
		top.resolveNamespaces(map[string]string{"xml": xmlNamespace})
	}
	document := &Document{Top: top, Comments: slices.Clone(f.comments), Errors: slices.Clone(f.errors)}
	if f.gaveUp.Message != "" {
		document.Errors = append(document.Errors, f.gaveUp)
	}
	return document
}

// fillTexts sets the texts before, between and after the children of n.
func (n *Node) fillTexts(whole string, content text.Span) {
	start := content.Start
	for i := range len(n.Children) + 1 {
		end := content.End
		if i < len(n.Children) {
			end = n.Children[i].Span.Start
		}
		if start < end {
			*n.TextBefore(i) = decoded(whole[start:end], inContent)
		}
		if i < len(n.Children) {
			start = n.Children[i].Span.End
		}
	}
}
