package port

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the values that code gives to records, and compares their fields with.

// isProductType reports whether a string or an attribute, which ends at an offset, names the type of a product.
// Beside the value "product", a type of an unknown model is taken for one.
func isProductType(p *check.Pass, name string, end int32, value ast.Expr) bool {
	last, model := name[strings.LastIndexByte(name, '.')+1:], modelAt(p, end)
	written, _ := ast.StringValue(value)
	isOne := written == "product" && !p.On(series.StorableIsAType) && p.Schema().Model("product.template") != nil &&
		(last == "detailed_type" || last == "type") && (model == "" || isOfProduct(model))
	isRewritten(p)[end] = isRewritten(p)[end] || isOne
	return isOne
}

func reportProductType(p *check.Pass, value ast.Expr, at text.Span, replacement string) {
	changed(p, series.StorableIsAType, value.Where(), "the type product", "Write consu, with is_storable").
		PortFix("Write is_storable", fix.Replace(at, replacement))
}

func portValues(p *check.Pass, dict *ast.Dict) {
	for i, key := range dict.Keys {
		if value := dict.Values[i].Where(); isCompanyOfAccount(p, key) {
			reportCompanyOfAccount(p, key, fix.Insert(value.Start, "[(4, "), fix.Insert(value.End, ")]"))
		}
		if name, _ := facts.StringOf(key); key != nil && isProductType(p, name, key.Where().End-1, dict.Values[i]) {
			written := `"type": "consu"`
			if isStorableKnown(p) {
				written += "," + separatorAt(p.File.Source(), key.Where().Start) + `"is_storable": True`
			}
			reportProductType(p, dict.Values[i], text.Span{Start: key.Where().Start, End: dict.Values[i].Where().End}, written)
		}
		if name, _ := facts.StringOf(key); name != "" && p.File.Written(key.Where())[1:] == name+p.File.Written(key.Where())[:1] {
			portKey(p, dict, i, name)
		}
	}
}

// portKey rewrites a key that is a plain string.
func portKey(p *check.Pass, dict *ast.Dict, at int, name string) {
	key, value := dict.Keys[at].Where(), dict.Values[at]
	span := text.Span{Start: key.Start + 1, End: key.End - 1}
	model := goneFrom(p, name, span.End)
	if name == "name" && modelAt(p, span.End) == "" && isOfStockMove(dict) {
		model = "stock.move"
	}
	portNeedless(p, model, name, span, withoutPair(p, dict, at)...)
	portLockingValue(p, name, span, value)
	portIncludedPriceValue(p, dict, at, span)
	portNewlyNeeded(p, dict, at, span)
	switch {
	case isDoneQuantity(p, model, name):
		picked := fix.Insert(key.Start, `"picked": True,`+separatorAt(p.File.Source(), key.Start))
		reportDoneQuantity(p, name, span, picked)
	case model == "mail.compose.message" && name == "res_id", name == "default_res_id" && dict.Get("default_model") != nil:
		portComposerRecord(p, span, value)
	default:
		portUnresolved(p, name, span, refs.AsKey)
	}
}

// portNewlyNeeded adds a value that a new record could do without, beside the key of another.
func portNewlyNeeded(p *check.Pass, dict *ast.Dict, at int, key text.Span) {
	add := func(field, value, why string) {
		pair := `"` + field + `": ` + value + "," + separatorAt(p.File.Source(), key.Start-1)
		p.Report(key, "%s", why).Remedy("Give it "+field+".").PortFix("Add "+field, fix.Insert(key.Start-1, pair))
	}
	switch name := p.File.Written(key); {
	case !p.File.IsPortedTest:
	case name == "product_min_qty" && dict.Get("product_max_qty") == nil && dict.Get("product_id") != nil && !p.On(series.OrderpointsMayLackMaximum):
		add("product_max_qty", p.File.Written(dict.Values[at].Where()), "a reordering rule now needs a maximum that is no less than its minimum")
	case name == "provider_id" && dict.Get("payment_method_id") == nil && modelAt(p, key.End) == "payment.transaction" &&
		len(p.Records("payment.payment_method_unknown", nil)) > 0:
		add("payment_method_id", holderAt(p, key)+`.env.ref("payment.payment_method_unknown").id`, "a transaction now needs a payment method")
	}
}

