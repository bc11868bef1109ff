package view

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file judges modifiers as they were before Odoo 17.

// serverNames are those that a modifier can read when the server evaluates it: the context, and Python's own.
var serverNames = strings.Fields(`context __import__ bytes str unicode bool int float enumerate dict list tuple map abs
	min max sum reduce filter sorted round len repr set all any ord chr divmod isinstance range xrange zip Exception`)

var usualNames = []string{"True", "False", "context"}

// oldModifier judges invisible, readonly or required.
func (j judgement) oldModifier() {
	isValidated := j.Tag == "field" || !j.On(series.PartialViewValidation) && j.Get("groups") == ""
	for _, parts := range j.reading.Variables {
		name := parts[0]
		if slices.Contains(serverNames, name.Name) || hasComprehension(j.tree) {
			continue
		}
		report := j.fail(name.Span, "%s reads %s, and in this series can read only context", j.label, name.Name).
			OnUseIf(!isValidated || !isSurelyEvaluated(j.tree, name))
		if meant := pythonConstants[name.Name]; meant != "" && j.isWritten() {
			report.Remedy("Write "+meant+".").UnsafeFix("Write "+meant, fix.Replace(j.at(name.Span), meant))
		} else {
			report.Remedy(`For a condition on fields, write attrs="{'`+j.attr.Name+`': [('state', '=', 'done')]}".`).
				Nearest(name.Name, j.editable(name.Span), func() []string { return usualNames })
		}
		return
	}
	if j.Tag == "field" && isNoTruthValue(j.tree) {
		j.share.refuse(j.Pass, j.place, "%s of a field must be true or false", j.label).
			Remedy("Write 1 or 0. A domain belongs in attrs.")
	}
}

func hasComprehension(e ast.Expr) (found bool) {
	ast.Walk(e, func(node ast.Node) bool {
		_, isComprehension := node.(*ast.Comprehension)
		found = found || isComprehension
		return !found
	})
	return found
}

// isSurelyEvaluated reports whether no "and", "or" or "if" can spare Python a name.
func isSurelyEvaluated(e ast.Expr, name ast.Ident) bool {
	sure := true
	isIn := func(part ast.Expr) bool { return part.Where().Touches(int(name.Span.Start)) }
	ast.Walk(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BoolOp:
			sure = sure && !slices.ContainsFunc(node.Values[1:], isIn)
		case *ast.IfExp:
			sure = sure && !isIn(node.Body) && !isIn(node.OrElse)
		}
		return sure
	})
	return sure
}

func isNoTruthValue(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.List, *ast.Tuple, *ast.Dict, *ast.Set:
		return true
	case *ast.Constant:
		return e.Kind == ast.String || e.Kind == ast.Number && strings.Trim(e.Value, "0.") != "" && e.Value != "1" &&
			e.Value != "1.0"
	}
	return false
}

var modifierKeys = []string{"invisible", "readonly", "required", "column_invisible"}

// attrs judges the keys and the domains of a dict. If its names are not sound, that is why it is no literal.
func (j judgement) attrs(hasSoundNames bool) {
	dict := j.tree.(*ast.Dict)
	if computed := firstComputed(dict); computed != nil {
		if hasSoundNames {
			j.fail(computed.Where(), "the attribute attrs can hold only literal values").
				OnUseIf(j.On(series.PartialViewValidation)).
				Remedy("Check the quotes and the commas. To compare two fields, compute a third.")
		}
		return
	}
	for _, key := range dict.Keys {
		name, _ := ast.StringValue(key)
		if at := key.(*ast.Constant).Pieces; !slices.Contains(modifierKeys, name) && len(at) == 1 {
			j.Report(j.at(at[0]), "the client ignores %q in attrs", name).WarningIf(true).
				Remedy("Use invisible, readonly, required or column_invisible.").
				Nearest(name, j.editable(at[0]), func() []string { return modifierKeys })
		}
	}
	j.conditions()
}

// firstComputed is the first part of an expression that Python's literal_eval refuses, or nil.
func firstComputed(e ast.Expr) (computed ast.Node) {
	ast.Walk(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Constant, *ast.List, *ast.Tuple, *ast.Set:
		case *ast.Dict:
			if slices.Contains(node.Keys, nil) && computed == nil {
				computed = node
			}
		case *ast.UnaryOp:
			if node.Op != "-" && node.Op != "+" && computed == nil {
				computed = node
			}
		default:
			if computed == nil {
				computed = node
			}
		}
		return computed == nil
	})
	return computed
}
