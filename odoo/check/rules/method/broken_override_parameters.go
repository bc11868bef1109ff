package method

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// checkParameters reports whether the override can take what the hidden methods are given.
func checkParameters(p *check.Pass, o override) bool {
	first := o.hidden[len(o.hidden)-1]
	own, theirs := signatureOf(p, o.own), signatureOf(p, first)
	if own == nil || theirs == nil || own == theirs || own.covers(theirs) {
		return true
	} else if o.model.Kind == index.Abstract && first.Addon == "" {
		return true // it may be a mere holder of methods, on which the ORM calls nothing
	}
	// A model may give a method of another model that it copies a new meaning, along with its callers.
	isOfSameModel := first.Declared == nil || first.Declared.Model == o.model.Name
	reason := ""
	if theirs.required() > len(own.positional) && !own.takesMore && !own.takesOther && isOfSameModel {
		reason = "takes fewer arguments than the method that it overrides needs"
	} else if call := refusedCall(p, o, own, theirs); call != nil {
		reason = own.refuses(call).reason + " where the method that it overrides is called"
	}
	if reason == "" {
		return true
	}
	// A method that takes the name by accident may be on a model for which Odoo never makes that call.
	isMeant := o.own.CallsSuper(p.File.Source()) || slices.Contains([]string{"create", "write", "unlink"}, o.Name.Name)
	p.Report(o.Name.Span, "this override of %s %s", o.Name.Name, reason).WarningIf(!isMeant).OnUse().
		Remedy(withHistory(p, o.model, first))
	return false
}

// covers reports whether a signature takes every call that another takes.
func (s *signature) covers(other *signature) bool {
	if s.required() > other.required() || len(s.positional) < len(other.positional) && !s.takesMore {
		return false
	}
	names := s.whole.Keywords()
	isLacked := func(name string) bool { return !slices.Contains(names, name) }
	return s.takesOther || !slices.ContainsFunc(other.whole.Keywords(), isLacked)
}

// refusedCall finds a call on self, in the class that first defines a method, that the override cannot take.
func refusedCall(p *check.Pass, o override, own, theirs *signature) *ast.Call {
	first := o.hidden[len(o.hidden)-1]
	calls := callsOnSelf(p.Snapshot, first.Path)
	if calls == nil {
		return nil
	}
	for _, found := range (*calls)[o.Name.Name] {
		// A caller that is itself overridden may never run.
		callers := o.model.Chain(found.caller)
		isReplaced := slices.ContainsFunc(callers, func(caller orm.Method) bool {
			return caller.Addon == p.Addon.Name && !caller.CallsSuper(p.Open(caller.Path).Source())
		})
		if found.class == first.Class.Name && !isReplaced && theirs.refuses(found.Call).reason == "" &&
			own.refuses(found.Call).reason != "" {
			return found.Call
		}
	}
	return nil
}

// selfCall is a call of a method on self. It has the number and the keywords of the arguments, and not their values.
type selfCall struct {
	*ast.Call
	class, caller string
}

// callsOnSelf holds those in the methods of a file, by the name of the callee.
var callsOnSelf = index.Derived(func(src []byte) *map[string][]selfCall {
	calls := map[string][]selfCall{}
	module, _ := python.Parse(src)
	for _, statement := range module.Body {
		class, isClass := statement.(*ast.ClassDef)
		for i := 0; isClass && i < len(class.Body); i++ {
			if method, isMethod := class.Body[i].(*ast.FunctionDef); isMethod {
				facts.WalkOwn(method, func(node ast.Node) {
					if call, isCall := node.(*ast.Call); isCall && isOnSelf(call) {
						name := facts.CalleeName(call)
						calls[name] = append(calls[name], selfCall{outlineOf(call), class.Name.Name, method.Name.Name})
					}
				})
			}
		}
	}
	return &calls
})

func isOnSelf(call *ast.Call) bool {
	callee, isMethod := call.Func.(*ast.Attribute)
	if !isMethod {
		return false
	} else if inner, isCall := callee.Value.(*ast.Call); isCall {
		keepsRecords := slices.Contains([]string{"sudo", "with_context", "with_user"}, facts.CalleeName(inner))
		return keepsRecords && isOnSelf(inner)
	}
	holder, isName := callee.Value.(*ast.Name)
	return isName && holder.ID == "self"
}

// outlineOf leaves out the values of a call's arguments, which would keep the whole tree in memory.
func outlineOf(call *ast.Call) *ast.Call {
	outline := &ast.Call{Args: make([]ast.Expr, len(call.Args))}
	for i, argument := range call.Args {
		if _, isStarred := argument.(*ast.Starred); isStarred {
			outline.Args[i] = &ast.Starred{}
		}
	}
	for _, keyword := range call.Keywords {
		outline.Keywords = append(outline.Keywords, &ast.Keyword{Arg: keyword.Arg})
	}
	return outline
}
