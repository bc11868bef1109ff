package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-inverse",
	Severity: check.Error,
	Summary:  "A One2many names an inverse field that its comodel does not have.",
	Explanation: "The second argument of a One2many, `inverse_name`, is the Many2one of the comodel that points " +
		"back. Without it, Odoo cannot set the field up. On a field that has no use for `inverse_name`, " +
		"such as a Many2one, it is a warning.",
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
	Reference: membersUsedAs(refs.Inverse),
})
