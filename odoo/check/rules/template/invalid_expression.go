package template

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-template-expression",
	Severity: check.Error,
	Summary:  "An expression in a directive of QWeb is not Python.",
	Explanation: "QWeb cannot compile a template with such an expression, so every use of the template fails. The " +
		"usual causes are a bracket or a quote that is missing, `&&` or `!` from JavaScript, and a placeholder " +
		"in `t-att-`, where `t-attf-` is meant; the fix is for that one.\n\n" +
		"A placeholder that is never closed is a warning, since it is shown as it is written.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <template id="book">
        <a t-att-href="/books/#{book.id}">Open</a>
    </template>
</odoo>
`,
		Good: `<odoo>
    <template id="book">
        <a t-attf-href="/books/#{book.id}">Open</a>
    </template>
</odoo>
`,
	},
	Fix:         check.UnsafeFix,
	ViewElement: inViews(checkExpressions),
	Record:      inMails(checkExpressions),
})

func checkExpressions(p *check.Pass, e element) {
	if e.Tag == "attribute" && e.Attr("add") == nil && e.Attr("remove") == nil {
		// An empty text removes the attribute.
		if value := strings.TrimSpace(e.Text); value != "" {
			checkAttribute(p, e, xml.Attr{Name: e.Get("name"), Value: value, Span: e.TextSpan})
		}
		return
	}
	for _, attr := range e.Attrs {
		checkAttribute(p, e, attr)
	}
}

// mayBeEmpty are the directives that take an empty value in every series.
var mayBeEmpty = []string{"t-value", "t-options", "t-call-options", "t-field-options", "t-key", "t-log", "t-out"}

func checkAttribute(p *check.Pass, e element, attr xml.Attr) {
	expressions, isFormat := qweb.Expressions(attr.Name, attr.Value), qweb.IsFormat(attr.Name)
	if !isFormat && len(expressions) == 0 || !isDirective(p, attr.Name) {
		return
	}
	if strings.TrimSpace(attr.Value) == "" {
		failsEmpty := !p.On(series.EmptyQWebExpressions) && !slices.Contains(mayBeEmpty, attr.Name)
		if failsEmpty && (!isFormat || attr.Value == "") && attr.NameSpan.End > 0 {
			e.refuse(p, attr.NameSpan, "%s is empty", attr.Name).Remedy("Give it an expression, or remove it.")
		}
		return
	}
	for _, span := range expressions {
		if fault := faultIn(attr.Value[span.Start:span.End]); fault != "" {
			report := e.refuse(p, attr.Span, "%s is not a Python expression: %s", describe(attr.Name, isFormat), fault).
				Remedy("Correct it.")
			offerFormat(report, e, attr)
			return
		}
	}
	if isFormat {
		checkClosed(p, attr, expressions)
	}
}

func describe(directive string, isFormat bool) string {
	if isFormat {
		return "a placeholder in " + directive
	}
	return "the value of " + directive
}

func offerFormat(report *check.Report, e element, attr xml.Attr) {
	name, isAttribute := strings.CutPrefix(attr.Name, "t-att-")
	format := "t-attf-" + name
	if !isAttribute || attr.NameSpan.End == 0 || e.has(format) {
		return
	}
	placeholders := qweb.Expressions(format, attr.Value)
	isFaulty := func(span text.Span) bool { return faultIn(attr.Value[span.Start:span.End]) != "" }
	if len(placeholders) > 0 && !slices.ContainsFunc(placeholders, isFaulty) {
		report.Remedy("Placeholders need "+format+".").UnsafeFix("Write "+format, fix.Replace(attr.NameSpan, format))
	}
}

func checkClosed(p *check.Pass, attr xml.Attr, expressions []text.Span) {
	rest := attr.Value
	if len(expressions) > 0 {
		rest = rest[expressions[len(expressions)-1].End:]
	}
	if strings.Contains(rest, qweb.Hash) || strings.Contains(rest, qweb.Braces) {
		p.Report(attr.Span, "a placeholder in %s is never closed, and is shown as it is written", attr.Name).
			WarningIf(true).Remedy("Close `#{` with `}`, and `{{` with `}}`.")
	}
}

var (
	// keywordAsName matches the keywords that QWeb takes for variables, since it rewrites all names first.
	keywordAsName = lazyregexp.Compile(`\b(?:assert|async|await|break|class|continue|def|del|except|finally|from|` +
		`global|import|nonlocal|pass|raise|return|try|while|with|yield)\b`)
	// filledByLoader matches what Odoo replaces when it loads the file.
	filledByLoader = lazyregexp.Compile(`%\([\w.-]+\)[ds]`)
)

// faultIn says why an expression cannot be evaluated, or is "".
func faultIn(expression string) string {
	if isPath(expression) {
		return ""
	}
	tree, faults := python.ParseExpression([]byte("(" + expression + ")"))
	if len(faults) > 0 {
		src := []byte("(" + strings.ReplaceAll(expression, "%%", "%") + ")")
		src = filledByLoader.ReplaceAll(src, []byte("0"))
		tree, faults = python.ParseExpression(keywordAsName.ReplaceAll(src, []byte("x")))
	}
	if len(faults) > 0 {
		return faults[0].Message
	}
	if set, isSet := tree.(*ast.Set); isSet && len(set.Elts) == 1 {
		if _, holdsSet := set.Elts[0].(*ast.Set); holdsSet {
			return "it is a placeholder"
		}
	}
	return ""
}

// isPath spares the parser the commonest expressions, such as order.partner_id.
func isPath(expression string) bool {
	startsName := true
	for i := range len(expression) {
		c := expression[i]
		if startsName && (c < 'A' || !python.IsNameByte(c)) || c != '.' && !python.IsNameByte(c) || c >= 0x80 {
			return false
		}
		startsName = c == '.'
	}
	return !startsName && !slices.Contains([]string{"not", "and", "or", "if", "else", "in", "is", "for"}, expression)
}
