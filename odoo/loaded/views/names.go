package views

import (
	"strings"

	"oduit-ls/odoo/syntax/xml"
)

// indexAfter is how many elements are visited by walks of an arch before an index of it pays.
const indexAfter = 20_000

// key is something that elements are looked up by.
type key struct {
	by     string // the name of an attribute, or one of the three below
	value  string
	origin *xml.Origin
}

// What a key may go by, other than an attribute. No attribute can have such a name.
const (
	byTag    = "<tag>"    // the tag without its prefix
	byClass  = "<class>"  // one word of the attribute class
	byOrigin = "<origin>" // the view that wrote the element, or one of its attributes
)

// names is an index of the elements of an arch. It holds only the sorts of key that have been asked for.
type names struct {
	sorts    map[string]bool
	elements map[key]map[*xml.Node]struct{}
}

// lookUp gives the elements that have a key. It fails while walking the arch is still cheaper than indexing it.
func (c *Combination) lookUp(sought key) (elements map[*xml.Node]struct{}, ok bool) {
	if c.walkBudget > 0 {
		return nil, false
	}
	if c.names == nil {
		c.names = &names{sorts: map[string]bool{}, elements: map[key]map[*xml.Node]struct{}{}}
	}
	if !c.names.sorts[sought.by] {
		c.names.sorts[sought.by] = true
		onlyNew := names{sorts: map[string]bool{sought.by: true}, elements: c.names.elements}
		onlyNew.enterTree(c.Arch, true)
	}
	return c.names.elements[sought], true
}

// enterTree is enter for an element and all that is in it.
func (n *names) enterTree(top *xml.Node, present bool) {
	if n == nil {
		return
	}
	for node := range top.All() {
		n.enter(node, present)
	}
}

// enter adds an element under all its keys, or removes it. A nil index does nothing.
func (n *names) enter(node *xml.Node, present bool) {
	if n == nil {
		return
	}
	n.set(key{by: byTag, value: node.LocalName()}, node, present)
	n.set(key{by: byOrigin, origin: node.Origin}, node, present)
	for _, attr := range node.Attrs {
		n.set(key{by: attr.Name, value: attr.Value}, node, present)
		if attr.Origin != nil {
			n.set(key{by: byOrigin, origin: attr.Origin}, node, present)
		}
	}
	if n.sorts[byClass] {
		for class := range strings.FieldsSeq(node.Get("class")) {
			n.set(key{by: byClass, value: class}, node, present)
		}
	}
}

func (n *names) set(under key, node *xml.Node, present bool) {
	if !n.sorts[under.by] {
		return
	}
	elements := n.elements[under]
	switch {
	case present && elements == nil:
		n.elements[under] = map[*xml.Node]struct{}{node: {}}
	case present:
		elements[node] = struct{}{}
	default:
		delete(elements, node)
	}
}
