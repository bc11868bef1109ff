package harm_test

import (
	"os"
	"strings"
	"time"

	"oduit-ls/tests/internal/drive"
)

var driftChapters = []chapter{
	{"a fresh install is in sync with no caveat", func(s *site) {
		s.Agent("db-drift").Want("data.in_sync = true", "data.not_compared = []", "data.not_applied = []", "warnings = []", "data.not_covered has code")
		s.Agent("plan-update other").Want("data.risk_level = low", "data.data_loss.assessed = true", "data.data_loss.items = []", "data.data_loss.not_covered has hooks")
		s.Agent("plan-update base").Want("data.data_loss.values_at_stake = 0")
	}},
	{"what cannot be compared is named", func(s *site) {
		s.edit(shopData, "<field name=\"name\">Top</field>", `<field name="name" eval="'T' + 'ip'"/>`)
		s.Agent("db-drift").Want("data.in_sync = true", "data.not_compared.*.path = ["+shopData+"]", "data.not_compared.0.line = 2", "warnings has shop.top")
		// A copy that keeps its old time is newer all the same, and a failed update is none.
		s.edit(otherCode, "    name =", "    def init(self):\n        raise KeyError\n\n    name =")
		drive.Must(s.T, os.Chtimes(s.Path(otherCode), time.Time{}, time.Now().AddDate(-1, 0, 0)))
		s.sql("UPDATE ir_module_module SET write_date = now() AT TIME ZONE 'UTC' WHERE name = 'shop'")
		s.Agent("db-drift").Want("data.not_compared.*.path = [" + otherCode + " " + shopData + "]")
	}},
	{"each edit of the source is a reason", func(s *site) {
		for _, change := range []struct{ file, old, replacement, want string }{
			{shopAccess, "group_user,1,0,0,0", "group_user,1,1,0,0", "record differs shop.access_item"},
			{shopAccess, "base.group_user", "base.group_system", "record differs shop.access_item"},
			{shopAccess, "group_user,1,0,0,0", "group_user,True,no,,0", ""},
			{shopData, "'secret'", "'hidden'", "record differs shop.rule"},
			{shopData, `<field name="domain_force">[('name', '!=', 'secret')]</field>`, `<field name="domain_force" eval="[('name','!=',&quot;secret&quot;)]"/>`, ""},
			{shopData, `<record id="low" model="shop.shelf"><field name="name">Low</field></record>`, "", "record behind shop.low"},
			{shopData, "</odoo>", `<delete model="shop.shelf" id="low"/></odoo>`, "record behind shop.low"},
			{shopData, "[ref('top')]", "[ref('top'), ref('low')]", "record differs shop.sample"},
			{shopData, `sequence="5"`, `sequence="6"`, "record differs shop.menu"},
			{shopData, `sequence="5"`, `sequence="5" groups="base.group_system"`, "record differs shop.menu"},
			{shopData, `<field name="arch"`, `<field name="active" eval="False"/><field name="arch"`, "view differs shop.form"},
			{shopData, `<template id="label"`, `<template id="label" active="False"`, "view differs shop.label source differs shop.label"},
			{shopManifest, "'version'", "'installable': true, 'version'", "source differs shop"},
			{shopCode, "price = fields.Float()", "price = fields.Float(digits=(8, 2))", "column differs shop.item:price"},
			{shopCode, `"Short code"`, `"Short code", size=30`, "field differs shop.item:code"},
			{shopCode, "size=20, ", "", "field differs shop.item:note"},
			{shopCode, `, help="For the staff"`, "", "field differs shop.item:note"},
			{shopCode, "required=True", "", "field differs shop.item:name"},
			{shopCode, `"Short code"`, "", "field differs shop.item:code"},
			{shopCode, `("old", "Old"), `, "", "field behind shop.item:state"},
			{shopCode, `"Sold"`, `"Gone"`, "field differs shop.item:state"},
			{shopCode, `= "Item"`, `= "Article"`, "model differs shop.item"},
			{shopCode, "price >= 0", "price > 0", "constraint differs shop.item"},
			{shopCode, "No debts", "None", "constraint differs shop.item"},
			{shopCode, "positive", "plus", "constraint ahead shop.item constraint behind shop.item"},
		} {
			undo := s.Edit(change.file, change.old, change.replacement)
			var got []string
			for _, reason := range s.Agent("db-drift").Want("success = true").Get("data.reasons").Items() {
				got = append(got, reason.Get("kind").String(), reason.Get("direction").String(), reason.Get("subject").String())
			}
			if undo(); strings.Join(got, " ") != change.want {
				s.T.Errorf("with %q for %q: got %q, want %q", change.replacement, change.old, got, change.want)
			}
		}
	}},
	{"what an update would not mend", func(s *site) {
		s.edit(shopData, "[(1, '=', 1)]", "[(0, '=', 1)]")
		s.Agent("db-drift").Want("data.in_sync = true", "data.not_applied.*.subject = [shop.kept_rule]", "warnings has noupdate")
		s.edit(shopData, ` groups="base.group_system"`, "")
		s.Agent("db-drift").Want("data.not_applied.*.subject has shop.items")
		s.sql("UPDATE ir_ui_view SET active = false WHERE model = 'shop.item'; ALTER TABLE shop_item DROP CONSTRAINT shop_item_positive")
		s.Agent("db-drift").Want("data.in_sync = false", "data.reasons.0.message has is not in force", "data.reasons.1.message has shop.form is inactive")
	}},
	{"answers from a database that is behind say so", func(s *site) {
		s.edit(shopAccess, "group_user,1,0,0,0", "group_user,1,1,0,0")
		s.Agent("explain-access shop.item --user admin --operation write").
			Want("data.allowed = false", "warnings has behind the source", "warnings has shop.access_item", "remediation has Update shop")
		s.Agent("test-summary --module shop").Want("success = true", "warnings has behind the source")
	}},
}
