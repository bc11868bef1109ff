package data

import (
	"bytes"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// codeIn gives the text of a value that Odoo stores as it is written, to run it later. It is without the white space
// around it. It is false for a value that is empty or is no such text.
func codeIn(p *check.Pass, e *entry, v *given) (code text.Embedded, found bool) {
	src := p.File.Source()
	switch {
	case v == nil || v.form != aText || v.code != nil || strings.TrimSpace(v.text) == "" || int(v.span.End) > len(src):
		return code, false
	case v.element != nil:
		code = xml.CharacterData(src, v.element)
	case e.origin == inRow:
		code = text.Verbatim(src, v.span)
	default:
		code = xml.AttributeText(src, v.span)
	}
	const blanks = " \t\r\n"
	start := len(code.Text) - len(bytes.TrimLeft(code.Text, blanks))
	return code.Slice(start, len(bytes.TrimRight(code.Text, blanks))), true
}

// evaluatedIn is the expression of a value whose eval gives a list or a dict, which Odoo stores as its text. It is
// nil for any other value.
func evaluatedIn(v *given) *facts.Snippet {
	if v != nil && v.code != nil && v.expr == v.code.Expr && v.isContainer() {
		return v.code
	}
	return nil
}

// subjectOf is the model that an action, a rule or a filter is about, or nil.
func subjectOf(p *check.Pass, e *entry) *orm.Model {
	if named := e.textOf("res_model"); named != nil {
		return p.Schema().Model(named.text)
	} else if e.origin == inRecord {
		return p.Schema().Model(p.SubjectOf(p.Addon.Name, e.node))
	} else if linked := e.get("model_id"); linked != nil && linked.form == aRecord {
		return p.Schema().Model(p.ModelOfID(index.Qualify(p.Addon.Name, linked.text)))
	}
	return nil
}

func reportSyntax(p *check.Pass, code *facts.Snippet, field string) *check.Report {
	fault := code.Errors[0]
	return p.Report(code.Source(fault.Span), "%s is not valid Python: %s", field, fault.Message).
		Remedy("Correct the expression.")
}
