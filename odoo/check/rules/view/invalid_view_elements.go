package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
)

// This file has what Odoo demands of the elements of a combined view, by their tag.

func checkElements(p *check.Pass, s *share) {
	for _, e := range s.elements {
		checkAttributes(p, s, e)
		if s.wrote(e.Node) && e.Parent != nil {
			checkPlace(p, s, e)
		}
		if validate := validators[e.Tag]; validate != nil && !isOverridden(p, "_validate_tag_"+e.Tag) {
			validate(p, s, e)
		}
	}
	checkOrphanedLabels(p, s)
	if root := s.place(s.combined.Arch); root.Tag == "hierarchy" {
		checkHierarchy(p, s, root)
	}
}

var validators = map[string]func(*check.Pass, *share, *element){
	"field": checkField, "groupby": checkGroupBy, "label": checkLabel, "filter": checkPeriods, "list": checkEditable,
}

// allowedChildren holds the tags whose children Odoo's code restricts, also where no schema does.
var allowedChildren = map[string][]string{
	"list":      {"field", "button", "control", "groupby", "widget", "header"},
	"tree":      {"field", "button", "control", "groupby", "widget", "header"},
	"graph":     {"field"},
	"hierarchy": {"field", "templates"},
}

// checkPlace judges an element by its parent.
func checkPlace(p *check.Pass, s *share, e *element) {
	parent, allowed := s.place(e.Parent), allowedChildren[e.Parent.Tag]
	switch {
	case s.isRefusedBySchema(e.TagSpan):
	case allowed != nil && !slices.Contains(allowed, e.Tag):
		if parent.Tag != "hierarchy" && isOverridden(p, "_validate_tag_"+parent.Tag) {
			return
		}
		report := s.refuse(p, e.TagSpan, "<%s> is not allowed in <%s>", e.Tag, parent.Tag).
			WarningIf(!s.isValidated(parent.Node)).Remedy("Its children can be " + strings.Join(allowed, ", ") + ".")
		suggestTags(report, e.Node, allowed)
	case e.Tag == "page" && parent.Tag != "notebook":
		if !s.wrote(parent.Node) || p.First("pages at "+p.File.Written(parent.StartTag)+parent.Origin.ID) {
			s.refuse(p, e.TagSpan, "a <page> must be in a <notebook>, and this is in <%s>", parent.Tag).
				Remedy("Put it in one.")
		}
	case e.Tag == "searchpanel" && parent.Tag == "search":
		isOther := func(node *xml.Node) bool {
			return node.Tag == e.Tag && (!s.wrote(node) || node.Span.Start < e.Span.Start)
		}
		if slices.ContainsFunc(parent.Children, isOther) {
			p.Report(e.TagSpan, "a search view can have only one <searchpanel>").
				Remedy("Put the fields in the other one.")
		}
	case parent.Tag == "searchpanel" && e.Get("domain") != "" && !isMultiSelect(e):
		s.refuse(p, e.TagSpan, `a field of a search panel can have a domain only with select="multi"`).
			WarningIf(!s.isValidated(parent.Node)).Remedy("Remove the domain, or add that.")
	case parent.field != nil && parent.Tag == "field" && views.Embeds(e.Tag) && parent.field.Kind() != "" &&
		!parent.field.Relational():
		p.Report(e.TagSpan, "%s is of type %s, and cannot hold a view", parent.field.Name, parent.field.Kind()).
			Remedy("Put the view in a field that leads to records.")
	}
}

// isValidated reports whether Odoo validates an element that may be another view's.
func (s *share) isValidated(node *xml.Node) bool {
	for ; node != nil && !s.validation.Whole; node = node.Parent {
		if s.wrote(node) || slices.ContainsFunc(node.Attrs, func(attr xml.Attr) bool { return s.set(node, &attr) }) {
			return true
		}
	}
	return s.validation.Whole
}

func checkField(p *check.Pass, s *share, e *element) {
	name, domain := s.own(e, "name"), s.own(e, "domain")
	if s.wrote(e.Node) && e.Attr("name") == nil && e.Attr("position") != nil { // it looks like a locator, and is none
		p.Report(e.TagSpan, "a <field> must have a name").Remedy("Give it one.")
	} else if name != nil && !identifier.MatchString(name.Value) {
		report := p.Report(valueSpan(name), "%q is not the name of a field", name.Value).Remedy("Correct the name.")
		if e.scope.model != nil {
			remedyForField(p, report, e.scope.model, name.Value, name.Span)
		}
	}
	if domain != nil && domain.Value != "" && e.field != nil && e.field.Kind() != "" && !e.field.Relational() {
		remedy := "Remove it."
		if e.scope.root.Tag == "search" {
			remedy = "To say how it is searched, write filter_domain."
		}
		s.refuse(p, domain.NameSpan, "%s is of type %s, and cannot have a domain", e.field.Name, e.field.Kind()).
			Remedy(remedy)
	}
}

