package model

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// addition is a selection_add, with what the field had before it.
type addition struct {
	*check.Field
	before   []string
	complete bool // before holds all the values that the field had
	added    []python.Value
}

func checkAddition(p *check.Pass, field *check.Field, list python.Value, earlier *orm.Field) {
	if isLiteral(list) && list.Kind != python.List {
		p.Report(list.Span, "selection_add must be a list, and this is %s", nouns[list.Kind]).Remedy(shapeOfSelections)
		return
	}
	if isComputedSelection(p, earlier) {
		p.Report(list.Span, "selection_add can only add to a list, and a method gives the values of %s", field.Name).
			Remedy("Override that method, or give a selection of your own.")
		return
	}
	if field.Joined.IsGiven("related") || facts.IsObscure(p, field.Class.Joined) {
		return
	}
	a := addition{Field: field}
	a.before, a.complete = earlier.Keys()
	if list.Kind == python.List && !isComprehension(list) && !a.readItems(p, list) {
		return
	}
	a.checkPolicies(p)
}

func isComputedSelection(p *check.Pass, field *orm.Field) bool {
	at := slices.IndexFunc(field.Definitions, func(definition orm.Definition) bool {
		return definition.Argument("selection").Kind != python.Absent
	})
	if at < 0 {
		return false
	}
	values := field.Definitions[at].Argument("selection")
	if values.Kind != python.Name && values.Kind != python.Computed {
		return values.Kind == python.String
	}
	file := p.Open(field.Definitions[at].Path)
	return strings.HasPrefix(file.Written(values.Span), "lambda") ||
		values.Kind == python.Name && bytes.Contains(file.Source(), []byte("def "+values.Text+"("))
}

// readItems notes the values that are new. It is not ok if an item is malformed.
func (a *addition) readItems(p *check.Pass, list python.Value) (ok bool) {
	for _, item := range list.Items {
		if !isLiteral(item) {
			continue
		}
		if !item.IsSequence() || len(item.Items) == 0 || len(item.Items) > 2 {
			// A later series takes the first two items, or letters, of whatever it is given.
			hasTwo := len(item.Items) > 2 || len(item.AsString()) >= 2
			report := reportNoPair(p, item, item.Span).
				WarningIf(hasTwo && p.On(series.SelectionsAsDicts) || len(item.AsString()) == 2)
			if slices.Contains(a.before, item.AsString()) {
				report.Remedy("A value that only marks a place needs a comma after it, inside its brackets.")
			}
			return false
		}
		key := item.Items[0]
		if len(item.Items) == 2 && reportNoStrings(p, item, spanOf, false) {
			return false
		}
		switch {
		case key.Kind != python.String || slices.Contains(a.before, key.Text):
		case len(item.Items) == 2:
			a.added = append(a.added, key)
		case a.complete && !a.adds(key.Text) && !mayComeFromElsewhere(p, a.Field, key.Text):
			p.Report(key.Span, "%s has no value %q yet, so it needs a label", a.Name, key.Text).
				Remedy("Give it a label, or name a value that is there.").
				Nearest(key.Text, contentOf(p, key), func() []string { return a.before })
			return false
		}
	}
	return true
}

// mayComeFromElsewhere reports whether an addon that is no dependency adds a value, and may be loaded first.
func mayComeFromElsewhere(p *check.Pass, field *check.Field, value string) bool {
	return facts.JudgeChoice(p, field.Joined, value).Fault == facts.NotADependency
}

func (a *addition) adds(value string) bool {
	return slices.ContainsFunc(a.added, func(key python.Value) bool { return key.Text == value })
}

