package view

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/relaxng"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "view-schema",
	Severity: check.Error,
	Summary:  "A view has an element, an attribute or a value that Odoo's schema for its type does not allow.",
	Explanation: "Odoo holds list, search, calendar, graph, pivot and activity views to the RELAX NG schemas in " +
		"`base/rng`, which are read from the project's Odoo. Forms, kanban views and views that are embedded in " +
		"a field have no schema. Of an extension, only what it adds or changes is judged.",
	Example: example(`<list><field name="isbn" optinal="show"/></list>`,
		`<list><field name="isbn" optional="show"/></list>`),
	Fix:  check.UnsafeFix,
	View: onShare(checkSchema),
})

// example puts two archs into a view of a book.
func example(bad, good string) check.Example {
	const record = `<odoo>
    <record id="book_view" model="ir.ui.view">
        <field name="model">library.book</field>
        <field name="arch" type="xml">
            ARCH
        </field>
    </record>
</odoo>
`
	with := func(arch string) string {
		return strings.Replace(record, "ARCH", strings.ReplaceAll(arch, "\n", "\n            "), 1)
	}
	return check.Example{File: "views/views.xml", Bad: with(bad), Good: with(good)}
}

// schemas gives the schema for a root tag, or nil if Odoo has none.
var schemas = check.PerProject(func(snapshot *index.Snapshot) func(tag string) *relaxng.Schema {
	var byTag sync.Map
	read := func(file string) ([]byte, error) { return snapshot.Text(snapshot.OdooPath("addons/base/rng/" + file)) }
	return func(tag string) *relaxng.Schema {
		schema, known := byTag.Load(tag)
		if !known {
			compiled, _ := relaxng.Compile(tag+"_view.rng", read) // Odoo too does without one that it cannot read
			schema, _ = byTag.LoadOrStore(tag, compiled)
		}
		return schema.(*relaxng.Schema)
	}
})

// schemaFaults lists those that are the view's own, whichever rule reports them.
var schemaFaults = check.PerVisit(func(p *check.Pass, s *share) (faults []relaxng.Fault) {
	schema := schemas(p)(s.combined.Arch.Tag)
	if schema == nil {
		return nil
	}
	validate := func(node *xml.Node) {
		for _, fault := range schema.Validate(withAncestors(node)) {
			if s.isOwnFault(fault) && !isHiddenFromSchema(p, fault) {
				faults = append(faults, fault)
			}
		}
	}
	for _, e := range s.elements {
		if !s.wrote(e.Node) {
			alone := *e.Node
			alone.Text, alone.Tail, alone.Children = "", "", nil
			validate(&alone)
		} else if e.Parent == nil || !s.wrote(e.Parent) {
			validate(e.Node)
		}
	}
	for _, locator := range s.combined.LocatorsOf(s.View.View) {
		spec, holder := locator.Spec, locator.Target
		if position := spec.Get("position"); position == "before" || position == "after" {
			holder = holder.Parent
		}
		if holder != nil && strings.TrimSpace(spec.Text) != "" && spec.Get("position") != "attributes" {
			// The text that starts a locator lands in another view's element.
			validate(&xml.Node{Tag: holder.Tag, Attrs: foreign(holder), Parent: holder.Parent, Origin: spec.Origin,
				Text: spec.Text, TextSpan: spec.TextSpan, TagSpan: spec.TagSpan})
		}
	}
	return faults
})

// foreign copies the attributes of an element as if no view had set them.
func foreign(node *xml.Node) []xml.Attr {
	attrs, nobody := slices.Clone(node.Attrs), new(xml.Origin)
	for i := range attrs {
		attrs[i].Origin = nobody
	}
	return attrs
}

// withAncestors gives a tree that holds an element, and of the rest of its arch only the way to it. What the schemas
// allow hardly depends on an element's siblings.
func withAncestors(node *xml.Node) *xml.Node {
	for node.Parent != nil {
		parent := node.Parent
		node = &xml.Node{Tag: parent.Tag, Attrs: foreign(parent), Parent: parent.Parent, Children: []*xml.Node{node}}
	}
	return node
}

