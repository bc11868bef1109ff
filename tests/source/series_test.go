package source_test

import (
	"testing"

	"oduit-ls/tests/internal/drive"
)

// odoo20 has what its base does differently: a cached model, and one model for all access.
const odoo20 = `
-- odoo/odoo/release.py --
version_info = (20, 0, 0, FINAL, 0, '')
-- odoo/odoo/orm/models.py --
class BaseModel:
    def write(self, vals): ...
-- odoo/odoo/orm/models_cached.py --
class CachedModel(Model):
    def write(self, vals): ...
-- odoo/odoo/addons/base/res_partner.py --
from odoo import fields, models

class ResCountry(models.CachedModel):
    _name = 'res.country'
    code = fields.Char()

class IrModel(models.Model):
    _name = 'ir.model'
    model = fields.Char()

class ResGroups(models.Model):
    _name = 'res.groups'

class IrAccess(models.Model):
    _name = 'ir.access'
    name = fields.Char(required=True)
    model_id = fields.Many2one('ir.model', required=True)
    group_id = fields.Many2one('res.groups')
    operation = fields.Selection([('r', 'Read'), ('crud', 'All')], required=True)
    domain = fields.Char()
-- odoo/odoo/addons/base/__manifest__.py --
{'name': 'Base', 'version': '1.3', 'data': ['groups.xml']}
-- odoo/odoo/addons/base/groups.xml --
<odoo><record id="group_user" model="res.groups"/></odoo>
-- custom/zoo/__manifest__.py --
{'name': 'Zoo', 'version': '20.0.1.0.0', 'author': 'Us', 'license': 'LGPL-3', 'depends': ['base'], 'data': ['ir.access.csv']}
-- custom/zoo/__init__.py --
from . import models
-- custom/zoo/models.py --
from odoo import fields, models

class ZooAnimal(models.Model):
    _name = 'zoo.animal'
    _description = 'Animal'
    code = fields.Char(related='country_id.code')
    country_id = fields.Many2one('res.country')
-- custom/zoo/ir.access.csv --
id,name,model_id,group_id/id,operation,domain
animals,Animals,zoo.animal,base.group_user,r,
only_belgian,Belgian,zoo.animal,,crud,"[('code', '=', 'BE')]"
`

func TestOdoo20(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo).Unpack(odoo20).WithoutDaemon()
	p.Git("init")
	p.Git("add", ".")
	p.Git("commit", "--message", "Start")
	p.Agent("check-addon zoo").Want("data.problems = []", "data has untested-series", "warnings has never run on it")
	p.Agent("method-chain res.country write").Want("data has models_cached.py")
	p.Agent("addon-doc zoo").Want("data has it restricts everybody")

	p.Edit("custom/zoo/ir.access.csv", "group_user,r,", "group_user,crud,")
	p.Edit("custom/zoo/ir.access.csv", "only_belgian,Belgian,zoo.animal,,", "portal,Portal,zoo.animal,base.group_portal,")
	p.Agent("review-change").Want("data has the access zoo.animals has changed", "data has the restriction zoo.only_belgian is gone",
		"data has gives base.group_portal the operations crud")

	p.Agent("create-addon farm --allow-mutation").Want("success = true")
	if line := p.Read("custom/farm/security/ir.access.csv"); line != "id,name,model_id,group_id/id,operation,domain\n"+
		"access_farm_item_user,farm.item user,farm.item,base.group_user,crud,\n" {
		t.Error(line)
	}
	p.Edit("custom/zoo/__manifest__.py", "'data'", "'init_xml'")
	p.Agent("check-addon zoo").Want("data.problems has no longer loads the files under init_xml")
}

func TestASeriesThatIsNewerThanWeKnowIsNamed(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo).Unpack(odoo20).WithoutDaemon()
	p.Edit("odoo/odoo/release.py", "(20,", "(21,")
	for _, words := range []string{"doctor", "check-addon zoo", "locate-field zoo.animal code", "list-addons"} {
		p.Agent(words).Want("warnings has Odoo 21 is newer than this oduit-ls knows")
	}
	drive.New(t, drive.TinyOdoo).WithoutDaemon().Agent("list-addons").Want("warnings = []")
}
