package views

import (
	"cmp"
	"slices"
	"sort"
)

// family is a view without a parent, and all the views that inherit from it.
type family struct {
	root    *View
	members map[*View]*member // shared with the catalog, so it also has other families' members
	byOrder []*member         // in the order of their creation
	loading *loading
	alone   *Combination // of a family that has only its root
}

// member is a view's place in its family.
type member struct {
	*View
	family   *family
	parent   *member
	children []*member
	rank     int  // in a walk of the family that takes parents first, and children by priority
	level    int  // the number of primary views in its lineage, below the root
	dormant  bool // it or one of its parents is inactive
	// primaries are the primary views that inherit from this primary view, or from one of its extensions.
	primaries []*View
}

// Root is the view that a lineage starts from. It is nil if a parent is missing, or the parents form a circle.
func (c *Catalog) Root(view *View) *View {
	if m := c.memberOf(view); m != nil {
		return m.family.root
	}
	return nil
}

// IsDormant reports whether Odoo does not apply a view because it, or one of its parents, is inactive.
func (c *Catalog) IsDormant(view *View) bool {
	m := c.memberOf(view)
	return view.Inactive || m != nil && m.dormant
}

// memberOf is nil for a view that has no root. It visits each view of the catalog only once over all calls.
func (c *Catalog) memberOf(view *View) *member {
	for above := view; above != nil; above = c.byID[above.Parent] {
		if _, visited := c.members[above]; visited {
			break
		}
		c.members[above] = nil
		if above.Parent == "" {
			c.addFamily(above)
			break
		}
	}
	return c.members[view]
}

func (c *Catalog) addFamily(root *View) {
	f := &family{root: root, members: c.members}
	var visit func(m, base *member)
	visit = func(m, base *member) {
		if base == nil || m.Primary {
			base = m
		}
		m.rank = len(f.byOrder)
		c.members[m.View], f.byOrder = m, append(f.byOrder, m)
		for _, view := range c.childrenOf(m.View) {
			child := &member{View: view, family: f, parent: m, level: m.level, dormant: m.dormant || view.Inactive}
			if view.Primary {
				child.level++
				base.primaries = append(base.primaries, view)
			}
			m.children = append(m.children, child)
			visit(child, base)
		}
	}
	visit(&member{View: root, family: f, dormant: root.Inactive}, nil)
	slices.SortFunc(f.byOrder, func(a, b *member) int { return a.Order - b.Order })
	c.families = append(c.families, f)
}

// childrenOf lists the views that inherit from one, in the order in which they apply.
func (c *Catalog) childrenOf(parent *View) []*View {
	children := c.children[parent.ID]
	slices.SortFunc(children, func(a, b *View) int { return cmp.Or(a.Priority-b.Priority, a.Order-b.Order) })
	return children
}

// extends reports whether Odoo applies a view to its parent without being asked for that view.
func (v *View) extends(parent *View) bool {
	return !v.Primary && !v.Inactive && v.Model == parent.Model
}

// createdBetween lists the members whose Order is from the lower of two numbers up to, but without, the higher.
func (f *family) createdBetween(one, other int) []*member {
	firstFrom := func(order int) int {
		return sort.Search(len(f.byOrder), func(i int) bool { return f.byOrder[i].Order >= order })
	}
	return f.byOrder[firstFrom(min(one, other)):firstFrom(max(one, other))]
}
