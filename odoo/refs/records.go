package refs

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/xml"
)

var domainFields = []string{"domain", "domain_force", "filter_domain", "filter_pre_domain"}

// record reads the fields of a record that hold code: the domains and contexts of actions and rules, the code of
// server actions and crons, and the placeholders of mail templates.
func (r *reader) record(record *xml.Node, model string) {
	if model == "mail.template" || model == "sms.template" {
		r.mailTemplate(record, r.subjectOf(record))
		return
	} else if !strings.HasPrefix(model, "ir.") && model != "base.automation" {
		return
	}
	subject := r.subjectOf(record)
	variables := variablesOf(assignments{
		"env": {form: environment}, "user": recordsOf("res.users"),
		"model": subject, "record": subject, "records": subject, "object": subject,
	})
	for _, field := range record.Children {
		name := field.Get("name")
		code := snippet{place: Reference{Use: Python}, variables: variables}
		switch {
		case name == "arch" && textOfField(record, "model") == "":
			r.template(field, variables)
		case slices.Contains(domainFields, name):
			code.place = r.placeOfDomain(record, model)
			r.fieldExpression(field, code, purpose{aDomain, subject, code.place})
		case name == "context":
			code.place = Reference{Use: Context}
			r.fieldExpression(field, code, purpose{aContext, subject, Reference{Kind: Field, Guess: true}})
		case name == "print_report_name" || name == "attachment" && model == "ir.actions.report":
			r.fieldExpression(field, code)
		case name == "code" && field.Attr("eval") == nil:
			code.code, r.parsed[field.TextSpan] = r.elementText(field), true
			r.run(code)
		case name == "update_path":
			r.notePath(Reference{Use: Data, Guess: true}, subject, r.elementText(field), ".")
		}
	}
}

// fieldExpression reads a field that holds an expression as its text, or gives the value of one with eval.
func (r *reader) fieldExpression(field *xml.Node, code snippet, purposes ...purpose) {
	if eval := field.Attr("eval"); eval != nil {
		code, r.parsed[eval.Span] = r.inLoader(*eval, false), true
	} else {
		code.code, r.parsed[field.TextSpan] = r.elementText(field), true
	}
	r.evaluate(code, purposes...)
}

// placeOfDomain says when Odoo needs the names in the domain of a record.
func (r *reader) placeOfDomain(record *xml.Node, model string) Reference {
	switch model {
	case "ir.rule", "ir.access":
		active := fieldOf(record, "active")
		isActive := active == nil || active.Get("eval") == "True"
		return Reference{Use: Domain, OnUse: !isActive || !ValidatesRules(r.Schema())}
	case "ir.actions.act_window", "ir.filters":
		return Reference{Use: Domain, OnUse: true}
	}
	return Reference{Use: Domain, Optional: true}
}

// ValidatesRules reports whether Odoo searches with the domain of a record rule when it stores the rule.
func ValidatesRules(schema *orm.Schema) bool {
	rule := cmp.Or(schema.Model("ir.rule"), schema.Model("ir.access"))
	return rule != nil && rule.Chain("_check_domain") != nil
}

// subjectOf is the records that an action, a rule or a template is about.
func (r *reader) subjectOf(record *xml.Node) value {
	if r.addon == nil {
		return recordsOf(textOfField(record, "res_model"))
	}
	return recordsOf(r.SubjectOf(r.addon.Name, record))
}
