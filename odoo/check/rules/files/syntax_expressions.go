package files

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

func checkEvals(p *check.Pass, record *check.Record) {
	if record.Kind != datafile.KindRecord {
		return
	}
	for _, field := range record.Element.Children {
		if eval := field.Attr("eval"); eval != nil {
			checkExpression(p, eval, eval.Value)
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
	_, faults := python.ParseExpression([]byte(expression))
	if len(faults) == 0 {
		return
	}
	fault := faults[0]
	report := p.Report(attr.Span, "%s is not valid Python: %s", attr.Name, fault.Message).
		Remedy("Correct the expression.")
	if expression[fault.Span.Start:fault.Span.End] == "=" {
		value := xml.AttributeText(p.File.Source(), attr.Span)
		report.UnsafeFix("Write == for =", fix.Replace(value.Source(fault.Span), "=="))
	}
}
