package harm_test

import (
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/tests/internal/drive"
)

const (
	renameScript = "custom/shop/migrations/1.1/pre-rename.py"
	codeChecksum = "SELECT count(COLUMN), sum(hashtext(id || COLUMN)) FROM shop_item"
)

func (s *site) checksum(column string) string {
	return s.sql(strings.ReplaceAll(codeChecksum, "COLUMN", column))
}

// restore runs the commands that an answer gives, as a user would.
func (s *site) restore(answer drive.Doc) {
	s.T.Helper()
	for _, key := range []string{"restore_command", "copy_command"} {
		command, _ := answer.Get("data.data_loss." + key).Value.(string)
		if output := s.Exec("", "sh", "-c", command); output != (drive.Output{}) || !strings.Contains(answer.Get("warnings.0").String(), command) {
			s.T.Fatalf("%s: %+v", command, output)
		}
	}
}

func (s *site) savedFiles() []string {
	files, _ := filepath.Glob(filepath.Join(s.Home, ".local", "state", "oduit-ls", "saved", "*"))
	return files
}

func migrate(statement string) string {
	return "def migrate(cr, version):\n    cr.execute(\"" + statement + "\")\n"
}

var lossChapters = []chapter{
	{"a field with 200,000 values is renamed by hand", func(s *site) {
		s.sql("INSERT INTO shop_item (name, code) SELECT 'item', md5(n::text) FROM generate_series(11, 200000) n")
		before := s.checksum("code")
		s.edit(shopCode, "code = fields", "ref = fields")
		s.add(renameScript, migrate("ALTER TABLE shop_item RENAME code TO ref"))
		s.Agent("plan-update shop").Want("data.risk_level = high", "data.backup_advised = true", "data.data_loss.values_at_stake = 200000",
			"data.data_loss.items.*.column = [code]", "data.data_loss.items.0.probable_rename = ref",
			"data.data_loss.migrations.*.runs = [false]", "warnings has the manifest still says")
		s.Agent("db-drift").Want("warnings has the column shop_item.code would be dropped")
		s.Agent("plan-load shop").Want("data.effects.0 has 200000 values")

		s.configure("", "refuse_data_loss = true")
		for _, call := range []string{"update-module shop", "test-summary --update shop", "update-module base"} {
			s.Agent(call).Want("error_code = mutation.data_loss", "error has 200000 values", "remediation has --allow-data-loss")
		}
		s.wantSQL("SELECT count(code) FROM shop_item", "200000")

		s.configure("", "")
		answer := s.Agent("update-module shop").Want("success = true", "data.data_loss.values_lost = 200000", "data.data_loss.items.0.outcome = lost",
			"data.schema_changes.dropped_columns = [shop_item.code]", "data.schema_changes.renamed_columns = []", "warnings.0 has 200000 values")
		if info, err := os.Stat(answer.Get("data.data_loss.saved_to").String()); err != nil || info.Mode().Perm() != 0o600 {
			s.T.Errorf("the saved file is missing, or not private: %v", err)
		}
		s.wantSQL("SELECT count(ref) FROM shop_item", "0")
		if s.restore(answer); s.checksum("ref") != before {
			s.T.Errorf("the values are not back: %s, not %s", s.checksum("ref"), before)
		}
	}},
	{"a migration that keeps the values needs no consent", func(s *site) {
		s.configure("", "refuse_data_loss = true")
		before, saved := s.checksum("code"), len(s.savedFiles())
		s.edit(shopCode, "code = fields", "ref = fields")
		s.edit(shopCode, "weight = fields", "mass = fields")
		s.edit(shopCode, `("old", "Old")`, `("used", "Old")`)
		s.edit(shopManifest, "'1.0'", "'1.1'")
		s.add(renameScript, migrate("ALTER TABLE shop_item RENAME code TO ref; UPDATE shop_item SET state = 'used' WHERE state = 'old'"))
		s.Agent("update-module shop").Want("error_code = mutation.data_loss", "error has tried on a copy", "error has shop_item.weight", "error lacks shop_item.code")
		s.add("custom/shop/migrations/1.1/post-copy.py", migrate("UPDATE shop_item SET mass = weight"))
		s.Agent("plan-update shop").Want("data.risk_level = medium", "data.backup_advised = true", "data.data_loss.migrations.*.runs = [true true]")
		s.Agent("update-module shop").Want("success = true", "data.data_loss.values_lost = 0", "data.data_loss.items.*.outcome = [renamed renamed renamed]",
			"data.schema_changes.renamed_columns.*.to = [shop_item.ref shop_item.mass]", "data.schema_changes.dropped_columns = []",
			"data.schema_changes.added_columns = []", "data.data_loss.saved_to = null")
		if s.checksum("ref") != before || len(s.savedFiles()) != saved {
			s.T.Error("the values are not there, or a file was left although nothing was lost")
		}
	}},
	{"every other kind of loss is counted, saved and put back", func(s *site) {
		s.configure("", "refuse_data_loss = true")
		s.sql(`UPDATE shop_shelf SET name = 'Mine', write_uid = 2 WHERE name = 'Top'`)
		const state = `SELECT (SELECT count(*) FROM shop_visit), (SELECT string_agg(name, ',' ORDER BY id) FROM shop_shelf),
			count(shelf_id), count(*) FILTER (WHERE state = 'old'), count(colour) FROM shop_item`
		before := s.sql(state)
		s.edit(shopData, `<record id="low" model="shop.shelf"><field name="name">Low</field></record>`, "")
		s.edit(shopData, `<template id="label"><p>Label</p></template>`, "")
		s.edit(shopCode, `("old", "Old"), `, "")
		s.edit(shopCode, "weight = fields.Float", "weight = fields.Integer")
		s.edit(shopCode, "    name = fields.Char()\n", "    name = fields.Char()\n    kind = fields.Char(required=True, default='plain')\n")
		// An addon that extends a mixin owns fields in all models that have the mixin.
		s.sql(`UPDATE ir_model_data SET module = 'other' WHERE name = 'field_shop_visit__create_date'`)
		s.edit(shopCode, `"shop.visit"`, `"shop.call"`)
		s.edit(shopAccess, "model_shop_visit", "model_shop_call")
		s.edit("custom/shop_more/__init__.py", "colour = fields.Char()", "")
		// Before 16, Odoo does not convert a float to an integer at all.
		retyped := map[bool]string{true: "10", false: "5"}[s.series < 16]
		values := map[string]string{}
		for _, item := range s.Agent("plan-update shop").Want("data.risk_level = high").Get("data.data_loss.items").Items() {
			values[item.Get("kind").String()+" "+item.Get("change").String()+" "+item.Get("subject").String()] = item.Get("values").String()
		}
		for name, want := range map[string]string{
			"column dropped shop.item:colour": "10", "column retyped shop.item:weight": retyped, "record dropped shop.low": "5",
			"selection_value orphaned shop.item:state": "3", "table orphaned shop.visit": "2", "value overwritten shop.top:name": "1",
			"record dropped shop.label": "0",
		} {
			if values[name] != want || len(values) != 7 {
				s.T.Errorf("%s: want %s values, in %v", name, want, values)
			}
		}
		answer := s.Agent("update-module shop --allow-data-loss").Want("success = true", "data.data_loss.items.*.outcome = [lost lost lost lost lost lost lost]",
			"data.schema_changes.retyped_columns = [shop_item.weight]")
		s.restore(answer)
		s.wantSQL(state, before)
		s.wantSQL("SELECT min(weight_saved) FROM shop_item", "0.5")
	}},
	{"values that are kept elsewhere than in a plain column", func(s *site) {
		for _, change := range []struct{ old, replacement, want string }{
			{"photo = fields.Binary()", "", "[1]"},
			{"fields.Binary()", "fields.Binary(attachment=False)", "[1]"},
			{"per_company = fields.Char(company_dependent=True)", "", "[1]"},
			{"(company_dependent=True)", "()", "[1]"},
			{`"Short code"`, "company_dependent=True", "[10]"},
			{`"Short code"`, `related="name"`, "[10]"},
			{"spare_ids = fields.Many2many", "spare_ids = fields.Many2one", "[1]"},
			{"spare_ids =", "extra_ids =", "[]"},
			{`Many2one("shop.shelf")`, `Many2one("res.partner")`, "[4]"},
			{"code = fields.Char", "code = fields.Text", "[0]"},
			{"    price =", "    def code(self):\n        pass\n\n    price =", "[10]"},
			{"Visit(models.Model)", "Visit(models.TransientModel)", "[2]"},
			{"Visit(models.Model)", "Visit(models.AbstractModel)", "[2]"},
		} {
			undo := s.Edit(shopCode, change.old, change.replacement)
			if got := s.Agent("plan-update shop").Get("data.data_loss.items"); got.Get("*.values").String() != change.want {
				s.T.Errorf("with %q for %q: got %s, want the values %s", change.replacement, change.old, got, change.want)
			}
			undo()
		}
	}},
	{"a field that has moved to an addon that is not updated", func(s *site) {
		s.edit("custom/shop_more/__init__.py", "colour = fields.Char()", "")
		s.edit(shopCode, "    price =", "    colour = fields.Char()\n    price =")
		s.Agent("plan-update shop").Want("data.data_loss.items = []")
		s.Agent("update-module shop_more --scratch").Want("data.data_loss.items.*.outcome = [lost]", "warnings.0 has would lose 10 values", "data.data_loss.saved_to = null")
	}},
	{"what a migration or a search deletes, and what goes with an action", func(s *site) {
		s.sql(`INSERT INTO ir_filters (name, model_id, domain, context, sort, action_id)
				SELECT 'Mine', 'shop.item', '[]', '{}', '[]', id FROM ir_act_window WHERE res_model = 'shop.item';
			INSERT INTO shop_item_shop_shelf_rel SELECT max(id), max(shelf_id) FROM shop_item`)
		const state = `SELECT (SELECT count(*) FROM shop_visit), (SELECT count(*) FROM ir_filters),
			(SELECT count(*) FROM shop_item_shop_shelf_rel), count(*) FROM shop_item`
		before := s.sql(state)
		s.edit(shopData, `id="action"`, `id="renamed_action"`)
		s.edit(shopData, "</odoo>", `<delete model="shop.item" search="[('state', '=', 'new')]"/></odoo>`)
		s.edit(shopManifest, "'1.0'", "'1.1'")
		s.add(renameScript, migrate("DELETE FROM shop_visit WHERE who = 'Bob'"))
		answer := s.Agent("update-module shop").Want("success = true", "data.data_loss.values_lost = 9")
		s.restore(answer)
		s.wantSQL(state, before)
	}},
	{"a CSV file that Odoo would pass over", func(s *site) {
		for _, start := range []string{"\nid,", "\ufeffid,", "ID,"} {
			undo := s.Edit(shopAccess, "id,", start)
			s.Agent("update-module base").Want("error_code = runtime.module_operation_failed", "error has "+shopAccess+":1: Odoo finds no column id")
			s.Agent("db-drift --module shop").Want("data.in_sync = false")
			undo()
		}
		s.wantSQL("SELECT count(*) FROM ir_model_data WHERE module = 'shop' AND model = 'ir.model.access'", "3")
	}},
	{"a project without Odoo's source", func(s *site) {
		s.edit("custom/shop_more/__init__.py", "colour = fields.Char()", "")
		bare := drive.New(s.T, "").Quick()
		drive.Must(s.T, os.CopyFS(bare.Path("custom"), os.DirFS(s.Path("custom"))))
		bare.Connect(s.odoo, s.cluster, s.database)
		bare.Agent("plan-update shop").Want("data.data_loss.items.*.subject = [shop.item:colour]", "data.data_loss.not_covered has Odoo's own addons")
		bare.Write(".oduit.toml", "addons_path = 'custom'")
		bare.Agent("plan-update shop").Want("data.data_loss.assessed = false", "warnings has does not cover the loss of data")
	}},
}
