package xml

import (
	"iter"
	"slices"
	"strings"

	"oduit-ls/odoo/text"
)

// Origin is whose an element or a value is.
type Origin struct {
	ID    string // the XML id of a view
	Addon string
	Path  string // empty if the spans point into no file
}

// Node is an element. The comments are in its Document.
type Node struct {
	Tag       string // as written, with its prefix
	Namespace string // that the tag was in where it was written
	Attrs     []Attr
	Text      string // before the first child
	Tail      string // between its end and the next sibling
	Parent    *Node
	Children  []*Node

	Span       text.Span // the whole element
	StartTag   text.Span // from "<" to ">" or "/>", both included
	TagSpan    text.Span // the name in the start tag
	EndTagSpan text.Span // the name in the end tag; zero if there is no end tag
	TextSpan   text.Span // of Text, trimmed, and up to the first comment
	Origin     *Origin
}

// Attr is an attribute.
type Attr struct {
	Name, Value string
	Namespace   string // empty unless the name has a prefix
	NameSpan    text.Span
	Span        text.Span // of the value as written, without its quotes
	Origin      *Origin   // nil unless another than the element's
}

// Attr returns nil if the attribute is absent.
func (n *Node) Attr(name string) *Attr {
	for i := range n.Attrs {
		if n.Attrs[i].Name == name {
			return &n.Attrs[i]
		}
	}
	return nil
}

// Get is empty for an absent attribute.
func (n *Node) Get(name string) string {
	if attr := n.Attr(name); attr != nil {
		return attr.Value
	}
	return ""
}

// Set adds or replaces an attribute. An empty value removes it.
func (n *Node) Set(attr Attr) {
	switch old := n.Attr(attr.Name); {
	case attr.Value == "":
		n.Attrs = slices.DeleteFunc(n.Attrs, func(a Attr) bool { return a.Name == attr.Name })
	case old != nil:
		*old = attr
	default:
		n.Attrs = append(n.Attrs, attr)
	}
}

// Append adds a last child.
func (n *Node) Append(child *Node) {
	child.Parent, n.Children = n, append(n.Children, child)
}

// All yields n and what is in it, in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Clone copies the tree under n. A non-nil origin becomes that of every element.
func (n *Node) Clone(origin *Origin) *Node {
	twin := *n
	twin.Parent, twin.Attrs, twin.Children = nil, slices.Clone(n.Attrs), make([]*Node, 0, len(n.Children))
	if origin != nil {
		twin.Origin = origin
	}
	for _, child := range n.Children {
		twin.Append(child.Clone(origin))
	}
	return &twin
}

// TextBefore is the text that precedes the child at an index, or the end.
func (n *Node) TextBefore(index int) *string {
	if index == 0 {
		return &n.Text
	}
	return &n.Children[index-1].Tail
}

// Index is the place of n among its siblings.
func (n *Node) Index() int { return slices.Index(n.Parent.Children, n) }

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

// Line is one line of a tree's listing.
type Line struct {
	Text string
	Node *Node // if its start tag is here
}

// Lines lists the tree with one start tag to a line, and each run of white
// space as one blank. Two trees that mean the same have the same listing.
func (n *Node) Lines() []Line { return n.list(nil, "") }

func (n *Node) list(lines []Line, indent string) []Line {
	const step = "  "
	tag := indent + "<" + n.Tag
	// Odoo stores the declarations of namespaces first.
	for _, declaration := range []bool{true, false} {
		for _, attr := range n.Attrs {
			if strings.HasPrefix(attr.Name, "xmlns") == declaration {
				tag += " " + attr.Name + `="` + escapeAttribute.Replace(squeeze(attr.Value)) + `"`
			}
		}
	}
	switch inside := escapeText.Replace(squeeze(n.Text)); {
	case len(n.Children) == 0 && inside == "":
		return append(lines, Line{tag + "/>", n})
	case len(n.Children) == 0:
		return append(lines, Line{tag + ">" + inside + "</" + n.Tag + ">", n})
	}
	lines = append(lines, Line{tag + ">", n})
	for i := range len(n.Children) + 1 {
		if between := squeeze(*n.TextBefore(i)); between != "" {
			lines = append(lines, Line{Text: indent + step + escapeText.Replace(between)})
		}
		if i < len(n.Children) {
			lines = n.Children[i].list(lines, indent+step)
		}
	}
	return append(lines, Line{Text: indent + "</" + n.Tag + ">"})
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// String joins Lines.
func (n *Node) String() string {
	var out strings.Builder
	for _, line := range n.Lines() {
		out.WriteString(line.Text + "\n")
	}
	return out.String()
}
