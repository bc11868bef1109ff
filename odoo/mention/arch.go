package mention

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/lazy"
	"oduit-ls/odoo/markup"
	"oduit-ls/odoo/views"
)

var (
	substitution = lazy.Compile(`[^%]%\(([\w.-]*)\)[ds]`)
	inKanban     = lazy.Compile(`\brecord\.(\w+)\.(?:raw_)?value\b`)
	nameInXPath  = lazy.Compile(`@name\s*=\s*(?:['"]|&quot;|&apos;)(\w+)[^@]*$`)
)

// markup notes the XML ids in an arch or in HTML, which mean the same wherever they end up.
func (r *reader) markup(holder *markup.Node) {
	r.addMatches(Mention{Kind: XMLID, Use: Data}, holder.Span, substitution)
	for node := range holder.All() {
		attrs := node.Attrs
		if node == holder {
			continue
		} else if node.Tag == "attribute" {
			attrs = []markup.Attr{{Name: node.Get("name"), Span: cmp.Or(node.Attr("add"), &markup.Attr{Span: node.TextSpan}).Span}}
		}
		for _, attr := range attrs {
			switch {
			case attr.Span.Start == attr.Span.End && r.cursor < 0:
			case attr.Name == "groups" || attr.Name == "t-groups":
				r.addIDs(Mention{Use: Groups, Owner: aGroup}, attr.Span)
			case attr.Name == "t-call" || attr.Name == "t-snippet" || attr.Name == "t-snippet-call":
				r.add(Mention{Kind: XMLID, Use: Template, Owner: aView, Guess: !strings.Contains(r.written(attr.Span), ".")}, attr.Span)
			case attr.Name == "name" && node.Tag == "button" && node.Get("type") == "action" && strings.Contains(attr.Value, "."):
				r.add(Mention{Kind: XMLID, Use: View, Owner: anAction}, attr.Span)
			}
		}
	}
}

// view notes fields and methods, whose model depends on where an element lands in the combined view.
func (r *reader) view(id string, record *markup.Node) {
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
	first := len(r.Mentions)
	for spec, target := range combined.Targets {
		if spec.Origin == &view.Origin && spec.Tag != "attribute" {
			r.locator(spec, target, view.Model)
		}
	}
	slices.SortStableFunc(r.Mentions[first:], func(a, b Mention) int { return int(a.Span.Start - b.Span.Start) })
	if combined.Arch == nil || view.Model == "" {
		return
	}
	for node := range combined.Arch.All() {
		for _, attr := range node.Attrs {
			if cmp.Or(attr.Origin, node.Origin) == &view.Origin && (attr.Value != "" || r.cursor >= 0) && (attr.Origin == nil || attr.Span.Start < attr.Span.End) {
				r.attribute(node, attr, Owner{view.Model, views.FieldPath(node)})
			}
		}
	}
}

// uncombined guesses at the names in a view that is past a limit, as if all were of the view's own model.
func (r *reader) uncombined(view *views.View) {
	arch, first := view.Arch(), len(r.Mentions)
	if arch == nil {
		return
	}
	for node := range arch.All() {
		for _, attr := range node.Attrs {
			r.attribute(node, attr, Owner{view.Model, views.FieldPath(node)})
		}
	}
	for i := first; i < len(r.Mentions); i++ {
		r.Mentions[i].Guess = true
	}
}

func (r *reader) locator(spec, target *markup.Node, model string) {
	written := cmp.Or(spec.Attr("expr"), spec.Attr("name"), &markup.Attr{Span: spec.TagSpan}).Span
	// The element itself would keep its whole arch in memory, once for each view of the file.
	alone := *target
	alone.Parent, alone.Children = nil, nil
	r.Mentions = append(r.Mentions, Mention{Kind: Element, Use: Locator, Span: written, Target: &alone})
	field := Mention{Kind: Field, Use: Locator, Owner: Owner{model, views.FieldPath(target)}, Guess: true}
	if target.Tag == "field" && spec.Tag == "field" {
		r.add(field, written)
	} else if target.Tag == "field" {
		r.addMatches(field, written, nameInXPath)
	}
}

var namesAField = []string{"date", "date_start", "date_stop", "date_delay", "default_group_by", "for"}

func (r *reader) attribute(node *markup.Node, attr markup.Attr, owner Owner) {
	m := Mention{Kind: Field, Use: View, Owner: owner}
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
		r.domain(words, Mention{Use: Domain, Owner: subject})
		r.condition(words, Mention{Use: Condition, Owner: owner, Guess: true})
	case name == "filter_domain" || name == "attrs":
		r.domain(r.words(attr.Span), Mention{Use: Domain, Owner: owner, Optional: name != "attrs"})
	case name == "context":
		words := r.words(attr.Span)
		r.context(words, subject, node.Tag == "filter")
		r.condition(words, Mention{Use: Condition, Owner: owner, Guess: true})
	case views.IsCondition(name):
		r.condition(r.words(attr.Span), Mention{Use: Condition, Owner: owner, Guess: r.Series() != 0 && r.Series() < 17})
	case strings.HasPrefix(name, "t-"):
		m.Guess = true
		r.addMatches(m, attr.Span, inKanban)
	}
}
