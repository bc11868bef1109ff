package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// This file ports the calls of methods whose parameters have changed.

// rebinding is the arguments of a call, put where the new parameters want them.
type rebinding struct {
	values  map[int]string // by the position of the new parameter
	inOrder int            // how many of the first are still given by position
	others  []string       // keywords that the earlier method did not name, as they are written
	dropped []string       // the parameters that are gone
	// hasMoved is set if the call as it is written would fail, or would mean something else.
	hasMoved bool
	// losesMeaning is set if a dropped argument has asked for something other than the default.
	losesMeaning bool
}

// rebind is false for a call that does not fit the old parameters, or that unpacks a list.
func rebind(p *check.Pass, call *ast.Call, change successors.Parameters) (r rebinding, fits bool) {
	r.values = map[int]string{}
	put := func(old int, value ast.Expr) (new int) {
		written := p.File.Written(value.Where())
		if new = change.Successor(old); new >= 0 {
			r.values[new] = written
			return new
		} else if change.Takes(ast.KwArg) {
			r.others = append(r.others, change.Old[old].Name+"="+written)
			return new
		}
		_, isConstant := value.(*ast.Constant)
		r.dropped, r.hasMoved = append(r.dropped, change.Old[old].Name), true
		r.losesMeaning = r.losesMeaning || isConstant && written != change.Old[old].Default && written != "None"
		return new
	}
	for old, argument := range call.Args {
		if _, unpacks := argument.(*ast.Starred); unpacks || old >= len(change.Old) || change.Old[old].Kind > ast.PositionalOnly {
			return r, false
		}
		if new := put(old, argument); new == old && r.inOrder == old && change.New[new].Kind <= ast.PositionalOnly {
			r.inOrder++
		} else if new >= 0 || !change.Takes(ast.VarArg) || old > r.inOrder {
			r.hasMoved = true // Of the arguments that now fall into *args, only the first has surely kept its place.
		}
	}
	for _, keyword := range call.Keywords {
		old := successors.PlaceOf(change.Old, keyword.Arg.Name)
		if 0 <= old && old < len(call.Args) {
			return r, false
		} else if old < 0 {
			r.others = append(r.others, p.File.Written(keyword.Span))
		} else if new := put(old, keyword.Value); new >= 0 && change.New[new].Name != keyword.Arg.Name {
			r.hasMoved = true
		}
	}
	return r, true
}

// gives reports whether the call has a value for a new parameter.
func (r rebinding) gives(at int, parameter successors.Parameter) bool {
	return r.values[at] != "" || slices.ContainsFunc(r.others, func(other string) bool { return strings.HasPrefix(other, parameter.Name+"=") })
}

// edit is nil if a required parameter has no value.
func (r rebinding) edit(p *check.Pass, call *ast.Call, new []successors.Parameter) []edit.Edit {
	var arguments []string
	for at, parameter := range new {
		switch value := r.values[at]; {
		case at < r.inOrder:
			arguments = append(arguments, value)
		case value != "":
			arguments = append(arguments, parameter.Name+"="+value)
		case parameter.Default == "" && parameter.Kind <= ast.KeywordOnly && !r.gives(at, parameter):
			return nil
		}
	}
	return []edit.Edit{inBrackets(p, text.Span{Start: call.Func.Where().End, End: call.Span.End}, append(arguments, r.others...))}
}

// portArguments is for a call on records of a known model. The ORM's own methods are the same on any.
func portArguments(p *check.Pass, call *ast.Call, method *ast.Attribute) {
	name := method.Attr
	if len(call.Args)+len(call.Keywords) == 0 || p.Project.Earlier == nil || !p.Whole() || hasOwnRewrite(p, call, name) {
		return
	}
	model := p.Schema().Model(modelAt(p, name.Span.End))
	if model == nil && slices.Contains([]string{"_search", "_name_search"}, name.Name) {
		model = p.Schema().Model("base")
	}
	if model == nil {
		return
	}
	change, hasChanged := facts.Finder(p).Parameters(model, name.Name)
	if !hasChanged || isSuper(method.Value) && awaitsNewParameters(p, name, change) {
		return
	}
	r, fits := rebind(p, call, change)
	// A call that has no value for a new parameter is reported by wrong-arguments, unless it has been ported already.
	if !fits || !r.hasMoved || r.edit(p, call, change.New) == nil {
		return
	}
	report := p.Report(name.Span, "this call of %s is for the parameters that it has had", name.Name).Remedy(facts.Finder(p).Signature(model, name.Name))
	if !r.losesMeaning || p.File.IsPortedTest {
		title := "Give the arguments by their new names"
		if len(r.dropped) > 0 {
			title = "Leave out " + strings.Join(r.dropped, " and ")
		}
		report.PortFix(title, r.edit(p, call, change.New)...)
	}
}

// hasOwnRewrite reports whether another rewrite has taken on the method of a call, or one of its keywords.
func hasOwnRewrite(p *check.Pass, call *ast.Call, method ast.Ident) bool {
	isTaken := func(keyword *ast.Keyword) bool { return isRewritten(p)[keyword.Arg.Span.End] }
	countsRecords := method.Name == "search" && keywordOf(call, "count") != nil // To leave that out would change the result.
	return isRewritten(p)[method.Span.End] || slices.ContainsFunc(call.Keywords, isTaken) || countsRecords ||
		hasNewMeaning(method.Name)
}

// hasNewMeaning is for the methods that have kept their names, and take and give other things.
func hasNewMeaning(method string) bool { return method == "_read_group" }
