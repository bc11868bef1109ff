package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file walks code and tests, and ports their attributes and assignments.

func portPython(p *check.Pass) {
	if len(p.File.SyntaxErrors()) > 0 {
		return
	}
	portHooks(p)
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportFrom:
			portImport(p, n)
		case *ast.ClassDef:
			portModelClass(p, n)
			portTestClass(p, n)
		case *ast.Call:
			portCall(p, n)
			portCallOfHook(p, n)
		case *ast.Attribute:
			portAttribute(p, n)
		case *ast.Subscript:
			portFirstName(p, n)
			portSubscript(p, n)
			if ast.LastName(n.Value) == "attrib" {
				portModifiersInCode(p, n.Slice)
			}
		case *ast.Dict:
			portValues(p, n)
		case *ast.Tuple:
			portCondition(p, n)
		case *ast.Compare:
			portProductComparison(p, n)
			portLockComparison(p, n)
		case *ast.FunctionDef:
			portGroupedReadOverride(p, n)
			portImmediateTransfers(p, n)
			portProperties(p, n)
		case *ast.Assign:
			portAssignment(p, n)
		case *ast.ExprStmt:
			portCallStatement(p, n)
		case *ast.UnaryOp:
			portRecursionCheck(p, n)
		case *ast.If:
			portChartLoading(p, n)
		case *ast.Constant:
			portString(p, n)
		}
		return true
	})
}

// rewrite reports an old form that has a plain successor, unless the series still has it.
func rewrite(p *check.Pass, old series.Range, name ast.Ident, successor string, edits ...edit.Edit) {
	if !p.On(old) && !isRewritten(p)[name.Span.End] {
		isRewritten(p)[name.Span.End] = true
		changed(p, old, name.Span, name.Name, "Write "+successor).SafeFix("Write "+successor, edits...)
	}
}

func rename(p *check.Pass, old series.Range, name ast.Ident, successor string) {
	rewrite(p, old, name, successor, fix.Replace(name.Span, successor))
}

// modelAt is the model whose member a name certainly is, or empty.
func modelAt(p *check.Pass, end int32) string {
	if ref := membersByEnd(p)[end]; ref != nil && ref.Certainty == refs.Certain && ref.Owner.In(p.Schema()) != nil {
		return ref.Owner.In(p.Schema()).Name
	}
	return ""
}

// notRecords are the names of values that are no records, or whose model the resolver knows if they are.
var notRecords = strings.Fields("self cls env registry pool cr request tools fields")

func portAttribute(p *check.Pass, attribute *ast.Attribute) {
	switch name := attribute.Attr; name.Name {
	case "_cr", "_uid", "_context":
		if modelAt(p, name.Span.End) != "" {
			rename(p, series.ShortEnvironmentAttributes, name, "env."+name.Name[1:])
		}
	case "Warning":
		if facts.IsName(attribute.Value, "exceptions") {
			rename(p, series.WarningException, name, "UserError")
		}
	case "jsonrequest":
		rename(p, series.JSONRequestAttribute, name, "get_json_data()")
	case "SavepointCase", "HttpSavepointCase":
		rename(p, series.SavepointCases, name, testCases[name.Name])
	case "Form":
		if facts.IsName(attribute.Value, "common") && p.File.IsPortedTest && !p.On(series.FormInCommon) {
			edits := append(importOf(p, "odoo.tests", "Form"), fix.Replace(attribute.Span, "Form"))
			rewrite(p, series.FormInCommon, name, "the Form of odoo.tests", edits...)
		}
	case "price_reduce":
		portReducedPrice(p, attribute)
		fallthrough
	default:
		if !slices.Contains(notRecords, ast.LastName(attribute.Value)) {
			portUnresolved(p, name.Name, name.Span, refs.AsAttribute)
		}
	}
}

func portAssignment(p *check.Pass, assignment *ast.Assign) {
	portDoneQuantityInValues(p, assignment)
	target, isAttribute := assignment.Targets[0].(*ast.Attribute)
	if !isAttribute || len(assignment.Targets) > 1 {
		return
	}
	name := target.Attr
	if call := map[string]string{"context": "update_env(context=", "uid": "update_env(user="}[name.Name]; call != "" && ast.LastName(target.Value) == "request" {
		rewrite(p, series.RequestIsAssignable, name, "update_env",
			fix.Replace(text.Span{Start: name.Span.Start, End: assignment.Span.End}, call+primary(p, assignment.Value)+")"))
	}
	portNeedless(p, goneFrom(p, name.Name, name.Span.End), name.Name, name.Span, withoutStatement(p, assignment.Span))
	portDoneQuantity(p, assignment, target)
	portAssignedProductType(p, assignment, target)
	portLockingAssignment(p, assignment, target)
	portIncludedPriceAssignment(p, assignment, target)
	portSettingOfTest(p, assignment, name)
}

// portSettingOfTest takes out the statement by which a test fills a field that has no successor.
func portSettingOfTest(p *check.Pass, assignment *ast.Assign, field ast.Ident) {
	model := p.Schema().Model(goneFrom(p, field.Name, field.Span.End))
	if !p.File.IsPortedTest || model == nil || isRewritten(p)[field.Span.End] || ownNames(p)[field.Name] {
		return
	}
	if successor := facts.Finder(p).Field(model, field.Name); successor.Name == "" && successor.Was != "" {
		isRewritten(p)[field.Span.End] = true
		p.Report(field.Span, "%s:%s is gone", model.Name, field.Name).Remedy(successor.String()).PortFix("Leave it out", withoutStatement(p, assignment.Span))
	}
}
