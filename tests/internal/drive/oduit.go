package drive

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/tests/internal/bed"
)

// SourceCommands has a call of each source operation, for a project made by BesideOduit.
var SourceCommands = []string{
	"context",
	"doctor",
	"resolve-config",
	"list-addons",
	"list-duplicates",
	"resolve-addon-root sale",
	"get-addon-files sale --globs *.xml,*.csv",
	"inspect-addon sale",
	"inspect-addons --modules crm,library_loan",
	"addon-info crm",
	"dependency-graph --modules sale,library_loan",
	"explain-install-order --modules sale,library_loan",
	"manifest-check sale",
	"manifest-show sale",
	"locate-model res.partner --module sale",
	"locate-field res.partner sale_order_count --module sale",
	"list-addon-models crm",
	"find-model-extensions res.partner",
	"check-model-exists sale.order",
	"check-field-exists sale.order partner_id --module sale",
	"list-addon-tests crm --model crm.lead --field probability",
	"recommend-tests --module crm --paths models/crm_stage.py",
	"plan-update sale",
	"prepare-addon-change library_loan --model library.book --field reserved",
	"preflight-addon-change library_loan --model library.book --field reserved",
}

// SQLCommands has a call of each operation that needs only SQL, for a project made by OnDatabase.
var SQLCommands = []string{
	"list-installed-addons",
	"check-addons-installed --modules mail,sale",
	"inspect-modules --state installed",
	"inspect-ref base.user_admin",
	"inspect-subtypes discuss.channel",
	"inspect-cron base.autovacuum_job",
	"get-model-views res.partner --types form,kanban",
	"db-table res_partner",
	"db-column res_partner email",
	"db-constraints res_partner",
	"db-tables --like partner",
	"db-m2m res.partner category_id",
	"performance-slow-queries",
	"performance-table-scans",
	"performance-indexes",
}

// RegistryCommands is the same for those that need the registry.
var RegistryCommands = []string{
	"query-model res.country --fields name,code,currency_id --limit 20",
	"read-record res.partner 1 --fields name,country_id",
	`search-count res.country --domain-json [["code","like","B"]]`,
	"get-model-fields res.partner",
	"inspect-model res.users",
	"inspect-field res.partner country_id --with-db",
}

// OnDatabase gives a project made by BesideOduit a database with mail and library_loan,
// and lets oduit's own interpreter import Odoo, as its reads need.
func (p *Project) OnDatabase(odoo bed.OdooTree) *Project {
	cluster := bed.Postgres(p.T)
	name := cluster.OdooDatabase(p.T, bed.Odoo(p.T), "mail")
	cluster.RunOdoo(p.T, odoo, name, "--addons-path", p.Path("custom"), "--init", "library_loan")
	cluster.Query(p.T, name, "CREATE EXTENSION pg_stat_statements")
	config, _, _ := strings.Cut(p.Read(".oduit.toml"), "db_port")
	p.Write(".oduit.toml", config+fmt.Sprintf("db_name = %q\ndb_host = %q\ndb_user = %q\ndata_dir = %q\n", name, cluster.Host, cluster.User, cluster.DataDir))
	packages := strings.TrimSpace(p.Exec("", odoo.Python, "-c", "import site; print(site.getsitepackages()[0])").Stdout)
	return p.Setenv("PYTHONPATH="+odoo.Root+":"+packages, "PATH="+cluster.BinDir+":"+os.Getenv("PATH"))
}

// BesideOduit makes the project a checkout of real Odoo with the examples in it, configured
// for both tools. It names no database, so neither seeks one. The launcher is not named
// odoo-bin, beside which oduit would count Odoo's addons twice.
func (p *Project) BesideOduit(odoo bed.OdooTree) *Project {
	p.Link("odoo", filepath.Join(odoo.Root, "odoo")).WithExamples().Write("launch", p.Read(odoo.Bin))
	p.Write(".oduit.toml", fmt.Sprintf("[binaries]\npython_bin = %q\nodoo_bin = %q\n[odoo_params]\naddons_path = %q\ndb_port = 5433\ndb_password = 'hunter2'\nproxy_mode = true\n",
		odoo.Python, p.Path("launch"), p.Path("odoo/addons")+","+p.Path("custom")))
	return p
}

// Oduit runs the original `oduit agent`, which may print log records before its envelope.
func (p *Project) Oduit(words string) Doc {
	p.T.Helper()
	output := p.Exec("", bed.Oduit(p.T), append([]string{"agent"}, strings.Fields(words)...)...)
	lines := strings.Split(strings.TrimSpace(output.Stdout), "\n")
	return p.Parse([]byte(lines[len(lines)-1]))
}
