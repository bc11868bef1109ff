package rules_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"oduit-ls/odoo/check/rules"
	"oduit-ls/odoo/series"
)

// growing is an addon as an archive. Each part between << and >> is repeated, with a number for {n}.
var growing = map[string]string{
	"models_with_access": `
-- shop/models.py --
from odoo import fields, models
<<class M{n}(models.Model):
    _name = "shop.m{n}"
    partner_id = fields.Many2one("res.partner")
>>
-- shop/ir.model.access.csv --
id,name,model_id:id
<<a{n},A,model_shop_m{n}
>>`,
	"many2many_fields": `
-- shop/models.py --
from odoo import fields, models
class Partner(models.Model):
    _inherit = "res.partner"
<<    f{n} = fields.Many2many("res.groups", "rel_{n}")
>>`,
	"computed_fields": `
-- shop/models.py --
from odoo import api, fields, models
class Partner(models.Model):
    _inherit = "res.partner"
<<    f{n} = fields.Selection([("a", "A")], default="a", compute="_compute_{n}", store=True)
    g{n} = fields.Many2many("res.groups", "one_rel", "a", "b")
    @api.depends("color")
    def _compute_{n}(self):
        self.f{n} = "a"
>>`,
	"silenced_faults": `
-- shop/models.py --
from odoo import fields, models
class Partner(models.Model):
    _inherit = "res.partner"
<<    f{n} = fields.Char(related="parent_id.g{n}")  # oduit-ls: ignore[broken-related]
>>`,
	"names_and_routes": `
-- shop/pages.py --
from odoo import http, tools
<<class C{n}(http.Controller):
    @http.route("/p{n}/<int:a>")
    def p{n}(self, a):
        return C{n}, tools.file_path(a)
>>
def long(a):
<<    a = a + 1
>>`,
	"wrong_names": `
-- shop/code.py --
from odoo import tools
<<from odoo.tools import i{n}
def f{n}():
    return u{n}, tools.a{n}, f{n}(1)  # oduit-ls: ignore[undefined-name]
>>`,
	"extensions_of_a_list": `
-- shop/views.xml --
<odoo><<
<record id="v{n}" model="ir.ui.view">
    <field name="model">res.partner</field><field name="inherit_id" ref="base.view_partner_list"/>
    <field name="arch" type="xml">
        <field name="name" position="after"><field name="email" string="E{n}" readonly="name == 'a'"/></field>
    </field>
</record>
>></odoo>`,
	"data_files": `
<<-- shop/d{n}.xml --
<odoo><record id="p{n}" model="res.partner"><field name="parent_id" ref="base.main_partner"/></record></odoo>
>>`,
	"stray_files": `
-- shop/__manifest__.py --
{"name": "Shop", "license": "LGPL-3", "data": []}
-- shop/__init__.py --
<<-- shop/d{n}.xml --
<odoo><record id="p{n}" model="res.partner"/></odoo>
-- shop/m{n}.py --
from odoo import models
class Partner(models.Model):
    _inherit = "res.partner"
>>`,
}

func grown(archive string, size int) []txtar.File {
	var whole strings.Builder
	for archive != "" {
		var once, repeated string
		once, archive, _ = strings.Cut(archive, "<<")
		repeated, archive, _ = strings.Cut(archive, ">>")
		whole.WriteString(once)
		for n := range size {
			whole.WriteString(strings.ReplaceAll(repeated, "{n}", strconv.Itoa(n)))
		}
	}
	return withDefaults(txtar.Parse([]byte(whole.String())).Files)
}

// BenchmarkGrowth sets the check of an addon beside that of one with ten times as much. The shapes are those in which
// a rule could loop over all classes, fields or files for each of them.
func BenchmarkGrowth(b *testing.B) {
	const size, runs = 500, 5
	core := standInAddons(b)
	for name, archive := range growing {
		b.Run(name, func(b *testing.B) {
			var best [2]time.Duration
			for i, count := range []int{size, 10 * size} {
				s := newSite(b, core, series.Assumed, grown(archive, count))
				for run := range runs {
					started := time.Now()
					s.check(rules.All())
					if took := time.Since(started); run == 0 || took < best[i] {
						best[i] = took
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(best[1].Milliseconds()), fmt.Sprintf("ms/%d", 10*size))
			b.ReportMetric(float64(best[1])/float64(best[0]), "x-time")
		})
	}
}
