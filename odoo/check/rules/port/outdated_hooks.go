package port

import (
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

// This file ports the hooks of the manifest.

// portHooks gives an environment to the hooks that took a cursor.
func portHooks(p *check.Pass) {
	for _, hook := range facts.Hooks(p) {
		function := definitionOf(p, hook)
		if function == nil || hook.Key == "post_load" || !p.On(series.HooksTakeEnvironment) ||
			len(function.Args) == 0 || function.Args[0].Name.Name == "env" || !p.First(function.Name.Name) {
			continue
		}
		parameters := function.Args[:min(2, len(function.Args))]
		if hook.Key == "pre_init_hook" {
			parameters = parameters[:1]
		}
		header := text.Span{Start: parameters[0].Span.Start, End: parameters[len(parameters)-1].Span.End}
		p.Report(function.Name.Span, "the %s now gets an environment", hook.Key).Remedy("Call its one parameter env.").
			PortFix("Take an environment", append(hookBody(p, function, parameters), fix.Replace(header, "env"))...)
	}
}

// definitionOf is nil unless a hook is a function of the file. The hook's own tree has no bodies.
func definitionOf(p *check.Pass, hook facts.Hook) *ast.FunctionDef {
	for _, statement := range p.File.Python().Body {
		function, isOne := statement.(*ast.FunctionDef)
		if isOne && hook.Value.Function() != nil && hook.IsIn(p) && function.Name.Span == hook.Value.Function().Name.Span {
			return function
		}
	}
	return nil
}

func hookBody(p *check.Pass, function *ast.FunctionDef, parameters []*ast.Arg) (edits []edit.Edit) {
	for _, statement := range function.Body {
		ast.Walk(statement, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.Assign:
				call, isCall := n.Value.(*ast.Call)
				if isCall && facts.IsName(n.Targets[0], "env") && ast.LastName(call.Func) == "Environment" && len(call.Args) == 3 &&
					slices.Contains([]string{"{}", "dict()"}, p.File.Written(call.Args[2].Where())) {
					edits = append(edits, fix.RemoveWithLine(p.File.Source(), n.Span))
					return false
				}
			case *ast.With:
				if ast.LastName(calleeOf(n.Items[0].Context)) == "manage" {
					edits = append(edits, fix.Replace(n.Items[0].Span, "env.cr.savepoint()"))
				}
			case *ast.Name:
				for i, parameter := range parameters {
					if n.ID == parameter.Name.Name && n.ID != "_" {
						edits = append(edits, fix.Replace(n.Span, []string{"env.cr", "env.registry"}[i]))
					}
				}
			}
			return true
		})
	}
	return edits
}

// portCallOfHook rewrites a test that calls a hook with its cursor.
func portCallOfHook(p *check.Pass, call *ast.Call) {
	isCalled := func(hook facts.Hook) bool { return hook.Key != "post_load" && hook.Name == ast.LastName(call.Func) }
	if !p.File.IsPortedTest || len(call.Args) == 0 || !p.On(series.HooksTakeEnvironment) || !slices.ContainsFunc(facts.Hooks(p), isCalled) {
		return
	}
	holder, rest, _ := strings.Cut(p.File.Written(call.Args[0].Where()), ".")
	if slices.Contains([]string{"cr", "_cr", "env.cr"}, rest) {
		p.Report(call.Args[0].Where(), "a hook now gets an environment").Remedy("Give it env alone.").
			SafeFix("Give it env", fix.Replace(text.Span{Start: call.Func.Where().End, End: call.Span.End}, "("+holder+".env)"))
	}
}
