package successors

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
)

// This file finds the elements of an earlier view in the present one.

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
		if gone == old {
			continue
		}
		for near := range gone.Parent.All() {
			if new := in.counterpart(near); new != nil {
				return new, "the element is gone, and was near this one", "after"
			}
		}
	}
	return nil, "", ""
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
		if !isSame || new.Origin == in.own || !slices.Equal(views.FieldPath(new), in.path) ||
			len(in.path) > 0 && old.Parent != nil && typeAround(old) != typeAround(new) {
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
