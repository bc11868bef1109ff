package view

import (
	"slices"
	"strings"
	"unicode"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "field-not-in-view",
	Severity: check.Error,
	Series:   series.ViewsMustHoldTheirFields,
	Summary:  "A modifier, a domain, a context or a decoration reads a field that the view does not have.",
	Explanation: "The client knows only the values of the fields in the view, so Odoo refuses an expression that " +
		"reads another. That includes the domain that an editable field has in Python, and the `company_id` that " +
		"`check_company` needs. After `parent.` the field must be in the view around the embedded one. From " +
		"Odoo 18, Odoo adds such fields itself.\n\n" +
		"In Odoo 16 and 17 the field must also be there for all groups that see the expression. The rule also " +
		"reports an extension that removes a field that other elements read. It warns of `states` in a view " +
		"without `state`, and of a field that only an addon with `auto_install` puts in the view.\n\n" +
		"The fix adds the field, invisible.",
	Example: example(`<form>
    <field name="isbn" readonly="author_id"/>
</form>`, `<form>
    <field name="isbn" readonly="author_id"/>
    <field name="author_id" invisible="1"/>
</form>`),
	Fix:  check.SafeFix,
	View: onShare(checkFieldsInView),
})

func checkFieldsInView(p *check.Pass, s *share) {
	reported := map[fieldInScope]bool{}
	for _, x := range s.ownExpressions() {
		for _, used := range x.uses(p) {
			if key := (fieldInScope{used.in, used.Name}); used.beyond == nil && !reported[key] {
				reported[key] = checkUse(p, s, x, used)
			}
		}
	}
	for _, e := range s.elements {
		states, key := s.own(e, "states"), fieldInScope{e.scope, "state"}
		if states == nil || states.Value == "" || !p.On(series.AttrsAndStates) || reported[key] {
			continue
		}
		if model := e.scope.model; model != nil && model.Field("state") != nil && s.lacks(e.scope, "state") {
			reported[key] = true
			report := p.Report(states.NameSpan, "states reads state, which is not in the view").WarningIf(true)
			s.offerField(p, report, e, e.scope, "state")
		}
	}
	checkRemovedFields(p, s)
}

// checkUse reports whether it has found a problem.
func checkUse(p *check.Pass, s *share, x *expression, used use) bool {
	at, shown := x.at(used.Span), s.showing(used.in, used.Name)
	var report *check.Report
	switch {
	case len(shown) > 0:
		groups := restriction(p, shown, groupsAround(x.Node, used.in))
		if groups == "" || s.glueThatShows(p, used.in, used.Name) != "" {
			return false
		}
		report = s.refuse(p, at, "%s reads %s, which the view has only for %s", x.label, used.Name, groups)
	case isClientsOwn(used.Name) || lacksField(p, used.in.model, used.Name) || !s.lacks(used.in, used.Name):
		return false
	default:
		if glue := s.glueThatShows(p, used.in, used.Name); glue != "" {
			report = p.Report(at, "%s reads %s, which is in the view only by the auto_install of %s",
				x.label, used.Name, glue).WarningIf(true)
		} else {
			report = p.Report(at, "%s reads %s, which is not in the %s", x.label, used.Name,
				describe(used.in, x.scope)).
				OnUseIf(!s.validation.Covers(at.Start))
		}
	}
	s.offerField(p, report, x.element, used.in, used.Name)
	return true
}

func describe(needed, from *scope) string {
	switch {
	case needed != from:
		return "view around this one"
	case needed.outer != nil:
		return "embedded view"
	}
	return "view"
}

// lacks reports whether a scope is without a field, and has no slip for it either, which is a problem of its own.
func (s *share) lacks(in *scope, name string) bool {
	return len(s.showing(in, name)) == 0 && !slices.ContainsFunc(strayNames(s.pass, s)[in], func(stray string) bool {
		return stray == "" || len(spelling.Closest(stray, []string{name})) > 0
	})
}

// strayNames holds the names of the view's own fields that their model lacks.
var strayNames = check.PerVisit(func(p *check.Pass, s *share) map[*scope][]string {
	const enough = 20
	names := map[*scope][]string{}
	for _, e := range s.elements {
		isStray := e.Tag == "field" && e.field == nil && e.scope.model != nil && len(names[e.scope]) < enough
		if isStray && lacksField(p, e.scope.model, e.Get("name")) {
			names[e.scope] = append(names[e.scope], e.Get("name"))
		}
	}
	return names
})

