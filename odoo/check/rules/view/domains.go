package view

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// domainFaults lists what is wrong with the domains that are written in an expression, when they are used.
func (x *expression) domainFaults(p *check.Pass) []facts.DomainFault {
	if x.isJudged || !x.isWritten() || x.tree == nil || x.reading.Refused != nil {
		return x.faults
	}
	switch x.isJudged = true; x.role {
	case searchDomain, filterDomain:
		x.faults = facts.JudgeDomain(p, x.tree, facts.DomainUse{Model: x.searched(p)})
	case attrsDict:
		// With states, Odoo adds a last condition, which an operator may count on.
		use := facts.DomainUse{Model: x.scope.model, InClient: true, Partial: x.Get("states") != ""}
		for _, domain := range valuesOf(x.tree) {
			x.faults = append(x.faults, facts.JudgeDomain(p, domain, use)...)
		}
	}
	return x.faults
}

// isValidatedPath reports whether a part of a domain is in a path that Odoo follows when it validates the view.
func (x *expression) isValidatedPath(part text.Span) bool {
	at, _ := slices.BinarySearchFunc(x.reading.Paths, part.Start+1, func(path *ast.Constant, end int32) int {
		return int(path.Span.End - end)
	})
	return at < len(x.reading.Paths) && x.reading.Paths[at].Span.Start <= part.Start
}

// fieldsOnPath lists the fields of a condition's path with their steps, as far as it can be followed. The step at which
// it is stuck is the last, and has no field.
func fieldsOnPath(p *check.Pass, x *expression, path *ast.Constant) (fields []*orm.Field, steps []ast.Ident) {
	model, steps := x.searched(p), views.Steps(path)
	if model == nil || steps[0].Name == "parent" && p.On(series.ModifierExpressions) {
		return nil, nil
	}
	for i, step := range steps {
		if model == nil || model.Field(step.Name) == nil {
			return fields, steps[:i+1]
		}
		fields = append(fields, model.Field(step.Name))
		model = comodelOf(p, fields[i])
	}
	return fields, steps
}

// followPath gives the step at which a path is stuck, or nil, and the field before it, or nil.
func followPath(p *check.Pass, x *expression, path *ast.Constant) (last *orm.Field, stuck *ast.Ident) {
	fields, steps := fieldsOnPath(p, x, path)
	if len(fields) > 0 {
		last = fields[len(fields)-1]
	}
	if len(steps) > len(fields) {
		stuck = &steps[len(fields)]
	}
	return last, stuck
}
