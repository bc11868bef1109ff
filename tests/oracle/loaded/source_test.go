package loaded_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
)

const vet = `
-- custom/vet/__manifest__.py --
{'name': 'Vet', 'license': 'LGPL-3', 'depends': ['zoo'], 'data': ['views.xml']}
-- custom/vet/__init__.py --
from odoo import api, fields, models


class Patient(models.Model):
    _inherit = "zoo.animal"

    cured = fields.Boolean()
    share = fields.Integer(compute="_compute_share", store=True)

    @api.depends("room")
    def _compute_share(self):
        self.share = 1

    def feed(self):
        """Not even super().feed() is called."""
-- custom/vet/views.xml --
<odoo>
    <record id="pen_form" model="ir.ui.view">
        <field name="model">zoo.pen</field>
        <field name="arch" type="xml">
            <form>
                <field name="animal_ids">
                    <list><field name="age"/></list>
                    <form><group><field name="age"/><field name="cured" invisible="age &gt; 3"/></group></form>
                </field>
                <field name="size"/><field name="size"/>
            </form>
        </field>
    </record>
    <record id="animal_form" model="ir.ui.view">
        <field name="model">zoo.animal</field>
        <field name="inherit_id" ref="zoo.animal_form"/>
        <field name="arch" type="xml">
            <field name="age" position="before"><field name="room" position="move"/></field>
            <field name="room" position="attributes"><attribute name="string">Space</attribute></field>
        </field>
    </record>
</odoo>
`

func TestWhatCheckAddonFinds(t *testing.T) {
	bed.OnlyOn19(t)
	t.Parallel()
	p := zooProject(t).Unpack(vet)
	p.Agent("check-addon").Want("data.modules = [zoo vet]", "data.problems = []")
	for _, fault := range []struct{ file, old, replacement, want, remedy string }{
		{zooViews, `name="room"`, `name="cured"`, "error missing-dependency 24", "vet depends on zoo, so move this"},
		{zooViews, `parent="top"`, `parent="menu2"/><menuitem id="menu2"`, "error xmlid-order 33", "Move that record above"},
		{zooManifest, `'views.xml', 'ir.model.access.csv'`, `'ir.model.access.csv', 'views.xml'`, "error xmlid-order 2", "List views.xml before"},
		{zooViews, `@name='age'`, `@name='aeg'`, "error unmatched-locator 23", "`age`"},
		{zooViews, `@name='age']`, `@name='age'`, "error invalid-locator 23", ""},
		{zooViews, `<field name="age"/>`, `<field name="age" attrs="{}"/>`, "error dropped-syntax 15", "invisible="},
		{zooViews, `name="feed"`, `name="_compute_room"`, "error private-method 14", ""},
		{zooModels, `compute="_compute_room"`, `compute="_compute_rom"`, "error broken-compute 23", "`_compute_room`"},
		{zooModels, `mail = fields.Char`, `mail = fields.Integer`, "error broken-related 22", "Char"},
		{zooModels, `"pen_id.size"`, `"pen_id.size.x"`, "error broken-depends 25", "End the path"},
		{zooModels, `{"age": 2}`, `{"aeg": 2}`, "error unknown-field 35", "`age`"},
		{zooAccess, "pens,Pens,model_zoo_pen,keepers,1\n", "", "warning no-access 4", "model_zoo_pen"},
		{zooManifest, `, 'ir.model.access.csv'`, "", "warning not-in-manifest 2", "List it"},
		{"custom/zoo/tests/__init__.py", "from", "# from", "warning not-imported 4", "Import it"},
		{zooModels, "        return True", "        return self.", "error syntax 13", ""},
		{zooModels, "        self.pen_id.clean()", "      self.pen_id.clean()", "error syntax 33", ""},
		{zooModels, "import api, fields", "import fields", "error syntax 25", "from odoo import api"},
		{zooModels, "from odoo import", "from odoo.addons.zo import x\nfrom odoo import", "error unknown-addon 1", "`zoo`"},
		{zooModels, "    age = fields.Integer()", "    age = fields.Integer(),", "error invalid-field 20", "comma"},
		{zooModels, "    age = fields.Integer()", "    age = fields.Monetary()", "error invalid-field 20", "currency_id"},
		{zooModels, "    age = fields.Integer()", "    for name in ['age']:\n        locals()[name] = fields.Integer()", "", ""},
		{zooModels, `_inherit = "zoo.animal"`, `_inherit = ["zoo.animal"]`, "warning model-name 39", `_name = "zoo.animal"`},
		{zooViews, `<field name="inherit_id" ref="animal_form"/>`, "", "error invalid-view 23", "inherit_id"},
		{zooViews, `<field name="age"/>`, `<field name="age" invisible="age = 1"/>`, "error syntax 15", ""},
		{zooViews, `@name='age']`, `@name='age' or @string='Age']`, "error invalid-locator 23", "by name"},
		{zooViews, `action="animals"`, `action="animal_form"`, "error wrong-xmlid 33", "ir.actions"},
		{zooAccess, "id,name,", "\ufeffid,name,", "error syntax 1", "without one"},
		{zooAccess, "all_animals,", "pens,", "warning duplicate-xmlid 3", ""},
		{zooModels, `self.env.ref("zoo.animal_form")`, `self.env.ref("zoo.maybe", False); name, other = self.env.context["pair"]; self.env[name]; other.nothing`, "", ""},
	} {
		undo := p.Edit(fault.file, fault.old, fault.replacement)
		var got []string
		for _, problem := range p.Agent("check-addon zoo").Want("data.problems.*.remedy has " + fault.remedy).Get("data.problems").Items() {
			got = append(got, fmt.Sprint(problem.Get("severity"), problem.Get("code"), problem.Get("line")))
		}
		if undo(); strings.Join(got, " ") != fault.want {
			t.Errorf("%s: got %q, want %q", fault.replacement, got, fault.want)
		}
	}
	p.Edit("custom/vet/__manifest__.py", "'zoo'", "'base'")
	p.Agent("check-addon vet").Want("data.problems.0.code = missing-dependency", `data.problems.0.remedy = Add "zoo" to depends in the manifest.`)
	p.Edit("custom/vet/__manifest__.py", "'base'", "'elsewhere'")
	p.Agent("check-addon vet").Want("data.problems.*.code = [manifest-dependency]", "warnings has were not checked")
}

