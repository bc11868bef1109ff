package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file ports the tests that count on records which a database no longer has.

// standIn is how a test finds or makes a record.
type standIn struct{ model, domain, values, path string }

// ofSecondWarehouse is for a record that the warehouse of the second demo company leads to.
func ofSecondWarehouse(path string) standIn {
	const company = `$.ref("stock.res_company_1").id`
	return standIn{"stock.warehouse", `[("company_id", "=", ` + company + `)]`, `{"name": "Chicago 1", "code": "CHIC1", "company_id": ` + company + `}`, path}
}

// standIns have the environment in the place of the dollar sign.
var standIns = map[string]standIn{
	"product.list0":               {"product.pricelist", `[("name", "=", "Public Pricelist")]`, `{"name": "Public Pricelist", "sequence": 1}`, ""},
	"stock.stock_warehouse_shop0": ofSecondWarehouse(""),
	"stock.stock_location_shop0":  ofSecondWarehouse(".lot_stock_id"),
	"stock.chi_picking_type_in":   ofSecondWarehouse(".in_type_id"),
	"stock.chi_picking_type_out":  ofSecondWarehouse(".out_type_id"),
}

// portDemoRecord has a test make a record that databases once had.
func portDemoRecord(p *check.Pass, call *ast.Call, ref *ast.Attribute) {
	id, _ := facts.StringOf(call.Argument("xml_id", 0))
	made, isKnown := standIns[id]
	if !isKnown || !p.File.IsPortedTest || len(call.Args) != 1 || p.Schema().Model(made.model) == nil ||
		len(p.Records(id, nil)) > 0 || facts.IsMadeElsewhere(p, id) {
		return
	}
	env := p.File.Written(ref.Value.Where())
	if ast.LastName(ref.Value) != "env" {
		if env += ".env"; ref.Attr.Name == "ref" {
			made.path += ".id" // The ref of a test gives an id.
		}
	}
	line, records := "\n"+fix.Indentation(p.File.Source(), call.Span.Start), env+`["`+made.model+`"]`
	written := "(" + line + "    " + records + ".search(" + made.domain + ", limit=1)" + line + "    or " + records + ".create(" + made.values + ")" + line + ")"
	isRewritten(p)[call.Args[0].Where().End-1] = true
	p.Report(call.Args[0].Where(), "%s is gone", id).Remedy("Make the record in the test.").
		PortFix("Make the record", fix.Replace(call.Span, strings.ReplaceAll(written, "$", env)+made.path))
}

// portEuro has a test switch on the currency that the first company once had. Views show the fields for currencies only
// where two are active.
func portEuro(p *check.Pass, class *ast.ClassDef) {
	const activation = `.env.ref("base.EUR").active = True`
	src, isEuro := p.File.Source(), func(written string) bool { return written == "base.EUR" || written == "EUR" }
	if !crosses(p, series.EuroIsActive) || !slices.ContainsFunc(ast.Strings(class), isEuro) || bytes.Contains(src, []byte(activation)) {
		return
	}
	for _, method := range []string{"setUpClass", "setUp"} {
		if setUp := callOfSuperIn(class, method); setUp != nil {
			holder := map[string]string{"setUpClass": "cls", "setUp": "self"}[method]
			p.Report(setUp.Span, "the euro is no longer active in a new database").Remedy("Switch it on in the test.").
				PortFix("Switch the euro on", fix.Insert(fix.LineEnd(src, setUp.Span.End), "\n"+fix.Indentation(src, setUp.Span.Start)+holder+activation))
			return
		}
	}
}
