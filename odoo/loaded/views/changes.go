package views

import (
	"slices"

	"oduit-ls/odoo/syntax/xml"
)

// This file has the only functions that change a combined arch. Each keeps the index of names up to date,
// and notes in the journal how the change is taken back.

// journal is how to take back the changes to a combination, the latest last. A nil journal notes nothing.
type journal struct {
	undo []func()
	// heldBytes estimates the replaced values that only the journal keeps in memory.
	heldBytes int
}

func (j *journal) note(heldBytes int, undo func()) {
	if j != nil {
		j.undo, j.heldBytes = append(j.undo, undo), j.heldBytes+heldBytes
	}
}

// rollBack takes back all changes but the first few.
func (j *journal) rollBack(keep int) {
	for _, undo := range slices.Backward(j.undo[keep:]) {
		undo()
	}
	j.undo = slices.Delete(j.undo, keep, len(j.undo))
}

// placeOf is the index of an element among its siblings. In a long list it searches outward from the last
// place that was found there, since extensions tend to work near each other.
func (c *Combination) placeOf(node *xml.Node) int {
	const shortList = 32
	siblings := node.Parent.Children
	if len(siblings) <= shortList {
		return node.Index()
	}
	last := min(c.lastPlaces[node.Parent], len(siblings))
	for reach := shortList; ; reach *= 4 {
		from, to := max(last-reach, 0), min(last+reach, len(siblings))
		if at := slices.Index(siblings[from:to], node); at >= 0 {
			c.lastPlaces[node.Parent] = from + at
			return from + at
		} else if to-from == len(siblings) {
			return -1
		}
	}
}

// insert makes elements children of a parent, from a place on.
func (c *Combination) insert(parent *xml.Node, at int, children ...*xml.Node) {
	if count := len(children); count > 0 {
		c.link(parent, at, children...)
		c.journal.note(0, func() { c.unlink(parent, at, count) })
	}
}

// detach takes an element out of its parent. Its tail stays behind.
func (c *Combination) detach(node *xml.Node) {
	parent, at := node.Parent, c.placeOf(node)
	c.appendText(parent.TextBefore(at), node.Tail)
	c.setText(&node.Tail, "")
	c.unlink(parent, at, 1)
	c.journal.note(0, func() { c.link(parent, at, node) })
}

func (c *Combination) link(parent *xml.Node, at int, children ...*xml.Node) {
	parent.Children = slices.Insert(parent.Children, at, children...)
	for _, child := range children {
		child.Parent = parent
		c.names.enterTree(child, true)
	}
}

func (c *Combination) unlink(parent *xml.Node, at, count int) {
	for _, child := range parent.Children[at : at+count] {
		child.Parent = nil
		c.names.enterTree(child, false)
	}
	parent.Children = slices.Delete(parent.Children, at, at+count)
}

func (c *Combination) setText(text *string, value string) {
	if old := *text; old != value {
		*text = value
		c.journal.note(len(old), func() { *text = old })
	}
}

func (c *Combination) appendText(text *string, more string) {
	if length := len(*text); more != "" {
		*text += more
		c.journal.note(0, func() { *text = (*text)[:length] })
	}
}

// setAttribute adds or replaces an attribute. An empty value removes it.
func (c *Combination) setAttribute(node *xml.Node, attr xml.Attr) {
	const bytesOfAttr = 72
	assign := func(attrs []xml.Attr) {
		c.names.enter(node, false)
		node.Attrs = attrs
		c.names.enter(node, true)
	}
	old, changed := node.Attrs, xml.Node{Attrs: slices.Clone(node.Attrs)}
	c.journal.note(len(node.Get(attr.Name))+len(old)*bytesOfAttr, func() { assign(old) })
	changed.Set(attr)
	assign(changed.Attrs)
}

func (c *Combination) setRoot(root *xml.Node) {
	old := c.Arch
	c.Arch, c.names, root.Parent = root, nil, nil
	c.journal.note(0, func() { c.Arch, c.names = old, nil })
}