func TestCheckForPeopleAndCI(t *testing.T) {
	t.Parallel()
	p := zooProject(t)
	if clean := p.Run("check"); clean.Status != 0 || !strings.HasPrefix(clean.Stdout, "0 errors, 0 warnings in 1 addon\nNot covered: what only") {
		t.Errorf("%+v", clean)
	}
	p.Edit(zooModels, "age = fields.Integer()", "age = fields.Integer(requird=True)")
	if p.Run("check").Status != 0 || p.Run("check", "--strict").Status != 1 || p.Run("check", "--format", "xml").Status != 2 || p.Run("check", "zo").Status != 1 {
		t.Error("a wrong exit status")
	}
	p.Write(zooViews, "\ufeff"+strings.ReplaceAll(strings.Replace(p.Read(zooViews), "@name='age'", "@name='x'", 1), "\n", "\r\n"))
	if text := p.Run("check", "custom"); text.Status != 1 || !strings.HasPrefix(text.Stdout, zooViews+":23:26: error: the xpath //field[@name='x'] matches nothing") {
		t.Errorf("%+v", text)
	}
	p.Parse([]byte(p.Run("check", zooViews, "--format", "sarif").Stdout)).Want("version = 2.1.0").Get("runs.0").Want("results.*.level = [error warning]",
		"tool.driver.rules.*.id = [unmatched-locator unknown-option]", `results.0.message.text has \[@name`,
		"results.0.locations.0.physicalLocation.artifactLocation.uri = "+zooViews, "results.0.locations.0.physicalLocation.region.startLine = 23")
}

