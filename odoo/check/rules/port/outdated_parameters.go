package port

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file gives an override the parameters that its method now has.

func portParameters(p *check.Pass, model *orm.Model, method *ast.FunctionDef, first orm.Method) {
	name := method.Name.Name
	change, hasChanged := facts.Finder(p).Parameters(model, name)
	if p.Project.Earlier == nil {
		change, hasChanged = onlyGains(method, successors.ParametersOf(first))
	}
	if !hasChanged || hasNewMeaning(name) || change.Takes(ast.VarArg) || !hasOldParameters(method, change) {
		return
	}
	edits := newParameters(p, method, change)
	// Without a fix, a method that has merely gained parameters is for broken-override to judge.
	if edits != nil || slices.ContainsFunc(namedParameters(method), func(own *ast.Arg) bool { return hasMoved(method, own, change) }) {
		p.Report(method.Name.Span, "this override of %s takes the parameters that the method has had", name).
			Remedy(facts.Finder(p).Signature(model, name)).PortFix("Take the new parameters, and pass them on", edits...)
	}
}

// onlyGains stands in for the earlier Odoo, where an override takes the first of the method's parameters and no others.
func onlyGains(method *ast.FunctionDef, new []successors.Parameter) (successors.Parameters, bool) {
	own := method.Args[min(1, len(method.Args)):]
	isSame := func(own *ast.Arg, theirs successors.Parameter) bool { return own.Name.Name == theirs.Name }
	if len(own) >= len(new) || !slices.EqualFunc(own, new[:len(own)], isSame) || len(callsOfSuper(method)) == 0 {
		return successors.Parameters{}, false
	}
	return successors.Parameters{Old: new[:len(own)], New: new}, true
}

// namedParameters leaves out self, *args and **kwargs.
func namedParameters(method *ast.FunctionDef) []*ast.Arg {
	return slices.DeleteFunc(slices.Clone(method.Args[min(1, len(method.Args)):]), func(own *ast.Arg) bool { return own.Kind > ast.KeywordOnly })
}

// oldPlaceOf is the position of the earlier parameter that one of an override stands for, or -1 for one of its own.
func oldPlaceOf(method *ast.FunctionDef, own *ast.Arg, change successors.Parameters) int {
	at := slices.Index(method.Args, own) - 1
	if byName := successors.PlaceOf(change.Old, own.Name.Name); byName >= 0 || at >= len(change.Old) || change.Old[at].Kind > ast.PositionalOnly {
		return byName
	} else if successors.PlaceOf(change.New, own.Name.Name) >= 0 {
		return -1
	}
	return at
}

// hasMoved reports whether a parameter of an override is no longer given what it was.
func hasMoved(method *ast.FunctionDef, own *ast.Arg, change successors.Parameters) bool {
	at, old := slices.Index(method.Args, own)-1, oldPlaceOf(method, own, change)
	if old < 0 || at < len(change.New) && change.New[at].Name == own.Name.Name {
		return false
	} else if own.Kind == ast.KeywordOnly {
		return successors.PlaceOf(change.New, own.Name.Name) < 0 && !change.Takes(ast.KwArg)
	} else if change.Successor(old) < 0 && change.Takes(ast.KwArg) {
		return at < len(change.New) && change.New[at].Kind <= ast.PositionalOnly // Else it may still be given by its name.
	}
	// A required parameter is given by position, whatever its name.
	return change.Successor(old) != at || change.New[at].Default != ""
}

func hasOldParameters(method *ast.FunctionDef, change successors.Parameters) bool {
	own := namedParameters(method)
	takesOthers := len(own) < len(method.Args)-1
	named := slices.DeleteFunc(slices.Clone(change.New), func(new successors.Parameter) bool { return new.Kind > ast.KeywordOnly })
	return len(own) < len(named) && !takesOthers || slices.ContainsFunc(own, func(own *ast.Arg) bool { return hasMoved(method, own, change) })
}

// awaitsNewParameters reports whether a call of super is in an override whose own rewrite takes care of it.
func awaitsNewParameters(p *check.Pass, callee ast.Ident, change successors.Parameters) (awaits bool) {
	ast.Walk(p.File.Python(), func(node ast.Node) bool {
		if method, isMethod := node.(*ast.FunctionDef); isMethod && method.Name.Name == callee.Name && method.Span.Touches(int(callee.Span.Start)) {
			awaits = hasOldParameters(method, change)
		}
		return node.Where().Touches(int(callee.Span.Start))
	})
	return awaits
}

