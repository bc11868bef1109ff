package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// ChoiceVerdict is what there is to say of one value for a selection.
type ChoiceVerdict struct {
	// Fault is Unknown if no addon of the project gives the field the value, and NotADependency if only an addon
	// outside the dependencies does.
	Fault    Fault
	Known    []string // the values that the field has
	Provider string   // for NotADependency
	// Successor is known only in a port.
	Successor successors.Successor
}

// Remedy lists the values that the field has, if they are few.
func (v ChoiceVerdict) Remedy() string {
	const few = 12
	if v.Successor != (successors.Successor{}) {
		return v.Successor.String() + " " + ChoiceVerdict{Known: v.Known}.Remedy()
	} else if len(v.Known) > few || len(v.Known) == 0 {
		return "Use one of the field's values, or add this one with selection_add."
	}
	return "Its values are `" + strings.Join(v.Known, "`, `") + "`."
}

// Advise gives a report its remedy, and the fixes that write another value in a span.
func (v ChoiceVerdict) Advise(report *check.Report, value string, at text.Span) {
	report.Remedy(v.Remedy())
	if v.Successor == (successors.Successor{}) {
		report.Nearest(value, at, func() []string { return v.Known })
	} else if v.Successor.IsCertain && at.Start < at.End {
		report.PortFix("Write "+v.Successor.Name, fix.Replace(at, v.Successor.Name))
	}
}

// IsLeftover is for an unknown value in a list that a selection is compared with. It does no harm if the list also has
// a known value, unless it looks like a slip for one that the list lacks.
func (v ChoiceVerdict) IsLeftover(value string, list []ast.Expr) bool {
	unlisted := slices.Clone(v.Known)
	for _, item := range list {
		listed, _ := ast.StringValue(item)
		unlisted = slices.DeleteFunc(unlisted, func(known string) bool { return known == listed })
	}
	isExtended := func(known string) bool { return strings.HasPrefix(value, known) && len(value)-len(known) <= 3 }
	isSlip := len(spelling.Closest(value, unlisted)) > 0 || slices.ContainsFunc(unlisted, isExtended)
	return len(unlisted) < len(v.Known) && !isSlip
}

// JudgeChoice says whether a selection has a value. It has no fault unless all the field's values are written out.
func JudgeChoice(p *check.Pass, field *orm.Field, value string) ChoiceVerdict {
	keys, complete := field.Keys()
	if !complete || slices.Contains(keys, value) {
		return ChoiceVerdict{}
	}
	verdict := ChoiceVerdict{Fault: Unknown, Known: keys}
	if p.WrittenFor() != 0 {
		verdict.Successor = Finder(p).Choice(field, value)
	}
	origin := field.Origin()
	whole := p.Everyone().Schema().Model(origin.Model.Name)
	if whole == nil || whole.Field(origin.Name) == nil {
		return verdict
	}
	choices, complete := whole.Field(origin.Name).Choices()
	if at := slices.IndexFunc(choices, func(choice orm.Choice) bool { return choice.Value == value }); at >= 0 {
		verdict.Fault, verdict.Provider = NotADependency, choices[at].Definition.Class.Addon
	} else if !complete {
		return ChoiceVerdict{}
	}
	return verdict
}
