package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const mine = `[('email2', '!=', False)]`

// reads must leave the database as it is.
var reads = []chapter{
	{"modules", func(s *site) {
		s.ask("list-installed-addons --module mail,sale").Want("data.addons.*.module = [mail]", "data.addons.0.shortdesc = Discuss", "meta.sources = [database]")
		s.ask("list-installed-addons --modules sale --state uninstalled --state", "to upgrade").Want("data.addons.0.installed = false")
		s.ask("inspect-modules").Want("data.total = "+s.sql("SELECT count(*) FROM ir_module_module"), "data.truncated = false", "data.value.names has my_partner")
		s.ask("check-addons-installed --modules mail,sale,mial").Want("error_code = module.not_found", "data.checks.*.status = [installed not_installed unknown]",
			"data.unknown_modules = [mial]", "remediation has `mail`")
		s.ask("addon-info my_partner").Want("data.installed_state.installed = true", "warnings = []", "meta.sources = [index database]")
		s.ask("preflight-addon-change my_partner").Want("data.ready_for_mutation = true", "data.installed_state.state = installed")
	}},
	{"XML ids", func(s *site) {
		for xmlID, name := range map[string]string{"my_partner.ada": "Ada 'é' 🦁", "base.user_root": "OdooBot", "base.be": "Belgium", "base.action_partner_form": "Customers"} {
			s.ask("inspect-ref "+xmlID).Want("data.display_name = "+name, "meta.sources lacks registry")
		}
		s.ask("inspect-ref base.user_admni").Want("error_type = NotFoundError", "data.exists = false", "remediation has `base.user_admin`")
		s.ask("inspect-ref", "x'; DROP TABLE res_partner; --.$1%s").Want("error_type = NotFoundError")
		s.ask("inspect-cron base.autovacuum_job").Want("data.name = Base: Auto-vacuum internal data", "data.user_id = [1 OdooBot]", "data.code has vacuum", "data.interval_type = days",
			map[bool]string{true: "data.numbercall = -1", false: "data.numbercall = null"}[s.odoo.Number() < 18])
		s.ask("inspect-cron base.be").Want("error has not a scheduled action")
		s.ask("inspect-subtypes res.partner").Want("data.model = res.partner", "data.subtypes.*.name = [Met]", "data.subtypes.0.parent_id = false")
	}},
	{"views", func(s *site) {
		lists := s.sql("SELECT count(*) FROM ir_ui_view WHERE model = 'res.partner' AND type IN ('tree', 'list') AND active")
		for _, name := range []string{"tree", "list"} {
			s.ask("get-model-views res.partner --summary --types form,"+name).Want("data.view_counts."+name+" = "+lists, "data.view_counts.total lacks null",
				"data.primary_views.*.xmlid has base.view_partner_tree", "data.primary_views.0.arch_db = null")
		}
		s.ask("get-model-views res.partner --types form").Want("data.extension_views.*.inherit_ref has base.view_partner_form", "data.extension_views.*.inherit_id has res.partner.form",
			"data.primary_views.0.arch_db has <form")
		s.ask("get-model-views res.partnr").Want("error_code = error.modelnotfound", "remediation has `res.partner`")
		s.ask("get-model-views res.partner --types from").Want("remediation has `form`")
	}},
	{"tables", func(s *site) {
		s.ask("db-table res_partner").Want("data.columns.0.column_name = id", "data.columns.*.column_name has email2")
		s.ask("db-column res_partner born").Want("data.column.data_type = date", "data.column.nullable = true")
		s.ask("db-column res_partner bron").Want("error_type = NotFoundError", "remediation has `born`")
		s.ask("db-table res.partner").Want("remediation has `res_partner`")
		s.ask("db-constraints res_partner").Want("data.constraints.*.constraint_type has primary_key", "data.constraints.*.definition has REFERENCES res_country")
		s.ask("db-tables --like PARTNER_CAT").Want("data.tables has res_partner_category", "data.tables lacks res_users")
		s.ask("db-m2m res.partner category_id").Want("data.column1 = partner_id", "data.relation_table_exists = true", "data.comodel_name = res.partner.category")
		s.ask("db-m2m res.partner name").Want("error has not a many2many")
		s.ask("performance-table-scans --limit 2").Want("data.tables.# = 2", "data.tables.0.seq_scan lacks null")
		s.ask("performance-indexes --limit 3").Want("data.total = 3")
		s.ask("performance-slow-queries --limit 500").Want("data.extension_available = true", "data.queries.*.query has ir_module_module")
		s.ask("performance-slow-queries --database postgres").Want("error_code = runtime.extension_missing", "data.extension_available = false", "remediation has CREATE EXTENSION")
	}},
	{"records", func(s *site) {
		ada := s.ask("query-model res.partner --fields name,born,scan,country_id,write_date,category_id --domain-json", mine).
			Want("data.total = 1", "meta.sources has registry", `data.domain = [[email2 != false]]`).Get("data.records.0")
		ada.Want("name = Ada 'é' 🦁", "born = 1815-12-10", "scan.size has bytes", "country_id.1 = Belgium", "category_id = []",
			"write_date = "+s.sql("SELECT date_trunc('second', write_date) FROM res_partner WHERE born IS NOT NULL"))
		s.ask("read-record res.partner "+ada.Get("id").String()).Want("data.record.email2 = ada@example.com", "warnings = []")
		s.ask("read-record res.partner 1").Want("data.found = true", "data.record.image_1920.size has b")
		s.ask("read-record res.partner 99999").Want("success = true", "data.found = false")
		s.ask("search-count res.partner --include-archived --domain", `[["email2", "like", "@example.com"]]`).Want("data.count = 2")
		s.ask("query-model res.partner --include-archived --fields name --limit 1 --order", "name desc", "--domain", mine).
			Want("data.records.*.name = [Bob]", "data.truncated = true", "data.total = 2", "data.next_offset = 1")
		s.ask("query-model res.partner --include-archived --fields email2 --order id --offset 1 --domain", mine).Want("data.records.*.email2 = [bob@example.com]", "data.truncated = false")
		s.ask("query-model res.partner --include-archived --group-by country_id --fields color:sum --domain", mine).
			Want("data.records.*.__count = [1 1]", "data.records.0.country_id.1 = Belgium", "data.records.1.country_id = false")
		if _, err := os.Stat(filepath.Join(s.odoo.Addons, "base/i18n/fr.po")); err == nil { // a checkout may have no translations
			s.ask("query-model res.country --fields name --lang fr_FR --domain", `[('code', '=', 'BE')]`).Want("data.records.0.name = Belgique")
		}
		s.ask("search-count ir.cron --as-user admin").Want("success = true")
		s.ask("search-count ir.cron --as-user public").Want("error_code = runtime.access_denied")
	}},
	{"bad questions", func(s *site) {
		for domain, code := range map[string]string{
			`[("name", "=", x)]`: "input.invalid_json", `[["name"`: "input.invalid_json", `__import__("os")`: "input.invalid_json",
			`{"a": 1}`: "input.invalid_domain", `[["name", "="]]`: "input.invalid_domain", `["|", ["id", "=", 1]]`: "input.invalid_domain",
			`[["id", "inselect", ["SELECT 1", []]]]`: "input.invalid_domain", `[["contact_address", "=", "x"]]`: "input.invalid_domain",
			`[["country_id.nmae", "=", "x"]]`: "error.fieldnotfound", strings.Repeat("[", 99) + strings.Repeat("]", 99): "input.invalid",
		} {
			s.ask("search-count res.partner --domain", domain).Want("error_code = "+code, "remediation.# lacks 0")
		}
		s.ask("query-model res.partnr").Want("error_code = error.modelnotfound", "remediation has `res.partner`")
		s.ask("query-model sale.order").Want("error_code = error.modelnotfound", "remediation has sale declares it")
		s.ask("query-model res.partner --fields emial").Want("error_code = error.fieldnotfound", "remediation has `email`")
		s.ask("query-model res.partner --order", "name; DROP TABLE x").Want("error_code = input.invalid")
		s.ask("query-model res.partner --lang xx").Want("error has fr_FR")
		s.ask("query-model res.partner --as-user admni").Want("remediation has `admin`")
		s.ask("query-model mail.thread").Want("error has abstract")
		s.ask("db-tables --database odoo_").Want("error_code = runtime.database_not_found", "remediation has `"+s.database+"`")
		s.ask("db-tables --database", "host=elsewhere dbname=x").Want("error_code = input.invalid")
		for _, command := range []string{"list-installed-addons", "search-count res.partner"} {
			s.ask(command + " --database postgres").Want("error_code = runtime.not_an_odoo_database")
		}
	}},
	{"secrets", func(s *site) {
		s.ask("query-model res.partner --domain", mine).Want("data.records.0.api_token = ***redacted***", "data.records.0.website has &page=1", ". lacks hunter2")
		s.ask("query-model ir.config_parameter --fields key,value").Want(". lacks hunter2", "data.records.*.value has red",
			". lacks "+s.sql("SELECT value FROM ir_config_parameter WHERE key = 'database.secret'"))
		for _, words := range []string{
			`res.partner --domain [["api_token","=like","h%"]]`, `res.partner --domain [["hidden","=like","h%"]]`, `res.users --domain [["password","!=",false]]`,
			`res.users --domain [["partner_id.api_token","=like","h%"]]`, `res.users --domain [["partner_id","any",[["api_token",">","h"]]]]`,
			`ir.config_parameter --domain [["value","=like","h%"]]`, "res.partner --order api_token", "res.partner --group-by api_token",
			"res.partner --group-by name --fields api_token:max",
		} {
			s.ask("query-model " + words).Want("error_code = input.secret_field")
		}
	}},
	{"models and fields", func(s *site) {
		s.ask("get-model-fields res.partner --module my_partner --attributes type,modules").Want("data.field_names = [api_token born email2 hidden scan]",
			`data.field_definitions.born = {"modules":["my_partner"],"type":"date"}`)
		s.ask("get-model-fields res.partner").Want("data.field_definitions.type.selection.0.0 = contact")
		s.ask("inspect-model res.users").Want("data.inherits = [res.partner]", "data.table = res_users", "data.field_names has email2")
		s.ask("inspect-model res.partner").Want("data.inherit has mail.activity.mixin")
		s.ask("inspect-field res.users email").Want("data.related = [partner_id email]", "data.store = false")
		s.ask("inspect-field res.partner parent_name").Want("data.related = [parent_id name]")
		s.ask("inspect-field res.lang pid").Want("data.compute = _pid")
		s.ask("inspect-field res.partner born --with-db").Want("data.db_column_found = true", "data.db_data_type = date")
		s.ask("inspect-field res.partner category_id --with-db").Want("data.relation_table_exists = true")
		s.ask("inspect-field res.partner nope").Want("error_type = NotFoundError", "data.model_exists = true")
		s.ask("locate-field res.partner email2").Want("data.runtime_exists = true", "data.runtime_source_modules = [my_partner]", "warnings lacks database")
		s.ask("check-model-exists sale.order").Want("data.runtime_exists = false", "warnings has sale is not installed")
		s.ask("find-model-extensions res.partner --summary").Want("data.installed_extension_modules has my_partner", "data.installed_extension_modules lacks ,",
			"data.installed_view_extensions.0.inherit_id.# = 2")
		s.ask("prepare-addon-change my_partner --model res.partner --field email3").Want("data.soft_failed_steps = []", "meta.sources has registry",
			"data.steps.get_model_fields.data.field_definitions.born.string = Born")
	}},
	{"a computed field that writes", func(s *site) {
		for _, field := range []string{"by_orm", "by_sql", "by_cursor", "by_autocommit"} {
			s.ask("query-model res.country.group --limit 1 --fields "+field).Want("error_code = runtime.read_only_violation", "error has in a read-only transaction")
		}
		s.ask("query-model res.country.group --limit 1").Want("success = true", "warnings.# = 4", "warnings has by_cursor is left out", "data.records.0.name lacks null")
	}},
	{"time-outs", func(s *site) {
		for _, field := range []string{"slow_sql", "endless"} {
			s.ask("query-model res.lang --timeout 0.5 --fields " + field).Want("error_code = runtime.timeout")
			s.ask("search-count res.lang").Want("data.count = 2")
		}
	}},
	{"every face, in an agent's budget", func(s *site) {
		s.Editor().Operate("searchCount", object{"model": "res.country", "domain_json": []any{[]any{"code", "=", "BE"}}}).Want("data.count = 1")
		m := s.MCP()
		for _, domain := range []any{`[["code", "=", "BE"]]`, `[('code', '=', 'BE')]`, []any{[]any{"code", "=", "BE"}}} {
			m.Use("oduit_query_model", object{"model": "res.country", "domain": domain, "fields": "code"}).Want("data.records.*.code = [BE]")
		}
		for _, call := range []string{
			`query-model {"model":"res.country","limit":500}`, `query-model {"model":"ir.ui.view","order":"id desc"}`, `get-model-fields {"model":"res.users"}`,
			`get-model-views {"model":"res.config.settings"}`, `inspect-modules {}`, `find-model-extensions {"model":"res.partner"}`, `performance-slow-queries {"limit":500}`,
			`read-record {"model":"res.users","record_id":2}`, `prepare-addon-change {"module":"my_partner","model":"res.partner"}`,
		} {
			operation, arguments, _ := strings.Cut(call, " ")
			response := m.Call("tools/call", object{"name": "oduit_run", "arguments": object{"operation": operation, "arguments": arguments}})
			m.Result("oduit_run", response).Want("error = null", "data.value = null")
			if size := len(fmt.Sprint(response.Get("result.content.0.text").Value)); size > 25_000 {
				s.T.Errorf("%s gives %d bytes", call, size)
			}
		}
	}},
}
