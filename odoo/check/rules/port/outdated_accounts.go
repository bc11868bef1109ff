package port

import (
	"cmp"
	"fmt"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports what accounting has changed.

// isCompanyOfAccount reports whether a string names the one company that an account no longer has.
func isCompanyOfAccount(p *check.Pass, key ast.Expr) bool {
	name, _ := facts.StringOf(key)
	return name == "company_id" && modelAt(p, key.Where().End-1) == "account.account" && p.Schema().Model("account.account").Field(name) == nil
}

func reportCompanyOfAccount(p *check.Pass, key ast.Expr, edits ...edit.Edit) {
	isRewritten(p)[key.Where().End-1] = true
	p.Report(key.Where(), "an account now has several companies").Remedy("Write company_ids.").
		PortFix("Write company_ids", append(edits, fix.Insert(key.Where().End-1, "s"))...)
}

var (
	companyCondition    = lazyregexp.Compile(`\(\s*\\?["']company_id(\\?["'])\s*,`)
	deprecatedCondition = lazyregexp.Compile(`\(\s*\\?["'](deprecated)\\?["']\s*,\s*\\?["']!?=\\?["']\s*,\s*(True|False)\b`)
)

// portAccountDomain rewrites a domain for accounts where it is written, also inside a string.
func portAccountDomain(p *check.Pass, domain text.Span) {
	accounts, written := p.Schema().Model("account.account"), p.File.Written(domain)
	if accounts == nil {
		return
	}
	inFile := func(at []int) text.Span {
		return text.Span{Start: domain.Start + int32(at[0]), End: domain.Start + int32(at[1])}
	}
	for _, at := range companyCondition.FindAllStringSubmatchIndex(written, -1) {
		if end := inFile(at[2:]).Start; accounts.Field("company_id") == nil && !isRewritten(p)[end] {
			isRewritten(p)[end] = true
			p.Report(text.Span{Start: end - int32(len("company_id")), End: end}, "an account now has several companies").
				Remedy("Write company_ids.").PortFix("Write company_ids", fix.Insert(end, "s"))
		}
	}
	for _, at := range deprecatedCondition.FindAllStringSubmatchIndex(written, -1) {
		if name, value := inFile(at[2:]), inFile(at[4:]); accounts.Field("deprecated") == nil {
			opposite := map[string]string{"True": "False", "False": "True"}[p.File.Written(value)]
			isRewritten(p)[name.End] = true
			p.Report(name, "an account is now archived, and not deprecated").Remedy("Search by active.").
				PortFix("Search by active", fix.Replace(name, "active"), fix.Replace(value, opposite))
		}
	}
}

func portDomainOfField(p *check.Pass, field *ast.Call) {
	comodel, _ := facts.StringOf(field.Argument("comodel_name", 0))
	if domain := field.Argument("domain", -1); comodel == "account.account" && domain != nil {
		portAccountDomain(p, domain.Where())
	}
}

func portDomainInView(p *check.Pass, field check.ViewElement) {
	domain, name := field.Attr("domain"), field.Attr("name")
	if field.Tag != "field" || domain == nil || name == nil {
		return
	}
	if model := p.Schema().Model(modelAt(p, name.Span.End)); model != nil && model.Field(name.Value) != nil &&
		model.Field(name.Value).Comodel() == "account.account" {
		portAccountDomain(p, domain.Span)
	}
}

// portChartLoading rewrites the block by which a test loads any chart of accounts, if its company has none.
func portChartLoading(p *check.Pass, block *ast.If) {
	company, isAboutChart := strings.CutSuffix(strings.TrimPrefix(p.File.Written(block.Test.Where()), "not "), ".chart_template_id")
	last := block.Body[len(block.Body)-1]
	holder, _, _ := strings.Cut(company, ".")
	if !isAboutChart || p.On(series.ChartsAreRecords) || len(block.OrElse) > 0 || holder != "cls" && holder != "self" ||
		ast.LastName(calleeOfStatement(last)) != "try_loading" {
		return
	}
	line := "\n" + fix.Indentation(p.File.Source(), last.Where().Start)
	changed(p, series.ChartsAreRecords, block.Test.Where(), "a chart of accounts as a record", "Load it by its code").
		PortFix("Load the generic chart", fix.Replace(block.Span, "if not "+company+".chart_template:"+line+
			holder+`.env["account.chart.template"].try_loading(`+line+`    "generic_coa", company=`+company+", install_demo=False"+line+")"))
	for _, ref := range p.File.References() {
		if block.Span.Touches(int(ref.Span.Start)) {
			isRewritten(p)[ref.Span.End] = true
		}
	}
}

var chartID = lazyregexp.Compile(`^l10n_(generic_coa|[a-z]{2})\w*\.\w+$`)

// codeOfChart is the code of the chart that had an XML id, or empty.
func codeOfChart(id string) string {
	if match := chartID.FindStringSubmatch(id); match != nil {
		return match[1]
	}
	return ""
}

// hasPriceOverride reports whether a tax now follows its company in being included in prices, unless it says otherwise.
func hasPriceOverride(p *check.Pass) bool {
	taxes := p.Schema().Model("account.tax")
	return taxes != nil && taxes.Field("price_include_override") != nil
}

var taxModes = map[bool]string{true: "tax_included", false: "tax_excluded"}

func reportIncludedPrice(p *check.Pass, name text.Span, edits ...edit.Edit) {
	p.Report(name, "price_include of a tax is now computed, and drops the value that it is given").Remedy("Set price_include_override.").
		PortFix("Write price_include_override", edits...)
}

// asTaxMode is the edit that turns a truth value into one of price_include_override.
func asTaxMode(p *check.Pass, value ast.Expr) edit.Edit {
	if constant, isConstant := value.(*ast.Constant); isConstant {
		return fix.Replace(value.Where(), `"`+taxModes[constant.Kind == ast.True || constant.Value == "1"]+`"`)
	}
	return fix.Replace(value.Where(), `"`+taxModes[true]+`" if `+primary(p, value)+` else "`+taxModes[false]+`"`)
}

func portIncludedPriceValue(p *check.Pass, dict *ast.Dict, at int, key text.Span) {
	if p.File.Written(key) != "price_include" || !hasPriceOverride(p) {
		return
	}
	hasKeyOfTax := dict.Get("amount_type") != nil || dict.Get("type_tax_use") != nil
	if model := modelAt(p, key.End); model == "account.tax" || model == "" && hasKeyOfTax {
		reportIncludedPrice(p, key, fix.Insert(key.End, "_override"), asTaxMode(p, dict.Values[at]))
	}
}

func portIncludedPriceAssignment(p *check.Pass, assignment *ast.Assign, target *ast.Attribute) {
	name := target.Attr
	if name.Name == "price_include" && cmp.Or(modelAt(p, name.Span.End), "account.tax") == "account.tax" && !ownNames(p)[name.Name] && hasPriceOverride(p) {
		reportIncludedPrice(p, name.Span, fix.Insert(name.Span.End, "_override"), asTaxMode(p, assignment.Value))
	}
}

// portCopyOfTax gives each copy in a test a name of its own, since two taxes may no longer have the same.
func portCopyOfTax(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	defaults, hasDefaults := call.Argument("default", 0).(*ast.Dict)
	isTax := modelAt(p, method.Attr.Span.End) == "account.tax" || modelAt(p, method.Attr.Span.End) == "" && strings.Contains(ast.LastName(method.Value), "tax")
	if !isTax || !p.File.IsPortedTest || !crosses(p, series.TaxesMayShareNames) || !isRepeatable(p, method.Value) {
		return
	}
	name := fmt.Sprintf(`"name": %s.name + " (copy %d)"`, p.File.Written(method.Value.Where()), p.File.Line(call.Span.Start))
	var naming edit.Edit
	switch {
	case hasDefaults && defaults.Get("name") == nil && len(defaults.Keys) > 0 && defaults.Keys[0] != nil:
		naming = fix.Insert(defaults.Keys[0].Where().Start, name+","+separatorAt(p.File.Source(), defaults.Keys[0].Where().Start))
	case len(call.Args)+len(call.Keywords) == 0 && modelAt(p, method.Attr.Span.End) != "":
		naming = fix.Insert(call.Span.End-1, "{"+name+"}")
	default:
		return
	}
	p.Report(method.Attr.Span, "two copies of a tax may no longer have the same name").Remedy("Give the copy a name.").PortFix("Name the copy", naming)
}
