package template

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

// converters starts the names of the models that render a value for a widget.
const converters = "ir.qweb.field."

var (
	widgetInOptions = lazyregexp.Compile(`['"]widget['"]\s*:\s*['"](\w+)['"]\s*[,}]`)
	widgetAlone     = lazyregexp.Compile(`^\s*['"](\w+)['"]\s*$`)
)

func checkWidget(p *check.Pass, e element) {
	attr, pattern := e.Attr("t-options"), widgetInOptions
	if alone := e.Attr("t-options-widget"); alone != nil {
		attr, pattern = alone, widgetAlone
	}
	if attr == nil || e.has("t-call") || !p.Whole() || p.Schema().Model("ir.qweb.field") == nil {
		return
	}
	matches := pattern.FindAllStringSubmatchIndex(attr.Value, 1)
	if matches == nil {
		return
	}
	start, end := matches[0][2], matches[0][3]
	widget := attr.Value[start:end]
	// The plain converter, which Odoo falls back on, is the right one for a type of field such as char.
	isType := index.KindOfField(strings.ToUpper(widget[:1])+widget[1:]) != ""
	if isType || p.Schema().Model(converters+widget) != nil || p.Everyone().Schema().Model(converters+widget) != nil {
		return
	}
	var known []string
	for _, model := range p.Schema().Models() {
		if name, isConverter := strings.CutPrefix(model, converters); isConverter {
			known = append(known, name)
		}
	}
	// A field loses the format of its type. Any other value is shown as it would be without a widget.
	if !e.has("t-field") && spelling.Closest(widget, known) == nil {
		return
	}
	at, fixed := attr.Span, text.Span{}
	if p.File.Written(attr.Span) == attr.Value {
		at = text.Span{Start: attr.Span.Start + int32(start), End: attr.Span.Start + int32(end)}
		fixed = at
	}
	p.Report(at, "QWeb has no widget %s, and shows the plain value", widget).WarningIf(true).
		Remedy("Remove it. The widgets of forms do not work in templates.").
		Nearest(widget, fixed, func() []string { return known })
}
