package harm_test

import (
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

const (
	shopManifest = "custom/shop/__manifest__.py"
	shopCode     = "custom/shop/models.py"
	shopData     = "custom/shop/data.xml"
	shopAccess   = "custom/shop/ir.model.access.csv"
	otherCode    = "custom/other/__init__.py"
)

const shop = `
-- ` + shopManifest + ` --
{'name': 'Shop', 'version': '1.0', 'author': 'Me', 'license': 'LGPL-3', 'depends': ['base'], 'data': ['ir.model.access.csv', 'data.xml']}
-- custom/shop/__init__.py --
from . import models
-- ` + shopCode + ` --
from odoo import fields, models

STATES = [("new", "New"), ("old", "Old"), ("sold", "Sold")]


class Item(models.Model):
    _name = "shop.item"
    _description = "Item"

    name = fields.Char(required=True)
    code = fields.Char("Short code")
    note = fields.Char(size=20, help="For the staff")
    price = fields.Float()
    weight = fields.Float()
    state = fields.Selection(STATES)
    shelf_id = fields.Many2one("shop.shelf")
    photo = fields.Binary()
    per_company = fields.Char(company_dependent=True)
    spare_ids = fields.Many2many("shop.shelf")

    CONSTRAINT


class Shelf(models.Model):
    _name = "shop.shelf"
    _description = "Shelf"

    name = fields.Char()


class Visit(models.Model):
    _name = "shop.visit"
    _description = "Visit"

    who = fields.Char()
-- ` + shopAccess + ` --
id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
access_item,item,model_shop_item,base.group_user,1,0,0,0
access_shelf,shelf,model_shop_shelf,base.group_user,1,0,0,0
access_visit,visit,model_shop_visit,base.group_user,1,0,0,0
-- ` + shopData + ` --
<odoo>
    <record id="top" model="shop.shelf"><field name="name">Top</field></record>
    <record id="low" model="shop.shelf"><field name="name">Low</field></record>
    <record id="sample" model="shop.item">
        <field name="name">Sample</field>
        <field name="spare_ids" eval="[(6, 0, [ref('top')])]"/>
    </record>
    <record id="rule" model="ir.rule">
        <field name="name">Named</field>
        <field name="model_id" ref="model_shop_item"/>
        <field name="domain_force">[('name', '!=', 'secret')]</field>
    </record>
    <record id="form" model="ir.ui.view">
        <field name="model">shop.item</field>
        <field name="arch" type="xml"><form><field name="name"/></form></field>
    </record>
    <template id="label"><p>Label</p></template>
    <menuitem id="menu" name="Shop" sequence="5"/>
    <record id="action" model="ir.actions.act_window"><field name="name">Items</field><field name="res_model">shop.item</field></record>
    <menuitem id="items" parent="menu" groups="base.group_system"/>
    <data noupdate="1">
        <record id="pictured" model="shop.item">
            <field name="name">Pictured</field><field name="photo">aGk=</field><field name="per_company">ours</field>
        </record>
        <record id="kept_rule" model="ir.rule">
            <field name="name">Kept</field>
            <field name="model_id" ref="model_shop_shelf"/>
            <field name="domain_force">[(1, '=', 1)]</field>
        </record>
    </data>
</odoo>
-- custom/shop/tests/__init__.py --
from . import test_shop
-- custom/shop/tests/test_shop.py --
from odoo import sql_db
from odoo.tests import TransactionCase


class TestShop(TransactionCase):
    def test_commits(self):
        with sql_db.db_connect(self.cr.dbname).cursor() as cr:
            cr.execute("INSERT INTO shop_visit (who) VALUES ('a test')")
            cr.commit()
-- custom/shop_more/__manifest__.py --
{'name': 'More', 'version': '1.0', 'author': 'Me', 'license': 'LGPL-3', 'depends': ['shop']}
-- custom/shop_more/__init__.py --
import pathlib
import time

from odoo import fields, models


class Item(models.Model):
    _inherit = "shop.item"

    colour = fields.Char()

    def init(self):
        project = pathlib.Path(__file__).parents[2]
        while (project / "hold").exists() and self.env.context.get("module") == "shop_more":
            (project / "held").touch()
            time.sleep(0.05)
-- custom/other/__manifest__.py --
{'name': 'Other', 'version': '1.0', 'author': 'Me', 'license': 'LGPL-3', 'depends': ['base']}
-- ` + otherCode + ` --
from odoo import fields, models


class Thing(models.Model):
    _name = "other.thing"
    _table = "things"
    _description = "Thing"

    name = fields.Char()
-- custom/spare/__manifest__.py --
{'name': 'Spare', 'version': '1.0', 'author': 'Me', 'license': 'LGPL-3', 'depends': ['base']}
-- custom/spare/__init__.py --
`

// newShop has shop, shop_more and other installed, with some rows that users have entered.
func newShop(t *testing.T, odoo bed.OdooTree) *site {
	s := newSite(t, odoo)
	constraint := `_sql_constraints = [("positive", "CHECK (price >= 0)", "No debts")]`
	if s.series >= 19 {
		constraint = `_positive = models.Constraint("CHECK (price >= 0)", "No debts")`
	}
	s.Unpack(strings.Replace(shop, "CONSTRAINT", constraint, 1))
	s.mustRunOdoo("--init", "shop_more,other")
	s.sql(`INSERT INTO shop_item (name, code, weight, state, colour, shelf_id)
			SELECT 'item', E'it''s \\ é $$' || n, n / 2.0, CASE WHEN n <= 3 THEN 'old' ELSE 'new' END, 'red',
				(SELECT id FROM shop_shelf WHERE name = 'Low' AND n <= 4) FROM generate_series(1, 10) n;
		INSERT INTO shop_visit (who) VALUES ('Ada'), ('Bob');
		INSERT INTO things (name) VALUES ('one')`)
	s.keepAsPristine()
	return s
}

// The chapters about drift come first: they need files that are older than the install.
var shopChapters = slices.Concat(driftChapters, consentChapters, lossChapters, []chapter{randomChapter})

func TestTheShop(t *testing.T) {
	t.Parallel()
	newShop(t, bed.Odoo(t)).runAll(t, shopChapters)
}

func TestTheShopOnOdoo14(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	newShop(t, bed.Odoo14(t)).runAll(t, shopChapters)
}
