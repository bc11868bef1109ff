package model

import (
	"slices"
	"strconv"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file judges the methods that work for some records, and fail for others.

// checkEveryRecord reports a method that assigns its field only under one "if" without an "else".
func checkEveryRecord(p *check.Pass, field *check.Field, method *ast.FunctionDef) {
	statements := method.Body
	for {
		mentions := func(statement ast.Stmt) bool { return mentionsField(statement, field.Name) }
		at := slices.IndexFunc(statements, mentions)
		if at < 0 || slices.ContainsFunc(statements[at+1:], mentions) {
			return
		}
		switch statement := statements[at].(type) {
		case *ast.For:
			// A loop that unpacks goes over rows, of which the condition may pick those that belong to self.
			if _, isName := statement.Target.(*ast.Name); !isName || len(statement.OrElse) > 0 {
				return
			}
			statements = statement.Body
		case *ast.If:
			isGuard := facts.IsName(statement.Test, "self") || mentionsField(statement.Test, field.Name)
			if len(statement.OrElse) == 0 && !isGuard {
				p.Report(statement.Test.Where(), "where this is false, %s gets no value, and reading it fails",
					field.Name).WarningIf(true).Remedy("Add an else that assigns it, or assign it before the if.")
			}
			return
		default:
			return
		}
	}
}

// mentionsField reports whether a name stands after a dot or in a string under a node.
func mentionsField(top ast.Node, name string) (found bool) {
	ast.Walk(top, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Attribute:
			found = found || node.Attr.Name == name
		case *ast.Constant:
			found = found || node.Value == name
		}
		return !found
	})
	return found
}

// checkSelfInLoop reports a field of self that is read in a loop over self, and that only one record can give.
func checkSelfInLoop(p *check.Pass, model *orm.Model, method *ast.FunctionDef) {
	if model.Kind == index.Transient {
		return // a wizard is used one record at a time
	}
	for _, statement := range method.Body {
		loop, isLoop := statement.(*ast.For)
		if !isLoop || !facts.IsName(loop.Iter, "self") {
			continue
		}
		item, isName := loop.Target.(*ast.Name)
		read := firstReadOfSelf(model, loop)
		if !isName || item.ID == "self" || read == nil || mentionsField(method, "ensure_one") ||
			!p.First("loop at "+strconv.Itoa(int(loop.Span.Start))) {
			continue
		}
		p.Report(read.Span, "self may be several records here, and reading its %s then fails", read.Attr.Name).
			WarningIf(true).Remedy("Write "+item.ID+"."+read.Attr.Name+".").
			UnsafeFix("Write "+item.ID, fix.Replace(read.Value.Where(), item.ID))
	}
}

// firstReadOfSelf leaves out relational fields, which several records can give, and what is assigned.
func firstReadOfSelf(model *orm.Model, loop *ast.For) (first *ast.Attribute) {
	assigned := map[ast.Expr]bool{}
	ast.Walk(loop, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Lambda, *ast.FunctionDef:
			return false
		case *ast.Assign:
			for _, target := range node.Targets {
				assigned[target] = true
			}
		case *ast.Attribute:
			if first == nil && facts.IsName(node.Value, "self") && !assigned[node] {
				if field := model.Field(node.Attr.Name); field != nil && field.Kind() != "" && !field.Relational() {
					first = node
				}
			}
		}
		return first == nil
	})
	return first
}
