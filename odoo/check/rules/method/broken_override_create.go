package method

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

const useCreateMulti = "Decorate it with @api.model_create_multi, and loop over the list of dicts that it gets."

func checkCreate(p *check.Pass, o override) {
	if len(o.Args) < 2 || o.Args[1].Kind > ast.PositionalOnly || slices.ContainsFunc(o.Decorators, isOwnDecorator) {
		return
	}
	has := func(name string) bool {
		isIt := func(decorator ast.Expr) bool { return ast.LastName(decorator) == name }
		return slices.ContainsFunc(o.Decorators, isIt)
	}
	values := o.Args[1].Name.Name
	switch {
	case has("model_create_multi") || has("model") && p.On(series.ModelCreateTakesList):
		checkTakenForDict(p, o, values)
	case has("model") || has("model_create_single"):
		if checkTakenForList(p, o, values) && p.On(series.SingleCreateIsLogged) {
			p.Report(o.Name.Span, "Odoo logs that this create takes one record at a time").WarningIf(true).
				Remedy(useCreateMulti)
		}
	case isTakenAsItComes(o.FunctionDef, values) && (dictUse(o.Body, values) != nil || loopOverDicts(o, values) != nil):
		p.Report(o.Name.Span, "without a decorator, create gets a dict from some callers and a list from others").
			WarningIf(true).Remedy(useCreateMulti)
	}
}

func checkTakenForDict(p *check.Pass, o override, values string) {
	if !isTakenAsItComes(o.FunctionDef, values) {
		return
	}
	const remedy = "Loop over the list, and use each of its dicts."
	if use := dictUse(o.Body, values); use != nil {
		_, onlyAsks := use.(*ast.Compare)
		failing(p, use.Where(), "%s is a list of dicts here, and is used as one dict", values).
			WarningIf(onlyAsks).Remedy(remedy)
	}
}

// checkTakenForList reports whether nothing is wrong.
func checkTakenForList(p *check.Pass, o override, values string) bool {
	loop := loopOverDicts(o, values)
	if loop == nil || !isTakenAsItComes(o.FunctionDef, values) {
		return true
	}
	failing(p, loop.Iter.Where(), "%s is one dict here, and is used as a list of dicts", values).
		Remedy("Decorate the method with @api.model_create_multi.")
	return false
}

// isTakenAsItComes reports whether a function neither assigns to a parameter nor asks for its type.
func isTakenAsItComes(function *ast.FunctionDef, parameter string) bool {
	asItComes := true
	isBoundBy := func(target ast.Expr) bool {
		_, isEntry := target.(*ast.Subscript)
		return !isEntry && facts.NamesAny(target, parameter)
	}
	facts.WalkOwn(function, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Assign:
			asItComes = asItComes && !slices.ContainsFunc(n.Targets, isBoundBy)
		case *ast.For:
			asItComes = asItComes && !isBoundBy(n.Target)
		case *ast.Generator:
			asItComes = asItComes && !isBoundBy(n.Target)
		case *ast.Call:
			if callee := facts.CalleeName(n); callee == "isinstance" || callee == "type" {
				asItComes = asItComes && !facts.NamesAny(n, parameter)
			}
		}
	})
	return asItComes
}

// dictUse finds where statements first use a variable as a dict. A test with "in" does not fail on anything else: it is
// false, and may keep the later uses from being reached.
func dictUse(statements []ast.Stmt, variable string) (use ast.Expr) {
	isIt := func(e ast.Expr) bool {
		name, isName := e.(*ast.Name)
		return isName && name.ID == variable
	}
	facts.WalkOwn(&ast.FunctionDef{Body: statements}, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Attribute:
			ofDicts := []string{"get", "update", "items", "keys", "values", "setdefault"}
			if use == nil && isIt(n.Value) && slices.Contains(ofDicts, n.Attr.Name) {
				use = n
			}
		case *ast.Subscript:
			if _, isKey := ast.StringValue(n.Slice); use == nil && isKey && isIt(n.Value) {
				use = n
			}
		case *ast.Compare:
			_, isKey := ast.StringValue(n.Left)
			if use == nil && isKey && len(n.Comparators) == 1 && isIt(n.Comparators[0]) {
				use = n
			}
		}
	})
	return use
}

// loopOverDicts finds a loop over a variable whose items are used as dicts.
func loopOverDicts(o override, variable string) (found *ast.For) {
	for _, statement := range o.Body {
		loop, isLoop := statement.(*ast.For)
		if !isLoop {
			continue
		}
		over, isName := loop.Iter.(*ast.Name)
		item, isPlain := loop.Target.(*ast.Name)
		if isName && isPlain && over.ID == variable {
			use := dictUse(loop.Body, item.ID)
			if _, onlyAsks := use.(*ast.Compare); use != nil && !onlyAsks {
				return loop
			}
		}
	}
	return nil
}
