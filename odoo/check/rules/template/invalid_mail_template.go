package template

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-mail-template",
	Severity: check.Error,
	Summary:  "A template of mails or text messages cannot be rendered, or sends its placeholders as text.",
	Explanation: "Errors are: a placeholder that is not Python; a variable that such a template does not get, as " +
		"`record` for `object`; and from Odoo 17, a mail template on an abstract model. Odoo fails when it sends " +
		"the message. From 19 it tries a mail template when it loads it, if its model has a record.\n\n" +
		"A placeholder in the wrong syntax is a warning, since it is sent as it is written. Odoo 14 has `${…}`. " +
		"Later series have `t-out` in the body of a mail, and `{{ … }}` elsewhere.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="reminder" model="mail.template">
        <field name="model_id" ref="model_library_book"/>
        <field name="subject">Return {{ record.isbn }}</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="reminder" model="mail.template">
        <field name="model_id" ref="model_library_book"/>
        <field name="subject">Return {{ object.isbn }}</field>
    </record>
</odoo>
`,
	},
	Fix:    check.UnsafeFix,
	Record: checkMailTemplate,
})

func checkMailTemplate(p *check.Pass, record *check.Record) {
	if record.Model != "mail.template" && record.Model != "sms.template" || record.Element == nil || !p.Whole() {
		return
	}
	checkSubjectModel(p, record)
	for _, field := range record.Element.Children {
		name := field.Get("name")
		if !slices.Contains(qweb.InlineFields, name) || field.Attr("eval") != nil {
			continue
		}
		checkForeignPlaceholders(p, field)
		if p.On(series.JinjaMailTemplates) {
			continue
		} else if name == "body_html" {
			checkBodyNames(p, field)
		} else {
			checkPlaceholders(p, record, field)
		}
	}
}

func checkSubjectModel(p *check.Pass, record *check.Record) {
	templates, subject := p.Schema().Model(record.Model), p.Schema().Model(facts.SubjectOf(p, record.Element))
	isAbstract := subject != nil && subject.Kind == index.Abstract
	if isAbstract && templates != nil && templates.Chain("_check_abstract_models") != nil {
		at := record.Field("model_id").Attr("ref").Span
		p.Report(at, "a mail template cannot be for the abstract model %s", subject.Name).
			Remedy("Name a model that has records.")
	}
}

var (
	dollarPlaceholder = lazyregexp.Compile(`\$\{\s*\(?(?:object|user|ctx)\b[^}]*\}`)
	bracesPlaceholder = lazyregexp.Compile(`\{\{\s*\(?(?:object|user|ctx)\b[^}]*\}\}`)
	comment           = lazyregexp.Compile(`(?s)<!--.*?-->`)
	tag               = lazyregexp.Compile(`<[a-zA-Z][^<>"']*(?:(?:"[^"]*"|'[^']*')[^<>"']*)*>`)
)

// checkForeignPlaceholders reports the first in a field that this series does not fill in.
func checkForeignPlaceholders(p *check.Pass, field *xml.Node) {
	blank := func(written []byte) []byte { return slices.Repeat([]byte(" "), len(written)) }
	written := []byte(p.File.Written(text.Span{Start: field.StartTag.End, End: field.Span.End}))
	written = comment.ReplaceAllFunc(written, blank)
	find := func(pattern *lazyregexp.Regexp, remedy string) bool {
		matches := pattern.FindAllStringSubmatchIndex(string(written), 1)
		for _, match := range matches {
			at := text.Span{Start: field.StartTag.End + int32(match[0]), End: field.StartTag.End + int32(match[1])}
			p.Report(at, "this placeholder is sent as it is written").WarningIf(true).Remedy(remedy)
		}
		return matches != nil
	}
	const inBody = `Write <t t-out="…"/>, or t-attf- for an attribute.`
	switch {
	case p.On(series.JinjaMailTemplates):
		find(bracesPlaceholder, "In this series a placeholder is `${…}`.")
	case field.Get("name") != "body_html":
		find(dollarPlaceholder, "In this series a placeholder is `{{ … }}`.")
	case !find(dollarPlaceholder, inBody) && len(field.Children) > 0:
		written = tag.ReplaceAllFunc(written, blank)
		find(bracesPlaceholder, inBody)
	}
}

func checkPlaceholders(p *check.Pass, record *check.Record, field *xml.Node) {
	content := xml.CharacterData(p.File.Source(), field)
	for _, span := range qweb.Inline(string(content.Text), qweb.Braces) {
		expression := string(content.Text[span.Start:span.End])
		if strings.Contains(expression, "\n") {
			p.Report(content.Source(span), "a placeholder with a line break is sent as it is written").WarningIf(true).
				Remedy("Write it on one line.")
		} else if fault := faultIn(expression); fault != "" {
			p.Report(content.Source(span), "this placeholder is not a Python expression: %s", fault).
				OnUseIf(!facts.IsTriedOnSave(p, record.Element)).Remedy("Correct it.")
		} else {
			for _, use := range variablesIn(&content, span) {
				checkVariable(p, use, true)
			}
		}
	}
}
