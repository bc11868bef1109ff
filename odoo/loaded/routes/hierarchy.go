package routes

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/support/mro"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// node is a class among its bases and subclasses.
type node struct {
	*class          // nil for Controller, and for a class that is not an addon's
	order   []*node // Python's order of resolution without object; nil while the bases are being found
	below   []*node // the direct subclasses, in the order in which Python makes them
	isTop   bool    // Controller is one of its own bases
	unknown []string
}

// place tells a class statement from all others.
type place struct {
	path string
	name text.Span
}

// hierarchy holds the classes of a set of addons, as Python has them once those are imported.
type hierarchy struct {
	snapshot   *index.Snapshot
	set        graph.Set
	controller *node
	nodes      map[place]*node
	foreign    map[string]*node
	made       []*node // in the order in which Python makes them
}

// newHierarchy takes the addons in the order of their import.
func newHierarchy(s *index.Snapshot, addons []*index.Addon) *hierarchy {
	h := &hierarchy{snapshot: s, set: graph.Set{}, nodes: map[place]*node{}, foreign: map[string]*node{}}
	h.controller = h.foreignClass(controllerName)
	for _, addon := range addons {
		h.set[addon.Name] = true
		for _, read := range declaredIn(s, addon).classes {
			h.add(read)
		}
	}
	return h
}

const controllerName = "odoo.http.Controller"

func (h *hierarchy) foreignClass(name string) *node {
	if h.foreign[name] == nil {
		made := new(node)
		made.order, h.foreign[name] = []*node{made}, made
	}
	return h.foreign[name]
}

// add makes a class after its bases, unless it is already made.
func (h *hierarchy) add(read *class) *node {
	key := place{read.Path, read.NameSpan}
	if known := h.nodes[key]; known != nil {
		return known
	}
	made := &node{class: read}
	h.nodes[key] = made
	var orders [][]*node
	for _, base := range h.basesOf(made) {
		base.below, orders = append(base.below, made), append(orders, base.order)
		made.isTop = made.isTop || base == h.controller
	}
	made.order = append([]*node{made}, merged(orders)...)
	h.made = append(h.made, made)
	return made
}

// merged goes on where Python would refuse the bases. With all addons together, it may refuse what no database has.
func merged(orders [][]*node) []*node {
	if len(orders) == 0 {
		return nil
	}
	order, _ := mro.Merge(orders)
	return order
}

func (h *hierarchy) basesOf(made *node) (bases []*node) {
	if len(made.Bases) == 0 {
		return nil
	}
	statement := statementOf(h.snapshot, h.snapshot.Addon(made.Addon), made.PlacedClass)
	if !statement.Known() {
		return nil
	}
	for _, written := range statement.Class().Bases {
		name := statement.In.ImportedName(written)
		if name == "" {
			name = ast.LastName(written)
		}
		if name == "object" {
			continue
		}
		base := h.resolve(statement.In, written, name)
		if base == nil {
			base, made.unknown = h.foreignClass(name), append(made.unknown, name)
		}
		// A class that is still without its order is in a circle of bases.
		if base.order != nil && !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	return bases
}

// resolve returns nil for a base that is neither Controller nor a class of an addon.
func (h *hierarchy) resolve(file pymodules.File, written ast.Expr, name string) *node {
	if name == controllerName {
		return h.controller
	}
	if strings.Contains(name, ".") && !isOfAddon(name) {
		return nil
	}
	value, _ := file.Evaluate(written)
	if value.OdooName() == "Controller" {
		return h.controller
	}
	if value.Class() == nil || value.In.Addon() == "" {
		return nil
	}
	key := place{value.In.Path, value.Class().Name.Span}
	if known := h.nodes[key]; known != nil {
		return known
	}
	if read := h.classAt(h.snapshot.Addon(value.In.Addon()), key); read != nil {
		return h.add(read)
	}
	return nil
}

func isOfAddon(name string) bool { return strings.HasPrefix(name, pymodules.AddonsPackage+".") }

var outlineOf = index.Derived(python.Scan)

// classAt also finds a class in a file that its own addon does not import, and another addon does.
func (h *hierarchy) classAt(addon *index.Addon, key place) *class {
	for _, read := range declaredIn(h.snapshot, addon).classes {
		if read.Path == key.path && read.NameSpan == key.name {
			return read
		}
	}
	if file := outlineOf(h.snapshot, key.path); file != nil {
		for _, outline := range file.Classes {
			if outline.NameSpan == key.name {
				r := &reader{snapshot: h.snapshot, addon: addon}
				return r.class(index.PlacedClass{Class: outline, Addon: addon.Name, Path: key.path})
			}
		}
	}
	return nil
}

// tops lists the classes that derive from Controller itself. Odoo takes their addons by name.
func (h *hierarchy) tops() []*node {
	tops := slices.DeleteFunc(slices.Clone(h.made), func(made *node) bool { return !made.isTop || !h.set[made.Addon] })
	slices.SortStableFunc(tops, func(a, b *node) int { return strings.Compare(a.Addon, b.Addon) })
	return tops
}

// joined is the order of the class that Odoo makes of a controller's leaves, of which the latest comes first.
func (h *hierarchy) joined(top *node) []*node {
	var orders [][]*node
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(class *node) {
		isLeaf := true
		seen[class] = true
		for _, subclass := range class.below {
			isLeaf = isLeaf && !h.set[subclass.Addon]
			if h.set[subclass.Addon] && !seen[subclass] {
				visit(subclass)
			}
		}
		if isLeaf {
			orders = append(orders, class.order)
		}
	}
	visit(top)
	slices.Reverse(orders)
	return merged(orders)
}