func checkGroupBy(p *check.Pass, s *share, e *element) {
	if name := s.own(e, "name"); name != nil && e.field != nil && e.field.Kind() != "" && e.field.Kind() != "many2one" {
		s.refuse(p, valueSpan(name), "<groupby> needs a many2one, and %s is of type %s", name.Value, e.field.Kind()).
			Remedy("Name a many2one, or remove the element.")
	}
}

func checkEditable(p *check.Pass, s *share, e *element) {
	places, editable := []string{"top", "bottom"}, s.own(e, "editable")
	if editable != nil && editable.Value != "" && !slices.Contains(places, editable.Value) &&
		p.On(series.ListEditableIsChecked) && !s.isRefusedBySchema(editable.Span) {
		s.refuse(p, valueSpan(editable), "editable is %q, and must be top or bottom", editable.Value).
			Remedy("Correct the value.").Nearest(editable.Value, editable.Span, func() []string { return places })
	}
}

var standardPeriod = lazyregexp.Compile(`^((year|month)([-+][1-9][0-9]*)?|(first|second|third|fourth)_quarter)$`)

func checkPeriods(p *check.Pass, s *share, filter *element) {
	periods := s.own(filter, "default_period")
	if periods == nil || periods.Value == "" || filter.Get("date") == "" || !p.On(series.DefaultPeriodsAreChecked) {
		return
	}
	for period := range strings.SplitSeq(periods.Value, ",") {
		isMeant := func(option *xml.Node) bool { return "custom_"+option.Get("name") == period }
		if !standardPeriod.MatchString(period) && !slices.ContainsFunc(filter.Children, isMeant) {
			s.refuse(p, valueSpan(periods), "a date filter has no period %q", period).
				Remedy("Write one such as month, month-1, year, first_quarter, or custom_NAME for an inner filter.")
		}
	}
}

func checkLabel(p *check.Pass, s *share, label *element) {
	target := s.own(label, "for")
	switch {
	case label.Get("for") == "" && s.wrote(label.Node):
		report := s.refuse(p, label.TagSpan, "a <label> must have the attribute for").
			Remedy(`Name its field, or write <span class="o_form_label">.`)
		suggestAttribute(report, label.Node, "for")
	case target != nil && !s.hasTarget(label.scope, target.Value):
		report := s.refuse(p, valueSpan(target), "the label is for %s, which is not in the view", target.Value).
			Remedy("Name a field or a button of the view. A field that has an id goes by that.")
		report.Nearest(target.Value, target.Span, func() (names []string) {
			for _, e := range s.within(label.scope) {
				if name := labelName(e.Node); name != "" {
					names = append(names, name)
				}
			}
			return names
		})
	}
}

// labelName is what a label calls an element, or "".
func labelName(node *xml.Node) string {
	switch {
	case node.Tag == "field" && node.Get("id") != "":
		return node.Get("id")
	case node.Tag == "field" || node.Tag == "groupby" || node.Tag == "button" && node.Get("type") != "":
		return node.Get("name")
	}
	return ""
}

// hasTarget reports whether a scope has something that a label can be for by a name, or a slip for it.
func (s *share) hasTarget(in *scope, name string) bool {
	for _, attribute := range []string{"name", "id"} {
		for node := range s.combined.WithAttribute(attribute, name) {
			if labelName(node) == name && s.place(node).scope == in {
				return true
			}
		}
	}
	return len(s.showing(in, name)) == 0 && (!s.lacks(in, name) || s.glueThatShows(s.pass, in, name) != "")
}

// checkOrphanedLabels looks for the labels of other views whose field this one has removed.
func checkOrphanedLabels(p *check.Pass, s *share) {
	for removed := range removals(p, s) {
		for node := range s.combined.WithAttribute("for", removed.name) {
			label := s.place(node)
			at, isRemoved := s.remover(label.scope, removed.name)
			if node.Tag == "label" && isRemoved && s.own(label, "for") == nil &&
				!s.hasTarget(label.scope, removed.name) {
				p.Report(at, "this removes %s, and leaves a <label> for it", removed.name).
					Remedy("Remove the label too, or hide both.")
			}
		}
	}
}

