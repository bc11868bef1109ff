package view

import (
	"maps"
	"slices"
	"sort"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// judgeMember gives the verdict on a field or a method that is not among the file's references.
func judgeMember(p *check.Pass, kind refs.Kind, model *orm.Model, name string) facts.Verdict {
	if name == "" {
		return facts.Verdict{Fault: facts.Unknown, Model: model}
	}
	ref := &refs.Reference{Kind: kind, Use: refs.View, Name: name, Owner: refs.Owner{Model: model.Name}}
	verdict := facts.Judge(p, ref)
	isGlue := func(addon string) bool { return facts.LoadedFirst(p)[addon] }
	if slices.ContainsFunc(verdict.Providers, isGlue) {
		return facts.Verdict{}
	}
	return verdict
}

func lacksField(p *check.Pass, model *orm.Model, name string) bool {
	return model.Field(name) == nil && judgeMember(p, refs.Field, model, name).Fault != facts.NoFault
}

// isReference reports whether a span is a name that the rules about names judge.
func isReference(p *check.Pass, at text.Span) bool {
	all := p.File.References()
	first := sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= at.Start })
	for i := first; i < len(all) && all[i].Span.Start == at.Start; i++ {
		if all[i].Span == at && all[i].MustExist() {
			return true
		}
	}
	return false
}

// remedyForField words what to do about a name that is no field of a model. The span may be empty.
func remedyForField(p *check.Pass, report *check.Report, model *orm.Model, name string, at text.Span, also ...string) {
	if providers := judgeMember(p, refs.Field, model, name).Providers; len(providers) > 0 {
		report.Remedy("It is defined in " + providers[0] + ": add that to depends in the manifest.")
		return
	}
	report.Remedy("Define it, or correct the name.").
		Nearest(name, at, func() []string { return slices.AppendSeq(slices.Clip(also), maps.Keys(model.Fields())) })
}

// viewMethods lists the definitions of one of the methods by which ir.ui.view validates and combines views.
func viewMethods(p *check.Pass, name string) []orm.Method {
	if model := p.Schema().Model("ir.ui.view"); model != nil {
		return model.Chain(name)
	}
	return nil
}

// isOverridden reports whether an addon has changed such a method, so that what Odoo itself does is no guide.
var isOverridden = check.PerKey(func(p *check.Pass, name string) bool {
	return slices.ContainsFunc(viewMethods(p, name), func(method orm.Method) bool { return method.Addon != "base" })
})

// stringsInMethods lists the strings in all definitions of such a method, those of Odoo's own first.
var stringsInMethods = check.PerKey(func(p *check.Pass, name string) (found []string) {
	for _, method := range slices.Backward(viewMethods(p, name)) {
		src, _ := p.Text(method.Path) // the index reports a file that cannot be read
		for _, statement := range method.Body(src) {
			found = append(found, ast.Strings(statement)...)
		}
	}
	return found
})
