package views

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file tells one view's share of a combination, without a walk of a big arch for each of its many extensions.

// ElementsOf lists the elements of the arch that a view has written or has set an attribute on, in the order of the
// view's file.
func (c *Combination) ElementsOf(view *View) (elements []*xml.Node) {
	// place is where the view first writes of an element, or -1.
	place := func(node *xml.Node) int32 {
		if node.Origin == &view.Origin {
			return node.Span.Start
		}
		for _, attr := range node.Attrs {
			if attr.Origin == &view.Origin {
				return attr.NameSpan.Start
			}
		}
		return -1
	}
	for node := range c.among(key{by: byOrigin, origin: &view.Origin}) {
		if place(node) >= 0 {
			elements = append(elements, node)
		}
	}
	slices.SortFunc(elements, func(a, b *xml.Node) int {
		switch order := cmp.Compare(place(a), place(b)); {
		case order != 0:
			return order
		case c.precedes(a, b):
			return -1
		}
		return 1
	})
	return elements
}

// WithAttribute yields, in any order, the elements of the arch on which an attribute has a value.
func (c *Combination) WithAttribute(name, value string) iter.Seq[*xml.Node] {
	return func(yield func(*xml.Node) bool) {
		for node := range c.among(key{by: name, value: value}) {
			if node.Get(name) == value && !yield(node) {
				return
			}
		}
	}
}

// among yields the elements that have a key, and all others too while a walk is cheaper than the index.
func (c *Combination) among(sought key) iter.Seq[*xml.Node] {
	return func(yield func(*xml.Node) bool) {
		if c.Arch == nil {
			return
		}
		if elements, indexed := c.lookUp(sought); indexed {
			for node := range elements {
				if !yield(node) {
					return
				}
			}
			return
		}
		for node := range c.Arch.All() {
			if c.walkBudget--; !yield(node) {
				return
			}
		}
	}
}

// ChangesOf lists those of the Changes that one view has made.
func (c *Combination) ChangesOf(view *View) []*xml.Node {
	turn, applied := c.turns[view]
	if !applied {
		return nil
	}
	end := len(c.Changes)
	if turn+1 < len(c.marks) {
		end = c.marks[turn+1].changes
	}
	return c.Changes[c.marks[turn].changes:end]
}

// Validation is how much of a combined view Odoo validates when it creates one of its views. Whatever the answer, it
// makes sure that each field exists, and holds the whole arch to its schema.
type Validation struct {
	// Whole is set if it validates the elements of the other views too.
	Whole bool
	// skipped are the locators without a position, whose content Odoo adds and does not mark for validation.
	skipped []text.Span
}

// ValidationOf is for the view that the combination was made for.
func (c *Combination) ValidationOf(view *View, seriesNumber int) (v Validation) {
	v.Whole = view.Parent == "" || !series.PartialViewValidation.In(seriesNumber)
	for _, locator := range c.LocatorsOf(view) {
		if position := locator.Spec.Attr("position"); position == nil {
			v.skipped = append(v.skipped, locator.Spec.Span)
		} else if position.Value == "replace" {
			v.Whole = true
		}
	}
	slices.SortFunc(v.skipped, func(a, b text.Span) int { return cmp.Compare(a.End, b.End) })
	return v
}

// Covers reports whether Odoo validates what the view has written at an offset of its file.
func (v Validation) Covers(offset int32) bool {
	next := sort.Search(len(v.skipped), func(i int) bool { return v.skipped[i].End > offset })
	return v.Whole || next == len(v.skipped) || offset < v.skipped[next].Start
}

// PrimariesOver lists the primary views that start from the arch that an extension changes.
func (c *Catalog) PrimariesOver(extension *View) []*View {
	base := c.memberOf(extension)
	for base != nil && base.parent != nil && !base.Primary {
		base = base.parent
	}
	if base == nil {
		return nil
	}
	return base.primaries
}
