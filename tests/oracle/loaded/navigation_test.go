package loaded_test

import (
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const (
	zooModels   = "custom/zoo/models.py"
	zooViews    = "custom/zoo/views.xml"
	zooAccess   = "custom/zoo/ir.model.access.csv"
	zooManifest = "custom/zoo/__manifest__.py"
)

const zoo = `
-- custom/zoo/__manifest__.py --
{'name': 'Zoo', 'license': 'LGPL-3', 'depends': ['base'], 'data': ['views.xml', 'ir.model.access.csv']}
-- custom/zoo/__init__.py --
from . import models
-- custom/zoo/models.py --
from odoo import api, fields, models


class Pen(models.Model):
    _name = "zoo.pen"
    _description = "Pen"

    size = fields.Integer(help="In *square* [metres](x) <b>")
    keeper_id = fields.Many2one("res.partner")
    animal_ids = fields.One2many("zoo.animal", "pen_id")

    def clean(self):
        return True


class Animal(models.Model):
    _name = "zoo.animal"
    _description = "Animal"

    age = fields.Integer()
    pen_id = fields.Many2one(comodel_name="zoo.pen")
    mail = fields.Char(related="pen_id.keeper_id.email")
    room = fields.Integer(compute="_compute_room")

    @api.depends("pen_id.size", "pen_id.keeper_id.city")
    def _compute_room(self):
        self.room = 1

    def feed(self):
        self.env["zoo.pen"].search([("size", ">", 1)])
        self.env.ref("zoo.animal_form")
        self.env.ref("base.group_user")
        self.pen_id.clean()
        self.mapped("pen_id.animal_ids")
        self.write({"age": 2})
        return self.pen_id.keeper_id.phone


class Tamed(models.Model):
    _inherit = "zoo.animal"

    def feed(self):
        return super().feed()
-- custom/zoo/views.xml --
<odoo>
    <record id="keepers" model="res.groups">
        <field name="name">Keepers</field>
        <field name="implied_ids" eval="[(4, ref('base.group_user'))]"/>
    </record>
    <record id="big" model="zoo.pen">
        <field name="size">9</field>
        <field name="keeper_id" ref="base.partner_admin"/>
    </record>
    <record id="animal_form" model="ir.ui.view">
        <field name="model">zoo.animal</field>
        <field name="arch" type="xml">
            <form>
                <button name="feed" type="object" groups="zoo.keepers"/>
                <field name="age"/>
            </form>
        </field>
    </record>
    <record id="animal_form_more" model="ir.ui.view">
        <field name="model">zoo.animal</field>
        <field name="inherit_id" ref="animal_form"/>
        <field name="arch" type="xml">
            <xpath expr="//field[@name='age']" position="after">
                <field name="room"/>
            </xpath>
        </field>
    </record>
    <record id="animals" model="ir.actions.act_window">
        <field name="name">Animals</field>
        <field name="res_model">zoo.animal</field>
    </record>
    <menuitem id="top" name="Zoo"/>
    <menuitem id="menu" parent="top" action="animals"/>
    <template id="sign"><div/></template>
    <template id="gate"><t t-call="zoo.sign"/></template>
    <template id="big_sign" inherit_id="sign"><div position="inside"><p/></div></template>
</odoo>
-- custom/zoo/ir.model.access.csv --
id,name,model_id:id,group_id:id,perm_read
pens,Pens,model_zoo_pen,keepers,1
all_animals,Animals,model_zoo_animal,base.group_user,1
-- custom/zoo/tests/__init__.py --
from . import test_zoo
-- custom/zoo/tests/test_zoo.py --
from odoo.tests import TransactionCase


class TestZoo(TransactionCase):
    def test_nothing(self):
        pass
`

// ask is a place in a file, and the lines that must be among the targets.
type ask struct {
	file, marked string
	want         []string
}

func leads(file, marked string, want ...string) ask { return ask{file, marked, want} }

var definitions = []ask{
	leads(zooModels, `env["zoo.p|en"]`, "class Pen("),
	leads(zooModels, `_inherit = "zoo.an|imal"`, "class Animal("),
	leads(zooModels, `Many2one("res.par|tner")`, "class ResPartner("),
	leads(zooModels, `comodel_name="zoo.p|en"`, "class Pen("),
	leads(zooModels, `related="pen|_id.`, "pen_id = "),
	leads(zooModels, `related="pen_id.keeper_id.em|ail`, "email = "),
	leads(zooModels, `compute="_compute|_room"`, `def _compute_room|@api.depends("pen_id.size"`), // OdooLS starts a method at its decorator
	leads(zooModels, `depends("pen_id.si|ze"`, "size = "),
	leads(zooModels, `keeper_id.ci|ty"`, "city = "),
	leads(zooModels, `ref("zoo.animal|_form")`, `id="animal_form"`),
	leads(zooModels, `ref("base.group|_user")`, `id="group_user"`),
	leads(zooModels, `[("si|ze", ">"`, "size = "),
	leads(zooModels, `keeper_id.ph|one`, "phone = "),
	leads(zooModels, `pen_id.cl|ean()`, "def clean"),
	leads(zooModels, `super().fe|ed()`, "def feed"),
	leads(zooViews, `ref="base.partner|_admin"`, `id="base.partner_admin"`),
	leads(zooViews, `ref="animal|_form"`, `id="animal_form"`),
	leads(zooViews, `model="zoo.p|en"`, "class Pen("),
	leads(zooViews, `name="si|ze">9`, "size = "),
	leads(zooViews, `name="model">zoo.an|imal`, "class Animal("),
	leads(zooViews, `action="ani|mals"`, `id="animals"`),
	leads(zooManifest, `['ba|se']`, "base/__manifest__.py"),
	// OdooLS 1.2.0 finds nothing for the rest.
	leads(zooModels, `"zoo.animal", "pen|_id"`, "pen_id = "),
	leads(zooModels, `mapped("pen_id.animal|_ids")`, "animal_ids = "),
	leads(zooModels, `{"a|ge": 2}`, "age = "),
	leads(zooViews, `<field name="ro|om"/>`, "room = "),
	leads(zooViews, `name="fe|ed"`, "def feed"),
	leads(zooViews, `groups="zoo.kee|pers"`, `id="keepers"`),
	leads(zooViews, `@name='a|ge'`, `<field name="age"/>`),
	leads(zooViews, `ref('base.group|_user')`, `id="group_user"`),
	leads(zooViews, `parent="t|op"`, `id="top"`),
	leads(zooViews, `inherit_id="si|gn"`, `id="sign"`),
	leads(zooViews, `t-call="zoo.si|gn"`, `id="sign"`),
	leads(zooAccess, `model_zoo|_pen`, "class Pen("),
	leads(zooAccess, `kee|pers`, `id="keepers"`),
	leads(zooManifest, `'vie|ws.xml'`, "views.xml"),
}

var references = []ask{
	leads(zooModels, `a|ge = fields`, `{"age": 2}`, `<field name="age"/>`, `@name='age'`),
	leads(zooModels, `_name = "zoo.p|en"`, `comodel_name="zoo.pen"`, `env["zoo.pen"]`, `model="zoo.pen"`, "model_zoo_pen"),
	leads(zooModels, `def fe|ed`, `super().feed()`, `<button name="feed"`),
	leads(zooViews, `id="animal|_form"`, `env.ref("zoo.animal_form")`, `ref="animal_form"`),
}

func zooProject(t *testing.T) *drive.Project { return drive.New(t, zoo).WithOdoo(bed.SmallOdoo(t)) }

func navigate(t *testing.T, editor *drive.Editor) {
	for i, ask := range slices.Concat(definitions, references) {
		method, params := "textDocument/definition", editor.At(ask.file, ask.marked)
		if i >= len(definitions) {
			method, params["context"] = "textDocument/references", object{"includeDeclaration": true}
		}
		targets := editor.Targets(editor.Call(method, params))
		for _, want := range ask.want {
			times := 0
			for either := range strings.SplitSeq(want, "|") {
				times += strings.Count(targets.String(), either)
			}
			if times == 0 || method == "textDocument/references" && times > 1 {
				t.Errorf("%s of %s: want %s once in %s", method, ask.marked, want, targets)
			}
		}
	}
	if asked := len(definitions) + len(references); asked != 40 {
		t.Errorf("%d asks", asked)
	}
}

func TestFortyKindsOfNavigation(t *testing.T) {
	bed.OnlyOn19(t)
	t.Parallel()
	t.Run("with OdooLS ready", func(t *testing.T) {
		p := zooProject(t).WithOdooLS(bed.OdooLS(t).Path)
		p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\npython_bin = '"+bed.Odoo(t).Python+"'")
		editor := p.Editor()
		editor.Open(zooModels)
		editor.Open(zooViews)
		editor.Call("textDocument/documentSymbol", object{"textDocument": object{"uri": editor.URI(zooModels)}}).Want("result has Animal")
		navigate(t, editor)
	})
	t.Run("without one", func(t *testing.T) { navigate(t, zooProject(t).Editor()) })
}

func TestCompletionHoverSymbolsAndLenses(t *testing.T) {
	bed.OnlyOn19(t)
	t.Parallel()
	editor := zooProject(t).Editor()
	editor.Open(zooViews)
	for marked, claims := range map[string][]string{
		`<field name="|room"/>`:  {"has pen_id", "has create_date", "lacks size"},
		`<field name="ro|om"/>`:  {"= [room]"},
		`name="fe|ed"`:           {"= [feed]"},
		`model="zoo.|pen"`:       {"= [zoo.animal zoo.pen]"},
		`parent="|top"`:          {"has [menu top base.", "lacks animals"},
		`action="anim|als"`:      {"= [animals]"},
		`groups="zoo.|keepers"`:  {"= [zoo.keepers]"},
		`ref="base.|partner_adm`: {"has base.partner_admin", "lacks base.group_user"},
	} {
		for _, claim := range claims {
			editor.Call("textDocument/completion", editor.At(zooViews, marked)).Want("result.items.*.label " + claim)
		}
	}
	editor.Type(zooViews, strings.Replace(editor.Text(zooViews), `<field name="room"/>`, `<field name=""/>`, 1))
	item := editor.Call("textDocument/completion", editor.At(zooViews, `name="|"`)).Get("result.items.0").Want("label = age", "textEdit.range.start.line = 23")
	editor.Call("completionItem/resolve", item.Value).Want("result.label = age")
	editor.Call("textDocument/completion", editor.At(zooManifest, `['b|ase']`)).Want("result.items.*.label = [base]")

	editor.Call("textDocument/hover", editor.At(zooViews, `name="si|ze"`)).
		Want("result.contents.value has **zoo.pen:size**", "result.contents.value has Integer · from zoo", `result.contents.value has \*square\* \[metres\](x) \<b\>`)
	editor.Call("textDocument/hover", editor.At(zooViews, `<od|oo>`)).Want("result = null", "error = null")
	editor.Call("workspace/symbol", object{"query": "animal"}).Want("result.0.name = zoo.animal", "result.*.name has zoo.animal_form")
	editor.Call("workspace/symbol", object{"query": "e"}).Want("result.# = 100")

	lenses := func(file string) drive.Doc {
		return editor.Call("textDocument/codeLens", object{"textDocument": object{"uri": editor.URI(file)}}).Get("result")
	}
	chain := lenses(zooModels).Want("*.command.title = [overridden by 1 overrides 1]").Get("0.command.arguments.0")
	editor.Operate("methodChain", chain.Value).Want("data.chain.*.class_name = [Tamed Animal]", "data.chain.*.calls_super = [true false]")
	const partner = "odoo/odoo/addons/base/models/res_partner.py"
	editor.Open(partner)
	lenses(partner).Want("*.command.title has overrides 1")
	lenses("custom/zoo/tests/test_zoo.py").Want("*.command.arguments.0.test_tags = [/zoo:TestZoo /zoo:TestZoo.test_nothing]", "1.range.start.line = 4")
}

func TestDiagnosticsFollowTheTyping(t *testing.T) {
	t.Parallel()
	const published = "textDocument/publishDiagnostics"
	p := zooProject(t)
	editor := p.Editor()
	editor.Open(zooViews)
	editor.Open(zooModels)
	views, models := editor.Text(zooViews), editor.Text(zooModels)
	editor.Type(zooViews, strings.Replace(views, `<field name="room"/>`, `<!-- 🦁 --><field name="rooom"/>`, 1))
	editor.Hear(published, "rooom").Want("diagnostics.*.code = [unknown-field]", "diagnostics.0.range.start.character = 40", "diagnostics.0.message has Did you mean `room`")
	// A change in one file is heard in another.
	editor.Type(zooModels, strings.Replace(models, "    room = ", "    rooom = ", 1))
	editor.Hear(published, "views.xml", `"diagnostics":[]`)
	// So is one on disk.
	editor.Close(zooModels)
	editor.Hear(published, "views.xml", "rooom")
	p.Edit(zooModels, "    room = ", "    rooom = ")
	editor.Notify("workspace/didChangeWatchedFiles", object{})
	editor.Hear(published, "views.xml", `"diagnostics":[]`)

	editor.Open(zooManifest)
	editor.Type(zooManifest, "{'name': 'Zoo', 'license': 'LGPL-3', 'depends': ['bsae']}")
	editor.Hear(published, "manifest-dependency")
	editor.Close(zooManifest)
	editor.Hear(published, "__manifest__.py", `"diagnostics":[]`)
}

func TestDiagnosticsDoNotDoubleThoseOfOdooLS(t *testing.T) {
	t.Parallel()
	p := zooProject(t).WithOdooLS(bed.OdooLS(t).Path)
	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\npython_bin = '"+bed.Odoo(t).Python+"'")
	p.Edit(zooModels, `self.room = 1`, `self.room = 1)`)
	p.Edit(zooAccess, "model_zoo_pen", "model_zoo_animal")
	p.Agent("check-addon zoo").Want("data.problems.0.code = syntax")
	editor := p.Editor()
	editor.Open(zooModels)
	editor.Hear("textDocument/publishDiagnostics", "models.py", "OLS01000", "no-access").Want("diagnostics.*.code lacks syntax")
}
