package model

import (
	"fmt"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "model-name",
	Severity: check.Error,
	Summary:  "A class makes or replaces a model where it seems meant to extend one.",
	Explanation: "With `_name` and without `_inherit`, a class replaces the model of that name, and its fields are " +
		"gone. With a list in `_inherit` and without `_name`, it makes a new model that is named after the " +
		"class; from Odoo 19 this holds even for a list of one. So does a class with neither.\n\n" +
		"It is an error where Odoo then stops: if another field needs one of those that are gone, and before Odoo " +
		"19 if the name of the class has a capital, which that of a model cannot have.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Partner(models.Model):
    _name = "res.partner"

    is_author = fields.Boolean()
`,
		Good: `from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    is_author = fields.Boolean()
`,
	},
	Fix:   check.UnsafeFix,
	Class: checkModelName,
})

func checkModelName(p *check.Pass, class *check.Class) {
	if class.Extends {
		return
	}
	if first := facts.Declaration(p, class.Model); first != nil && first.Addon != class.Addon {
		reportReplacement(p, class, first.Addon)
	} else if isNameless(p, class) {
		reportNameless(p, class)
	}
}

// isNameless reports whether a new model is named after its class.
func isNameless(p *check.Pass, class *check.Class) bool {
	mayInheritName := len(class.Above) > 0 && p.On(series.NameFromPythonBases)
	return !class.Extends && class.Assignment("_name") == nil && !class.Obscure && !mayInheritName
}

// isNamedByMistake is for the rules that would report the effects of a name that is wrong or missing.
func isNamedByMistake(p *check.Pass, class *check.Class) bool {
	name := class.Setting("_name")
	return !modelName.MatchString(class.Model) || isLiteral(name) && name.Kind != python.String ||
		isNameless(p, class) && misspeltNaming(p, class) != nil
}

// misspeltNaming finds what is most likely meant for _name or _inherit.
func misspeltNaming(p *check.Pass, class *check.Class) *slip {
	for _, found := range slipsIn(p, class) {
		if found.meant == "_name" || found.meant == "_inherit" {
			return &found
		}
	}
	return nil
}

func reportReplacement(p *check.Pass, class *check.Class, owner string) {
	var report *check.Report
	if needy := needsLostField(p, class.Joined); needy != nil {
		report = p.Report(class.NameSpan, "this replaces the model %s of %s, and drops a field that %s.%s needs",
			class.Model, owner, needy.Model.Name, needy.Name)
	} else {
		report = p.Report(class.NameSpan, "this replaces the model %s of %s, with all its fields", class.Model, owner).
			WarningIf(true)
	}
	report.Remedy(fmt.Sprintf("To extend it, write _inherit = %q.", class.Model))
	name, inherit := class.Assignment("_name"), class.Assignment("_inherit")
	if found := misspeltNaming(p, class); found != nil {
		found.offer(report)
	} else if inherit != nil {
		report.Remedy(fmt.Sprintf("To extend it, put %q first in a list in _inherit.", class.Model))
	} else if name != nil {
		report.UnsafeFix("Write _inherit for _name", fix.Replace(name.NameSpan, "_inherit"))
	}
}

// needsLostField finds a field of a dependency that needs one that a model lacks.
func needsLostField(p *check.Pass, model *orm.Model) *orm.Field {
	for _, needed := range needsOf(p, model) {
		if model.Field(needed.name) == nil && !facts.MayHave(p, model, needed.name) {
			return needed.field
		}
	}
	return nil
}

func reportNameless(p *check.Pass, class *check.Class) {
	isTaken := modelName.MatchString(class.Model)
	if found := misspeltNaming(p, class); found != nil {
		report := p.Report(found.NameSpan, "Odoo does not read %s, so this makes a new model %s", found.Name,
			class.Model).Hides(check.LostClass)
		found.offer(report.WarningIf(isTaken).Loses(check.Name{Kind: refs.Model, Text: found.Value.AsString()}))
		return
	}
	if !facts.IsNewByAccident(p, class) {
		remedy := "Give it a _name, or an _inherit with the model that it extends."
		if !isTaken {
			p.Report(class.NameSpan, "without _name, this makes a model %s, and Odoo refuses that name", class.Model).
				Remedy(remedy).Hides(check.LostClass)
		} else if p.On(series.DottedNameFromClass) {
			p.Report(class.NameSpan, "without _name, this makes a new model %s, and Odoo warns of that", class.Model).
				WarningIf(true).Remedy(remedy)
		}
		return
	}
	parent, inherit, src := class.Inherit[0], class.Assignment("_inherit"), p.File.Source()
	report := p.Report(class.NameSpan, "without _name, this makes a new model %s from %s", class.Model, parent).
		WarningIf(isTaken).Remedy(fmt.Sprintf("To extend it, add _name = %q.", parent))
	if inherit != nil && len(inherit.Value.Items) > 0 && fix.StartsLine(src, inherit.NameSpan.Start) {
		start := inherit.NameSpan.Start
		line := "_name = " + p.File.Written(inherit.Value.Items[0].Span) + "\n" + fix.Indentation(src, start)
		report.UnsafeFix(fmt.Sprintf("Add _name = %q", parent), fix.Insert(start, line))
	}
}
