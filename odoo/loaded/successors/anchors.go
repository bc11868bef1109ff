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
	found := func(new *xml.Node, evidence, newPosition string) (Successor, string) {
		s.Name, s.IsCertain = xpathTo(arch, new)
		s.Evidence = evidence
		if new.Origin != nil {
			s.Is = placeOf(f.Now, new.Origin.Path, new.StartTag)
		}
		return s, newPosition
	}
	sought, path := old, views.FieldPath(cmp.Or(old, spec))
	if old == nil {
		sought, path = describedBy(spec)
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

// place is where an element is sought: in an arch, under some fields, and among what other views than one have added.
type place struct {
	arch *xml.Node
	path []string
	own  *xml.Origin
}

// xpathTo finds one element. It is not sure if it has to count among those without a name, since other addons add such too.
func xpathTo(arch, node *xml.Node) (xpath string, isSure bool) {
	anchor := views.AnchorOf(arch, node)
	if node.Get("name")+node.Get("id") != "" {
		return anchor.XPath, true
	}
	var steps []string
	for _, key := range []string{"for", "t-field", "t-out", "t-set", "t-call", "t-foreach", "t-if"} {
		if value := node.Get(key); value != "" && !strings.Contains(value, "'") {
			steps = append(steps, "[@"+key+"='"+value+"']")
		} else if value != "" && !strings.Contains(value, `"`) {
			steps = append(steps, "[@"+key+`="`+value+`"]`)
		}
	}
	for _, class := range strings.Fields(node.Get("class")) {
		steps = append(steps, "[hasclass('"+class+"')]")
	}
	for _, step := range steps {
		if found, _ := xml.Select(arch, "//"+node.Tag+step); len(found) == 1 && found[0] == node {
			return "//" + node.Tag + step, true
		}
	}
	// A template that is made from another gets its name only after its locators.
	if root := "//" + arch.Tag + "[@t-name='" + arch.Get("t-name") + "']"; strings.HasPrefix(anchor.XPath, root) {
		anchor.XPath = "/" + arch.Tag + anchor.XPath[len(root):]
	}
	return anchor.XPath, anchor.Safe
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

// neighbourOf is the nearest element that is still there, and the side of it on which one that is gone has been. It is
// sought ever further out, but not outside the view that a field holds.
func (in place) neighbourOf(old *xml.Node) (new *xml.Node, evidence, side string) {
	for gone := old; gone.Parent != nil && gone.Parent.Tag != "field"; gone = gone.Parent {
		siblings, at := gone.Parent.Children, gone.Index()
		for distance := 1; distance < len(siblings); distance++ {
			if at-distance >= 0 {
				if new := in.counterpart(siblings[at-distance]); new != nil {
					return new, "the element is gone, and came after this one", "after"
				}
			}
			if at+distance < len(siblings) {
				if new := in.counterpart(siblings[at+distance]); new != nil {
					return new, "the element is gone, and came before this one", "before"
				}
			}
		}
		if new := in.counterpart(gone.Parent); new != nil {
			return new, "the element is gone, and was in this one", "inside"
		}
		for near := range gone.Parent.All() {
			if new := in.counterpart(near); new != nil && gone != old {
				return new, "the element is gone, and was near this one", "after"
			}
		}
	}
	return nil, "", ""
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

// distinctive is the length from which a condition is taken to be that of one element alone.
const distinctive = 20

// counterpart is the element of an arch that has the identity of an earlier one. Of several, it is the first that shows.
func (in place) counterpart(old *xml.Node) (first *xml.Node) {
	if old == nil {
		return nil
	}
	classes := strings.Fields(old.Get("class"))
	for new := range in.arch.All() {
		shares := func(own, other string) bool { return old.Get(own) != "" && old.Get(own) == new.Get(other) }
		isLayout := !slices.Contains([]string{"field", "button", "filter", "label"}, new.Tag) &&
			!slices.Contains([]string{"field", "button", "filter", "label"}, old.Tag)
		isSame := (new.Tag == old.Tag || isLayout) && (shares("name", "name") || shares("id", "id")) ||
			isLayout && shares("name", "id") || new.Tag == "label" && shares("for", "for") ||
			shares("t-esc", "t-out") || shares("t-out", "t-out") || shares("t-field", "t-field") || shares("t-call", "t-call") ||
			shares("t-set", "t-set") || shares("t-if", "t-if") && len(new.Get("t-if")) > distinctive || shares("t-foreach", "t-foreach") ||
			new.Tag == old.Tag && isLayout && shares("string", "string") || new.Tag == "app" && shares("data-key", "name") ||
			new.Tag == "chatter" && slices.Contains(classes, "oe_chatter") ||
			new.Tag == "form" && slices.Contains(classes, "settings") ||
			new.Tag == "field" && cmp.Or(old.Get("t-out"), old.Get("t-esc")) == "record."+new.Get("name")+".value"
		if !isSame || new.Origin == in.own || !slices.Equal(views.FieldPath(new), in.path) || len(in.path) > 0 && old.Parent != nil && typeAround(old) != typeAround(new) {
			continue
		} else if hidden := cmp.Or(new.Get("column_invisible"), new.Get("invisible")); hidden != "1" && hidden != "True" {
			return new
		}
		first = cmp.Or(first, new)
	}
	return first
}

// typeAround is that of the innermost view that holds an element. A field may hold a list, a form and cards.
func typeAround(node *xml.Node) string {
	for node.Parent != nil && node.Parent.Tag != "field" {
		node = node.Parent
	}
	return strings.Replace(node.Tag, "tree", "list", 1)
}