// portSubscript rewrites values["name"].
func portSubscript(p *check.Pass, subscript *ast.Subscript) {
	if key, isConstant := subscript.Slice.(*ast.Constant); isConstant && key.Kind == ast.String && len(key.Pieces) == 1 {
		portUnresolved(p, key.Value, key.Pieces[0], refs.AsKey)
	}
}

// portKeywordsAsKeys rewrites the values that are written as dict(name=…) or values.update(name=…).
func portKeywordsAsKeys(p *check.Pass, call *ast.Call) {
	if callee := facts.CalleeName(call); callee != "dict" && callee != "update" {
		return
	}
	for _, keyword := range call.Keywords {
		if name := keyword.Arg; isDoneQuantity(p, goneFrom(p, name.Name, name.Span.End), name.Name) {
			reportDoneQuantity(p, name.Name, name.Span, fix.Insert(keyword.Span.End, ", picked=True"))
		} else {
			portUnresolved(p, name.Name, name.Span, refs.AsKey)
		}
	}
}

func portAssignedProductType(p *check.Pass, assignment *ast.Assign, target *ast.Attribute) {
	if isStorableKnown(p) && isProductType(p, target.Attr.Name, target.Span.End, assignment.Value) {
		reportProductType(p, assignment.Value, text.Span{Start: target.Attr.Span.Start, End: assignment.Span.End}, "is_storable = True")
	}
}

func portCondition(p *check.Pass, condition *ast.Tuple) {
	if written := condition.Elts; len(written) == 3 {
		if name, _ := facts.StringOf(written[0]); name == "deprecated" && goneFrom(p, name, written[0].Where().End-1) == "account.account" {
			isRewritten(p)[written[0].Where().End-1] = true
			portAccountDomain(p, condition.Span)
		}
		if key, isConstant := written[0].(*ast.Constant); isConstant && len(key.Pieces) == 1 {
			portNeedless(p, goneFrom(p, key.Value, key.Pieces[0].End), key.Value, key.Pieces[0], fix.Replace(condition.Span, `(1, "=", 1)`))
		}
	}
	if len(condition.Elts) == 3 && isCompanyOfAccount(p, condition.Elts[0]) {
		reportCompanyOfAccount(p, condition.Elts[0])
	}
	if len(condition.Elts) != 3 || !isStorableKnown(p) {
		return
	}
	path, _ := ast.StringValue(condition.Elts[0])
	operator, _ := ast.StringValue(condition.Elts[1])
	if value := condition.Elts[2]; (operator == "=" || operator == "!=") && isProductType(p, path, condition.Elts[0].Where().End-1, value) {
		reportProductType(p, value, text.Span{Start: condition.Elts[0].Where().Start, End: value.Where().End},
			`"`+path[:strings.LastIndexByte(path, '.')+1]+`is_storable", "`+operator+`", True`)
	}
}

func portProductComparison(p *check.Pass, comparison *ast.Compare) {
	field, isAttribute := comparison.Left.(*ast.Attribute)
	negation, isEquality := map[string]string{"==": "", "!=": "not "}[comparison.Ops[0]]
	if isAttribute && isEquality && len(comparison.Ops) == 1 && isStorableKnown(p) &&
		isProductType(p, field.Attr.Name, field.Span.End, comparison.Comparators[0]) {
		written := p.File.Written(text.Span{Start: field.Span.Start, End: field.Attr.Span.Start}) + "is_storable"
		if ownNames(p)[field.Attr.Name] && modelAt(p, field.Span.End) == "" {
			// Code that asks whether records have a type takes those of several models.
			written = "getattr(" + p.File.Written(field.Value.Where()) + `, "is_storable", False)`
		}
		reportProductType(p, comparison.Comparators[0], comparison.Span, negation+written)
	}
}

