package method

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-override",
	Severity: check.Error,
	Summary:  "A method overrides another in a way that its callers cannot work with.",
	Explanation: "It is an error if an override of `create`, `copy`, `default_get`, `search`, `read` or " +
		"another method whose result Odoo needs returns nothing; if its parameters cannot take what the overridden method " +
		"needs, or what the code beside that method passes; if a method lacks `self`; and if `create` takes " +
		"the list of `@api.model_create_multi` for a dict, or the reverse. From Odoo 19, `@api.model` gives " +
		"`create` a list too.\n\n" +
		"It is a warning if an override of a method named `_prepare_…` or `_get_…` drops the result; if a " +
		"method with other parameters does not call `super()`, and so may have the name by accident; if `create` " +
		"has no decorator; and from Odoo 16 to 18, which log it, if `create` takes one dict at a time.\n\n" +
		"The fix returns the result of `super()`.",
	Example: example(`    @api.model_create_multi
    def create(self, vals_list):
        super().create(vals_list)
`, `    @api.model_create_multi
    def create(self, vals_list):
        return super().create(vals_list)
`),
	Fix:   check.UnsafeFix,
	Class: checkOverrides,
})

// override is a method with the definitions that it hides, the nearest first.
type override struct {
	*ast.FunctionDef
	model  *orm.Model
	own    orm.Method
	hidden []orm.Method
}

func checkOverrides(p *check.Pass, class *check.Class) {
	if class.Node == nil {
		return
	}
	for _, statement := range class.Node.Body {
		function, isFunction := statement.(*ast.FunctionDef)
		if !isFunction || len(function.Body) == 0 || len(p.File.SyntaxErrors()) > 0 {
			continue
		}
		if len(function.Args) == 0 && !slices.ContainsFunc(function.Decorators, isOwnDecorator) {
			failing(p, function.Name.Span, "the method %s has no parameter for self", function.Name.Name).
				WarningIf(isCalledInClassBody(class.Node, function)).Remedy("Add self.")
			continue
		}
		chain := class.Joined.Chain(function.Name.Name)
		at := slices.IndexFunc(chain, func(method orm.Method) bool {
			return method.Class == class.Class.Class && method.Function.NameSpan == function.Name.Span
		})
		if at < 0 || at == len(chain)-1 {
			continue
		}
		o := override{function, class.Joined, chain[at], chain[at+1:]}
		checkResult(p, o)
		if checkParameters(p, o) && function.Name.Name == "create" {
			checkCreate(p, o)
		}
	}
}

// isOwnDecorator is for any but those of api, since it may change what a function takes.
func isOwnDecorator(decorator ast.Expr) bool { return facts.MemberOf("api", decorator) == nil }

// isCalledInClassBody is for a function that the class uses while it is being built, as for a default.
func isCalledInClassBody(class *ast.ClassDef, function *ast.FunctionDef) bool {
	return slices.ContainsFunc(class.Body, func(statement ast.Stmt) bool {
		_, isAssignment := statement.(*ast.Assign)
		return isAssignment && facts.NamesAny(statement, function.Name.Name)
	})
}

// resultsNeeded are the methods of every model whose result the ORM or the web client goes on with.
var resultsNeeded = strings.Fields(`create copy copy_data default_get new browse exists search _search search_count
	search_read search_fetch read web_read web_search_read read_group _read_group name_get name_search _name_search
	name_create _search_display_name fields_get fields_view_get _fields_view_get get_view _get_view get_views
	load_views onchange load export_data _where_calc _load_records`)

func checkResult(p *check.Pass, o override) {
	name := o.Name.Name
	isNeeded := slices.Contains(resultsNeeded, name)
	if !isNeeded && !strings.HasPrefix(name, "_prepare_") && !strings.HasPrefix(name, "_get_") {
		return
	}
	returns, yields := false, false
	var superCall *ast.Call
	facts.WalkOwn(o.FunctionDef, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Return:
			returns = returns || n.Value != nil
		case *ast.Yield:
			yields = true
		case *ast.Call:
			if isSuperCall(n, name) {
				superCall = n
			}
		}
	})
	last := o.Body[len(o.Body)-1]
	if yields || returns && !(isNeeded && runsOn(last)) || superCall == nil && !runsOn(last) {
		return
	}
	_, raises := last.(*ast.Raise)
	if raises || !isNeeded && (superCall == nil || !endsWithResult(p, o.hidden)) {
		return
	}
	report := p.Report(o.Name.Span, "this override of %s ends without a result, which its callers need", name).
		WarningIf(!isNeeded).OnUseIf(name != "create" || !facts.RunsAtInstall(p, o.Name.Span)).
		Remedy("Return what super() gives.")
	offerReturn(p, report, o, superCall)
}

func isSuperCall(call *ast.Call, name string) bool {
	callee, isMethod := call.Func.(*ast.Attribute)
	return isMethod && callee.Attr.Name == name && facts.NamesAny(callee.Value, "super")
}

// runsOn reports whether a function that ends with a statement can surely get past it.
func runsOn(last ast.Stmt) bool {
	switch s := last.(type) {
	case *ast.Assign, *ast.AugAssign, *ast.Pass:
		return true
	case *ast.ExprStmt:
		// A method that is named for it may always raise.
		call, isCall := s.Value.(*ast.Call)
		return !isCall || !strings.Contains(facts.CalleeName(call), "raise")
	case *ast.Return:
		return s.Value == nil
	case *ast.For:
		returns := false
		facts.WalkOwn(&ast.FunctionDef{Body: []ast.Stmt{s}}, func(node ast.Node) {
			_, isReturn := node.(*ast.Return)
			returns = returns || isReturn
		})
		return !returns
	}
	return false
}

// endsWithResult reports whether the earliest of some definitions ends by returning a dict, a list or a variable.
func endsWithResult(p *check.Pass, definitions []orm.Method) bool {
	first := definitions[len(definitions)-1]
	body := first.Function.Body(p.Open(first.Path).Source())
	if len(body) == 0 {
		return false
	}
	if last, returns := body[len(body)-1].(*ast.Return); returns {
		switch last.Value.(type) {
		case *ast.Dict, *ast.List, *ast.Name:
			return true
		}
	}
	return false
}

// offerReturn knows a call of super() that ends the function, and one whose result is kept in a variable.
func offerReturn(p *check.Pass, report *check.Report, o override, superCall *ast.Call) {
	src, last := p.File.Source(), o.Body[len(o.Body)-1]
	if statement, isExpression := last.(*ast.ExprStmt); isExpression && statement.Value == superCall {
		report.UnsafeFix("Return the result", fix.Insert(last.Where().Start, "return "))
		return
	}
	for _, statement := range o.Body {
		assignment, isAssignment := statement.(*ast.Assign)
		if !isAssignment || assignment.Value != superCall || !fix.StartsLine(src, assignment.Span.Start) {
			continue
		}
		result, isName := assignment.Targets[0].(*ast.Name)
		if _, returns := last.(*ast.Return); isName && !returns {
			end := fix.LineEnd(src, last.Where().End)
			lineBreak := string(src[end:fix.NextLine(src, end)])
			if lineBreak == "" {
				lineBreak = "\n"
			}
			line := lineBreak + fix.Indentation(src, assignment.Span.Start) + "return " + result.ID
			report.UnsafeFix("Return "+result.ID, fix.Insert(end, line))
		}
	}
}
