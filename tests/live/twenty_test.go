package live_test

import (
	"testing"

	"oduit-ls/tests/internal/bed"
)

// likeOdoo20 gives an older Odoo the model, the value and the statement that Odoo 20's source has.
const likeOdoo20 = `
-- custom/twenty/__manifest__.py --
{'name': 'Twenty', 'version': '1.0', 'depends': ['base'], 'license': 'LGPL-3', 'data': ['ir.access.csv']}
-- custom/twenty/ir.access.csv --
id,name,model_id:id,group_id:id,operation,domain
all,All,base.model_res_country,base.group_system,crud,
some,Some,base.model_res_country,base.group_user,r,"[('code', '=', 'FR')]"
none,None,base.model_res_country,,ud,"[('code', '=', user.login)]"
-- custom/twenty/__init__.py --
from odoo import fields, models


class Access(models.Model):
    _name = "ir.access"
    _description = "Access"

    name = fields.Char()
    model_id = fields.Many2one("ir.model", ondelete="cascade")
    group_id = fields.Many2one("res.groups")
    operation = fields.Char()
    domain = fields.Char()
    file = fields.Binary(compute="_compute_all")
    pending = fields.Integer(compute="_compute_all")

    def _eval_context(self):
        return {"user": self.env.user}

    def _compute_all(self):
        self.env.cr.execute("""
            SELECT name, state
            FROM ir_module_module
            WHERE state IN ('to upgrade', 'to install', 'to remove')
            ORDER BY state = 'to remove' DESC
        """)
        self.update({"pending": len(self.env.cr.fetchall()), "file": "aGVsbG8="})

    def read(self, fields=None, load="_classic_read"):
        rows = super().read(fields, load)
        return [{**row, "file": {"content": "aGVsbG8=", "size": 5}} if "file" in row else row for row in rows]
`

func TestWhatOdoo20DoesDifferently(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	s := emptySite(t, bed.Odoo(t), false, likeOdoo20, "mail")
	s.runOdoo("--init", "twenty")
	belgium := s.sql("SELECT id FROM res_country WHERE code = 'BE'")
	s.ask("explain-access res.country --user admin --operation write --id "+belgium).Want(
		"data.access_lines.*.xmlid = [twenty.all twenty.some]", "data.access_lines.*.grants = [true false]",
		"data.rules.*.xmlid = [twenty.all twenty.none]", "data.rules.*.matches = [true false]")

	s.sql("UPDATE ir_module_module SET state = 'to install' WHERE name = 'uom'")
	s.ask("query-model ir.access --fields file,pending --limit 1").Want("data.records.0.pending = 0", "data.records.0.file.size = 5.00 bytes", "data lacks aGVsbG8")

	s.sql("UPDATE ir_module_module SET state = 'uninstalled' WHERE name = 'uom'; ALTER TABLE ir_model_access RENAME TO before_20;" +
		"ALTER TABLE ir_model_fields ALTER index TYPE varchar USING CASE WHEN index THEN 'btree' END")
	// The source is still that of 19, so these two changes are all that differs.
	s.ask("db-drift").Want("data.reasons.*.kind = [column column]", "data.reasons.1.message has ir_model_fields.index is of type varchar")
	s.ask("inspect-field res.partner name").Want("data.index = true")
}
