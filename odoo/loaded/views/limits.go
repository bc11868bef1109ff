package views

import (
	"fmt"

	"oduit-ls/odoo/syntax/xml"
)

// The limits of one combined view. Each extension can double an element with $0, or nest the arch deeper,
// so a few kilobytes of views could otherwise fill any memory.
const (
	maxCopiedElements = 10_000
	maxCopiedBytes    = 1 << 20
	maxDepth          = 512
)

// LimitRemedy is the advice on a view that passes a limit.
const LimitRemedy = "Look for extensions that each repeat $0, or wrap what the one before has added; " +
	"position=\"move\" places an element without a copy."

// refuse ends the combination at the instruction that would pass a limit.
func (c *Combination) refuse(spec *xml.Node, format string, args ...any) {
	c.Refusal = &Fault{Spec: spec, Message: fmt.Sprintf(format, args...), Undecided: true}
	c.addFault(*c.Refusal)
}

// admitCopy counts one copy of an element by $0. It refuses the combination if that passes a limit.
func (c *Combination) admitCopy(spec, original *xml.Node) bool {
	for node := range original.All() {
		c.copiedElements++
		c.copiedBytes += len(node.Tag) + len(node.Text) + len(node.Tail)
		for _, attr := range node.Attrs {
			c.copiedBytes += len(attr.Name) + len(attr.Value) + len(` =""`)
		}
	}
	if c.copiedElements > maxCopiedElements {
		c.refuse(spec, "$0 copies more than the limit of %d elements into one view", maxCopiedElements)
	} else if c.copiedBytes > maxCopiedBytes {
		c.refuse(spec, "$0 copies more than the limit of %d MiB into one view", maxCopiedBytes>>20)
	}
	return c.Refusal == nil
}

// admitChild refuses the combination if child would lie too deep under parent, which is nil for a new root.
func (c *Combination) admitChild(spec, parent, child *xml.Node) bool {
	depth := height(child)
	for ; parent != nil; parent = parent.Parent {
		depth++
	}
	if depth > maxDepth {
		c.refuse(spec, "the combined view is nested deeper than the limit of %d", maxDepth)
	}
	return c.Refusal == nil
}

// height counts the levels of elements from node down.
func height(node *xml.Node) int {
	below := 0
	for _, child := range node.Children {
		below = max(below, height(child))
	}
	return 1 + below
}
