package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports what the inventory has changed.

func isDoneQuantity(p *check.Pass, model, name string) bool {
	return (name == "quantity_done" || name == "qty_done") && strings.HasPrefix(model, "stock.move") && !p.On(series.DoneQuantities)
}

func reportDoneQuantity(p *check.Pass, name string, at text.Span, picking ...edit.Edit) {
	isRewritten(p)[at.End] = true
	changed(p, series.DoneQuantities, at, name, "Write quantity, and mark the move as picked").
		PortFix("Write quantity and picked", append(picking, fix.Replace(at, "quantity"))...)
}

func portDoneQuantity(p *check.Pass, assignment *ast.Assign, target *ast.Attribute) {
	src, name := p.File.Source(), target.Attr
	if !isDoneQuantity(p, goneFrom(p, name.Name, name.Span.End), name.Name) {
		return
	}
	holder := p.File.Written(target.Value.Where())
	switch {
	case strings.Contains(string(src), " as "+holder+":") || strings.HasSuffix(holder, "form"):
		reportDoneQuantity(p, name.Name, name.Span) // A form takes only the fields that its view shows.
	case isRepeatable(p, target.Value) && fix.StartsLine(src, assignment.Span.Start):
		picked := "\n" + fix.Indentation(src, assignment.Span.Start) + holder + ".picked = True"
		reportDoneQuantity(p, name.Name, name.Span, fix.Insert(fix.LineEnd(src, assignment.Span.End), picked))
	default:
		isRewritten(p)[name.Span.End] = true
		values := `write({"quantity": ` + primary(p, assignment.Value) + `, "picked": True})`
		changed(p, series.DoneQuantities, name.Span, name.Name, "Write quantity, and mark the move as picked").
			PortFix("Write quantity and picked", fix.Replace(text.Span{Start: name.Span.Start, End: assignment.Span.End}, values))
	}
}

// isOfStockMove reports whether a dict has the keys that only the values of a move have together.
func isOfStockMove(values *ast.Dict) bool {
	lacks := func(key string) bool { return values.Get(key) == nil }
	return !slices.ContainsFunc([]string{"product_id", "product_uom_qty", "location_id", "location_dest_id"}, lacks)
}

// portDoneQuantityInValues rewrites values["qty_done"] = ….
func portDoneQuantityInValues(p *check.Pass, assignment *ast.Assign) {
	target, isSubscript := assignment.Targets[0].(*ast.Subscript)
	if !isSubscript || !isRepeatable(p, target.Value) || !fix.StartsLine(p.File.Source(), assignment.Span.Start) {
		return
	}
	key, isConstant := target.Slice.(*ast.Constant)
	if isConstant && len(key.Pieces) == 1 && isDoneQuantity(p, goneFrom(p, key.Value, key.Pieces[0].End), key.Value) {
		src := p.File.Source()
		picked := "\n" + fix.Indentation(src, assignment.Span.Start) + p.File.Written(target.Value.Where()) + `["picked"] = True`
		reportDoneQuantity(p, key.Value, key.Pieces[0], fix.Insert(fix.LineEnd(src, assignment.Span.End), picked))
	}
}

// portReturn rewrites code that leaves the quantities of a return as the wizard offers them.
func portReturn(p *check.Pass, method *ast.Attribute) {
	const returnAll = "action_create_returns_all"
	src, name := p.File.Source(), method.Attr
	if p.On(series.ReturnsTakeAll) || goneFrom(p, name.Name, name.Span.End) != "stock.return.picking" ||
		bytes.Contains(src, []byte("product_return_moves")) {
		return
	}
	isRewritten(p)[name.Span.End] = true
	report := changed(p, series.ReturnsTakeAll, name.Span, name.Name, "Fill in the quantities, which now start at 0, and call action_create_returns")
	if p.Schema().Model("stock.return.picking").Chain(returnAll) != nil {
		report.PortFix("Return all", fix.Replace(name.Span, returnAll))
	} else if statement := statementAt(p, name.Span); isRepeatable(p, method.Value) && fix.StartsLine(src, statement.Start) {
		// The first releases of that series lack the method.
		line := "\n" + fix.Indentation(src, statement.Start)
		report.PortFix("Return all", fix.Replace(name.Span, "action_create_returns"), fix.Insert(statement.Start,
			"for return_line in "+p.File.Written(method.Value.Where())+".product_return_moves:"+line+
				"    return_line.quantity = return_line.move_id.quantity"+line))
	}
}

