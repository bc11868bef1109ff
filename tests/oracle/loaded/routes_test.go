package loaded_test

import (
	"testing"

	"oduit-ls/tests/internal/bed"
)

const gates = `
-- custom/gate/__manifest__.py --
{'name': 'Gate', 'license': 'LGPL-3', 'depends': ['base']}
-- custom/gate/__init__.py --
from odoo import http


class Gate(http.Controller):
    @http.route(["/zoo/pens", "/zoo/pens/<int:pen>"], auth="public", website=True, sitemap=list_pens)
    def pens(self, pen=None):
        return ""

    @http.route("/zoo/count", type="json", methods=["POST"])
    def count(self):
        return 0

    @http.route(make_path())
    def secret(self):
        return ""
-- custom/guard/__manifest__.py --
{'name': 'Guard', 'license': 'LGPL-3', 'depends': ['gate']}
-- custom/guard/__init__.py --
from odoo import http
from odoo.addons.gate import Gate


class Guard(Gate):
    @http.route(auth="user", csrf=False)
    def pens(self, pen=None):
        return super().pens(pen)
`

func TestRoutesFromSource(t *testing.T) {
	bed.OnlyOn19(t)
	t.Parallel()
	p := zooProject(t).Unpack(gates)
	p.Agent("list-routes https://example.com/zoo/pens/7?page=2").Want("data.basis = project", "data.total = 1",
		"data.not_covered.*.code = [computed-path run-time]", "data.not_covered.0.line = 14").
		Get("data.routes.0").Want("path = /zoo/pens/<int:pen>", "serves_url = true", "auth = user", "csrf = false",
		"website = true", "methods = []", "chain.*.module = [guard gate]", "chain.*.line = [7 6]",
		`chain.0.sets = {"auth":"user","csrf":false}`, "chain.1.sets.sitemap = <computed list_pens>")
	p.Agent("list-routes /zoo/pens --module gate").
		Want("data.routes.*.auth = [public public]", "data.routes.*.serves_url = [true null]")
	p.Agent("list-routes COUNT").Want("data.routes.*.type = [jsonrpc]", "data.routes.0.methods = [POST]")
	p.Agent("list-routes --module guard").Want("data.routes.*.path = [/zoo/pens /zoo/pens/<int:pen>]")
	p.Agent("list-routes count --module guard").Want("data.routes = []", "warnings has with_dependencies")
	p.Agent("list-routes zoo --module guard --with-dependencies --limit 1").
		Want("data.total = 3", "data.truncated = true")
	p.Agent("list-routes /zoo/count --module zoo").Want("data.routes = []", "warnings has gate has a route")
	p.Agent("list-routes --module gaet").Want("success = false", "remediation has gate")
	p.Edit("custom/guard/__init__.py", "super().pens(pen)", "super().pens(pen")
	p.Agent("list-routes /zoo/count").Want("data.total = 1", "data.not_covered.0.code = broken-file")
}
