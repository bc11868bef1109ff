package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "kanban-template",
	Severity: check.Error,
	Summary:  "A kanban view has no template for its cards, or that reads a field that the view does not load.",
	Explanation: "`record` holds only the fields that are in the view, so `record.state.raw_value` fails when a card " +
		"is drawn unless there is a `<field name=\"state\"/>`. That is a warning if the view has a widget or a " +
		"`js_class`, which may load more fields. The fix adds the field.\n\n" +
		"The template of a card is named `card` from Odoo 18, and `kanban-box` before.",
	Example: example(`<kanban>
    <templates><t t-name="card"><b t-out="record.isbn.value"/></t></templates>
</kanban>`, `<kanban>
    <field name="isbn"/>
    <templates><t t-name="card"><b t-out="record.isbn.value"/></t></templates>
</kanban>`),
	Fix:  check.SafeAndUnsafeFix,
	View: onShare(checkKanban),
})

var recordRead = lazyregexp.Compile(`(?:^|[^\w.])record\.(\w+)\.(?:raw_)?value\b`)

func checkKanban(p *check.Pass, s *share) {
	judged := map[fieldInScope]bool{}
	for _, e := range s.elements {
		if e.scope.root.Tag != "kanban" || e.scope.model == nil {
			continue
		}
		if e.Node == e.scope.root && s.wrote(e.Node) {
			checkCard(p, s, e)
		}
		for i := range e.Attrs {
			attr := &e.Attrs[i]
			if !strings.HasPrefix(attr.Name, "t-") || !strings.Contains(attr.Value, "record.") || !s.set(e.Node, attr) {
				continue
			}
			written := p.File.Written(attr.Span)
			for _, match := range recordRead.FindAllStringSubmatchIndex(written, -1) {
				at := text.Span{Start: attr.Span.Start + int32(match[2]), End: attr.Span.Start + int32(match[3])}
				if key := (fieldInScope{e.scope, written[match[2]:match[3]]}); !judged[key] {
					judged[key] = true
					checkRead(p, s, e, key.name, at)
				}
			}
		}
	}
}

func checkCard(p *check.Pass, s *share, kanban *element) {
	// A class of its own may draw cards in another way, and a view without templates may be a base for others.
	if kanban.Get("js_class") != "" || kanban.Parent == nil && p.Views().HasChildren(s.View.View) {
		return
	}
	wanted := "kanban-box"
	if p.On(series.KanbanCard) {
		wanted = "card"
	}
	var first *xml.Attr
	for node := range kanban.All() {
		name := node.Attr("t-name")
		if name != nil && (name.Value == wanted || name.Value == "kanban-box") {
			return
		} else if name != nil && first == nil && s.set(node, name) && !strings.HasSuffix(name.Value, "menu") {
			first = name
		}
	}
	report := p.Report(kanban.TagSpan, "the kanban view has no template named %s", wanted).OnUse().
		Remedy(`Add <templates><t t-name="` + wanted + `">…</t></templates>.`)
	if first != nil {
		report.Remedy(`Write t-name="`+wanted+`".`).
			Nearest(first.Value, first.Span, func() []string { return []string{wanted} })
	}
}

func checkRead(p *check.Pass, s *share, e *element, name string, at text.Span) {
	if name == "id" || !s.lacks(e.scope, name) {
		return
	}
	model, others := e.scope.model, otherSources(p, s)(e.scope)
	if others.words[name] || others.words["record"] {
		return
	}
	if model.Field(name) != nil {
		if s.glueThatShows(p, e.scope, name) == "" {
			report := p.Report(at, "the template reads %s, which the view does not load", name).
				WarningIf(others.hasCode).OnUse()
			s.offerField(p, report, e, e.scope, name)
		}
	} else if lacksField(p, model, name) {
		report := p.Report(at, "the template reads %s, which is no field of %s", name, model.Name).
			WarningIf(e.scope.root.Get("js_class") != "").OnUse()
		remedyForField(p, report, model, name, at)
	}
}

// sources is what may give a card's record a field that is not in the view, or guard against its absence.
type sources struct {
	// words are those in the attributes that Odoo or the client may load fields for, and the x of a bare record.x.
	words map[string]bool
	// hasCode is set if there is a widget or a class of the view's own.
	hasCode bool
}

var (
	word     = lazyregexp.Compile(`\w+`)
	bareRead = lazyregexp.Compile(`\brecord\.(\w+)\b(?:[^.]|$)`)
)

var otherSources = check.PerVisit(func(_ *check.Pass, s *share) func(*scope) *sources {
	byScope := map[*scope]*sources{}
	return func(in *scope) *sources {
		if byScope[in] == nil {
			byScope[in] = sourcesOf(s.within(in))
		}
		return byScope[in]
	}
})

func sourcesOf(elements []*element) *sources {
	found := &sources{words: map[string]bool{}}
	for _, e := range elements {
		found.hasCode = found.hasCode || e.Tag == "widget" || e.Get("widget") != "" || e.Get("js_class") != ""
		for _, attr := range e.Attrs {
			switch name := attr.Name; {
			case name == "t-as" || name == "t-set":
				found.words["record"] = found.words["record"] || attr.Value == "record"
			case strings.HasPrefix(name, "t-"):
				for _, match := range bareRead.FindAllStringSubmatch(attr.Value, -1) {
					found.words[match[1]] = true
				}
			case !slices.Contains([]string{"class", "string", "title", "name", "aria-label", "help", "alt"}, name):
				for _, name := range word.FindAllString(attr.Value, -1) {
					found.words[name] = found.words[name] || name != "record"
				}
			}
		}
	}
	return found
}
