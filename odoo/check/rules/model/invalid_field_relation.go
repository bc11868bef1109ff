package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// checkRelation judges a Many2one, a One2many or a Many2many.
func checkRelation(p *check.Pass, field *check.Field) {
	joined, model := field.Joined, field.Class.Joined
	if joined.IsGiven("related") {
		checkStoredRelated(p, field)
		return
	}
	if !gives(field, "comodel_name") && standsAlone(p, field) {
		// A mixin may leave the comodel to the models that inherit it, where Odoo lets it.
		if isRefused := facts.NeedsComodelAtInstall(p, joined); isRefused || model.Kind != index.Abstract {
			p.Report(field.NameSpan, "the field %s has no comodel", field.Name).OnUseIf(!isRefused).
				Remedy("Give the model as its first argument.")
		}
		return
	}
	switch joined.Kind() {
	case "many2one":
		checkMany2one(p, field)
	case "one2many":
		if facts.Lacks(joined, "inverse_name") && isStored(joined) && model.Table() != "" && standsAlone(p, field) {
			reportNoInverse(p, field)
		}
	case "many2many":
		checkMany2manyPolicy(p, field)
		checkOwnTable(p, field)
	}
}

// checkStoredRelated knows that a related field takes neither the inverse nor the table from its target.
func checkStoredRelated(p *check.Pass, field *check.Field) {
	joined := field.Joined
	needed := map[string]string{"one2many": "inverse_name", "many2many": "relation_table"}[joined.Kind()]
	if needed != "" && isStored(joined) && facts.Lacks(joined, needed) && field.Class.Joined.Table() != "" {
		p.Report(placeOf(field, "store"), "a related %s cannot be stored without %s", field.Type,
			map[string]string{"one2many": "an inverse", "many2many": "a table of its own"}[joined.Kind()]).
			Remedy("Remove store.").UnsafeFix("Remove store", removeArgument(p, field, "store")...)
	}
}

func reportNoInverse(p *check.Pass, field *check.Field) {
	comodel := p.Schema().Model(field.Joined.Comodel())
	if comodel == nil {
		return // the unknown model is the problem
	}
	report := p.Report(field.NameSpan, "the One2many %s has no inverse", field.Name).
		Remedy("Name the Many2one of " + comodel.Name + " that points back, as its second argument.")
	if back := facts.LinksTo(comodel, field.Class.Model); len(back) == 1 {
		argument := "inverse_name=" + quoted(p, back[0], field.Argument("comodel_name"))
		report.Remedy("Add "+argument+".").UnsafeFix("Add "+argument, addArgument(p, field, argument)...)
	}
}

// keyPolicies are what a foreign key can do when its target is deleted.
var keyPolicies = []string{"cascade", "restrict", "set null", "set default", "no action"}

func checkMany2one(p *check.Pass, field *check.Field) {
	joined, model := field.Joined, field.Class.Joined
	comodel, policy := p.Schema().Model(joined.Comodel()), joined.Attribute("ondelete")
	if comodel == nil {
		return
	}
	required, _ := joined.Required()
	hasColumn := model.Table() != "" && isStored(joined) && !joined.IsGiven("company_dependent")
	isWizardsLink := model.Kind == index.Transient && comodel.Kind != index.Transient
	restricts := policy.AsString() == "restrict" || policy.Kind == python.Absent && required && !isWizardsLink
	own := field.Argument("ondelete")
	switch {
	case required && policy.AsString() == "set null":
		p.Report(field.NameSpan, "the required field %s cannot have ondelete set null", field.Name).
			Remedy("Use restrict or cascade.").UnsafeFix("Use restrict", rewrite(p, own, "restrict")...)
	case restricts && slices.Contains(odoosFields(p).constants["IR_MODELS"], comodel.Name):
		edits := rewrite(p, own, "cascade")
		if own.Kind == python.Absent {
			edits = addArgument(p, field, "ondelete="+quoted(p, "cascade", field.Argument("comodel_name")))
		}
		p.Report(placeOf(field, "ondelete"), "a Many2one to %s must not restrict deletion", comodel.Name).
			Remedy(`Give it ondelete="cascade". Without an ondelete, a required field restricts.`).
			UnsafeFix("Use cascade", edits...)
	case isLiteral(own) && own.Truthy() && !slices.Contains(keyPolicies, strings.ToLower(own.AsString())):
		hasKey := hasColumn && comodel.Table() != "" && comodel.Table() != "ir_actions"
		reportPolicy(p, own, keyPolicies[:3]).WarningIf(!hasKey)
	case hasColumn && model.Kind == index.Regular && comodel.Kind == index.Transient:
		p.Report(placeOf(field, "comodel_name"),
			"Odoo refuses a Many2one from the lasting model %s to the transient %s",
			model.Name, comodel.Name).Remedy("Make both transient, or both lasting.")
	case field.Argument("delegate").Truthy() && !isLinkOfParent(model, field.Name):
		checkDelegate(p, field)
	}
}

func reportPolicy(p *check.Pass, policy python.Value, known []string) *check.Report {
	return p.Report(policy.Span, "ondelete cannot be %s here", p.File.Written(policy.Span)).
		Remedy("Use one of "+strings.Join(known, ", ")+".").
		Nearest(policy.AsString(), contentOf(p, policy), func() []string { return known })
}

// isLinkOfParent reports whether an _inherits of the model may name a field.
func isLinkOfParent(model *orm.Model, name string) bool {
	mayName := func(item python.Value) bool { return item.Text == name || !isLiteral(item) }
	return slices.ContainsFunc(model.Parts, func(part *orm.Part) bool {
		if part.Declared == nil {
			return false
		}
		parents := part.Declared.Setting("_inherits")
		return parents.Kind != python.Absent && !isLiteral(parents) || slices.ContainsFunc(parents.Items, mayName)
	})
}

func checkDelegate(p *check.Pass, field *check.Field) {
	if p.On(series.StrictDelegation) {
		p.Report(placeOf(field, "delegate"), "a field that delegates must be named in _inherits").
			Remedy(`Add _inherits = {"` + field.Joined.Comodel() + `": "` + field.Name + `"} to the class.`)
	} else if facts.Lacks(field.Joined, "ondelete") && p.On(series.DelegateNeedsOndelete) {
		p.Report(placeOf(field, "delegate"), "a field that delegates needs an ondelete").
			Remedy(`Add required=True and ondelete="cascade".`)
	}
}

func checkMany2manyPolicy(p *check.Pass, field *check.Field) {
	policy, known := field.Argument("ondelete"), keyPolicies[:2]
	if !isLiteral(policy) || slices.Contains(known, policy.AsString()) {
		return
	}
	isRefusedByKey := policy.Truthy() && !slices.Contains(keyPolicies, strings.ToLower(policy.AsString())) &&
		isStored(field.Joined) && field.Class.Joined.Table() != ""
	if p.On(series.StrictMany2manyPolicies) || policy.Text == "set null" || isRefusedByKey {
		reportPolicy(p, policy, known)
	}
}
