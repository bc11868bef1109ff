package model

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-compute",
	Severity: check.Error,
	Summary:  "A method that Odoo calls for a field has the wrong parameters, or never assigns the field.",
	Explanation: "Odoo calls the methods of `compute` and `inverse`, and those with `@api.constrains` or " +
		"`@api.onchange`, with nothing but the records. That of `search` also gets an operator and a value.\n\n" +
		"A read-only field that is not stored fails when it is read, unless its method assigns it. A stored " +
		"one just stays empty, which is a warning. A method is judged only if it is the field's only one, " +
		"is in the field's class, and hands its records to no other code.\n\n" +
		"Two slips fail only for some records, and are warnings: such a field is assigned only under an `if` " +
		"without `else`; or, in its loop over `self`, a compute method or a constraint reads a field of `self`, " +
		"which gives \"Expected singleton\".",
	Example: check.Example{
		File: "models/extension.py",
		Bad: bookWith("fields, models", `    late = fields.Boolean(compute="_compute_late")

    def _compute_late(self):
        return False`),
		Good: bookWith("fields, models", `    late = fields.Boolean(compute="_compute_late")

    def _compute_late(self):
        self.late = False`),
	},
	Fix:   check.UnsafeFix,
	Class: checkTriggeredMethods,
	Field: checkFieldMethods,
})

func checkTriggeredMethods(p *check.Pass, class *check.Class) {
	for _, declared := range class.Methods {
		at := slices.IndexFunc(declared.Decorators, isTrigger)
		if at < 0 {
			continue
		}
		method := methodsIn(p, class.Node)[declared.Name]
		if method != nil && declared.Decorators[at].Text == "api.constrains" {
			checkSelfInLoop(p, class.Joined, method)
		}
		if method != nil && len(method.Args) > 0 && keepsParameters(method) && !takes(method.Args, 1) {
			p.Report(method.Name.Span, "Odoo calls a method with @%s with nothing but its records",
				declared.Decorators[at].Text).
				OnUse().Remedy("Give it the one parameter self.")
		}
	}
}

func isTrigger(decorator python.Value) bool {
	return decorator.Kind == python.Call && len(decorator.Items) > 0 &&
		(decorator.Text == "api.constrains" || decorator.Text == "api.onchange")
}

func checkFieldMethods(p *check.Pass, field *check.Field) {
	if !isFinal(p, field) || field.Joined.IsGiven("related") {
		return
	}
	model := field.Class.Joined
	for _, option := range []string{"compute", "inverse", "search"} {
		name := field.Argument(option)
		if name.AsString() == "" {
			continue
		}
		isOnUse := func() bool { return option != "compute" || !facts.FillsRows(p, field.Joined) }
		wanted, parameters := 1, "self"
		if option == "search" {
			wanted, parameters = 3, "self, operator, value"
		}
		switch method := ownMethod(p, field, name.Text); {
		case model.Field(name.Text) != nil && model.Chain(name.Text) == nil:
			p.Report(name.Span, "%s is a field, and %s needs a method", name.Text, option).OnUseIf(isOnUse()).
				Remedy("Name a method. To copy a field, use related.")
		case method == nil || len(method.Args) == 0: // a method without self is a problem of its own
		case !takes(method.Args, wanted):
			if p.First(option + " " + field.Class.Name + "." + name.Text) {
				p.Report(method.Name.Span, "as the %s method of %s, this must take (%s)", option, field.Name,
					parameters).
					OnUseIf(isOnUse()).Remedy("Give it just those parameters.")
			}
		case option == "compute":
			checkAssigned(p, field, method)
			checkSelfInLoop(p, model, method)
		}
	}
}

// ownMethod is nil unless the method that Odoo calls by a name is in the field's class, as it is written there.
func ownMethod(p *check.Pass, field *check.Field, name string) *ast.FunctionDef {
	method, chain := methodsIn(p, field.Class.Node)[name], field.Class.Joined.Chain(name)
	if method == nil || len(chain) == 0 || chain[0].Declared != field.Class.Class || !keepsParameters(method) {
		return nil
	}
	return method
}

