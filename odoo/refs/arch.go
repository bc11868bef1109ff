package refs

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

var (
	substitution = lazyregexp.Compile(`[^%]%\(([\w.-]*)\)[ds]`)
	inKanban     = lazyregexp.Compile(`\brecord\.(\w+)\.(?:raw_)?value\b`)
	nameInXPath  = lazyregexp.Compile(`@name\s*=\s*(?:['"]|&quot;|&apos;)(\w+)[^@]*$`)
)

// markup notes the XML ids in an arch or in HTML, which mean the same wherever they end up.
func (r *reader) markup(holder *xml.Node) {
	r.addMatches(Reference{Kind: XMLID, Use: Data}, holder.Span, substitution)
	for node := range holder.All() {
		attrs := node.Attrs
		if node == holder {
			continue
		} else if node.Tag == "attribute" {
			attrs = []xml.Attr{{Name: node.Get("name"), Span: cmp.Or(node.Attr("add"), &xml.Attr{Span: node.TextSpan}).Span}}
		}
		for _, attr := range attrs {
			switch {
			case attr.Span.Start == attr.Span.End && r.cursor < 0:
			case attr.Name == "groups" || attr.Name == "t-groups":
				r.addIDs(Reference{Use: Groups, Owner: aGroup}, attr.Span)
			case attr.Name == "t-call" || attr.Name == "t-snippet" || attr.Name == "t-snippet-call":
				r.add(Reference{Kind: XMLID, Use: Template, Owner: aView, Guess: !strings.Contains(r.written(attr.Span), ".")}, attr.Span)
			case attr.Name == "name" && node.Tag == "button" && node.Get("type") == "action" && strings.Contains(attr.Value, "."):
				r.add(Reference{Kind: XMLID, Use: View, Owner: anAction}, attr.Span)
			}
		}
	}
}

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
	for _, landed := range combined.AttributesOf(view) {
		attr := landed.Attr
		// An <attribute> with add or remove has no text of its own.
		isWritten := attr.Origin == nil || attr.Span.Start < attr.Span.End
		if isWritten && (attr.Value != "" || r.cursor >= 0) {
			r.attribute(landed.Element, attr, Owner{view.Model, landed.FieldPath})
		}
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

func (r *reader) locator(locator views.Locator, model string) {
	spec, target := locator.Spec, locator.Target
	written := cmp.Or(spec.Attr("expr"), spec.Attr("name"), &xml.Attr{Span: spec.TagSpan}).Span
	// The element itself would keep its whole arch in memory, once for each view of the file.
	alone := *target
	alone.Parent, alone.Children = nil, nil
	r.References = append(r.References, Reference{Kind: Element, Use: Locator, Span: written, Target: &alone})
	field := Reference{Kind: Field, Use: Locator, Owner: Owner{model, locator.FieldPath}, Guess: true}
	if target.Tag == "field" && spec.Tag == "field" {
		r.add(field, written)
	} else if target.Tag == "field" {
		r.addMatches(field, written, nameInXPath)
	}
}

var namesAField = []string{"date", "date_start", "date_stop", "date_delay", "default_group_by", "for"}

func (r *reader) attribute(node *xml.Node, attr xml.Attr, owner Owner) {
	m := Reference{Kind: Field, Use: View, Owner: owner}
	// The records that the element is about.
	subject := Owner{}
	if node.Tag == "field" {
		subject = owner.then(node.Get("name"))
	} else if node.Tag == "filter" {
		subject = owner
	}
	switch name := attr.Name; {
	case name == "name" && (node.Tag == "field" || node.Tag == "groupby"):
		r.add(m, attr.Span)
	case name == "name" && node.Get("type") == "object" && node.Get("special") == "":
		m.Kind, m.Optional = Method, node.Tag != "button"
		r.add(m, attr.Span)
	case slices.Contains(namesAField, name):
		m.Guess = true
		r.add(m, r.before(attr.Span, ":"))
	case name == "domain":
		words := r.words(attr.Span)
		r.domain(words, Reference{Use: Domain, Owner: subject})
		r.condition(words, Reference{Use: Condition, Owner: owner, Guess: true})
	case name == "filter_domain" || name == "attrs":
		r.domain(r.words(attr.Span), Reference{Use: Domain, Owner: owner, Optional: name != "attrs"})
	case name == "context":
		words := r.words(attr.Span)
		r.context(words, subject, node.Tag == "filter")
		r.condition(words, Reference{Use: Condition, Owner: owner, Guess: true})
	case views.IsCondition(name):
		r.condition(r.words(attr.Span), Reference{Use: Condition, Owner: owner, Guess: r.Series() != 0 && r.Series() < 17})
	case strings.HasPrefix(name, "t-"):
		m.Guess = true
		r.addMatches(m, attr.Span, inKanban)
	}
}
