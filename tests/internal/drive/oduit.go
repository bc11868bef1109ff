package drive

import (
	"fmt"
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

// BesideOduit makes the project a checkout of real Odoo with the examples in it, configured
// for both tools. It names no database, so neither seeks one. The launcher is not named
// odoo-bin, beside which oduit would count Odoo's addons twice.
func (p *Project) BesideOduit() *Project {
	odoo := bed.Odoo(p.T)
	p.Link("odoo", filepath.Join(odoo.Root, "odoo")).WithExamples().Write("launch", p.Read(odoo.Bin))
	p.Write(".oduit.toml", fmt.Sprintf("[binaries]\npython_bin = %q\nodoo_bin = %q\n[odoo_params]\naddons_path = %q\ndb_port = 5433\ndb_password = 'hunter2'\nproxy_mode = true\n",
		odoo.Python, p.Path("launch"), p.Path("odoo/addons")+","+p.Path("custom")))
	// Both tools run Python, which must find its byte code and leave the shared tree as it is.
	return p.Setenv("PYTHONPYCACHEPREFIX=" + filepath.Join(bed.Dir(), "derived", "pycache"))
}

// Oduit runs the original `oduit agent`, which may print log records before its envelope.
func (p *Project) Oduit(words string) Doc {
	p.T.Helper()
	output := p.Exec("", bed.Oduit(p.T), append([]string{"agent"}, strings.Fields(words)...)...)
	lines := strings.Split(strings.TrimSpace(output.Stdout), "\n")
	return p.Parse([]byte(lines[len(lines)-1]))
}
