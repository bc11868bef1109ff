package source_test

import (
	"strings"
	"testing"
)

const takenNames = `
-- custom/store/__manifest__.py --
{'depends': ['base']}
-- custom/store/__init__.py --
from odoo import fields, http, models


class Item(models.Model):
    _name = "shop.item"
    tag_ids = fields.Many2many("res.partner", "link_item")


class Second(models.Model):
    _name = "store.second"
    _table = "shop_item2"


class Part(models.Model):
    _name = "spare_part.item"


class Elsewhere(models.Model):
    _inherit = "absent.item"


class Pages(http.Controller):
    @http.route(["/store", "/shop/"])
    def page(self):
        return ""
`

func TestANewAddonTakesNoNameThatIsInUse(t *testing.T) {
	p := project(t, takenNames)
	for name, model := range map[string]string{
		"shop": "shop.item3", "spare_part": "spare.part.item2", "link": "link.item2", "absent": "absent.item2",
	} {
		p.Agent("create-addon --dry-run "+name).Want("data.model = "+model, "data.taken_names.0.held_by = the addon store",
			"warnings has uses "+model, "data.database_checked = false")
	}
	p.Agent("create-addon free --dry-run").Want("data.model = free.item", "data.taken_names = []")
	p.Agent("create-addon shop --template theme --dry-run").Want("data.model = null", "data.taken_names = []")
	p.Agent("create-addon shop --template website --allow-mutation").Want("data.route = /shop2", "data.taken_names.*.kind = [model table route]")
	for file, part := range map[string]string{"models/shop_item3.py": `_name = "shop.item3"`, "controllers/main.py": `route("/shop2"`} {
		if !strings.Contains(p.Read("custom/shop/"+file), part) {
			t.Errorf("%s lacks %s", file, part)
		}
	}
}