func (a *addition) checkPolicies(p *check.Pass) {
	policies := a.Argument("ondelete")
	if isLiteral(policies) && policies.Kind != python.Dict && policies.Truthy() {
		p.Report(policies.Span, "the ondelete of a selection must be a dict, and this is %s", nouns[policies.Kind]).
			Remedy(`Give each added value its policy, as in {"new": "cascade"}.`)
		return
	}
	isReadable := policies.Kind == python.Absent || isLiteral(policies)
	var stray []python.Value
	for pair := range slices.Chunk(policies.Items, 2) {
		if policies.Kind != python.Dict || a.reportPolicy(p, pair[1]) {
			return
		}
		key := pair[0]
		isReadable = isReadable && key.Kind == python.String
		if key.Kind == python.String && !a.adds(key.Text) && !slices.Contains(a.before, key.Text) {
			stray = append(stray, key)
		}
	}
	var unprotected []string
	for _, key := range a.added {
		if policy := policies.Get(key.Text); policy.Kind == python.Absent || policy.Text == "set null" {
			unprotected = append(unprotected, key.Text)
		}
	}
	required, known := a.Joined.Required()
	if isReadable && required && known && a.complete && len(unprotected) > 0 {
		a.reportUnprotected(p, unprotected, stray)
	} else if _, computed := a.Argument("selection_add").FirstNonLiteral(); a.complete && !computed && len(stray) > 0 {
		p.Report(stray[0].Span, "%s has no value %q, so this policy has no effect", a.Name, stray[0].Text).
			WarningIf(true).
			Remedy("Name one of the added values.").
			Nearest(stray[0].Text, contentOf(p, stray[0]), func() []string { return unprotected })
	}
}

// reportPolicy reports whether Odoo refuses a policy.
func (a *addition) reportPolicy(p *check.Pass, policy python.Value) bool {
	known := []string{"cascade", "set null", "set default"}
	value, setsValue := strings.CutPrefix(policy.AsString(), "set ")
	switch hasDefault, isSure := a.Joined.HasDefault(); {
	case !isLiteral(policy):
	case policy.Text == "set default" && !hasDefault && isSure:
		p.Report(policy.Span, "%s has no default to be set", a.Name).
			Remedy("Give it a default, or use another policy.").
			UnsafeFix("Use cascade", rewrite(p, policy, "cascade")...)
		return true
	case slices.Contains(known, policy.AsString()):
	case setsValue && p.On(series.PolicyOfValue) && (!a.complete || slices.Contains(a.before, value)):
	case setsValue && p.On(series.PolicyOfValue) && mayComeFromElsewhere(p, a.Field, value):
	default:
		report := p.Report(policy.Span, "there is no policy %s for a value of %s", p.File.Written(policy.Span),
			a.Name).
			Remedy("Use cascade, set null, set default or a function.")
		if p.On(series.PolicyOfValue) {
			report.Remedy("Use cascade, set null, set default, a function, or set with a value that was there before.")
			for _, key := range a.before {
				known = append(known, "set "+key)
			}
		}
		report.Nearest(policy.AsString(), contentOf(p, policy), func() []string { return known })
		return true
	}
	return false
}

func (a *addition) reportUnprotected(p *check.Pass, values []string, stray []python.Value) {
	policy := "cascade"
	if hasDefault, _ := a.Joined.HasDefault(); hasDefault {
		policy = "set default"
	}
	var entries []string
	for _, value := range values {
		entries = append(entries, quoted(p, value, a.added[0])+": "+quoted(p, policy, a.added[0]))
	}
	argument := "ondelete={" + strings.Join(entries, ", ") + "}"
	report := p.Report(placeOf(a.Field, "ondelete"),
		"%s is required, so its new value %q needs a policy other than set null",
		a.Name, values[0]).Remedy("Say what an uninstall does to the records that have it, as in " + argument + ".")
	if !gives(a.Field, "ondelete") {
		report.UnsafeFix("Add "+argument, addArgument(p, a.Field, argument)...)
	} else if len(stray) == 1 && len(values) == 1 {
		report.Nearest(stray[0].Text, contentOf(p, stray[0]), func() []string { return values })
	}
}
