package model

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "model-name",
	Severity: check.Warning,
	Summary:  "A class makes or replaces a model where it seems meant to extend one.",
	Explanation: "With `_name` and without `_inherit`, a class replaces the model of that name, and its fields are " +
		"gone. With a list in `_inherit` and without `_name`, it makes a new model that is named after the " +
		"class; from Odoo 19 this holds even for a list of one.",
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
	name, inherit := assignmentTo(class, "_name"), assignmentTo(class, "_inherit")
	if first := facts.Declaration(p, class.Model); first != nil && first.Addon != class.Addon {
		report := p.Report(class.NameSpan, "this replaces the model %s of %s, with all its fields", class.Model,
			first.Addon).
			Remedy(fmt.Sprintf("To extend it, write _inherit = %q.", class.Model))
		if name != nil && inherit == nil {
			report.UnsafeFix("Write _inherit for _name", fix.Replace(name.NameSpan, "_inherit"))
		}
	} else if facts.IsNewByAccident(p, class) {
		parent := class.Inherit[0]
		report := p.Report(class.NameSpan, "without _name, this makes a new model %s from %s", class.Model, parent).
			Remedy(fmt.Sprintf("To extend it, add _name = %q.", parent))
		src := p.File.Source()
		if inherit != nil && len(inherit.Value.Items) > 0 && fix.StartsLine(src, inherit.NameSpan.Start) {
			start := inherit.NameSpan.Start
			line := "_name = " + p.File.Written(inherit.Value.Items[0].Span) + "\n" + fix.Indentation(src, start)
			report.UnsafeFix(fmt.Sprintf("Add _name = %q", parent), fix.Insert(start, line))
		}
	}
}

func assignmentTo(class *check.Class, name string) *python.Assignment {
	for i := range slices.Backward(class.Assignments) {
		if class.Assignments[i].Name == name {
			return &class.Assignments[i]
		}
	}
	return nil
}
