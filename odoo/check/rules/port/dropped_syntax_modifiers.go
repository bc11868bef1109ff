package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/text"
)

// checkModifier finds an attribute on an element, and an <attribute> that sets it.
func checkModifier(p *check.Pass, element check.ViewElement, name string) {
	written := element.Attr(name)
	isOwn := written != nil && element.Attr("position") == nil
	isSet := element.Tag == "attribute" && element.Get("name") == name && strings.TrimSpace(element.Text) != ""
	if !isOwn && !isSet {
		return
	}
	value := element.Span
	if isOwn {
		value = written.Span
	}
	// Odoo's validator takes the embedded views out of the arch before it looks for these attributes.
	dropped(p, series.AttrsAndStates, cmp.Or(written, element.Attr("name")).Span, "the attribute "+name).
		WarningIf(isEmbedded(p, element, value)).OnUseIf(element.Extends() && element.View.Inactive).
		Remedy(`Write a condition, such as invisible="state != 'draft'".`).Fix(conditionsFor(p, element))
}

// isEmbedded reports whether the value that an element gives to a modifier ends up in the view of a field.
func isEmbedded(p *check.Pass, element check.ViewElement, value text.Span) bool {
	for node := element.Node; node.Parent != element.Arch; node = node.Parent {
		if views.Embeds(node.Tag) && node.Parent.Tag == "field" && node.Parent.Attr("position") == nil {
			return true
		}
	}
	return element.Extends() && slices.ContainsFunc(embeddedModifiers(p, element.View), func(at text.Span) bool {
		return value.Touches(int(at.Start))
	})
}

// embeddedModifiers lists the values of attrs and states that an extension brings to embedded views.
var embeddedModifiers = check.PerKey(func(p *check.Pass, view *views.View) (values []text.Span) {
	combined := p.AsLoaded(view)
	if combined.Arch == nil {
		return nil
	}
	for _, node := range combined.ElementsOf(view) {
		for _, name := range []string{"attrs", "states"} {
			attr := node.Attr(name)
			if attr != nil && cmp.Or(attr.Origin, node.Origin) == &view.Origin && len(views.FieldPath(node)) > 0 {
				values = append(values, attr.Span)
			}
		}
	}
	return values
})
