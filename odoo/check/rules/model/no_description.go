package model

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "no-description",
	Severity: check.Warning,
	Summary:  "A new model has no `_description`.",
	Explanation: "Odoo logs this each time that it loads the model, and shows users the technical name in its " +
		"place. That of a model in `_inherit` does not count.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  shelfWith("models", `    _order = "id"`),
		Good: shelfWith("models", "    _description = \"Shelf\"\n    _order = \"id\""),
	},
	Class: checkDescription,
})

func checkDescription(p *check.Pass, class *check.Class) {
	description := class.Setting("_description")
	if class.Extends || description.Truthy() || description.Kind != python.Absent && !isLiteral(description) {
		return
	}
	isMisspelt := slices.ContainsFunc(slipsIn(p, class),
		func(found slip) bool { return found.meant == "_description" })
	isNew := facts.Declaration(p, class.Model) == class.Class && !isNameless(p, class) && !isNamedByMistake(p, class)
	if isNew && !isMisspelt && !class.Obscure && len(class.Above) == 0 {
		p.Report(class.NameSpan, "%s has no _description", class.Model).
			Remedy("Add one, which names a record in words.")
	}
}
