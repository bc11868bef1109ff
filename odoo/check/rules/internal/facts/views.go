package facts

import (
	"cmp"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// ViewType is the tag at the root of the view that an element ends up in, such as form, or "".
func ViewType(p *check.Pass, element check.ViewElement) string {
	if element.View == nil || p.Views().Root(element.View) == nil {
		return ""
	}
	if records := p.Records(p.Views().Root(element.View).ID, nil); len(records) > 0 && records[0].View != nil {
		return records[0].View.ArchRoot
	}
	return ""
}

// TypeOfView is the type that the first of a view's lineage states, or else the tag of its root. It may be "".
func TypeOfView(p *check.Pass, view *views.View) string {
	root := p.Views().Root(view)
	if root == nil {
		return ""
	}
	records := p.Records(root.ID, nil)
	switch {
	case len(records) == 0 || records[0].View == nil:
		return ""
	case records[0].Kind == datafile.KindTemplate:
		return "qweb"
	}
	return cmp.Or(records[0].View.Type, records[0].View.ArchRoot)
}

// IsParsedAtInstall reports whether Odoo reads an attribute of a view as Python when it installs the view.
func IsParsedAtInstall(p *check.Pass, element check.ViewElement, attribute string) bool {
	switch isOldModifier := views.IsCondition(attribute) && !strings.HasPrefix(attribute, "decoration-") &&
		!p.On(series.ModifierExpressions); {
	case attribute == "filter_domain", isOldModifier && attribute == "column_invisible":
		return false
	case element.Extends() && element.View.Inactive:
		return false
	case !p.On(series.PartialViewValidation):
		return true
	case isOldModifier && element.Tag != "field",
		attribute == "domain" && element.Tag != "field" && element.Tag != "filter":
		return false
	case !element.Extends():
		return true
	}
	// Of an extension, Odoo validates what a locator with a position adds, or everything if one replaces something.
	for node := element.Parent; node != element.Arch; node = node.Parent {
		if node.Attr("position") != nil {
			return true
		}
	}
	for node := range element.Arch.All() {
		if node.Get("position") == "replace" {
			return true
		}
	}
	return false
}

var substitution = lazyregexp.Compile(`%%|%\([^()]*\)[ds]`)

// WithoutSubstitutions gives an expression of an arch as Python reads it after Odoo's loader has put in the numbers of
// records. What stands in for each is as long, so that the offsets hold.
func WithoutSubstitutions(expression string) string {
	if !strings.Contains(expression, "%") {
		return expression
	}
	return substitution.ReplaceAllStringFunc(expression, func(written string) string {
		if written == "%%" {
			return "% "
		}
		return strings.Repeat("1", len(written))
	})
}

// LocatorSpan is the part of a locator that says what it seeks.
func LocatorSpan(spec *xml.Node) text.Span {
	for _, name := range []string{"expr", "name"} {
		if attr := spec.Attr(name); attr != nil {
			return attr.Span
		}
	}
	return spec.TagSpan
}

// LocatorProvider is the addon with whose views the unmatched locator of a view would find something, or "".
var LocatorProvider = check.PerVisit(func(p *check.Pass, view *check.View) string {
	if !view.OwnFault() || !view.Fault.Unmatched {
		return ""
	}
	everyone := p.Everyone()
	twin := everyone.Views().View(view.ID)
	if twin == nil {
		return ""
	}
	isBefore := everyone.Before(twin)
	combined := everyone.Views().Combine(twin, func(other *views.View) bool {
		return isBefore(other) || !p.Has(other.Addon) && !other.Demo
	})
	for spec, target := range combined.Targets {
		if spec.Origin == &twin.Origin && spec.Span == view.Fault.Spec.Span && !p.Has(target.Origin.Addon) {
			return target.Origin.Addon
		}
	}
	return ""
})

// IsUntypedArch reports whether an element is the field arch of a view, with markup and without its type.
func IsUntypedArch(node *xml.Node) bool {
	return node.Tag == "field" && node.Get("name") == "arch" && len(node.Children) > 0 && node.Attr("type") == nil
}

// IsActionShortcut reports whether an element of a data file is an <act_window> or a <report>.
func IsActionShortcut(node *xml.Node) bool {
	return (node.Tag == "act_window" || node.Tag == "report") &&
		(node.Parent.Tag == "odoo" || node.Parent.Tag == "data")
}
