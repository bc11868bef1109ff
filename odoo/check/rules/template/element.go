package template

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// element is one that QWeb compiles.
type element struct {
	*xml.Node
	// opensInsert is set for the first that an extension inserts, whose neighbours are not known.
	opensInsert bool
	// mail is the record, if the element is in the body of a mail template.
	mail *xml.Node
}

// inViews makes the hook that shows a function the elements of templates, and what their extensions set as attributes.
func inViews(visit func(*check.Pass, element)) func(*check.Pass, check.ViewElement) {
	return func(p *check.Pass, e check.ViewElement) {
		if len(e.Attrs) == 0 || e.View == nil || e.View.Model != "" || e.Arch.Tag != "template" && e.Extends() {
			return
		} else if !e.InQWeb() || e.IsLocator() || e.Extends() && (e.Tag == "xpath" || e.Parent.Tag == "data") {
			return
		}
		inLocator := e.Parent.Tag == "xpath" || e.Parent.Attr("position") != nil || e.Parent.Parent == e.Arch
		isInserted := e.Extends() && inLocator
		if e.Tag == "attribute" || slices.ContainsFunc(e.Attrs, isQWebAttribute) {
			visit(p, element{Node: e.Node, opensInsert: isInserted && e.Parent.Children[0] == e.Node})
		}
	}
}

// inMails makes the hook that shows a function the elements in the body of a mail template.
func inMails(visit func(*check.Pass, element)) func(*check.Pass, *check.Record) {
	return func(p *check.Pass, record *check.Record) {
		body := record.Field("body_html")
		if record.Model != "mail.template" || body == nil || p.On(series.JinjaMailTemplates) {
			return
		}
		for node := range body.All() {
			if slices.ContainsFunc(node.Attrs, isQWebAttribute) {
				visit(p, element{Node: node, mail: record.Element})
			}
		}
	}
}

func isQWebAttribute(attr xml.Attr) bool { return strings.HasPrefix(attr.Name, "t-") }

func (e element) has(names ...string) bool { return hasAny(e.Node, names...) }

func hasAny(node *xml.Node, names ...string) bool {
	return slices.ContainsFunc(node.Attrs, func(attr xml.Attr) bool { return slices.Contains(names, attr.Name) })
}

// refuse reports a fault with which the template cannot be compiled.
func (e element) refuse(p *check.Pass, at text.Span, format string, args ...any) *check.Report {
	return p.Report(at, format, args...).OnUseIf(e.mail == nil || !facts.IsTriedOnSave(p, e.mail))
}
