// Package views combines views as Odoo does, whether they come from the source
// or from a database. A Catalog is for one goroutine.
package views

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/syntax/xml"
)

// View is a row of ir_ui_view, or what will be one.
type View struct {
	xml.Origin
	Line           int
	Start          int32  // of its record in the file
	Model, Parent  string // Parent is an ID
	Priority       int
	Primary        bool
	Inactive       bool
	Demo, NoUpdate bool
	Order          int // of creation, which decides among equal priorities

	// Arch gives a tree that is the caller's to change, or nil.
	Arch func() *xml.Node
}

// Catalog holds views by ID.
type Catalog struct {
	byID     map[string]*View
	children map[string][]*View
	// refused holds, by its first view, the latest combination that passed a limit. Another that starts with the
	// same views would end alike, and is not worked out again.
	refused map[*View]*Combination
}

// NewCatalog takes the views in any order.
func NewCatalog(all []*View) *Catalog {
	c := &Catalog{
		byID: make(map[string]*View, len(all)), children: map[string][]*View{}, refused: map[*View]*Combination{},
	}
	for _, view := range all {
		if c.byID[view.ID] = view; view.Parent != "" {
			c.children[view.Parent] = append(c.children[view.Parent], view)
		}
	}
	return c
}

// View returns nil for an unknown ID.
func (c *Catalog) View(id string) *View { return c.byID[id] }

// Lineage lists a view and its parents. Whole is false if one is missing, or they form a circle.
func (c *Catalog) Lineage(view *View) (lineage []*View, whole bool) {
	seen := map[*View]bool{}
	for ; view != nil && !seen[view]; view = c.byID[view.Parent] {
		if lineage, seen[view] = append(lineage, view), true; view.Parent == "" {
			return lineage, true
		}
	}
	return lineage, false
}

// Combine gives the arch that a view is part of. Its parents always count,
// and of the other extensions the active ones that pass the filter. The result must not be changed.
func (c *Catalog) Combine(view *View, counts func(*View) bool) *Combination {
	combined := &Combination{Targets: map[*xml.Node]*xml.Node{}}
	lineage, whole := c.Lineage(view)
	if !whole {
		return combined
	}
	order := c.inOrder(lineage, counts)
	root := order[0]
	if known := c.refused[root]; known != nil && slices.Equal(known.Applied, order[:min(len(order), len(known.Applied))]) {
		return known
	}
	if combined.Arch = root.Arch(); combined.Arch == nil {
		return combined
	}
	combined.Applied = order
	for i := 1; i < len(order); i++ {
		if specs := order[i].Arch(); specs != nil {
			combined.apply(specs)
		}
		if combined.Refusal != nil {
			combined.Applied, c.refused[root] = order[:i+1], combined
			break
		}
	}
	return combined
}

// inOrder lists the views that Combine applies, from the root of a lineage on.
func (c *Catalog) inOrder(lineage []*View, counts func(*View) bool) (order []*View) {
	// A primary view starts from its parent with all the extensions.
	deferred := []*View{lineage[len(lineage)-1]}
	var visit func(*View)
	visit = func(parent *View) {
		order = append(order, parent)
		children := c.children[parent.ID]
		slices.SortFunc(children, func(a, b *View) int { return cmp.Or(a.Priority-b.Priority, a.Order-b.Order) })
		for _, child := range children {
			switch inLineage := slices.Contains(lineage, child); {
			case child.Primary && inLineage:
				deferred = append(deferred, child)
			case inLineage || !child.Primary && !child.Inactive && child.Model == parent.Model && counts(child):
				visit(child)
			}
		}
	}
	for ; len(deferred) > 0; deferred = deferred[1:] {
		visit(deferred[0])
	}
	return order
}

// Embeds reports whether a child of a field is a view of the field's comodel.
func Embeds(tag string) bool {
	return slices.Contains([]string{"form", "list", "tree", "kanban", "graph", "calendar"}, tag)
}

// FieldPath lists the fields whose embedded views hold an element, from the outside in.
func FieldPath(node *xml.Node) (path []string) {
	for ; node.Parent != nil; node = node.Parent {
		if holder := node.Parent; holder.Tag == "groupby" || holder.Tag == "field" && Embeds(node.Tag) {
			path = append(path, holder.Get("name"))
		}
	}
	slices.Reverse(path)
	return path
}
