package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-depends",
	Severity: check.Error,
	Summary:  "A computed field depends on a field that does not exist.",
	Explanation: "Each step of a path in `@api.depends` or `depends=` must be a field, and each but the last must " +
		"lead to records. It is a warning where Odoo does not resolve the path when it loads the addon, as " +
		"for a method that no field is computed by.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import api, fields, models


class Book(models.Model):
    _inherit = "library.book"

    label = fields.Char(compute="_compute_label")

    @api.depends("author_id.nmae")
    def _compute_label(self):
        self.label = ""
`,
		Good: `from odoo import api, fields, models


class Book(models.Model):
    _inherit = "library.book"

    label = fields.Char(compute="_compute_label")

    @api.depends("author_id.name")
    def _compute_label(self):
        self.label = ""
`,
	},
	Fix:       check.UnsafeFix,
	Reference: membersUsedAs(refs.Depends),
})
