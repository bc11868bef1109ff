package method

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-returned-action",
	Severity: check.Error,
	Summary:  "An action that is written as a dict cannot be opened, or has a part that Odoo ignores.",
	Explanation: "Errors are: a `type` that is no model; a window action that a public method returns without " +
		"`res_model`, or with neither `views` nor `view_mode`; a `view_id` beside several view modes; and a view " +
		"type that no addon has.\n\n" +
		"Warnings are: a window action without `type`, which only closes the dialog; " +
		"a key that the action does not have, which Odoo logs; and what looks like a slip in `target`, or in a " +
		"`default_` key of the context.\n\n" +
		"The model and the domain are left to `unknown-model`, `unknown-field` and `invalid-search`, and the view " +
		"type `tree` to `dropped-syntax`.",
	Example: example(`    def action_open(self):
        return {"type": "ir.actions.act_windows", "res_model": "library.book", "view_mode": "form"}
`, `    def action_open(self):
        return {"type": "ir.actions.act_window", "res_model": "library.book", "view_mode": "form"}
`),
	Fix:    check.UnsafeFix,
	Python: []check.NodeHook{check.On(checkAction)},
})

const windowAction = "ir.actions.act_window"

func checkAction(p *check.Pass, action *ast.Dict) {
	kind, _ := ast.StringValue(action.Get("type"))
	if !p.Whole() || !strings.HasPrefix(kind, "ir.") && action.Get("res_model") == nil {
		return
	}
	isReturned, isFinal := isReturnedAction(p, action)
	if action.Get("type") == nil {
		if isFinal && (action.Get("view_mode") != nil || action.Get("views") != nil) && !hasSlipFor(action, "type") {
			p.Report(action.Keys[0].Where(), "an action without a type only closes the dialog").WarningIf(true).
				Remedy(`Add "type": "` + windowAction + `".`)
		}
		return
	}
	model := p.Schema().Model(kind)
	if !isReturned || !strings.HasPrefix(kind, "ir.") {
		return
	} else if model == nil {
		checkType(p, action.Get("type"), kind)
		return
	}
	checkKeys(p, action, model, isFinal)
	if kind == windowAction {
		checkViews(p, action, isFinal)
		checkTarget(p, action.Get("target"), model)
		checkDefaults(p, action)
	}
}

// isReturnedAction reports whether a dict is returned or kept in a variable, and so is no values for a record. It is
// final if a method that a button can call returns it as it is written.
func isReturnedAction(p *check.Pass, action *ast.Dict) (isReturned, isFinal bool) {
	ancestors := p.Ancestors()
	switch parent := ancestors[len(ancestors)-1].(type) {
	case *ast.Assign:
		name, isName := parent.Targets[0].(*ast.Name)
		return isName && !strings.Contains(name.ID, "val"), false
	case *ast.Return:
		for _, ancestor := range slices.Backward(ancestors) {
			if function, isFunction := ancestor.(*ast.FunctionDef); isFunction {
				name := function.Name.Name
				takesOnlySelf := len(function.Args) == 1 && function.Args[0].Name.Name == "self"
				isButton := takesOnlySelf && !strings.HasPrefix(name, "_")
				return !strings.Contains(name, "_val"), isButton && !slices.Contains(action.Keys, nil)
			}
		}
	}
	return false, false
}

// hasSlipFor reports whether a key is a misspelling of another.
func hasSlipFor(action *ast.Dict, key string) bool {
	return slices.ContainsFunc(action.Keys, func(written ast.Expr) bool {
		name, _ := ast.StringValue(written)
		return spelling.IsOneSlipFrom(name, key)
	})
}

func checkType(p *check.Pass, written ast.Expr, kind string) {
	if p.Everyone().Schema().Model(kind) != nil {
		return
	}
	p.Report(contentOf(written), "there is no type of action %s", kind).OnUse().
		Remedy("Use "+windowAction+"_close to do nothing.").
		Nearest(kind, fixable(p, written), func() []string {
			return slices.DeleteFunc(slices.Clone(p.Schema().Models()), func(name string) bool {
				return !strings.HasPrefix(name, "ir.actions.")
			})
		})
}

// checkKeys reports those that the action lacks, and those that it should not have.
func checkKeys(p *check.Pass, action *ast.Dict, model *orm.Model, isFinal bool) {
	var missing []string
	if isFinal && model.Name == windowAction {
		if action.Get("res_model") == nil {
			missing = append(missing, "res_model")
		}
		if action.Get("view_mode") == nil && action.Get("views") == nil {
			missing = append(missing, "view_mode")
		}
	}
	for _, key := range action.Keys {
		name, isString := ast.StringValue(key)
		isTakenOut := name == "view_type" && model.Name == windowAction && p.On(series.ViewTypeKey)
		if !isString || model.Field(name) != nil || isTakenOut || isReadable(p, model.Name, name) {
			continue
		}
		meant := slices.IndexFunc(missing, func(needed string) bool { return spelling.IsOneSlipFrom(name, needed) })
		known := func() []string {
			isFar := func(field string) bool { return !spelling.IsOneSlipFrom(name, field) || action.Get(field) != nil }
			return slices.DeleteFunc(slices.Collect(maps.Keys(model.Fields())), isFar)
		}
		if meant >= 0 {
			missing = slices.Delete(missing, meant, meant+1)
		} else if !isFinal {
			continue
		}
		p.Report(contentOf(key), "%s has no key %s", model.Name, name).WarningIf(meant < 0).OnUse().
			Remedy("Remove it, or pass it in the context or the params.").Nearest(name, fixable(p, key), known)
	}
	for _, key := range missing {
		p.Report(contentOf(action.Get("type")), "this action has no %s", key).OnUse().Remedy("Add it.")
	}
}

