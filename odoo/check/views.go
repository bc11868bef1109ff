package check

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// loading is a view of the file, combined as when Odoo loads it.
type loading struct {
	*views.View
	*views.Combination
}

func (c *Checker) views() {
	refused := false
	for _, view := range c.file.Faulty {
		lineage, _ := c.Views().Lineage(view)
		// Odoo applies no inactive view, and one may be meant for when others are on.
		if c.full() || slices.ContainsFunc(lineage, func(view *views.View) bool { return view.Inactive }) {
			continue
		}
		loading := loading{view, c.AsLoaded(view)}
		// The file's later views mostly build on the first that passes a limit.
		if refusal := loading.Refusal; refusal != nil && !refused {
			refused = true
			c.report(text.Span{Start: view.Start, End: view.Start}, true, "view-limit", views.LimitRemedy,
				"this view cannot be combined: at %s, %s", refusal.Spec.Origin.ID, refusal.Message)
		}
		if slices.ContainsFunc(loading.Faults, func(fault views.Fault) bool { return fault.Undecided }) {
			c.Skipped.Views = append(c.Skipped.Views, view.ID)
			continue
		}
		for _, fault := range loading.Faults {
			if fault.Spec.Origin != &loading.View.Origin {
				c.breaksAnother(loading, fault)
			} else if !c.full() {
				c.locator(loading, fault)
			}
			// What follows may only seek what the first was to add.
			break
		}
	}
}

func spanOf(spec *xml.Node) text.Span {
	return cmp.Or(spec.Attr("expr"), spec.Attr("name"), &xml.Attr{Span: spec.TagSpan}).Span
}

var soughtName = lazyregexp.Compile(`@name\s*=\s*['"]([^'"]+)['"][^@]*$`)

func (c *Checker) locator(loading loading, fault views.Fault) {
	if !fault.Unmatched {
		at := spanOf(fault.Spec)
		if strings.HasPrefix(fault.Message, "position") {
			at = fault.Spec.Attr("position").Span
		}
		c.report(at, true, "invalid-locator", "Correct the element.", "%s", fault.Message)
		return
	}
	if provider := c.providerOf(loading.View, fault.Spec); provider != "" {
		c.notADependency(spanOf(fault.Spec), true, "the element that this locates", []string{provider})
		return
	}
	sought := fault.Spec.Get("name")
	if match := soughtName.FindStringSubmatch(fault.Spec.Get("expr")); match != nil {
		sought = match[1]
	}
	var known []string
	for node := range loading.Combination.Arch.All() {
		known = append(known, node.Get("name"))
	}
	remedy := "explain-view " + loading.Parent + " shows the view, and with --field the safe anchors."
	if c.Series() >= 18 && (fault.Spec.Tag == "tree" || strings.Contains(fault.Spec.Get("expr"), "/tree")) {
		remedy = "Since Odoo 18, tree is called list."
	} else if !slices.Contains(known, sought) {
		remedy = suggest(sought, known, remedy)
	}
	c.report(spanOf(fault.Spec), true, "unmatched-locator", remedy, "%s", fault.Message)
}

// providerOf is the addon with whose views a locator would find something, or "".
func (c *Checker) providerOf(view *views.View, spec *xml.Node) string {
	catalog := c.Everyone().Views()
	twin := catalog.View(view.ID)
	if twin == nil {
		return ""
	}
	before := c.Everyone().Before(twin)
	combined := catalog.Combine(twin, func(other *views.View) bool { return before(other) || !c.Has(other.Addon) && !other.Demo })
	for other, target := range combined.Targets {
		if other.Origin == &twin.Origin && other.Span == spec.Span && !c.Has(target.Origin.Addon) {
			return target.Origin.Addon
		}
	}
	return ""
}

// breaksAnother reports a view that takes away what a view of a dependency needs.
func (c *Checker) breaksAnother(loading loading, fault views.Fault) {
	parent := c.Views().View(loading.Parent)
	if parent == nil || len(c.Views().Combine(parent, c.Before(loading.View)).Faults) > 0 {
		return
	}
	c.report(text.Span{Start: loading.Start, End: loading.Start}, true, "unmatched-locator", "Hide the element instead of removing it, or give this view a higher priority number.",
		"this view breaks %s: %s", fault.Spec.Origin.ID, fault.Message)
}

// series reports syntax that the project's Odoo does not have.
func (c *Checker) series(top *xml.Node) {
	series := c.Series()
	gone := func(span text.Span, since int, remedy, thing string) {
		if series >= since && !c.full() {
			c.report(span, true, "dropped-syntax", remedy, "Odoo %d has dropped %s", since, thing)
		}
	}
	for node := range top.All() {
		switch name := node.Get("name"); {
		case (node.Tag == "act_window" || node.Tag == "report") && (node.Parent.Tag == "odoo" || node.Parent.Tag == "data"):
			gone(node.TagSpan, 17, "Write a <record> of the action's model.", "<"+node.Tag+">")
		case node.Tag != "field" || node.Parent.Tag != "record":
		case name == "view_mode" && slices.Contains(strings.Split(strings.TrimSpace(node.Text), ","), "tree"):
			gone(node.TextSpan, 18, "Write list.", "the view type tree")
		case name == "arch" && node.Parent.Get("model") == "ir.ui.view" && len(node.Children) > 0 && node.Children[0].Tag != "t":
			for inner := range node.All() {
				for _, dropped := range []string{"attrs", "states"} {
					if attr := inner.Attr(dropped); attr != nil && inner.Attr("position") == nil || inner.Tag == "attribute" && inner.Get("name") == dropped && strings.TrimSpace(inner.Text) != "" {
						gone(cmp.Or(attr, inner.Attr("name")).Span, 17, `Write a condition, such as invisible="state != 'draft'".`, "the attribute "+dropped)
					}
				}
				if inner.Tag == "tree" {
					gone(inner.TagSpan, 18, "Write <list>.", "<tree>")
				} else if inner.Tag == "list" && inner.Parent == node && inner.Attr("position") == nil && series != 0 && series < 18 {
					c.report(inner.TagSpan, true, "dropped-syntax", "Write <tree>.", "<list> came only with Odoo 18")
				}
			}
		}
	}
}
