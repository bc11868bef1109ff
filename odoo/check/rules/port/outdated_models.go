package port

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the classes of models.

func portModelClass(p *check.Pass, class *ast.ClassDef) {
	assigned := map[string]ast.Expr{}
	for _, statement := range class.Body {
		switch s := statement.(type) {
		case *ast.Assign:
			assigned[ast.LastName(s.Targets[0])] = s.Value
		case *ast.FunctionDef:
			portDecorators(p, s)
			portCopy(p, class, s)
			portGroupExpand(p, s)
		}
	}
	parents := assigned["_inherit"]
	if items := itemsOf(parents); len(items) == 1 && assigned["_name"] == nil && p.On(series.DottedNameFromClass) && !series.DottedNameFromClass.In(p.WrittenFor()) {
		p.Report(parents.Where(), "with a list here, Odoo now names the model after its class").Remedy("Write the name without a list.").
			SafeFix("Remove the list", fix.Replace(parents.Where(), p.File.Written(items[0].Where())))
	}
}

func portDecorators(p *check.Pass, function *ast.FunctionDef) {
	for _, decorator := range function.Decorators {
		if call, isCall := decorator.(*ast.Call); isCall {
			if member := facts.MemberOf("api", call.Func); member != nil && member.Attr.Name == "onchange" {
				portOnchange(p, function)
			} else if member != nil && member.Attr.Name == "returns" {
				rewrite(p, series.ReturnsDecorator, member.Attr, "nothing", fix.RemoveWithLine(p.File.Source(), text.Span{Start: call.Span.Start - 1, End: call.Span.End}))
			}
		} else if member := facts.MemberOf("api", decorator); member != nil && member.Attr.Name == "model" && function.Name.Name == "create" &&
			len(function.Args) == 2 && crosses(p, series.CreateForOneRecord) {
			changed(p, series.CreateForOneRecord, member.Attr.Span, "a create that gets one dict", "Loop over the list that it now gets").
				PortFix("Loop over the list", createInLoop(p, function, member.Attr)...)
		}
	}
}

// portCopy has an override that was written for one record copy each of several.
func portCopy(p *check.Pass, class *ast.ClassDef, method *ast.FunctionDef) {
	written := p.File.Written(method.Span)
	name := method.Name.Name
	if name != "copy" && name != "copy_data" || len(method.Args) != 2 || !p.IsModel(class) || !crosses(p, series.CopyTakesOneRecord) ||
		strings.Contains(written, "len(self)") || strings.Contains(written, " in self:") || strings.Contains(written, "zip(self") {
		return
	}
	call := "record." + name + "(" + method.Args[1].Name.Name + ")"
	each := map[string]string{
		"copy": "self.browse([" + call + ".id for record in self])", "copy_data": "[values for record in self for values in " + call + "]",
	}
	changed(p, series.CopyTakesOneRecord, method.Name.Span, "a copy for one record", "Loop over the records that it now gets").
		PortFix("Copy each record", asFirstStatement(p, method, "if len(self) != 1:", "    return "+each[name]))
}

func portGroupExpand(p *check.Pass, method *ast.FunctionDef) {
	const withOrder = 4
	if len(method.Args) != withOrder || p.On(series.GroupExpandTakesOrder) {
		return
	}
	order, src := method.Args[withOrder-1], strings.ReplaceAll(string(p.File.Source()), "'", `"`)
	if order.Kind == ast.Positional && order.Default == nil && strings.Contains(src, `group_expand="`+method.Name.Name+`"`) {
		changed(p, series.GroupExpandTakesOrder, order.Span, "an order for group_expand", "Give it the default None").
			SafeFix("Write =None", fix.Insert(order.Span.End, "=None"))
	}
}

func portOnchange(p *check.Pass, onchange *ast.FunctionDef) {
	ast.Walk(onchange, func(node ast.Node) bool {
		if result, isDict := node.(*ast.Dict); isDict && result.Get("domain") != nil && !p.On(series.OnchangesGiveDomains) {
			changed(p, series.OnchangesGiveDomains, result.Get("domain").Where(), "a domain from an onchange",
				"Compute a field with the records that are allowed, and name it in the domain of the view")
		}
		return true
	})
}

// createInLoop keeps the old method under another name, and calls it for each dict, as Odoo did.
func createInLoop(p *check.Pass, function *ast.FunctionDef, decorator ast.Ident) []edit.Edit {
	src := p.File.Source()
	if len(function.Decorators) > 1 {
		return nil
	}
	line, single := "\n"+fix.Indentation(src, function.Name.Span.Start), "_create_one_in_"+p.Addon.Name
	return []edit.Edit{
		fix.Replace(decorator.Span, strings.Join([]string{
			"model_create_multi", "def create(self, vals_list):",
			"    return self.browse([self." + single + "(vals).id for vals in vals_list])\n", "@api.model",
		}, line)),
		fix.Replace(function.Name.Span, single),
	}
}

// constraintObjects writes a models.Constraint for each entry of _sql_constraints.
func constraintObjects(p *check.Pass, assignment *ast.Assign) []edit.Edit {
	src := p.File.Source()
	line := "\n" + fix.Indentation(src, assignment.Span.Start)
	var written []string
	for _, entry := range itemsOf(assignment.Value) {
		parts := itemsOf(entry)
		if len(parts) < 2 {
			return nil
		}
		key, _ := ast.StringValue(parts[0])
		if key == "" || strings.ContainsAny(key, " .-") || key[0] == '_' {
			return nil
		}
		constraint := "_" + key + " = models.Constraint("
		for _, part := range parts[1:] {
			if call, isCall := part.(*ast.Call); isCall && facts.IsName(call.Func, "_") && len(call.Args) == 1 {
				part = call.Args[0] // Odoo translates the message by itself.
			}
			argument := strings.ReplaceAll(p.File.Written(part.Where()), "\r", "")
			if !strings.Contains(argument, `"""`) && !strings.Contains(argument, "'''") {
				argument = strings.ReplaceAll(argument, line+"    ", line)
			}
			constraint += line + "    " + argument + ","
		}
		written = append(written, constraint+line+")")
	}
	if len(written) == 0 {
		return nil
	}
	return append(importOf(p, "odoo", "models"), fix.Replace(assignment.Span, strings.Join(written, line)))
}
