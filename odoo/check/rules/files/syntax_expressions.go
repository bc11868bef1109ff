package files

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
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

// substitution matches what Odoo's loader replaces in an arch before anything reads it as Python.
var substitution = lazyregexp.Compile(`%%|%\([^()]*\)[ds]`)

func checkViewExpressions(p *check.Pass, element check.ViewElement) {
	if !element.ShowsModel() {
		return
	}
	for i, attr := range element.Attrs {
		if !views.IsCondition(attr.Name) && !slices.Contains(holdsAnExpression, attr.Name) {
			continue
		}
		// What stands in for it is as long, so that the offsets hold.
		loaded := substitution.ReplaceAllStringFunc(attr.Value, func(written string) string {
			if written == "%%" {
				return "% "
			}
			return strings.Repeat("1", len(written))
		})
		checkExpression(p, &element.Attrs[i], loaded)
	}
}

func checkExpression(p *check.Pass, attr *xml.Attr, expression string) {
	if strings.TrimSpace(expression) == "" {
		return
	}
	if _, faults := python.ParseExpression([]byte(expression)); len(faults) > 0 {
		reportExpression(p, attr, expression, faults[0])
	}
}

func reportExpression(p *check.Pass, attr *xml.Attr, expression string, fault python.Error) {
	report := p.Report(attr.Span, "%s is not valid Python: %s", attr.Name, fault.Message).
		Remedy("Correct the expression.")
	if expression[fault.Span.Start:fault.Span.End] == "=" {
		value := xml.AttributeText(p.File.Source(), attr.Span)
		report.UnsafeFix("Write == for =", fix.Replace(value.Source(fault.Span), "=="))
	}
}
