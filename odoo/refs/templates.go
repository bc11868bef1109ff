package refs

import (
	"cmp"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
)

var substitution = lazyregexp.Compile(`[^%]%\(([\w.-]*)\)[ds]`)

// attributesOf also takes an <attribute> of an extension for the attribute that it sets.
func attributesOf(node *xml.Node) []xml.Attr {
	if node.Tag != "attribute" {
		return node.Attrs
	}
	set := cmp.Or(node.Attr("add"), &xml.Attr{Span: node.TextSpan})
	return []xml.Attr{{Name: node.Get("name"), Span: set.Span}}
}

// markup notes the XML ids in an arch or in HTML, which mean the same wherever they end up.
func (r *reader) markup(holder *xml.Node) {
	r.addMatches(Reference{Kind: XMLID, Use: Data}, holder.Span, substitution)
	for node := range holder.All() {
		if node == holder {
			continue
		}
		opensAction := node.Tag == "button" && node.Get("type") == "action"
		for _, attr := range attributesOf(node) {
			switch {
			case attr.Span.Start == attr.Span.End && r.cursor < 0:
			case attr.Name == "groups" || attr.Name == "t-groups":
				r.noteIDs(Reference{Use: Groups, Owner: aGroup}, r.verbatim(attr.Span))
			case attr.Name == "t-call" || attr.Name == "t-snippet" || attr.Name == "t-snippet-call":
				name := r.verbatim(attr.Span)
				r.note(Reference{Kind: XMLID, Use: Template, Owner: aView, Guess: !strings.Contains(name.text, ".")}, name)
			case attr.Name == "name" && opensAction && strings.Contains(attr.Value, "."):
				r.add(Reference{Kind: XMLID, Use: View, Owner: anAction}, attr.Span)
			}
		}
	}
}

// renderingVariables are those that Odoo gives to nearly every template. A caller may give others under those names.
var renderingVariables = variablesOf(assignments{
	"env": {form: environment}, "request": {}, "res_company": recordsOf("res.company"),
	"website": recordsOf("website").doubted(), "company": recordsOf("res.company").doubted(),
})

// template reads the expressions of QWeb under an element.
func (r *reader) template(holder *xml.Node, given *frame) {
	variables := newFrame(functionFrame, renderingVariables)
	if given != nil {
		variables.outer = &frame{variables: given.variables, outer: renderingVariables}
	}
	for _, node := range holder.Children {
		r.directives(node, variables)
	}
}

// directives follows the variables as QWeb does: t-set holds for all that follows, also past the end of its element.
func (r *reader) directives(node *xml.Node, variables *frame) {
	results := map[string]value{}
	read := func(attr xml.Attr) {
		if !strings.HasPrefix(attr.Name, "t-") {
			return
		}
		written := r.attributeText(attr.Span)
		for _, expression := range qweb.Expressions(attr.Name, written.text) {
			r.parsed[attr.Span] = true
			results[attr.Name] = r.evaluate(snippet{
				code: written.at(expression), place: Reference{Use: Template, Optional: true}, variables: variables,
			})
		}
	}
	content := func() (leaves bool) {
		for _, attr := range attributesOf(node) {
			if attr.Name != "t-foreach" || node.Tag == "attribute" {
				read(attr)
			}
		}
		for _, child := range node.Children {
			r.directives(child, variables)
		}
		if name := node.Get("t-set"); name != "" {
			variables.bind(name, results["t-value"])
		}
		return false
	}
	switch {
	case node.Attr("t-foreach") != nil:
		read(*node.Attr("t-foreach"))
		item := results["t-foreach"].item()
		r.repeat(variables, func() {
			variables.bind(node.Get("t-as"), item)
			variables.bind(node.Get("t-as")+"_value", unknown)
			content()
		})
	case node.Attr("position") != nil || node.Tag == "xpath" || node.Attr("t-call") != nil:
		// Each part of an extension lands elsewhere, and what is set for a call stays in it.
		variables.branch(content)
	case node.Attr("t-if") != nil || node.Attr("t-elif") != nil || node.Attr("t-else") != nil:
		assigned := variables.branch(content)
		for name := range assigned.changed {
			if _, bound := variables.lookup(name); !bound && node.Attr("t-else") == nil {
				assigned.changed.include(name, unknown) // The caller may have given it.
			}
		}
		variables.merge(assigned, outcome{})
	default:
		content()
	}
}

// reportVariables gives docs to the template of one of the addon's reports.
func (r *reader) reportVariables(template *xml.Node) *frame {
	id := cmp.Or(template.Get("id"), template.Get("t-name"))
	// Most templates are no reports, and need not wait for the files of those to be read.
	if r.addon == nil || !strings.Contains(r.verbatim(template.Span).text, "docs") {
		return nil
	} else if r.reports == nil {
		r.reports = r.readReports()
	}
	if docs, isReport := r.reports[index.Qualify(r.addon.Name, id)]; isReport {
		return variablesOf(assignments{"docs": docs, "user": recordsOf("res.users")})
	}
	return nil
}

func (r *reader) readReports() map[string]value {
	reports := map[string]value{}
	for _, element := range r.reportElements() {
		template := cmp.Or(element.Get("name"), textOfField(element, "report_name"))
		docs := recordsOf(textOfField(element, "model"))
		if element.Tag == "report" {
			docs = recordsOf(element.Get("model"))
		}
		// A model named after the report works out the variables itself.
		if r.Schema().Model("report."+template) != nil {
			docs = docs.doubted()
		}
		reports[template] = join(reports[template], docs)
	}
	return reports
}

func (r *reader) reportElements() (elements []*xml.Node) {
	for _, file := range r.addon.Data().Files {
		for i := range file.Records {
			if file.Records[i].Model != "ir.actions.report" {
				continue
			} else if element := r.Element(index.Record{Record: &file.Records[i], Path: file.Path}); element != nil {
				elements = append(elements, element)
			}
		}
	}
	return elements
}