func (s *share) isOwnFault(fault relaxng.Fault) bool {
	switch {
	case fault.Attr != nil:
		return s.set(fault.Element, fault.Attr)
	case fault.Previous != nil:
		// An element that is put after another takes over the text that followed that one.
		src := s.pass.File.Source()
		following := bytes.TrimSpace(src[min(int(fault.Previous.Span.End), len(src)):])
		return s.wrote(fault.Previous) && !bytes.HasPrefix(following, []byte("<"))
	}
	return s.wrote(fault.Element)
}

// isHiddenFromSchema is for the parts that Odoo has taken out of the arch by the time that it asks the schema.
func isHiddenFromSchema(p *check.Pass, fault relaxng.Fault) bool {
	isPartial := p.On(series.PartialViewValidation)
	if fault.Attr != nil && fault.Attr.Name == "groups" && !isPartial {
		return true
	}
	node := fault.Element
	if fault.Previous != nil {
		node = fault.Previous
	}
	for ; node.Parent != nil; node = node.Parent {
		switch parent := node.Parent.Tag; {
		case parent == "groupby", parent == "field" && views.Embeds(node.Tag):
			return true
		case parent == "search" && node.Tag == "searchpanel":
			return isPartial
		}
	}
	return false
}

// isRefusedBySchema reports whether the schema has a fault at a tag or at the name or value of an attribute.
func (s *share) isRefusedBySchema(at text.Span) bool {
	return refusedSpans(s.pass, s)[at]
}

var refusedSpans = check.PerVisit(func(p *check.Pass, s *share) map[text.Span]bool {
	spans := map[text.Span]bool{}
	for _, fault := range schemaFaults(p, s) {
		if _, at := fault.Written(); fault.Kind != relaxng.MissingAttribute {
			spans[at] = true
		}
	}
	return spans
})

func checkSchema(p *check.Pass, s *share) {
	for _, fault := range schemaFaults(p, s) {
		if !hasAnotherRule(p, fault) {
			reportSchemaFault(p, s, fault)
		}
	}
}

// hasAnotherRule is for the faults that invalid-view and dropped-syntax word better.
func hasAnotherRule(p *check.Pass, fault relaxng.Fault) bool {
	tag := fault.Element.Tag
	isPlainFilter := tag == "filter" && fault.Element.Attr("position") == nil
	if slices.Contains(fault.Missing, "name") && (tag == "field" || isPlainFilter) {
		return true
	}
	if fault.Kind != relaxng.UnknownAttribute {
		return false
	}
	name := fault.Attr.Name
	isOldGroup := tag == "group" && (name == "expand" || name == "string") && fault.Attr.Origin == nil
	return isOldGroup && !p.On(series.SearchGroupAttributes) ||
		(name == "attrs" || name == "states") && !p.On(series.AttrsAndStates)
}

func reportSchemaFault(p *check.Pass, s *share, fault relaxng.Fault) {
	written, at := fault.Written()
	if fault.Kind == relaxng.WrongValue {
		at = valueSpan(fault.Attr)
	}
	report := p.Report(at, "in a %s view, %s", s.combined.Arch.Tag, fault.Message())
	allowed := func() []string { return fault.Allowed }
	switch fault.Kind {
	case relaxng.UnknownAttribute:
		report.Remedy("Remove it.").
			Nearest(written, at, func() []string { return absentFrom(fault.Element, fault.Allowed) })
		if fault.Attr.Origin == nil && len(fault.Missing) == 0 {
			report.UnsafeFix("Remove "+written, fix.RemoveAttribute(p.File.Source(), fault.Attr))
		}
	case relaxng.UnknownElement:
		report.Remedy("Move it, or remove it.")
		suggestTags(report, fault.Element, fault.Allowed)
	case relaxng.WrongValue:
		report.Remedy("Correct the value.").Nearest(written, fault.Attr.Span, allowed)
	case relaxng.MissingAttribute, relaxng.MissingElement:
		report.Remedy("Add it.")
	default:
		report.Remedy("Remove it.")
	}
}