// hierarchyAttributes lists those that the addon with that type of view allows on its root. It is nil without it.
var hierarchyAttributes = check.PerAddon(func(p *check.Pass) (names []string) {
	for _, method := range viewMethods(p, "_validate_tag_hierarchy") {
		src, _ := p.Text(method.Path) // the index reports a file that cannot be read
		module, _ := python.Parse(src)
		for _, statement := range module.Body {
			assignment, isAssignment := statement.(*ast.Assign)
			if isAssignment && ast.LastName(assignment.Targets[0]) == "HIERARCHY_VALID_ATTRIBUTES" {
				names = append(names, ast.Strings(assignment.Value)...)
			}
		}
	}
	return names
})

func checkHierarchy(p *check.Pass, s *share, root *element) {
	allowed := hierarchyAttributes(p)
	for i := range root.Attrs {
		if attr := &root.Attrs[i]; allowed != nil && s.set(root.Node, attr) && !slices.Contains(allowed, attr.Name) {
			s.refuse(p, attr.NameSpan, "<hierarchy> has no attribute %s", attr.Name).Remedy("Remove it.").
				Nearest(attr.Name, attr.NameSpan, func() []string { return allowed })
		}
	}
}

var (
	tooltip   = lazyregexp.Compile(`^(t-attf?-)?data-tooltip(-template|-info)?$`)
	component = lazyregexp.Compile(`\b__comp__\b`)
)

// checkAttributes judges those that mean the same on any element.
func checkAttributes(p *check.Pass, s *share, e *element) {
	for i := range e.Attrs {
		switch attr := &e.Attrs[i]; {
		case !s.set(e.Node, attr):
		case attr.Name == "col" || attr.Name == "colspan":
			if attr.Value == "" || strings.Trim(attr.Value, "0123456789") != "" {
				s.refuse(p, valueSpan(attr), "%s is %q, and must be a whole number", attr.Name, attr.Value).
					Remedy("Correct the value.")
			}
		case attr.Name == "group" && !s.isRefusedBySchema(attr.NameSpan):
			report := p.Report(attr.NameSpan, "Odoo ignores group, so everyone sees the element").WarningIf(true).
				Remedy("Write groups.")
			if e.Attr("groups") == nil {
				report.UnsafeFix("Write groups", fix.Replace(attr.NameSpan, "groups"))
			}
		case !p.On(series.RestrictedDirectives):
		case strings.Contains(attr.Name, "data-tooltip") && tooltip.MatchString(attr.Name):
			s.refuse(p, attr.NameSpan, "a view cannot have %s", attr.Name).Remedy("Write title.")
		case strings.HasPrefix(attr.Name, "t-") && !s.isRefusedBySchema(attr.NameSpan):
			checkDirective(p, s, e, attr)
		}
	}
}

// directives lists how the attributes start that Odoo allows in the views that are templates. Its validator names first
// the one that all views may have.
var directives = check.PerAddon(func(p *check.Pass) (starts []string) {
	for _, written := range stringsInMethods(p, "_validate_qweb_directive") {
		if strings.HasPrefix(written, "t-") {
			starts = append(starts, strings.TrimSuffix(written, ".*"))
		}
	}
	return starts
})

// mayBeTemplate reports whether the views of a type are templates. The type that an addon adds may be, even if its code
// does not spell it out.
func mayBeTemplate(p *check.Pass, kind string) bool {
	isOdoos := slices.Contains([]string{"form", "list", "tree", "search", "calendar", "graph", "pivot"}, kind)
	const method = "_is_qweb_based_view"
	return !isOdoos && isOverridden(p, method) || slices.Contains(stringsInMethods(p, method), kind)
}

func checkDirective(p *check.Pass, s *share, e *element, attr *xml.Attr) {
	allowed, kind := directives(p), e.scope.root.Tag
	switch known := slices.IndexFunc(allowed, func(start string) bool { return strings.HasPrefix(attr.Name, start) }); {
	case allowed == nil || known == 0:
	case !mayBeTemplate(p, kind):
		if p.First("directives in " + s.ID) {
			s.refuse(p, attr.NameSpan, "a %s view is no template, and cannot have %s", kind, attr.Name).
				Remedy("Use invisible for a condition, and a <field> for a value.")
		}
	case known < 0:
		s.refuse(p, attr.NameSpan, "a %s view cannot have %s", kind, attr.Name).
			Remedy("It can have "+strings.Join(allowed, ", ")+".").
			Nearest(attr.Name, attr.NameSpan, func() []string { return allowed })
	case strings.Contains(attr.Value, "__comp__") && component.MatchString(attr.Value):
		s.refuse(p, valueSpan(attr), "a view cannot use __comp__").
			Remedy("Write a widget for what needs the component.")
	}
}
