package port

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
)

// This file makes the fix for an override of name_get.

func displayName(p *check.Pass, class *ast.ClassDef, function *ast.FunctionDef) []edit.Edit {
	if edits := asCompute(p, class, function); edits != nil && computeIn(class) == nil {
		return edits
	}
	return behindCompute(p, class, function)
}

// behindCompute keeps a name_get under another name, and has the new method call it.
func behindCompute(p *check.Pass, class *ast.ClassDef, function *ast.FunctionDef) (edits []edit.Edit) {
	ast.Walk(function, func(node ast.Node) bool {
		call, isCall := node.(*ast.Call)
		if !isCall || facts.CalleeName(call) != "name_get" {
			return true
		} else if callee, isMethod := call.Func.(*ast.Attribute); isMethod && isSuper(callee.Value) {
			records := "self"
			if given := callee.Value.(*ast.Call).Args; len(given) == 2 {
				records = p.File.Written(given[1].Where())
			}
			edits = append(edits, fix.Replace(call.Span, "[(each.id, each.display_name) for each in "+records+"]"))
		}
		return true
	})
	line, kept := "\n"+fix.Indentation(p.File.Source(), function.Name.Span.Start), keptName(p, function)
	// inFrontOf takes over the head of a method, with its decorators, and leaves its body under another name.
	inFrontOf := func(method *ast.FunctionDef, firstCall, otherName string) edit.Edit {
		return fix.Replace(method.Name.Span, strings.Join([]string{
			"_compute_display_name(self):", "    " + firstCall, "    names = dict(self." + kept + "())",
			"    for record in self:", "        record.display_name = names.get(record.id, record.display_name)\n", "def " + otherName,
		}, line))
	}
	if own := computeIn(class); own != nil {
		return append(edits, fix.Replace(function.Name.Span, kept), inFrontOf(own, "self."+keptName(p, own)+"()", keptName(p, own)))
	}
	return slices.Concat(edits, dependsOf(p, class, function), []edit.Edit{inFrontOf(function, "super()._compute_display_name()", kept)})
}

// computeIn is the _compute_display_name of a class, or nil. Beside a name_get, it has only said what the name depends on.
func computeIn(class *ast.ClassDef) *ast.FunctionDef {
	for _, statement := range class.Body {
		if method, isMethod := statement.(*ast.FunctionDef); isMethod && method.Name.Name == "_compute_display_name" {
			return method
		}
	}
	return nil
}

// asCompute is for a name_get that builds its pairs from the records alone.
func asCompute(p *check.Pass, class *ast.ClassDef, function *ast.FunctionDef) []edit.Edit {
	src, body := p.File.Source(), function.Body
	last, isReturn := body[len(body)-1].(*ast.Return)
	if !isReturn || len(returnsOf(function)) > 1 || strings.Contains(p.File.Written(function.Span), "super(") {
		return nil
	}
	assignment := func(pair ast.Expr) string {
		if items := itemsOf(pair); len(items) == 2 && ast.LastName(items[0]) == "id" {
			name := strings.ReplaceAll(p.File.Written(items[1].Where()), "\r", "")
			if strings.Contains(name, "\n") {
				name = "(" + name + ")"
			}
			return strings.TrimSuffix(p.File.Written(items[0].Where()), "id") + "display_name = " + name
		}
		return ""
	}
	edits := []edit.Edit{fix.Replace(function.Name.Span, "_compute_display_name")}
	switch result := last.Value.(type) {
	case *ast.Comprehension:
		loop := result.Generators[0]
		if assignment(result.Elt) == "" || len(result.Generators) > 1 || len(loop.Ifs) > 0 {
			return nil
		}
		edits = append(edits, fix.Replace(last.Span, "for "+p.File.Written(loop.Target.Where())+" in "+p.File.Written(loop.Iter.Where())+
			":\n"+fix.Indentation(src, last.Span.Start)+"    "+assignment(result.Elt)))
	case *ast.Name:
		appends := appendsTo(p, function, result.ID, assignment)
		if appends == nil {
			return nil
		}
		edits = slices.Concat(edits, appends, []edit.Edit{fix.RemoveWithLine(src, last.Span)})
	default:
		return nil
	}
	return append(edits, dependsOf(p, class, function)...)
}

// appendsTo rewrites each statement that adds a pair to a list. It is nil if the list has any other use.
func appendsTo(p *check.Pass, function *ast.FunctionDef, list string, assignment func(ast.Expr) string) (edits []edit.Edit) {
	uses := 0
	ast.Walk(function, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Name:
			if n.ID == list {
				uses++
			}
		case *ast.Assign:
			if written := p.File.Written(n.Value.Where()); facts.IsName(n.Targets[0], list) && (written == "[]" || written == "list()") {
				edits = append(edits, fix.RemoveWithLine(p.File.Source(), n.Span))
			}
		case *ast.AugAssign:
			if items := itemsOf(n.Value); facts.IsName(n.Target, list) && len(items) == 1 && assignment(items[0]) != "" {
				edits = append(edits, fix.Replace(n.Span, assignment(items[0])))
			}
		case *ast.Call:
			if p.File.Written(n.Func.Where()) == list+".append" && len(n.Args) == 1 && assignment(n.Args[0]) != "" {
				edits = append(edits, fix.Replace(n.Span, assignment(n.Args[0])))
			}
		}
		return true
	})
	if uses != len(edits)+1 {
		return nil
	}
	return edits
}

// dependsOf names the fields and the keys of the context that a method reads, since a computed name is cached.
func dependsOf(p *check.Pass, class *ast.ClassDef, function *ast.FunctionDef) []edit.Edit {
	model, src := facts.ModelOfClass(p, class), p.File.Source()
	var fields, keys []string
	ast.Walk(function, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Attribute:
			if name := n.Attr.Name; model != nil && cmp.Or(modelAt(p, n.Span.End), model.Name) == model.Name && model.Field(name) != nil && name != "id" && name != "display_name" {
				fields = append(fields, name)
			}
		case *ast.Call:
			if strings.HasSuffix(p.File.Written(n.Func.Where()), "context.get") && len(n.Args) > 0 {
				keys = append(keys, ast.Strings(n.Args[0])...)
			}
		}
		return true
	})
	var decorators string
	for i, names := range [][]string{fields, keys} {
		name := []string{"depends", "depends_context"}[i]
		if len(names) > 0 && !strings.Contains(p.File.Written(function.Span), "@api."+name+"(") {
			decorators += fix.Indentation(src, function.Name.Span.Start) + "@api." + name + `("` +
				strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), `", "`) + "\")\n"
		}
	}
	if decorators == "" || len(function.Decorators) > 0 {
		return nil
	}
	return append(importOf(p, "odoo", "api"), fix.Insert(fix.LineStart(src, function.Name.Span.Start), decorators))
}