// isReadable reports whether any addon lets a type of action have a key that is no field.
func isReadable(p *check.Pass, kind, key string) bool {
	if readableKeys(p, p.Schema().Model(kind))[key] {
		return true
	}
	whole := p.Everyone().Schema().Model(kind)
	return whole == nil || whole.Field(key) != nil || readableKeys(p, whole)[key]
}

var readableKeys = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]bool {
	keys := map[string]bool{}
	for _, method := range model.Chain("_get_readable_fields") {
		for _, statement := range method.Function.Body(p.Open(method.Path).Source()) {
			for _, key := range ast.Strings(statement) {
				keys[key] = true
			}
		}
	}
	return keys
})

func checkViews(p *check.Pass, action *ast.Dict, isFinal bool) {
	views, _ := ast.Items(action.Get("views"))
	for _, view := range views {
		if pair, _ := ast.Items(view); len(pair) == 2 {
			checkViewTypes(p, pair[1])
		}
	}
	if action.Get("views") != nil {
		return
	}
	checkViewTypes(p, action.Get("view_mode"))
	modes, _ := ast.StringValue(action.Get("view_mode"))
	id, isAttribute := action.Get("view_id").(*ast.Attribute)
	if isAttribute && isFinal && strings.Contains(modes, ",") {
		p.Report(id.Span, "an action with a view_id can have only one view mode").OnUse().
			Remedy(`Write "views": [(view.id, "list"), (False, "form")] in the place of view_id.`)
	}
}

// checkViewTypes takes a string of them between commas.
func checkViewTypes(p *check.Pass, written ast.Expr) {
	modes, isString := ast.StringValue(written)
	views := p.Schema().Model("ir.ui.view")
	if !isString || views == nil || views.Field("type") == nil {
		return
	}
	whole, start := fixable(p, written), int32(0)
	for mode := range strings.SplitSeq(modes, ",") {
		at, place := whole, contentOf(written)
		if at.End > 0 {
			at.Start, at.End = whole.Start+start, whole.Start+start+int32(len(mode))
			place = at
		}
		start += int32(len(mode)) + 1
		if mode == "tree" || mode == "list" {
			continue
		} else if verdict := facts.JudgeChoice(p, views.Field("type"), mode); verdict.Fault == facts.Unknown {
			p.Report(place, "there is no view type %q", mode).OnUse().
				Remedy(verdict.Remedy()).Nearest(mode, at, func() []string { return verdict.Known })
		}
	}
}

// checkTarget reports only a slip, since the web client takes any other value for "current".
func checkTarget(p *check.Pass, written ast.Expr, model *orm.Model) {
	target, _ := ast.StringValue(written)
	if target == "" || model.Field("target") == nil {
		return
	}
	known, _ := model.Field("target").Keys()
	known = slices.DeleteFunc(known, func(meant string) bool {
		return meant != target && !spelling.IsOneSlipFrom(target, meant)
	})
	if len(known) > 0 && !slices.Contains(known, target) {
		p.Report(contentOf(written), "there is no target %q", target).WarningIf(true).
			Nearest(target, fixable(p, written), func() []string { return known })
	}
}

// checkDefaults reports only a slip, since a key may be meant for the code, or for a model that is opened from there.
func checkDefaults(p *check.Pass, action *ast.Dict) {
	name, _ := ast.StringValue(action.Get("res_model"))
	context, isDict := action.Get("context").(*ast.Dict)
	model := p.Schema().Model(name)
	if !isDict || model == nil {
		return
	}
	for _, key := range context.Keys {
		written, _ := ast.StringValue(key)
		field, isDefault := strings.CutPrefix(written, "default_")
		if !isDefault || model.Field(field) != nil || facts.IsObscure(p, model) {
			continue
		}
		var meant []string
		for known := range model.Fields() {
			if spelling.IsOneSlipFrom(field, known) {
				meant = append(meant, "default_"+known)
			}
		}
		if len(meant) > 0 && !isFieldAnywhere(p, field) {
			p.Report(contentOf(key), "%s has no field %s to take this default", name, field).WarningIf(true).
				Nearest(written, fixable(p, key), func() []string { return meant })
		}
	}
}

func isFieldAnywhere(p *check.Pass, field string) bool {
	registry := p.Registry()
	return slices.ContainsFunc(registry.Models(), func(model string) bool {
		for _, class := range registry.Classes(model) {
			if class.Field(field) != nil {
				return true
			}
		}
		return false
	})
}
