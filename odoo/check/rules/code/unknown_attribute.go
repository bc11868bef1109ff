package code

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-attribute",
	Severity: check.Error,
	Summary:  "A module or a class lacks the name after the dot.",
	Explanation: "This finds `models.model`, `api.depend`, `logging.getLoger` and `fields.Date.todya`, and what your " +
		"series has dropped. Modules are read as for `unknown-import`. A name that the file asks for with " +
		"`hasattr` is not judged. The members of records have rules of their own, and a near miss of a " +
		"type of field is for `invalid-field`. In a model, the attributes of `self.env` are judged too.\n\n" +
		whenItFails,
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    due = fields.Date(default=fields.Date.todya)
`,
		Good: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    due = fields.Date(default=fields.Date.today)
`,
	},
	Fix:     check.UnsafeFix,
	InTests: true,
	File:    forPython(checkAttributes),
	Python:  []check.NodeHook{check.On(checkEnvironment)},
})

func checkAttributes(p *check.Pass, file *pymodules.File) {
	for i, suspects := 0, 0; i < len(file.Names.Uses) && suspects < maxSuspects; i++ {
		use := &file.Names.Uses[i]
		if _, isPath := use.Path.(*ast.Attribute); !isPath {
			continue
		}
		_, gap := file.Evaluate(use.Path)
		if gap == nil || !isJudged(p, use, names.AttributeError) {
			continue
		}
		suspects++
		attribute := gap.Attribute.Attr
		if file.Names.Asked[attribute.Name] || isForAnotherRule(use, gap) ||
			isGivenLater(p, gap.Owner, attribute.Name) || isPatchedAsWritten(p, gap.Attribute) {
			continue
		}
		report := grade(p, p.Report(attribute.Span, "%s has no %s", nameOf(gap.Owner), attribute.Name), &use.Place)
		if isBaseOfAClass(p, use.Path) {
			report.Hides(check.LostClass)
		}
		if owner := nameOf(gap.Owner); owner == "datetime" && isOfTheClassDatetime(attribute.Name) {
			report.Remedy("This is the module. For the class, write `from datetime import datetime`.")
		} else {
			adviseOnAbsent(p, report, gap.Owner, attribute.Name, attribute.Span)
		}
	}
}

func isForAnotherRule(use *names.Use, gap *pymodules.Gap) bool {
	name := gap.Attribute.Attr.Name
	if _, inClass := use.Scope.Node.(*ast.ClassDef); inClass && use.Name.ID == "fields" && use.Call != nil {
		return use.Path == ast.Expr(gap.Attribute) && facts.FieldTypeMeantBy(name) != ""
	}
	return use.Name.ID == "api" && isDroppedSyntax(gap.Owner, name)
}

func isOfTheClassDatetime(name string) bool {
	return slices.Contains([]string{"now", "today", "utcnow", "strptime", "strftime", "combine", "fromtimestamp"}, name)
}

// isPatchedAsWritten is for an owner that the file has imported under another name.
func isPatchedAsWritten(p *check.Pass, attribute *ast.Attribute) bool {
	return facts.IsPatched(p, ast.LastName(attribute.Value)+"."+attribute.Attr.Name)
}

func isBaseOfAClass(p *check.Pass, path ast.Expr) bool {
	return slices.ContainsFunc(p.File.Python().Body, func(statement ast.Stmt) bool {
		class, isClass := statement.(*ast.ClassDef)
		return isClass && slices.Contains(class.Bases, path)
	})
}
