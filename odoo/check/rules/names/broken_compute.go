package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "broken-compute",
	Severity: check.Error,
	Summary:  "A field names a `compute`, `inverse` or `search` method that does not exist.",
	Explanation: "Odoo looks the method up by its name, and fails when it computes, writes or searches the field. " +
		"That stops the install only for a stored field that is new in a table with rows. " +
		"For a related field it is a warning, since Odoo gives such a field methods of its own. " +
		"Before Odoo 19 it is also a warning for a stored, editable field of one of the addon's own models, " +
		"which nothing then computes.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    late = fields.Boolean(compute="_compute_lat")

    def _compute_late(self):
        self.late = False
`,
		Good: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    late = fields.Boolean(compute="_compute_late")

    def _compute_late(self):
        self.late = False
`,
	},
	Fix:       check.UnsafeFix,
	Reference: membersUsedAs(refs.Compute),
})
