package refs

import (
	"cmp"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
)

var substitution = lazyregexp.Compile(`[^%]%\(([^()"<>\n]*)\)[ds]`)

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
	if written := r.verbatim(holder.Span); strings.Contains(written.text, "%(") {
		for _, match := range substitution.FindAllStringSubmatchIndex(written.text, -1) {
			r.noteExact(Reference{Kind: XMLID, Use: Data}, written.slice(match[2], match[3]))
		}
	}
	// The client renders the views of a model, and has templates of its own, which are no records.
	isForClient := holder.Get("name") == "arch" && textOfField(holder.Parent, "model") != "" &&
		textOfField(holder.Parent, "type") != "qweb"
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
				isGuess := isForClient || !strings.Contains(name.text, ".")
				r.note(Reference{Kind: XMLID, Use: Template, Owner: aView, Guess: isGuess}, name)
				if isForClient {
					r.named(Reference{Kind: ClientTemplate, Use: Template, Guess: true}, name.named())
				}
			case attr.Name == "t-call-assets":
				r.note(Reference{Kind: Bundle, Use: Template}, r.verbatim(attr.Span))
			case attr.Name == "name" && opensAction && strings.Contains(attr.Value, "."):
				r.add(Reference{Kind: XMLID, Use: View, Owner: anAction}, attr.Span)
			case r.seeksLinks():
				r.linkIn(attr.Name, r.verbatim(attr.Span))
			}
		}
	}
}

// renderingVariables are those that Odoo gives to nearly every template. A caller may give others under those names.
var renderingVariables = variablesOf(assignments{
	"env": {form: environment}, "request": {}, "res_company": recordsOf("res.company"),
	"website": recordsOf("website").doubted(), "company": recordsOf("res.company").doubted(),
})

// template reads the expressions of QWeb under an element, and returns its variables.
func (r *reader) template(holder *xml.Node, given *frame) *frame {
	variables := newFrame(functionFrame, renderingVariables)
	if given != nil {
		variables.outer = &frame{variables: given.variables, outer: renderingVariables}
	}
	for _, node := range holder.Children {
		r.directives(node, variables)
	}
	return variables
}

// asksForModel reports whether an element is shown only for records of some model, or with some field.
func asksForModel(node *xml.Node) bool {
	test := node.Get("t-if") + node.Get("t-elif")
	return strings.Contains(test, "._name") || strings.Contains(test, "._fields") || strings.Contains(test, "hasattr")
}

// directives follows the variables as QWeb does: t-set holds for all that follows, also past the end of its element.
func (r *reader) directives(node *xml.Node, variables *frame) {
	results := map[string]value{}
	guarded := r.inModelsBranch
	defer func() { r.inModelsBranch = guarded }()
	r.inModelsBranch = guarded || asksForModel(node)
	read := func(attr xml.Attr) {
		if !strings.HasPrefix(attr.Name, "t-") {
			return
		}
		written := r.attributeText(attr.Span)
		for _, expression := range qweb.Expressions(attr.Name, written.text) {
			r.parsed[attr.Span] = true
			place := Reference{Use: Template, Optional: true, Guarded: r.inModelsBranch}
			results[attr.Name] = r.evaluate(snippet{code: written.at(expression), place: place, variables: variables})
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
		} else if node.Get("t-call") != "" && r.onCall != nil {
			r.onCall(node, variables)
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
