package port

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the state of an order that has become its field locked.

// isLockedState reports whether a name, which ends at an offset, is the state of an order, and a value the one that is gone.
func isLockedState(p *check.Pass, name string, end int32, value ast.Expr) bool {
	written, _ := facts.StringOf(value)
	if name != "state" || written != "done" || confirmedStates[modelAt(p, end)] == "" {
		return false
	}
	order := p.Schema().Model(modelAt(p, end))
	return order.Field("locked") != nil && order.Field("state") != nil && !order.Field("state").HasChoice("done")
}

var confirmedStates = map[string]string{"sale.order": "sale", "purchase.order": "purchase"}

func reportLockedState(p *check.Pass, value ast.Expr, at text.Span, replacement string) {
	inQuotes := text.Span{Start: value.Where().Start + 1, End: value.Where().End - 1}
	p.Report(inQuotes, "an order is now locked by a field of its own, and not by its state").Remedy("Use locked.").
		PortFix("Write locked", fix.Replace(at, replacement))
}

func portLockingAssignment(p *check.Pass, assignment *ast.Assign, target *ast.Attribute) {
	if isLockedState(p, target.Attr.Name, target.Span.End, assignment.Value) {
		reportLockedState(p, assignment.Value, text.Span{Start: target.Attr.Span.Start, End: assignment.Span.End},
			`write({"state": "`+confirmedStates[modelAt(p, target.Span.End)]+`", "locked": True})`)
	}
}

func portLockingValue(p *check.Pass, name string, key text.Span, value ast.Expr) {
	if isLockedState(p, name, key.End, value) {
		reportLockedState(p, value, value.Where(),
			`"`+confirmedStates[modelAt(p, key.End)]+`",`+separatorAt(p.File.Source(), key.Start-1)+`"locked": True`)
	}
}

func portLockComparison(p *check.Pass, comparison *ast.Compare) {
	field, isAttribute := comparison.Left.(*ast.Attribute)
	negation, isEquality := map[string]string{"==": "", "!=": "not "}[comparison.Ops[0]]
	if isAttribute && isEquality && len(comparison.Ops) == 1 && isLockedState(p, field.Attr.Name, field.Span.End, comparison.Comparators[0]) {
		reportLockedState(p, comparison.Comparators[0], comparison.Span, negation+p.File.Written(field.Value.Where())+".locked")
	}
}

// portLockAssertion rewrites assertEqual(order.state, "done").
func portLockAssertion(p *check.Pass, call *ast.Call, name ast.Ident) {
	if field, isAttribute := call.Argument("", 0).(*ast.Attribute); isAttribute && isLockedState(p, field.Attr.Name, field.Span.End, call.Argument("", 1)) {
		reportLockedState(p, call.Args[1], text.Span{Start: name.Span.Start, End: call.Args[1].Where().End},
			"assertTrue("+p.File.Written(field.Value.Where())+".locked")
	}
}