func TestExplanationsFromSource(t *testing.T) {
	t.Parallel()
	p := zooProject(t).Unpack(vet)
	p.Agent("explain-view zoo.animal_form").Want("data.basis = project", "data.views.*.view = [zoo.animal_form zoo.animal_form_more vet.animal_form]",
		"data.nodes.*.name = [null feed room age]", "data.nodes.2.line = 24", "data.nodes.2.changes.*.attribute = [null string]", "data.nodes.2.changes.*.line = [18 19]")
	p.Agent("explain-view zoo.animal_form --module zoo").Want("data.nodes.*.name = [null feed age room]")
	p.Agent("explain-view vet.pen_form --field age").
		Want("data.anchors.*.xpath = [//field[@name='animal_ids']/list//field[@name='age'] //field[@name='animal_ids']/form//field[@name='age']]")
	p.Agent("explain-view vet.pen_form --field size").Want("data.anchors.*.safe = [false false]", "data.anchors.1.xpath = (//field[@name='size'])[2]")
	p.Agent("explain-view vet.pen_form --field sise").Want("remediation has `size`")
	p.Agent("explain-view pen_form").Want("remediation has `vet.pen_form`")
	p.Agent("explain-view zoo.top").Want("remediation has ir.ui.menu")

	p.Agent("method-chain zoo.animal feed").Want("data.chain.*.module = [vet zoo zoo]", "data.chain.*.calls_super = [false true false]", "data.chain.*.reached = [true false false]")
	p.Agent("method-chain zoo.animal feed --module zoo").Want("data.chain.*.line = [42 29]")
	p.Agent("method-chain zoo.animal write").Want("data.chain.*.module = [odoo]")
	p.Agent("method-chain zoo.animal fed").Want("remediation has `feed`")

	p.Agent("find-usages zoo.pen:size").Want("data.usages.*.kind = [declaration depends python data view view]",
		"data.recomputes.*.field = [zoo.animal:room zoo.animal:share]", "data.recomputes.*.stored = [false true]")
	p.Agent("find-usages zoo.animal:age --module vet").Want("data.usages.*.kind = [view view condition locator]")
	p.Agent("find-usages zoo.keepers").Want("data.usages.*.kind = [csv declaration groups]", "data.target_kind = xmlid")
	p.Agent("find-usages zoo.pen.size").Want("remediation has `zoo.pen:size`")
	p.Agent("search-symbols ANIMAL --limit 2").Want("data.symbols.0.name = zoo.animal", "data.truncated = true", "data.next_offset = 2")
	p.Agent("search-symbols pen:size --kind field").Want("data.symbols.*.line = [8]")
	p.Write("custom/vet/__init__.py", "from odoo import models\nclass Pet(models.Model):\n    _name = 'pet'\n    _inherits = {'zoo.animal': 'animal_id'}\n")
	p.Agent("search-symbols pet:age").Want("data.symbols.0.model = pet")
	p.Agent("search-symbols pet:feed").Want("data.total = 0")
}

func TestUsagesTakeInThoseOfOdooLS(t *testing.T) {
	t.Parallel()
	p := zooProject(t).WithOdooLS(bed.StandIn(t)).Setenv("STANDIN_VERSION=1.5.2")
	p.Write(zooModels, p.Read(zooModels)+"\n\ndef measure(env):\n    for pen in pens:\n        print(pen.size)\n    pens = env['zoo.pen']\n")
	p.Agent("find-usages zoo.pen:size").Want("meta.sources = [index]", "data.counts.reference = null", "data.possible_count = 1")
	p.Agent("find-usages zoo.pen:size --certainty possible --module zoo").
		Want("data.usages.*.text = [print(pen.size)]", "data.usages.*.certainty = [possible]", "data.not_searched.*.code has other-addons front-end")
	editor := p.Editor()
	editor.Call("textDocument/documentSymbol", object{"textDocument": object{"uri": editor.URI(zooModels)}}).Want("result has Animal")
	p.Agent("find-usages zoo.pen:size").Want("meta.sources = [index odools]", "data.counts.declaration = 1", "data.usages.*.text has print(pen.size)")
}

func TestUsagesSeePastAnUnrelatedAddonsRelation(t *testing.T) {
	t.Parallel()
	p := zooProject(t)
	p.Write("custom/zzz/__manifest__.py", "{'depends': ['base']}")
	p.Write("custom/zzz/__init__.py", "from odoo import fields, models\nclass P(models.Model):\n"+
		"    _inherit = 'res.partner'\n    pen_id = fields.Many2one('res.country')\n")
	p.Write(zooModels, p.Read(zooModels)+"\n\nclass Keeper(models.Model):\n    _inherit = 'res.partner'\n"+
		"    pen_id = fields.Many2one('zoo.pen')\n    pen_size = fields.Integer(related='pen_id.size')\n")
	p.Agent("find-usages zoo.pen:size").Want("data.counts.related = 1", "data.recomputes.*.field has res.partner:pen_size")
}