// glueThatShows names an addon that Odoo installs by itself before this one, and that puts a field in a scope.
func (s *share) glueThatShows(p *check.Pass, in *scope, name string) string {
	arch := archWithGlue(p, s)
	if arch == nil {
		return ""
	}
	path := views.FieldPath(in.root)
	for node := range arch.WithAttribute("name", name) {
		if node.Tag == "field" && facts.LoadedFirst(p)[node.Origin.Addon] && slices.Equal(views.FieldPath(node), path) {
			return node.Origin.Addon
		}
	}
	return ""
}

var archWithGlue = check.PerVisit(func(p *check.Pass, s *share) *views.Combination {
	glue := facts.LoadedFirst(p)
	if s.Parent == "" || len(glue) == 0 {
		return nil
	}
	everyone := p.Everyone()
	twin := everyone.Views().View(s.ID)
	if twin == nil {
		return nil
	}
	isBefore := everyone.Before(twin)
	return everyone.Views().Combine(twin, func(other *views.View) bool {
		return isBefore(other) || glue[other.Addon] && !other.Demo
	})
})

// removal is a field or a button that the view has replaced by something else.
type removal struct {
	name string
	path string // of the fields around it
}

// removals holds, for what the view has taken out of the arch, where it does so.
var removals = check.PerVisit(func(_ *check.Pass, s *share) map[removal]text.Span {
	var removed map[removal]text.Span
	for _, locator := range s.combined.LocatorsOf(s.View.View) {
		if locator.Spec.Get("position") != "replace" || locator.Target.Parent != nil {
			continue
		}
		for node := range locator.Target.All() {
			if node.Tag != "field" && node.Tag != "button" {
				continue
			} else if removed == nil {
				removed = map[removal]text.Span{}
			}
			path := strings.Join(slices.Concat(locator.FieldPath, views.FieldPath(node)), ".")
			removed[removal{node.Get("name"), path}] = facts.LocatorSpan(locator.Spec)
			if id := node.Get("id"); id != "" {
				removed[removal{id, path}] = facts.LocatorSpan(locator.Spec)
			}
		}
	}
	return removed
})

// remover is the locator by which the view has taken a name out of a scope.
func (s *share) remover(in *scope, name string) (at text.Span, found bool) {
	at, found = removals(s.pass, s)[removal{name, strings.Join(views.FieldPath(in.root), ".")}]
	return at, found
}

// maxViewsToSearch is far more views than an arch is made of. Past it, a walk of the arch for each takes too long.
const maxViewsToSearch = 500

// checkRemovedFields looks for the elements of other views that read what this one has removed.
func checkRemovedFields(p *check.Pass, s *share) {
	gone := map[string]bool{}
	for removed := range removals(p, s) {
		gone[removed.name] = true
	}
	if len(gone) == 0 || len(s.combined.Applied) > maxViewsToSearch {
		return
	}
	isSeparator := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	mayRead := func(attr *xml.Attr) bool {
		for word := range strings.FieldsFuncSeq(attr.Value, isSeparator) {
			if gone[word] {
				return true
			}
		}
		return false
	}
	reported := map[fieldInScope]bool{}
	for node := range s.combined.Arch.All() {
		if s.wrote(node) {
			continue
		}
		e := s.place(node)
		read := s.appendFieldsDomain(nil, e, text.Span{})
		for i := range node.Attrs {
			if attr := &node.Attrs[i]; !s.set(node, attr) && mayRead(attr) {
				read = s.appendAttribute(read, e, attr, text.Span{})
			}
		}
		for _, x := range read {
			for _, used := range x.uses(p) {
				key := fieldInScope{used.in, used.Name}
				at, isRemoved := s.remover(used.in, used.Name)
				if !isRemoved || reported[key] || !s.lacks(used.in, used.Name) ||
					s.glueThatShows(p, used.in, used.Name) != "" {
					continue
				}
				reported[key] = true
				report := p.Report(at, "this removes the field %s, which %s of <%s> in %s reads",
					used.Name, x.label, node.Tag, node.Origin.ID)
				s.offerField(p, report, e, used.in, used.Name)
			}
		}
	}
}
