package view

import (
	"cmp"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// share is what one view of a model brings to the combined arch. The rules judge that alone, so that no addon is blamed
// for its parent view, and an extension costs little however big the arch is.
type share struct {
	*check.View
	// pass is that of the rule that asked first. It is for facts, and must not report.
	pass       *check.Pass
	combined   *views.Combination
	validation views.Validation
	// elements are those that the view has written or has set an attribute on.
	elements []*element

	placed      map[*xml.Node]*element
	shown       map[fieldInScope][]*element
	expressions []*expression
	isParsed    bool
}

// scope is a part of an arch whose fields are of one model: the view itself, or one that is embedded in it.
type scope struct {
	root  *xml.Node
	model *orm.Model // nil if the source does not show it
	outer *scope     // nil for the view itself
}

// element is one of the combined arch, with what Odoo's validator knows when it gets there.
type element struct {
	*xml.Node
	scope *scope
	// field is that of a <field> or a <groupby>, if the model has it.
	field *orm.Field
	// isEditable is set if the user can surely change values here.
	isEditable bool
	// inner is the scope of the children of a <groupby>.
	inner *scope
}

// shareOf is nil for a template, and for a view that could not be combined.
var shareOf = check.PerVisit(func(p *check.Pass, view *check.View) *share {
	if view.Model == "" || view.Fault != nil || facts.TypeOfView(p, view.View) == "qweb" {
		return nil
	}
	combined := view.Combined()
	if combined.Arch == nil || len(combined.Faults) > 0 || isLocator(combined.Arch) {
		return nil
	}
	s := &share{
		View: view, pass: p, combined: combined, validation: combined.ValidationOf(view.View, p.Series()),
		placed: map[*xml.Node]*element{}, shown: map[fieldInScope][]*element{},
	}
	for _, node := range combined.ElementsOf(view.View) {
		s.elements = append(s.elements, s.place(node))
	}
	return s
})

// onShare makes the hook of a rule that judges shares.
func onShare(judge func(*check.Pass, *share)) func(*check.Pass, *check.View) {
	return func(p *check.Pass, view *check.View) {
		if s := shareOf(p, view); s != nil {
			judge(p, s)
		}
	}
}

// isLocator reports whether the top of an arch is written to change another view.
func isLocator(top *xml.Node) bool {
	if top.Tag == "data" && len(top.Children) > 0 {
		top = top.Children[0]
	}
	return top.Tag == "xpath" || top.Attr("position") != nil
}

// place works out what holds at an element from what holds at its parent.
func (s *share) place(node *xml.Node) *element {
	if known := s.placed[node]; known != nil {
		return known
	}
	e := &element{Node: node, isEditable: true}
	s.placed[node] = e
	schema := s.pass.Schema()
	if node.Parent == nil {
		e.scope = &scope{root: node, model: schema.Model(s.Model)}
	} else {
		parent := s.place(node.Parent)
		e.scope, e.isEditable = cmp.Or(parent.inner, parent.scope), parent.isEditable && parent.inner == nil
		if parent.Tag == "field" && views.Embeds(node.Tag) {
			e.scope = &scope{root: node, model: comodelOf(s.pass, parent.field), outer: e.scope}
		} else if parent.Tag == "search" && node.Tag == "searchpanel" {
			e.scope = &scope{root: node, model: e.scope.model}
		}
	}
	if (node.Tag == "field" || node.Tag == "groupby") && e.scope.model != nil {
		e.field = e.scope.model.Field(node.Get("name"))
	}
	if node.Tag == "groupby" {
		e.inner = &scope{root: node, model: comodelOf(s.pass, e.field), outer: e.scope}
	}
	e.isEditable = e.isEditable && letsEdit(s.pass, e)
	return e
}

func comodelOf(p *check.Pass, field *orm.Field) *orm.Model {
	if field == nil || field.Comodel() == "" {
		return nil
	}
	return p.Schema().Model(field.Comodel())
}

func isList(node *xml.Node) bool { return node.Tag == "list" || node.Tag == "tree" }

func isHidden(node *xml.Node) bool {
	return node.Get("invisible") == "1" || node.Get("invisible") == "True"
}

// letsEdit reports whether an element is editable if its parent is.
func letsEdit(p *check.Pass, e *element) bool {
	switch {
	case isList(e.Node):
		return e.Get("editable") != "" || e.Get("multi_edit") != "" && p.On(series.MultiEditMakesEditable)
	case e.Tag == "field":
		isReadonly := e.Get("readonly") == "1" || e.Get("readonly") == "True"
		hasAttrs := e.Get("attrs") != "" && e.Get("attrs") != "{}"
		return e.field != nil && isWritable(p, e.field) && (!isReadonly || hasAttrs)
	}
	return e.Tag == "form" || e.Node != e.scope.root
}

// isWritable reports whether a field surely is not read-only, at least in some state.
func isWritable(p *check.Pass, field *orm.Field) bool {
	if field.Delegate != nil {
		return isWritable(p, field.Delegate)
	}
	if states := field.Attribute("states"); states.Kind == python.Dict && p.On(series.AttrsAndStates) {
		if mentions(states, "readonly") {
			return true
		}
	}
	switch readonly := field.Attribute("readonly"); {
	case readonly.Kind != python.Absent:
		_, isComputed := readonly.FirstNonLiteral()
		return !isComputed && !readonly.Truthy()
	case field.IsGiven("related") || len(field.Definitions) == 0:
		return false
	}
	return field.IsPlain() && (!field.IsGiven("compute") || field.IsGiven("inverse"))
}

func mentions(value python.Value, word string) bool {
	return value.AsString() == word || slices.ContainsFunc(value.Items, func(item python.Value) bool {
		return mentions(item, word)
	})
}

// wrote reports whether an element is the view's own.
func (s *share) wrote(node *xml.Node) bool { return node.Origin == &s.Origin }

// set reports whether the view has given an attribute its value. The attribute may be nil.
func (s *share) set(node *xml.Node, attr *xml.Attr) bool {
	return attr != nil && cmp.Or(attr.Origin, node.Origin) == &s.Origin
}

// own gives an attribute of an element if the view has given it its value, and otherwise nil.
func (s *share) own(e *element, name string) *xml.Attr {
	if attr := e.Attr(name); s.set(e.Node, attr) {
		return attr
	}
	return nil
}

// valueSpan is where an attribute gets its value. An <attribute> that adds or removes has no text, and gives its name.
func valueSpan(attr *xml.Attr) text.Span {
	if attr.Span.Start == attr.Span.End {
		return attr.NameSpan
	}
	return attr.Span
}

// refuse reports what only Odoo's validator objects to. It is a warning where Odoo first looks on an update.
func (s *share) refuse(p *check.Pass, at text.Span, format string, args ...any) *check.Report {
	return p.Report(at, format, args...).WarningIf(!s.validation.Covers(at.Start))
}

type fieldInScope struct {
	scope *scope
	name  string
}

// showing lists the elements by which a scope has a field. If one is there for all groups, it may leave out the others.
func (s *share) showing(in *scope, name string) []*element {
	found, known := s.shown[fieldInScope{in, name}]
	if known {
		return found
	}
	isNamed := func(attribute string) bool { return in.root.Get(attribute) == name }
	if in.root.Tag == "calendar" && slices.ContainsFunc(views.CalendarFields, isNamed) {
		found = append(found, s.place(in.root))
	}
	for node := range s.combined.WithAttribute("name", name) {
		if node.Tag != "field" && node.Tag != "groupby" || s.place(node).scope != in {
			continue
		}
		if found = append(found, s.place(node)); len(groupsAround(node, in)) == 0 {
			found = found[len(found)-1:]
			break
		}
	}
	s.shown[fieldInScope{in, name}] = found
	return found
}

// within lists the elements of a scope. It walks them all, and so is for when something seems wrong.
func (s *share) within(in *scope) (elements []*element) {
	for node := range in.root.All() {
		if e := s.place(node); e.scope == in {
			elements = append(elements, e)
		}
	}
	return elements
}
