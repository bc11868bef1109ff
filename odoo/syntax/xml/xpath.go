package xml

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"oduit-ls/odoo/support/lazyregexp"
)

// The ways in which an expression gets no answer. All but the last are surely its author's fault.
var (
	ErrMalformed   = errors.New("its brackets or quotes do not pair")
	ErrGrammar     = errors.New("it breaks the grammar of XPath")
	ErrPrefix      = errors.New("it has a prefix, and Odoo declares none")
	ErrUnsupported = errors.New("oduit-ls cannot evaluate it")
)

const (
	// MaxExpression is the length of the longest expression that is evaluated.
	MaxExpression = 4096
	// maxSteps ends an expression that nests searches of the whole tree.
	maxSteps = 5_000_000
)

var (
	hasClass = lazyregexp.Compile(`hasclass\s*\(((?:\s*(?:'[^']*'|"[^"]*")\s*,?)+)\)`)
	literal  = lazyregexp.Compile(`'[^']*'|"[^"]*"`)
)

// Select returns the elements that an XPath finds from an element, in document order. It evaluates as lxml does
// for Odoo, which adds the function hasclass.
func Select(from *Node, expression string) (found []*Node, err error) {
	if len(expression) > MaxExpression {
		return nil, ErrUnsupported
	} else if bare := literal.ReplaceAllString(expression, "x"); strings.TrimSpace(bare) == "" || strings.ContainsAny(bare, `'"`) ||
		strings.Count(bare, "[") != strings.Count(bare, "]") || strings.Count(bare, "(") != strings.Count(bare, ")") {
		return nil, ErrMalformed
	} else if err := checkGrammar(expression); err != nil {
		return nil, err
	}
	// The library panics on a type that it did not expect, as the navigator does when out of steps.
	defer func() {
		if recover() != nil {
			found, err = nil, ErrUnsupported
		}
	}()
	bound, namespaces, err := bindNameTests(hasClass.ReplaceAllStringFunc(expression, spellHasClass))
	if err != nil {
		return nil, err
	}
	compiled, err := xpath.CompileWithNS(bound, namespaces)
	if err != nil {
		return nil, ErrUnsupported
	}
	root := from
	for root.Parent != nil && root.Parent.Tag != "" {
		root = root.Parent
	}
	matched := map[*Node]bool{}
	for results := compiled.Select(&navigator{root: root, node: from, steps: new(int)}); results.MoveNext(); {
		at := results.Current().(*navigator)
		if at.NodeType() != xpath.ElementNode {
			return nil, ErrUnsupported
		}
		matched[at.node] = true
	}
	if len(matched) == 1 {
		return slices.Collect(maps.Keys(matched)), nil
	}
	for node := range root.All() {
		if len(found) == len(matched) {
			break
		} else if matched[node] {
			found = append(found, node)
		}
	}
	if found == nil && strings.Contains(expression, "comment()") {
		return nil, ErrUnsupported
	}
	return found, nil
}

func spellHasClass(call string) string {
	var tests []string
	for _, class := range literal.FindAllString(call, -1) {
		quote := class[:1]
		tests = append(tests, "contains(concat(' ', normalize-space(@class), ' '), "+quote+" "+class[1:len(class)-1]+" "+quote+")")
	}
	return "(" + strings.Join(tests, " and ") + ")"
}

// navigator is a place in a tree: the document if node is nil, else an
// element, one of its attributes, or the text before one of its children.
type navigator struct {
	root, node *Node
	attribute  int // from 1; 0 if not on one
	text       int // the same
	hint       int // the index of node among its siblings, if that is known
	steps      *int
}

func (n *navigator) NodeType() xpath.NodeType {
	switch {
	case n.node == nil:
		return xpath.RootNode
	case n.attribute > 0:
		return xpath.AttributeNode
	case n.text > 0:
		return xpath.TextNode
	}
	return xpath.ElementNode
}

