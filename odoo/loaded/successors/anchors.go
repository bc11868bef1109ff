package successors

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// Anchor is for a locator that finds nothing in an arch any more. The successor's name is an xpath, and comes with the
// position to give it.
func (f Finder) Anchor(view *views.View, spec, arch *xml.Node) (s Successor, position string) {
	position = cmp.Or(spec.Get("position"), "inside")
	old := f.earlierTarget(view, spec)
	if old != nil && old.Origin != nil {
		s.Was = placeOf(f.Earlier, old.Origin.Path, old.StartTag)
	}
	sought, path := old, views.FieldPath(cmp.Or(old, spec))
	if old == nil {
		sought, path = describedBy(spec)
	}
	found := func(new *xml.Node, evidence, newPosition string) (Successor, string) {
		holder := new.Parent
		if newPosition == "inside" {
			holder = new
		}
		if addsPages(spec) && holder != nil && holder.Tag != "notebook" {
			if new = notebookIn(arch, path); new == nil {
				return s, position
			}
			evidence, newPosition = "a page must be in a notebook", "inside"
		}
		s.Name, s.IsCertain = xpathTo(arch, new)
		s.Evidence = evidence
		if new.Origin != nil {
			s.Is = placeOf(f.Now, new.Origin.Path, new.StartTag)
		}
		return s, newPosition
	}
	in := place{arch, path, spec.Origin}
	if strings.HasSuffix(spec.Get("expr"), "/..") && old != nil && old.Get("name")+old.Get("id") == "" {
		// It has sought what holds an element, and that is known by what else it holds.
		for _, child := range old.Children {
			if new := in.counterpart(child); new != nil && new.Parent != nil && (new.Parent.Tag == old.Tag || old.Tag != "group") {
				return found(new.Parent, "it holds what the other held", position)
			}
		}
	}
	if new := in.counterpart(sought); new != nil {
		return found(new, "it is the same element in another place", position)
	} else if old == nil || old.Parent == nil {
		return s, position
	}
	for i := len(old.Children) - 1; i >= 0 && position == "inside" && old.Tag != "field"; i-- {
		if new := in.counterpart(old.Children[i]); new != nil && new.Parent != nil && new.Parent.Tag == old.Tag {
			return found(new.Parent, "it holds what the other held", position)
		}
	}
	// Cards and reports have lost many of the elements that only wrapped a field.
	var held []*xml.Node
	for node := range old.All() {
		if new := in.counterpart(node); node != old && old.Tag != "field" && new != nil {
			held = append(held, new)
		}
	}
	switch {
	case len(held) > 0 && position == "before":
		return found(held[0], "the element is gone, and has held this one", position)
	case len(held) > 0 && (position == "after" || position == "inside"):
		return found(held[len(held)-1], "the element is gone, and has held this one", "after")
	}
	if model := f.Now.Schema().Follow(view.Model, path...); model != nil && old.Tag == "field" && model.Field(old.Get("name")) == nil {
		renamed := &xml.Node{Tag: "field", Attrs: []xml.Attr{{Name: "name", Value: f.Field(model, old.Get("name")).Name}}}
		if new := in.counterpart(renamed); new != nil {
			return found(new, "it shows the successor of the field", position)
		}
	}
	if canStandElsewhere(spec, old) {
		if new, evidence, side := in.neighbourOf(old); new != nil {
			return found(new, evidence, side)
		}
	}
	return s, position
}

func addsPages(spec *xml.Node) bool { return len(spec.Children) > 0 && spec.Children[0].Tag == "page" }

// notebookIn is the first notebook under some fields, or nil.
func notebookIn(arch *xml.Node, path []string) *xml.Node {
	for node := range arch.All() {
		if node.Tag == "notebook" && slices.Equal(views.FieldPath(node), path) {
			return node
		}
	}
	return nil
}

// canStandElsewhere reports whether what a locator adds makes sense without the element that it has sought.
func canStandElsewhere(spec, old *xml.Node) bool {
	switch cmp.Or(spec.Get("position"), "inside") {
	case "before", "after":
		return true
	case "inside":
		return old.Tag != "field" && !views.Embeds(old.Tag)
	case "replace":
		for node := range spec.All() {
			if strings.TrimSpace(node.Text) == "$0" {
				return false
			}
		}
		return len(spec.Children) > 0
	}
	return false
}

// IsInLostDialog reports whether a locator has sought something in the form or the cards of a field's lines, which the
// field no longer has.
func (f Finder) IsInLostDialog(view *views.View, spec, arch *xml.Node) bool {
	old := f.earlierTarget(view, spec)
	if old == nil || len(views.FieldPath(old)) == 0 || typeAround(old) == "list" {
		return false
	}
	for new := range arch.All() {
		if slices.Equal(views.FieldPath(new), views.FieldPath(old)) && typeAround(new) == typeAround(old) {
			return false
		}
	}
	return true
}

// earlierTarget is what the locator found in the earlier Odoo, or nil.
func (f Finder) earlierTarget(view *views.View, spec *xml.Node) *xml.Node {
	if f.Earlier == nil {
		return nil
	}
	lineage, _ := f.Now.Views().Lineage(view)
	for _, ancestor := range lineage {
		old := f.Earlier.Views().View(ancestor.ID)
		if old == nil {
			continue
		}
		arch := f.Earlier.Views().Combine(old, func(*views.View) bool { return true }).Arch
		if arch == nil {
			return nil
		}
		// A port may have rewritten the locator already.
		asTree := spec.Clone(nil)
		if expr := asTree.Attr("expr"); expr != nil {
			expr.Value = strings.ReplaceAll(expr.Value, "/list", "/tree")
		}
		target, _ := views.Locate(arch, spec)
		if target == nil {
			target, _ = views.Locate(arch, asTree)
		}
		return target
	}
	return nil
}

var (
	lastStep  = lazyregexp.Compile(`([\w*]+)\[(?:@([\w-]+)\s*=\s*|(hasclass)\()['"]([^'"]+)['"]\)?\]$`)
	fieldStep = lazyregexp.Compile(`field\[@name\s*=\s*['"](\w+)['"]\]/`)
)

// describedBy is the element that a locator seeks, as far as its last step tells, with the fields that hold it.
func describedBy(spec *xml.Node) (sought *xml.Node, path []string) {
	if spec.Tag != "xpath" {
		return spec, nil
	}
	expr := strings.TrimSpace(spec.Get("expr"))
	step := lastStep.FindStringSubmatch(expr)
	if step == nil {
		return nil, nil
	}
	for _, field := range fieldStep.FindAllStringSubmatch(expr, -1) {
		path = append(path, field[1])
	}
	return &xml.Node{Tag: step[1], Attrs: []xml.Attr{{Name: cmp.Or(step[2], "class"), Value: step[4]}}}, path
}
