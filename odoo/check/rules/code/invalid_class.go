package code

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-class",
	Severity: check.Error,
	Summary:  "Python refuses the bases of a class, or Odoo does not take it for a model.",
	Explanation: "A base must be a class, may be named only once, and must come before its own bases. A class with " +
		"`_name` or `_inherit` and without a base, such as `models.Model`, is ignored by Odoo. That " +
		"is a warning, unless other code names the class, which may then be a base of a model. From Odoo 15 it " +
		"is an error if the class has fields.\n\n" +
		"`super(Other, self)` fails if `Other` is a class of an unrelated model, as after copying a method.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import models


class Book(models):
    _inherit = "library.book"
`,
		Good: `from odoo import models


class Book(models.Model):
    _inherit = "library.book"
`,
	},
	Fix:    check.UnsafeFix,
	Python: []check.NodeHook{check.On(checkBases), check.On(checkSuper)},
})

func checkBases(p *check.Pass, class *ast.ClassDef) {
	file := facts.PythonFile(p)
	if file == nil {
		return
	}
	var earlier []pymodules.Value
	const maxBases = 50
	for _, written := range class.Bases[:min(len(class.Bases), maxBases)] {
		base, _ := file.Evaluate(written)
		if fault, remedy := faultOfBase(file, written, base, earlier); fault != "" {
			p.Report(written.Where(), "%s", fault).OnUseIf(isInFunction(p)).Remedy(remedy)
			return
		}
		earlier = append(earlier, base)
	}
	checkIsModel(p, file, class)
}

func faultOfBase(file *pymodules.File, written ast.Expr, base pymodules.Value, earlier []pymodules.Value) (
	fault, remedy string,
) {
	name := ast.LastName(written)
	if call, isCall := written.(*ast.Call); isCall {
		if callee, _ := file.Evaluate(call.Func); callee.DerivesFrom("BaseModel") {
			return "the base is called", "Remove the brackets."
		}
	}
	switch {
	case kindOf(base) != "":
		return "the base is " + kindOf(base) + ", and no class", "Name a class, such as models.Model."
	case base.Function() != nil && len(base.Function().Decorators) == 0 && base.In.Origin < pymodules.OfPython:
		return "the base " + name + " is a function, and no class", "Name a class, such as models.Model."
	case slices.ContainsFunc(earlier, base.Same):
		return "the base " + name + " is named twice", "Remove one."
	case len(earlier) == 0:
		return "", ""
	}
	ancestors, _ := base.Ancestors()
	for _, other := range earlier {
		if slices.ContainsFunc(ancestors, other.Same) {
			return "Python cannot order the bases, since " + name + " derives from " + nameOf(other) +
				" and comes after it", "Put " + name + " first, or remove the other."
		}
	}
	return "", ""
}

func checkIsModel(p *check.Pass, file *pymodules.File, class *ast.ClassDef) {
	body := file.Names.Class(class)
	if body == nil || p.IsModel(class) || len(class.Decorators) > 0 || isInFunction(p) {
		return
	}
	namesAModel := slices.ContainsFunc(slices.Concat(body.Bindings("_name"), body.Bindings("_inherit")), isLiteral)
	hasFields := p.On(series.FieldsKnowTheirClass) && definesField(file, class)
	if !namesAModel && !hasFields {
		return
	}
	// With a base of its own, it may belong to a framework that uses the same attributes, as components do.
	hasBase := slices.ContainsFunc(class.Bases, func(base ast.Expr) bool { return ast.LastName(base) != "object" })
	if hasBase || len(class.Keywords) > 0 || !hasFields && facts.IsNamedElsewhere(p, class) {
		return
	}
	outcome := "ignores it"
	if hasFields {
		outcome = "refuses its fields"
	}
	report := p.Report(class.Name.Span, "%s does not derive from a class of odoo.models, so Odoo %s",
		class.Name.Name, outcome).WarningIf(!hasFields).
		Remedy("Give it the base models.Model, or another kind of model.")
	if rest := p.File.Source()[class.Name.Span.End:]; rest[0] == ':' && file.Names.Module.Bindings("models") != nil {
		report.UnsafeFix("Derive it from models.Model", fix.Insert(class.Name.Span.End, "(models.Model)"))
	}
}

func definesField(file *pymodules.File, class *ast.ClassDef) bool {
	for _, statement := range class.Body {
		if assignment, ok := statement.(*ast.Assign); ok {
			if call, isCall := assignment.Value.(*ast.Call); isCall {
				if callee, _ := file.Evaluate(call.Func); callee.OdooName() != "" && callee.DerivesFrom("Field") {
					return true
				}
			}
		}
	}
	return false
}

func isLiteral(binding *names.Binding) bool { return kindOf(pymodules.Value{Node: binding.Node}) != "" }

// checkSuper relies on this: the class of a record derives from the classes of its model and of that model's parents.
func checkSuper(p *check.Pass, call *ast.Call) {
	callee, isName := call.Func.(*ast.Name)
	if !isName || callee.ID != "super" || len(call.Args) != 2 || ast.LastName(call.Args[1]) != "self" {
		return
	}
	file := facts.PythonFile(p)
	if file == nil || len(p.Ancestors()) < 3 || !p.Whole() {
		return
	}
	around, inClass := p.Ancestors()[1].(*ast.ClassDef)
	named, _ := file.Evaluate(call.Args[0])
	if !inClass || named.Class() == nil || named.Class() == around || named.In.Module != file.Module {
		return
	}
	own, other := modelsOfClasses(p)[around.Name.Span], modelsOfClasses(p)[named.Class().Name.Span]
	model := p.Schema().Model(own)
	isOther := func(part index.Part) bool { return part.Class.Model == other }
	ancestors, _ := pymodules.Value{Node: around, In: *file}.Ancestors()
	// An abstract model's method may run on records of any model that inherits it.
	if model == nil || model.Kind == index.Abstract || other == "" || other == "base" || facts.IsObscure(p, model) ||
		slices.ContainsFunc(p.Schema().Parts(own), isOther) || slices.ContainsFunc(ancestors, named.Same) {
		return
	}
	p.Report(call.Args[0].Where(), "%s is here a class of %s, but self is a record of %s", nameOf(named), other, own).
		OnUse().Remedy("Write super() without arguments.").
		UnsafeFix("Write super()", fix.Replace(call.Span, "super()"))
}

// modelsOfClasses gives the model of each class in the file, by the span of its name.
var modelsOfClasses = check.PerFile(func(p *check.Pass) map[text.Span]string {
	models := map[text.Span]string{}
	for _, class := range p.Code(p.Addon).Classes {
		if class.Path == p.File.Path {
			models[class.NameSpan] = class.Model
		}
	}
	return models
})