func (n *navigator) LocalName() string {
	switch n.NodeType() {
	case xpath.AttributeNode:
		return n.node.Attrs[n.attribute-1].LocalName()
	case xpath.ElementNode:
		return n.node.LocalName()
	}
	return ""
}

func (n *navigator) Prefix() string {
	switch n.NodeType() {
	case xpath.AttributeNode:
		attr := n.node.Attrs[n.attribute-1]
		return prefixOf(attr.Name, attr.Namespace, n.node, true)
	case xpath.ElementNode:
		return prefixOf(n.node.Tag, n.node.Namespace, n.node, false)
	}
	return ""
}

// NamespaceURL is not in the library's interface, but the library looks for it.
func (n *navigator) NamespaceURL() string {
	switch n.NodeType() {
	case xpath.AttributeNode:
		return n.node.Attrs[n.attribute-1].Namespace
	case xpath.ElementNode:
		return n.node.Namespace
	}
	return ""
}

func (n *navigator) Value() string {
	switch n.NodeType() {
	case xpath.AttributeNode:
		return n.node.Attrs[n.attribute-1].Value
	case xpath.TextNode:
		return *n.node.TextBefore(n.text - 1)
	case xpath.RootNode:
		return ""
	}
	var all strings.Builder
	n.writeText(&all, n.node)
	return all.String()
}

func (n *navigator) writeText(out *strings.Builder, node *Node) {
	n.step()
	out.WriteString(node.Text)
	for _, child := range node.Children {
		n.writeText(out, child)
		out.WriteString(child.Tail)
	}
}

func (n *navigator) step() {
	if *n.steps++; *n.steps > maxSteps {
		panic(ErrUnsupported)
	}
}

func (n *navigator) Copy() xpath.NodeNavigator { return new(*n) }

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	*n = *other.(*navigator)
	return true
}

func (n *navigator) MoveToRoot() { n.node, n.attribute, n.text = nil, 0, 0 }

func (n *navigator) MoveToParent() bool {
	switch {
	case n.node == nil:
		return false
	case n.attribute > 0 || n.text > 0:
		n.attribute, n.text = 0, 0
	case n.node == n.root:
		n.node = nil
	default:
		n.node = n.node.Parent
	}
	return true
}

func (n *navigator) MoveToNextAttribute() bool {
	if n.node == nil || n.text > 0 {
		return false
	}
	for next := n.attribute; next < len(n.node.Attrs); next++ {
		if !n.node.Attrs[next].DeclaresNamespace() {
			n.attribute = next + 1
			return true
		}
	}
	return false
}

func (n *navigator) MoveToChild() bool {
	if n.node == nil {
		n.node = n.root
		return true
	}
	return n.NodeType() == xpath.ElementNode && n.seek(n.node, 0, +1)
}

func (n *navigator) MoveToFirst() bool {
	moved := false
	for n.MoveToPrevious() {
		moved = true
	}
	return moved
}

func (n *navigator) MoveToNext() bool     { return n.moveBy(+1) }
func (n *navigator) MoveToPrevious() bool { return n.moveBy(-1) }

func (n *navigator) moveBy(direction int) bool {
	switch {
	case n.text > 0:
		return n.seek(n.node, 2*(n.text-1)+direction, direction)
	case n.node == nil || n.attribute > 0 || n.node == n.root:
		return false
	}
	if siblings := n.node.Parent.Children; n.hint >= len(siblings) || siblings[n.hint] != n.node {
		n.hint = n.node.Index()
	}
	return n.seek(n.node.Parent, 2*n.hint+1+direction, direction)
}

// seek goes through a parent's slots, in which texts are even and elements odd.
func (n *navigator) seek(parent *Node, slot, direction int) bool {
	for n.step(); 0 <= slot && slot <= 2*len(parent.Children); slot += direction {
		if slot%2 == 1 {
			n.node, n.text, n.hint = parent.Children[slot/2], 0, slot/2
			return true
		} else if *parent.TextBefore(slot / 2) != "" {
			n.node, n.text = parent, slot/2+1
			return true
		}
	}
	return false
}