func portComposerKeywords(p *check.Pass, call *ast.Call) {
	if keyword := keywordOf(call, "default_res_id"); keyword != nil && keywordOf(call, "default_model") != nil {
		portComposerRecord(p, keyword.Arg.Span, keyword.Value)
	}
}

func portComposerRecord(p *check.Pass, name text.Span, value ast.Expr) {
	if !p.On(series.ComposersHaveOneRecord) && p.Schema().Model("mail.compose.message") != nil {
		isRewritten(p)[name.End] = true
		changed(p, series.ComposersHaveOneRecord, name, "the one record of a mail composer", "Give it a list of ids").
			PortFix("Write a list", fix.Insert(name.End, "s"), fix.Replace(value.Where(), "["+p.File.Written(value.Where())+"]"))
	}
}

// portProductKeywords rewrites the values of a product that are written as dict(type="product").
func portProductKeywords(p *check.Pass, call *ast.Call) {
	for _, keyword := range call.Keywords {
		if facts.IsName(call.Func, "dict") && isStorableKnown(p) && isProductType(p, keyword.Arg.Name, keyword.Arg.Span.End, keyword.Value) {
			reportProductType(p, keyword.Value, keyword.Span, `type="consu",`+separatorAt(p.File.Source(), keyword.Span.Start)+"is_storable=True")
		}
	}
}

var comparedType = lazyregexp.Compile(`(?:^|[^\w.'])((?:detailed_)?type (==|!=) 'product')`)

// portProductConditions rewrites the conditions of a view of products.
func portProductConditions(p *check.Pass, element check.ViewElement) {
	if element.View == nil || !isOfProduct(element.View.Model) || p.On(series.StorableIsAType) || !isStorableKnown(p) {
		return
	}
	for _, attr := range element.Attrs {
		for _, at := range comparedType.FindAllStringSubmatchIndex(p.File.Written(attr.Span), -1) {
			if views.IsCondition(attr.Name) {
				span := text.Span{Start: attr.Span.Start + int32(at[2]), End: attr.Span.Start + int32(at[3])}
				negation := map[byte]string{'!': "not "}[p.File.Source()[attr.Span.Start+int32(at[4])]]
				changed(p, series.StorableIsAType, span, "the type product", "Write is_storable").SafeFix("Write is_storable", fix.Replace(span, negation+"is_storable"))
			}
		}
	}
}

var storableCondition = lazyregexp.Compile(`\(\s*\\?["'](?:\w+\.)*((?:detailed_)?type)(\\?["'])\s*,\s*\\?["']!?=\\?["']\s*,\s*(\\?["']product\\?["'])`)

// portProductDomain rewrites a domain that is written inside a string or an attribute.
func portProductDomain(p *check.Pass, domain text.Span) {
	if p.On(series.StorableIsAType) || !isStorableKnown(p) {
		return
	}
	for _, at := range storableCondition.FindAllStringSubmatchIndex(p.File.Written(domain), -1) {
		name := text.Span{Start: domain.Start + int32(at[2]), End: domain.Start + int32(at[3])}
		value := text.Span{Start: domain.Start + int32(at[6]), End: domain.Start + int32(at[7])}
		if model := modelAt(p, name.End); model == "" || isOfProduct(model) {
			isRewritten(p)[name.End] = true
			changed(p, series.StorableIsAType, text.Span{Start: value.Start + 1, End: value.End - 1}, "the type product", "Search by is_storable").
				PortFix("Search by is_storable", fix.Replace(name, "is_storable"), fix.Replace(value, "True"))
		}
	}
}