// isComputedOnly reports whether nothing but its compute method gives a field its value.
func isComputedOnly(field *orm.Field) bool {
	readonly := field.Attribute("readonly").Kind
	return readonly == python.True || readonly == python.Absent && !field.IsGiven("inverse")
}

func checkAssigned(p *check.Pass, field *check.Field, method *ast.FunctionDef) {
	model := field.Class.Joined
	stored, known := field.Joined.Stored()
	if !known || model.Kind == index.Abstract || !isComputedOnly(field.Joined) || field.Name == "display_name" {
		return
	}
	effects := effectsOf(p, methodOf{model, method})
	if !stored && !effects.unknown && effects.targets[field.Name] {
		checkEveryRecord(p, field, method)
	}
	// A stored field's method may be empty, for other addons to fill.
	if effects.unknown || effects.targets[field.Name] || stored && len(effects.targets) == 0 || effects.missesField {
		return
	}
	p.Report(field.Argument("compute").Span, "%s never assigns %s", method.Name.Name, field.Name).OnUse().
		WarningIf(stored).Remedy("Assign the field for each record of self.")
}

type methodOf struct {
	model    *orm.Model
	function *ast.FunctionDef
}

// effects is what a method may assign.
type effects struct {
	// targets holds the attributes and the keys that it assigns.
	targets map[string]bool
	// unknown is set if it may assign anything, itself or through other code.
	unknown bool
	// missesField is set if it assigns a name that is no field of the model, which is the likelier problem.
	missesField bool
}

// harmless are the functions that get records and assign nothing to them.
var harmless = []string{"len", "bool", "sum", "any", "all", "min", "max", "sorted", "zip", "enumerate", "str", "list"}

var effectsOf = check.PerKey(func(_ *check.Pass, method methodOf) effects {
	found := effects{targets: map[string]bool{}}
	var noteTarget func(ast.Expr)
	noteTarget = func(target ast.Expr) {
		switch target := target.(type) {
		case *ast.Attribute:
			found.targets[target.Attr.Name] = true
			found.missesField = found.missesField || method.model.Field(target.Attr.Name) == nil
		case *ast.Subscript:
			key, isWritten := ast.StringValue(target.Slice)
			found.targets[key], found.unknown = true, found.unknown || !isWritten
		}
		items, _ := ast.Items(target)
		for _, item := range items {
			noteTarget(item)
		}
	}
	for _, statement := range method.function.Body {
		ast.Walk(statement, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Assign:
				for _, target := range node.Targets {
					noteTarget(target)
				}
			case *ast.AugAssign:
				noteTarget(node.Target)
			case *ast.AnnAssign:
				noteTarget(node.Target)
			case *ast.Call:
				found.unknown = found.unknown || mayAssign(method.model, node)
			case *ast.Raise, *ast.BadStmt, *ast.BadExpr:
				found.unknown = true
			}
			return !found.unknown
		})
	}
	return found
})

// mayAssign is false for a call of one of Odoo's own methods that only read, and for one that gets no variable.
func mayAssign(model *orm.Model, call *ast.Call) bool {
	name := ast.LastName(call.Func)
	if slices.Contains([]string{"", "super", "update", "write", "setattr", "getattr", "set", "insert_missing"}, name) {
		return true
	}
	if _, isMember := call.Func.(*ast.Attribute); isMember {
		return name[0] == '_' && name != "_read_group" || isOverridden(model, name) && !slices.Contains(readers, name)
	}
	isVariable := func(argument ast.Expr) bool {
		_, isName := argument.(*ast.Name)
		return isName
	}
	return !slices.Contains(harmless, name) && (slices.ContainsFunc(call.Args, isVariable) || len(call.Args) == 0)
}

var readers = []string{"search", "search_count", "read_group", "_read_group", "browse", "sudo", "mapped", "filtered"}
