package model

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "field-domain",
	Severity: check.Error,
	Summary:  "The `domain` of a relational field is one that Odoo cannot search with.",
	Explanation: "It is judged like any other domain, whether it is a list, a string or the body of a lambda. It " +
		"fails when the field is read or a user looks for a record. From Odoo 19, a malformed list on a " +
		"One2many or a Many2many stops the install.\n\n" +
		"A field that the comodel lacks is for `unknown-field`.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    user_id = fields.Many2one("res.partner", domain=[("color", 1)])`),
		Good: bookWith("fields, models", `    user_id = fields.Many2one("res.partner", domain=[("color", "=", 1)])`),
	},
	Fix:   check.UnsafeFix,
	Field: checkFieldDomain,
})

func checkFieldDomain(p *check.Pass, field *check.Field) {
	written := field.Argument("domain")
	if written.Kind == python.Absent || !isReadable(field) || !field.Joined.Relational() {
		return
	}
	domain, locate := domainOf(p, field, written)
	if domain == nil {
		return
	}
	joined, model := field.Joined, field.Class.Joined
	use := facts.DomainUse{Model: p.Schema().Model(joined.Comodel())}
	isRead := isToMany(joined) && !joined.IsGiven("compute") && !joined.IsGiven("related")
	isParsedAtInstall := isRead && written.Kind == python.List && p.On(series.DomainsOfFieldsParsed)
	for _, fault := range facts.JudgeDomain(p, domain, use) {
		isMalformed := fault.Flaw == facts.BadShape || fault.Flaw == facts.BadArity || fault.Flaw == facts.BadOperator
		// Such a field depends on each path in its domain.
		isDependency := fault.Flaw == facts.BadPath && isRead && written.Kind == python.List &&
			model.Kind == index.Regular
		// An earlier series ignores a tuple here, and gives an operator of a One2many the inverse as its operand.
		isPassedOver := isRead && !p.On(series.DomainsOfFieldsParsed) &&
			(written.Kind == python.Tuple || fault.Flaw == facts.BadArity && joined.Kind() == "one2many")
		fault.Report(p, locate).OnUseIf(!(isMalformed && isParsedAtInstall) && !isDependency).WarningIf(isPassedOver)
	}
}

// domainOf gives the expression of a domain, and how its spans become those of the file. It reports a string that is
// no expression, and gives nil for that.
func domainOf(p *check.Pass, field *check.Field, written python.Value) (ast.Expr, func(text.Span) text.Span) {
	if written.Kind != python.String {
		domain := field.Node.Argument("domain", -1)
		if function, isLambda := domain.(*ast.Lambda); isLambda {
			return function.Body, nil
		}
		return domain, nil
	}
	source := strings.TrimSpace(written.Text)
	domain, faults := python.ParseExpression([]byte(source))
	if source == "" {
		return nil, nil
	} else if len(faults) > 0 {
		p.Report(written.Span, "this domain is no Python expression").OnUse().
			Remedy("See to its brackets, quotes and commas.")
		return nil, nil
	}
	content := contentOf(p, written)
	return domain, func(at text.Span) text.Span {
		if content.End == 0 || source != written.Text {
			return written.Span
		}
		return text.Span{Start: content.Start + at.Start, End: content.Start + at.End}
	}
}
