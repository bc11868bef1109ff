package saved_test

import (
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// faulty is an addon whose faults all have safe fixes. LIST is the tag that the series does not have for a list.
const faulty = `
-- custom/stamps/__manifest__.py --
{"name": "Stamps", "license": "LGPL-3"}
-- custom/stamps/__init__.py --
from odoo import fields, models


class Stamped(models.AbstractModel):
    _name = "stamped"
    _description = "Stamped"

    stamp = fields.Char()
-- custom/shop/__manifest__.py --
{
    'name': 'Shop',
    'license': 'LGPL-3',
    'installable': true,
    'depends': ['base'],
    'data': [
        'ir.model.access.csv',
        'views.xml',
        'groups.xml',
        'shop.order.csv',
        'shop.order.csv',
    ],
}
-- custom/shop/__init__.py --
from . import order
from . import priced
-- custom/shop/priced.py --
from odoo import fields, models


class Priced(models.AbstractModel):
    _name = "shop.priced"
    _description = "Priced"

    price = fields.Float(),
-- custom/shop/order.py --
from odoo import fields, models


class Order(models.Model):
    _name = "shop.order"
    _inherit = ["shop.priced", "stamped"]
    _description = "Order"

    name = fields.Char()
    count = fields.Integer()
    tag_id = fields.Many2One("shop.tag")

    @api.multi
    def confirm(self):
        return True

    @api.model
    def first(self):
        return self.search([], limit=1)
-- custom/shop/tag.py --
from odoo import models


class Tag(models.Model):
    _name = "shop.tag"
    _description = "Tag"
-- custom/shop/groups.xml --

<?xml version="1.0"?>
<odoo>
    <record id="clerks" model="res.groups"><field name="name">Clerks</field></record>
</odoo>
-- custom/shop/actions.xml --
<odoo>
    <record id="open_orders" model="ir.actions.act_window">
        <field name="name">Orders</field>
        <field name="res_model">shop.order</field>
    </record>
</odoo>
-- custom/shop/views.xml --
<odoo>
    <menuitem id="orders" name="Orders" parent="top" action="open_orders"/>
    <menuitem id="top" name="Shop"/>
    <record id="order_list" model="ir.ui.view">
        <field name="model">shop.order</field>
        <field name="arch">
            <LIST><field name="price"/><field name="stamp"/><button type="action" name="open_orders" string="All"/></LIST>
        </field>
    </record>
    <record id="order_list_more" model="ir.ui.view">
        <field name="model">shop.order</field>
        <field name="inherit_id">shop.order_list</field>
        <field name="arch" type="xml"><field name="price" position="after"><field name="count"/></field></field>
    </record>
</odoo>
-- custom/shop/ir.model.access.csv --
BOMid,name,model_id,group_id:id,perm_read
access_orders,Orders,model_shop_order, clerks,1.0
access_tags,Tags,model_shop_tag,base.group_user,1
-- custom/shop/shop.order.csv --

id,name,count,
one,One,3.0,
id,name,count,
`

func TestAnAddonThatOdooRefusesInstallsAfterItsSafeFixes(t *testing.T) {
	t.Parallel()
	odoo, cluster, wrongTag := bed.Odoo(t), bed.Postgres(t), "tree"
	if odoo.Series < "18.0" {
		wrongTag = "list"
	}
	archive := strings.NewReplacer("LIST", wrongTag, "BOM", "\ufeff").Replace(faulty)
	p := drive.New(t, archive).Quick().WithoutDaemon().WithOdoo(odoo)
	database := cluster.OdooDatabase(t, odoo)
	installs := func() (bool, string) {
		log, _ := cluster.Odoo(t, odoo, database, "--addons-path", p.Path("custom"), "--init", "shop").CombinedOutput()
		return cluster.Query(t, database, "SELECT state FROM ir_module_module WHERE name = 'shop'") == "installed",
			string(log)
	}
	if installed, _ := installs(); installed {
		t.Fatal("Odoo installs the addon as it is")
	}
	if fixing := p.Run("check", "shop", "--fix", "--strict"); fixing.Status != 0 {
		t.Fatalf("problems are left: %+v", fixing)
	}
	if installed, log := installs(); !installed {
		t.Fatalf("Odoo refuses the addon after its fixes:\n%s", log)
	}
	const loaded = `SELECT count(*) FROM shop_order, ir_model_access access, res_groups groups
		WHERE shop_order.count = 3 AND price IS NULL AND access.name = 'Orders' AND perm_read AND group_id = groups.id`
	if rows := cluster.Query(t, database, loaded); rows != "1" {
		t.Errorf("%s rows have the values that were meant", rows)
	}
	p.Agent("fix-addon shop --dry-run").Want("data.fixed_count = 0")
}
