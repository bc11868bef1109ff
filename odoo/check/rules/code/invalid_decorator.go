package code

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-decorator",
	Severity: check.Error,
	Summary:  "A decorator is written in a way that cannot work.",
	Explanation: "`api.depends`, `api.constrains`, `api.onchange`, `http.route` and their kin need brackets: without " +
		"them the method is lost. They take each name as an argument of its own, and no list; " +
		"`api.depends` refuses `id`. `api.model` and its kin take no arguments, and `api.autovacuum` is only " +
		"for private methods. A module or a literal is no decorator.\n\n" +
		"One of Odoo's decorators without its `@` does nothing, which is a warning.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import api, models


class Book(models.Model):
    _inherit = "library.book"

    @api.constrains(["isbn"])
    def _check_isbn(self):
        pass
`,
		Good: `from odoo import api, models


class Book(models.Model):
    _inherit = "library.book"

    @api.constrains("isbn")
    def _check_isbn(self):
        pass
`,
	},
	Fix:    check.SafeAndUnsafeFix,
	Python: []check.NodeHook{check.On(checkDecorators), check.On(checkMissingAt)},
})

var (
	// takeNames are the decorators whose arguments are names.
	takeNames = []string{"depends", "depends_context", "constrains", "onchange"}
	// needBrackets are those that Odoo's signatures would let pass without brackets.
	needBrackets = append([]string{"route", "returns", "ormcache"}, takeNames...)
)

func checkDecorators(p *check.Pass, function *ast.FunctionDef) {
	file := facts.PythonFile(p)
	if file == nil {
		return
	}
	for _, decorator := range function.Decorators {
		if call, isCall := decorator.(*ast.Call); isCall {
			value, _ := file.Evaluate(call.Func)
			checkDecoratorArguments(p, call, value)
		} else {
			value, _ := file.Evaluate(decorator)
			checkBareDecorator(p, function, decorator, value)
		}
	}
}

// isInFunction is for a Python hook. It reports whether its node is within a def.
func isInFunction(p *check.Pass) bool {
	return slices.ContainsFunc(p.Ancestors(), func(node ast.Node) bool {
		_, isFunction := node.(*ast.FunctionDef)
		return isFunction
	})
}

func checkBareDecorator(p *check.Pass, function *ast.FunctionDef, decorator ast.Expr, value pymodules.Value) {
	at, name, method := decorator.Where(), value.OdooName(), function.Name.Name
	signature, hasSignature := value.Signature()
	refusal, _ := signature.Refusal(1, nil)
	switch {
	case kindOf(value) != "":
		p.Report(at, "%s is no decorator", kindOf(value)).OnUseIf(isInFunction(p)).
			Remedy("Name a function, such as api.model.")
	case hasSignature && refusal != "" && value.In.Origin < pymodules.OfPython:
		p.Report(at, "%s %s", ast.LastName(decorator), refusal).OnUseIf(isInFunction(p)).
			Remedy("Call it in brackets, with its arguments. " + parametersOf(signature))
	case slices.Contains(needBrackets, name):
		// Nothing calls a constraint or an onchange that has lost its mark.
		p.Report(at, "without brackets, %s takes %s for its argument, and the method is lost", name, method).
			OnUse().WarningIf(name == "constrains" || name == "onchange").
			Remedy("Add the brackets, with the decorator's arguments.")
	case name == "autovacuum" && !strings.HasPrefix(method, "_"):
		p.Report(at, "Odoo refuses autovacuum on the public method %s", method).
			Remedy("Start the method's name with an underscore.")
	}
}

func checkDecoratorArguments(p *check.Pass, call *ast.Call, value pymodules.Value) {
	name := value.OdooName()
	if isBareDecorator(value) && len(call.Args) == 1 && kindOf(pymodules.Value{Node: call.Args[0]}) != "" {
		p.Report(call.Args[0].Where(), "%s takes no arguments", name).Remedy("Remove the brackets.").
			UnsafeFix("Remove the brackets", fix.Remove(call.Func.Where().End, call.Span.End))
	}
	if !slices.Contains(takeNames, name) {
		return
	}
	for _, argument := range call.Args {
		if path, isString := ast.StringValue(argument); isString {
			if name == "depends" && slices.Contains(strings.Split(path, "."), "id") {
				p.Report(argument.Where(), "Odoo refuses a dependency on id").
					Remedy("Depend on the field that leads to the record, or on nothing.")
			}
		} else if kind := kindOf(pymodules.Value{Node: argument}); kind != "" {
			reportNoName(p, name, argument, kind)
		}
	}
}

func reportNoName(p *check.Pass, decorator string, argument ast.Expr, kind string) {
	at := argument.Where()
	_, isTuple := argument.(*ast.Tuple)
	// Only depends looks at its arguments at once. The others use them as keys, which a tuple can be.
	report := p.Report(at, "%s takes names as strings, and gets %s", decorator, kind).
		OnUseIf(decorator != "depends").WarningIf(decorator != "depends" && (isTuple || kind == "a constant")).
		Remedy("Give each name as an argument of its own.")
	if elements, _ := ast.Items(argument); len(elements) > 0 {
		report.SafeFix("Remove the inner brackets", fix.Remove(at.Start, elements[0].Where().Start),
			fix.Remove(elements[len(elements)-1].Where().End, at.End))
	}
}

func checkMissingAt(p *check.Pass, class *ast.ClassDef) {
	file := facts.PythonFile(p)
	for i := 1; i < len(class.Body) && file != nil; i++ {
		statement, isExpression := class.Body[i-1].(*ast.ExprStmt)
		if _, isMethod := class.Body[i].(*ast.FunctionDef); !isExpression || !isMethod {
			continue
		}
		named := statement.Value
		if call, isCall := named.(*ast.Call); isCall {
			named = call.Func
		}
		if value, _ := file.Evaluate(named); isBareDecorator(value) || slices.Contains(needBrackets, value.OdooName()) {
			p.Report(named.Where(), "%s does nothing without its @", value.OdooName()).WarningIf(true).
				Remedy("Put an @ before it.").UnsafeFix("Add the @", fix.Insert(statement.Span.Start, "@"))
		}
	}
}
