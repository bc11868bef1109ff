package names

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-inverse",
	Severity: check.Error,
	Summary:  "A One2many names an inverse field that its comodel does not have.",
	Explanation: "The second argument of a One2many, `inverse_name`, is the Many2one of the comodel that points " +
		"back. Without it, Odoo cannot set the field up. An inverse that is there, but is a Many2one to " +
		"an unrelated model or holds no ids at all, is a warning: the field then lists the wrong records.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    book_ids = fields.One2many("library.book", "autor_id")
`,
		Good: `from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    book_ids = fields.One2many("library.book", "author_id")
`,
	},
	Fix:       check.UnsafeFix,
	Field:     checkInversePointsBack,
	Reference: membersUsedAs(refs.Inverse),
})

// offerInverse names the Many2one that point back from the comodel, and reports whether there are any.
func offerInverse(report *check.Report, ref *refs.Reference, comodel *orm.Model) bool {
	back := facts.LinksTo(comodel, ref.Owner.Model)
	if len(back) == 1 {
		report.Remedy("The one Many2one that points back is `"+back[0]+"`.").
			UnsafeFix("Write "+back[0], fix.Replace(ref.Span, back[0]))
	} else if len(back) > 1 {
		report.Remedy("These point back: `"+strings.Join(back, "`, `")+"`.").
			Nearest(ref.Name, ref.Span, func() []string { return back })
	}
	return len(back) > 0
}

func checkInversePointsBack(p *check.Pass, field *check.Field) {
	name, model := field.Argument("inverse_name"), field.Class.Joined
	if field.Type != "One2many" || model.Table() == "" || field.Joined.IsGiven("related") ||
		field.Joined.IsGiven("compute") {
		return
	}
	comodel := p.Schema().Model(field.Joined.Comodel())
	if comodel == nil || comodel.Field(name.AsString()) == nil || facts.IsObscure(p, model) {
		return
	}
	inverse, remedy := comodel.Field(name.Text), "Name a Many2one to "+model.Name+"."
	if back := facts.LinksTo(comodel, model.Name); len(back) > 0 {
		remedy = "These point back: `" + strings.Join(back, "`, `") + "`."
	}
	holdsIDs := slices.Contains([]string{"", "many2one", "many2one_reference", "integer"}, inverse.Kind())
	if target := p.Schema().Model(inverse.Comodel()); !holdsIDs {
		p.Report(name.Span, "the inverse %s is a %s, and no Many2one", name.Text, inverse.Type()).WarningIf(true).
			Remedy(remedy)
	} else if target != nil && !sharesIDs(p, model, target) {
		p.Report(name.Span, "the inverse %s leads to %s, and not back to %s", name.Text, target.Name, model.Name).
			WarningIf(true).Remedy(remedy)
	}
}

// sharesIDs reports whether the ids of one model may be those of another, as with two models on one table.
func sharesIDs(p *check.Pass, model, other *orm.Model) bool {
	return other.Kind == index.Abstract || other.Table() == "" || other.Table() == model.Table() ||
		slices.Contains(facts.WithHeirs(p, other.Name), model)
}
