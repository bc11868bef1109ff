package ported_test

import (
	_ "embed"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

//go:embed testdata/depot14.txtar
var depot14 string

func TestAPortComparesTheTwoOdoos(t *testing.T) {
	t.Parallel()
	p, earlier := drive.New(t, depot14).Quick().WithOdoo(bed.Odoo(t)), bed.Odoo14(t).Root
	port := p.Parse([]byte(p.Run("port", "depot", "--from-odoo", earlier, "--write", "--format", "json").Stdout))
	for file, pieces := range map[string][]string{
		"__manifest__.py": {`"data": ["menus.xml", "views.xml"]`},
		"menus.xml":       {`parent="account.menu_finance_entries"`},
		"views.xml":       {`<list editable="bottom"><field name="name"/></list>`, "type=\"xml\">\n            <field name=\"vat\"", `name="class">depot`, `add="is_company" separator="or"`},
		"models.py": {
			"strict=False, qty=0):", "owner_id, strict, qty=qty)", "[('company_ids', '=', company_id), ('active', '=', True)]",
			"def action_lock(self):\n        return super().action_lock()", "request.update_env(context=dict(request.context, depot=True))",
			"move.quantity = 1\n            move.picked = True", `[0].write({"quantity": 2, "picked": True})`, "or self._has_cycle():", "limit=limit, order=order)",
			"domain, order=None):", "line__tax_ids", "teams.sudo()._search([], order=order)", `dict(type="consu", is_storable=True)`,
			`moves[:1], safe_eval("1"), tools.sql.table_exists(`,
		},
		"tests/test_depot.py": {
			"cls.chart_template = \"be\"\n        super().setUpClass()\n        cls.company_data_2 = cls.setup_other_company()",
			"if not cls.env.company.chart_template:", `.create({"name": "Public Pricelist"`,
			"write({\"picked\": True, \"quantity\": 3})\n        wizard.action_create_returns_all()",
			`{"value": "percent", "nb_days": 30}`, "default_res_ids=[1]", "save().action_lock()",
		},
	} {
		for _, piece := range pieces {
			if ported := p.Read("custom/depot/" + file); !strings.Contains(ported, piece) {
				t.Errorf("%s lacks %q:\n%s", file, piece, ported)
			}
		}
	}
	port.Want("left_count = 5", "left.*.message has no longer calls check_access_rights", "left.*.message has a domain from an onchange",
		"left.*.message has HTML in a plain string", "left.*.remedy has The earlier Odoo has it at sale/models/sale.py",
		"left.*.remedy has In the earlier Odoo it takes `self, product_id, location_id, quantity, lot_id")
	p.Agent("plan-port depot --from 14.0 --from-odoo " + earlier).Want("data.changed_files = []")
}
