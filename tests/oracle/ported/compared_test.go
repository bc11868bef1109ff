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
		"views.xml": {`<list editable="bottom"><field name="name"/></list>`, "type=\"xml\">\n            <field name=\"vat\"", `name="class">depot`, `add="is_company" separator="or"`,
			`sale.view_order_form"/> <field name="arch"`, "'order_line']/list/field", "[('is_storable', '=', True)]", `<field name="note" readonly="False"/>`},
		"models.py": {
			"strict=False, qty=0, ):", "owner_id, strict, qty=qty, )", "[('company_ids', '=', company_id), ('active', '=', True)]",
			"def action_lock(self):\n        return super().action_lock()", "request.update_env(context=dict(request.context, depot=True))",
			"move.quantity = 1\n            move.picked = True", `[0].write({"quantity": 2, "picked": True})`, "or self._has_cycle():", "limit=limit, order=order)",
			"domain, order=None):", "line__tax_ids", "teams.sudo()._search([], order=order)", `dict(type="consu", is_storable=True)`,
			"location_dest_id, package_id=package_id, package_dest_id=package_dest_id, ), origin=", "if self.locked or",
			`return SQL((self.env.cr.mogrify(super()._select()).decode() + ", 1 AS depot")`, "def _check_access(self, operation):",
			"_update_reserved_quantity( 1, location_id=move.location_id, strict=False, )", `.env["mail.template"].browse(template.id), subtype_xmlid=`,
			`.env["res.partner"].new()["property_account_receivable_id"]`, `"customer", "memo": self.name}`,
			"(self.order_line.price_unit * (1 - self.order_line.discount / 100))", `["account.payment"].move_id.line_ids`,
			`@api.onchange("partner_shipping_id", "partner_id", "company_id") def onchange_partner_shipping_id(self): pass with nullcontext():`,
			"float_is_zero(1, precision_rounding=self.currency_id.rounding)",
			`@api.depends("barcode") def`, "def _compute_display_name(self): self._compute_display_name_in_depot() names = dict(self._name_get_in_depot())",
			`moves[:1], safe_eval("1"), tools.sql.table_exists(`,
		},
		"tests/test_depot.py": {
			"cls.chart_template = \"be\"\n        super().setUpClass()\n cls.env.ref(\"base.EUR\").active = True\n cls.company_data_2 = cls.setup_other_company()",
			"if not cls.env.company.chart_template:", `.create({"name": "Public Pricelist"`,
			"write({\"picked\": True, \"quantity\": 3})\n        wizard.action_create_returns_all()",
			`{"value": "percent", "nb_days": 30}`, "default_res_ids=[1]", "save().action_lock()",
			`"price_include_override": "tax_included"`, `.write({"state": "sale", "locked": True})`, `res_company_1").id}) ).lot_stock_id`,
			`["account.tax"].name + " (copy `, `{}["discuss.channel"]`, `if isinstance(action, dict): self.env[action["res_model"]]`,
		},
	} {
		for _, piece := range pieces {
			if ported := p.Read("custom/depot/" + file); !strings.Contains(onOneLine(ported), onOneLine(piece)) {
				t.Errorf("%s lacks %q:\n%s", file, piece, ported)
			}
		}
	}
	port.Want("left_count = 6", "left.*.message has a password for _check_credentials",
		"left.*.message has the attrs or the modifiers", "left.*.message has a route of several steps", "left.*.message has a domain from an onchange",
		"left.*.message has HTML in a plain string",
		"left.*.remedy has In the earlier Odoo it takes `self, product_id, location_id, quantity, lot_id")
	p.Agent("plan-port depot --from 14.0 --from-odoo " + earlier).Want("data.changed_files = []")
}

func onOneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