// usesOf counts the places where the body of a method names a variable, other than as a whole argument for super.
func usesOf(method *ast.FunctionDef, variable string) (count int) {
	for _, statement := range method.Body {
		ast.Walk(statement, func(node ast.Node) bool {
			if name, isName := node.(*ast.Name); isName && name.ID == variable {
				count++
			}
			return true
		})
	}
	for _, call := range callsOfSuper(method) {
		ast.Children(call, func(argument ast.Node) {
			if keyword, isKeyword := argument.(*ast.Keyword); isKeyword {
				argument = keyword.Value
			}
			if name, isName := argument.(*ast.Name); isName && name.ID == variable {
				count--
			}
		})
	}
	return count
}

// newParameters gives an override the parameters of its method, and passes them on. It is nil if the body needs one that
// is gone.
func newParameters(p *check.Pass, method *ast.FunctionDef, change successors.Parameters) (edits []edit.Edit) {
	ownOf, extras := map[int]*ast.Arg{}, []string{}
	for _, own := range method.Args[1:] {
		switch old := oldPlaceOf(method, own, change); {
		case own.Kind == ast.VarArg:
			return nil
		case own.Kind == ast.KwArg || old < 0:
			extras = append(extras, p.File.Written(parameterSpan(p, own)))
		case change.Successor(old) >= 0:
			ownOf[change.Successor(old)] = own
		case change.Takes(ast.KwArg) && own.Default != nil:
			extras = append(extras, p.File.Written(parameterSpan(p, own)))
		case change.Takes(ast.KwArg) || usesOf(method, own.Name.Name) > 0:
			return nil
		}
	}
	header, renamed, added := []string{method.Args[0].Name.Name}, map[string]string{}, map[int]string{}
	for at, new := range change.New {
		own, name := ownOf[at], new.Name
		switch {
		case new.Kind > ast.KeywordOnly:
			continue
		case !new.IsPlain || own == nil && usesOf(method, name) > 0:
			return nil
		case own == nil:
			added[at] = name
		case !hasMoved(method, own, change):
			name = own.Name.Name
		case own.Name.Name != name && usesOf(method, own.Name.Name)+usesOf(method, name) == 0:
			renamed[own.Name.Name] = name
		case own.Name.Name != name:
			edits = append(edits, asFirstStatement(p, method, own.Name.Name+" = "+name))
		}
		if new.Kind == ast.KeywordOnly && !slices.Contains(header, "*") {
			header = append(header, "*")
		}
		if own != nil && own.Default != nil {
			new.Default = p.File.Written(own.Default.Where())
		}
		header = append(header, strings.TrimSuffix(name+"="+new.Default, "="))
	}
	for _, call := range callsOfSuper(method) {
		passed := passedOn(p, call, change, renamed, added)
		if passed == nil {
			return nil
		}
		edits = append(edits, passed...)
	}
	return append(edits, inBrackets(p, bracketsOf(p, method), append(header, extras...)))
}

// passedOn rewrites a call of super in an override that has renamed some parameters, and added others.
func passedOn(p *check.Pass, call *ast.Call, change successors.Parameters, renamed map[string]string, added map[int]string) []edit.Edit {
	r, fits := rebind(p, call, change)
	if !fits || r.losesMeaning {
		return nil
	}
	for at, value := range r.values {
		if renamed[value] != "" {
			r.values[at] = renamed[value]
		}
	}
	for at, name := range added {
		if !r.gives(at, change.New[at]) {
			r.values[at] = name
		}
	}
	return r.edit(p, call, change.New)
}

// parameterSpan holds a parameter with its stars and its default.
func parameterSpan(p *check.Pass, parameter *ast.Arg) text.Span {
	span := parameter.Span
	span.Start = int32(len(bytes.TrimRight(p.File.Source()[:span.Start], "*")))
	if parameter.Default != nil {
		span.End = parameter.Default.Where().End
	}
	return span
}

// bracketsOf is the span of a method's parameters with the brackets around them.
func bracketsOf(p *check.Pass, method *ast.FunctionDef) text.Span {
	last, end := parameterSpan(p, method.Args[len(method.Args)-1]).End, method.Body[0].Where().Start
	if method.Returns != nil {
		end = method.Returns.Where().Start
	}
	for at := last; at < end; at++ {
		if p.File.Source()[at] == '#' {
			at = fix.LineEnd(p.File.Source(), at)
		} else if p.File.Source()[at] == ')' {
			return text.Span{Start: method.Name.Span.End, End: at + 1}
		}
	}
	return text.Span{Start: method.Name.Span.End, End: last}
}
