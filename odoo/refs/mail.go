package refs

import (
	"slices"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
)

// mailTemplate reads the placeholders and the directives in a template of mails or text messages about some records.
func (r *reader) mailTemplate(record *xml.Node, subject value) {
	variables := variablesOf(assignments{"env": {form: environment}, "user": recordsOf("res.users"), "object": subject})
	isJinja, opener := series.JinjaMailTemplates.In(r.Series()), qweb.Braces
	if isJinja {
		opener = qweb.Dollar
	}
	for _, field := range record.Children {
		if !slices.Contains(qweb.InlineFields, field.Get("name")) {
			continue
		}
		written := r.elementText(field)
		if hasMarkup := len(field.Children) > 0; hasMarkup && !isJinja {
			r.template(field, variables)
			continue
		} else if hasMarkup {
			written = r.verbatim(field.Span)
		}
		for _, expression := range qweb.Inline(written.text, opener) {
			r.evaluate(snippet{code: written.at(expression), place: Reference{Use: Template}, variables: variables})
		}
	}
}
