package files

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

// checkEvals looks at the attributes that Odoo's loader runs.
func checkEvals(p *check.Pass) {
	for _, node := range facts.Instructions(p, p.File) {
		for i := range node.Attrs {
			attr := &node.Attrs[i]
			if !facts.IsEvaluated(attr) || attr.Value == "True" || attr.Value == "False" ||
				facts.IsActionShortcut(node) && !p.On(series.ActionShortcuts) {
				continue
			}
			if code := facts.SnippetIn(p, p.File, attr); len(code.Errors) > 0 {
				reportExpression(p, attr, string(code.Text), code.Errors[0])
			}
		}
	}
}

var holdsAnExpression = []string{"domain", "filter_domain", "context", "attrs"}

func checkViewExpressions(p *check.Pass, element check.ViewElement) {
	if !element.ShowsModel() {
		return
	}
	for i, attr := range element.Attrs {
		isExpression := views.IsCondition(attr.Name) || slices.Contains(holdsAnExpression, attr.Name)
		if !isExpression || attr.Value == "1" || strings.TrimSpace(attr.Value) == "" {
			continue
		}
		loaded := facts.WithoutSubstitutions(attr.Value)
		if _, faults := python.ParseExpression([]byte(loaded)); len(faults) > 0 {
			reportExpression(p, &element.Attrs[i], loaded, faults[0]).
				OnUseIf(!facts.IsParsedAtInstall(p, element, attr.Name))
		}
	}
}

func reportExpression(p *check.Pass, attr *xml.Attr, expression string, fault python.Error) *check.Report {
	report := p.Report(attr.Span, "%s is not valid Python: %s", attr.Name, fault.Message).
		Remedy("Correct the expression.")
	if expression[fault.Span.Start:fault.Span.End] == "=" {
		value := xml.AttributeText(p.File.Source(), attr.Span)
		report.UnsafeFix("Write == for =", fix.Replace(value.Source(fault.Span), "=="))
	}
	return report
}
