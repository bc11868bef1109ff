package refs

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// nameInXPath finds a step that picks a field, its label or a button by name.
var nameInXPath = lazyregexp.Compile(`\b(field|label|button)\[\s*@(?:name|for)\s*=\s*(?:['"]|&quot;|&apos;)(\w+)`)

// view notes fields and methods, whose model depends on where an element lands in the combined view.
func (r *reader) view(id string, record *xml.Node) {
	view := r.Views().View(id)
	if view == nil || view.Path != r.path || view.Start != record.Span.Start {
		return
	}
	combined := r.AsLoaded(view)
	if len(combined.Faults) > 0 {
		r.Faulty = append(r.Faulty, view)
	}
	if combined.Refusal != nil {
		r.uncombined(view)
		return
	}
	first := len(r.References)
	for _, locator := range combined.LocatorsOf(view) {
		r.locator(locator, view.Model)
	}
	slices.SortStableFunc(r.References[first:], func(a, b Reference) int { return int(a.Span.Start - b.Span.Start) })
	if view.Model == "" {
		return
	}
	validation := combined.ValidationOf(view, r.Series())
	// Odoo validates no template, and leaves an inactive extension out of the view that it validates.
	isPassedOver := combined.Arch != nil && combined.Arch.Tag == "t" || view.Inactive && !view.Primary
	for _, landed := range combined.AttributesOf(view) {
		attr, first := landed.Attr, len(r.References)
		// An <attribute> with add or remove has no text of its own.
		isWritten := attr.Origin == nil || attr.Span.Start < attr.Span.End
		if isWritten && (attr.Value != "" || r.cursor >= 0) {
			r.attribute(landed.Element, attr, Owner{view.Model, landed.FieldPath})
		}
		namesField := attr.Name == "name" && landed.Element.Tag == "field"
		if isPassedOver || !namesField && !validation.Covers(attr.Span.Start) {
			r.postpone(first)
		}
	}
}

// postpone says of the references from an index on that Odoo does not look them up when it installs the addon.
func (r *reader) postpone(first int) {
	for i := first; i < len(r.References); i++ {
		r.References[i].OnUse = true
	}
}

// uncombined guesses at the names in a view that is past a limit, as if all were of the view's own model.
func (r *reader) uncombined(view *views.View) {
	arch, first := view.Arch(), len(r.References)
	if arch == nil {
		return
	}
	for node := range arch.All() {
		for _, attr := range node.Attrs {
			r.attribute(node, attr, Owner{view.Model, views.FieldPath(node)})
		}
	}
	for i := first; i < len(r.References); i++ {
		r.References[i].Guess = true
	}
}

// element notes what a locator finds, and returns where the locator is written.
func (r *reader) element(locator views.Locator) text.Span {
	spec, target := locator.Spec, locator.Target
	written := cmp.Or(spec.Attr("expr"), spec.Attr("name"), &xml.Attr{Span: spec.TagSpan}).Span
	// The element itself would keep its whole arch in memory, once for each view of the file.
	alone := *target
	alone.Parent, alone.Children = nil, nil
	r.References = append(r.References, Reference{Kind: Element, Use: Locator, Span: written, Target: &alone})
	return written
}

func (r *reader) locator(locator views.Locator, model string) {
	spec, target, written := locator.Spec, locator.Target, r.element(locator)
	note := func(tag string, name phrase, isLast bool) {
		ref := Reference{Kind: Field, Use: Locator, Owner: Owner{model, locator.FieldPath}, Guess: true}
		if tag == "button" {
			ref.Kind = Method
		} else if step := slices.Index(locator.FieldPath, name.text); step >= 0 && !(isLast && target.Get("name") == name.text) {
			ref.Owner.Via = locator.FieldPath[:step] // The element is in a view that this field embeds.
		}
		r.note(ref, name)
	}
	switch expression := r.verbatim(written); spec.Tag {
	case "field", "button":
		if spec.Attr("name") != nil {
			note(spec.Tag, expression, true)
		}
	case "label":
		if field := spec.Attr("for"); field != nil {
			note("field", r.verbatim(field.Span), false)
		}
	case "xpath":
		matches := nameInXPath.FindAllStringSubmatchIndex(expression.text, -1)
		for i, match := range matches {
			note(expression.text[match[2]:match[3]], expression.slice(match[4], match[5]), i == len(matches)-1)
		}
		if last := lastNameInXPath.FindStringSubmatchIndex(expression.text); last != nil {
			isNoted := len(matches) > 0 && matches[len(matches)-1][4] == last[2]
			if !isNoted && (target.Tag == "field" || target.Tag == "button") {
				note(target.Tag, expression.slice(last[2], last[3]), true)
			}
		}
	}
}

// lastNameInXPath is for an xpath that says nothing of the tag, or has other conditions first.
var lastNameInXPath = lazyregexp.Compile(`@name\s*=\s*(?:['"]|&quot;|&apos;)(\w+)[^@]*$`)