// portImmediateTransfers is for a test that answers the wizard which asked whether to transfer all that is reserved. A
// transfer is now done without asking.
func portImmediateTransfers(p *check.Pass, function *ast.FunctionDef) {
	if !p.File.IsPortedTest || !crosses(p, series.DoneQuantities) {
		return
	}
	ast.Walk(function, func(node ast.Node) bool {
		var block []ast.Stmt
		switch n := node.(type) {
		case *ast.FunctionDef:
			if block = n.Body; n != function {
				return false
			}
		case *ast.For:
			block = n.Body
		}
		for i := range block {
			portAnswerToTransfer(p, block[i:])
		}
		return true
	})
}

// portAnswerToTransfer looks at the first of some statements, and at those right after it that use what it gives.
func portAnswerToTransfer(p *check.Pass, block []ast.Stmt) {
	const message = "no transfer asks any more whether it is immediate"
	src, first, users := p.File.Source(), block[0], usersOf(block)
	whole := text.Span{Start: first.Where().Start, End: block[len(users)].Where().End}
	assignment, assigns := first.(*ast.Assign)
	_, isExpression := first.(*ast.ExprStmt)
	switch written := p.File.Written(whole); {
	case assigns && ast.LastName(calleeOf(assignment.Value)) == "button_validate":
		result, isName := assignment.Targets[0].(*ast.Name)
		if !isName || len(users) == 0 || !strings.Contains(written, ".process()") || strings.Contains(written, "backorder") || strings.Contains(written, `"""`) {
			return
		}
		lines := fix.Lines(src, text.Span{Start: users[0].Where().Start, End: whole.End})
		indented := "    " + strings.ReplaceAll(strings.TrimRight(strings.ReplaceAll(p.File.Written(lines), "\r", ""), "\n"), "\n", "\n    ")
		p.Report(first.Where(), message).Remedy("Answer a wizard only if one is opened.").PortFix("Answer a wizard only if one is opened",
			fix.Replace(lines, fix.Indentation(src, whole.Start)+"if isinstance("+result.ID+", dict):\n"+indented+"\n"))
	case (assigns || isExpression) && slices.Contains(ast.Strings(first), "stock.immediate.transfer") && strings.Contains(written, ".process()"):
		if !strings.Contains(written, "res_model") && !strings.Contains(written, "button_validate") {
			p.Report(first.Where(), message).Remedy("Leave the wizard out.").PortFix("Leave the wizard out", withoutStatement(p, whole))
		}
	}
}

// usersOf lists the plain statements right after the first, as long as each uses a variable that an earlier one has set.
func usersOf(block []ast.Stmt) []ast.Stmt {
	var variables []string
	for i, statement := range block {
		assignment, assigns := statement.(*ast.Assign)
		_, isExpression := statement.(*ast.ExprStmt)
		isUser := (assigns || isExpression) && facts.NamesAny(statement, variables...)
		if i > 0 && !isUser {
			return block[1:i]
		} else if assigns {
			variables = append(variables, ast.LastName(assignment.Targets[0]))
		}
	}
	return block[1:]
}

// portStepsOfRoute is for a test that has a warehouse receive or deliver in several steps.
func portStepsOfRoute(p *check.Pass, steps *ast.Constant) {
	if slices.Contains([]string{"pick_ship", "pick_pack_ship", "two_steps", "three_steps"}, steps.Value) && crosses(p, series.StepsArePulled) && p.First("steps") {
		p.Report(steps.Span, "a route of several steps now makes each transfer only when the one before it is done").
			Remedy("Have the test validate each in turn, or give the route its rules that pull again.")
	}
}
