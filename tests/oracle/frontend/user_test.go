package frontend_test

import (
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const hive = `
-- .oduit.toml --
[odoo_params]
addons_path = 'custom'
-- custom/hive/__init__.py --
-- custom/hive/__manifest__.py --
{
    'name': 'Hive',
    'license': 'LGPL-3',
    'depends': ['web'],
    'data': ['views.xml'],
    'assets': {'web.assets_backend': ['hive/static/src/*', 'hive/static/lib/buzz.js']},
}
-- custom/hive/views.xml --
<odoo>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="arch" type="xml"><form><field name="name" widget="honey"/></form></field>
    </record>
</odoo>
-- custom/hive/static/lib/buzz.js --
-- custom/hive/static/src/honey.js --
import { registry } from "@web/core/registry";
import { CharField, charField } from "@web/views/fields/char/char_field";

class Honey extends CharField {
    static template = "hive.Honey";
}

registry.category("fields").add("honey", { ...charField, component: Honey });
-- custom/hive/static/src/honey.xml --
<templates>
    <t t-name="hive.Honey" t-inherit="web.CharField">
        <xpath expr="//input" position="after"><i class="o_honey"/></xpath>
    </t>
</templates>
-- custom/hive/static/src/honey.scss --
.o_honey { color: $o-brand-primary; }
`

const (
	manifest = "custom/hive/__manifest__.py"
	views    = "custom/hive/views.xml"
	script   = "custom/hive/static/src/honey.js"
	template = "custom/hive/static/src/honey.xml"
	style    = "custom/hive/static/src/honey.scss"
)

func hiveProject(t *testing.T) *drive.Project {
	t.Parallel()
	return drive.New(t, hive).Quick().WithOdoo(bed.Odoo(t))
}

// The daemon answers each of these, so they also show that it follows the files under static.
func TestEverydaySlipsBesideARealOdoo(t *testing.T) {
	p := hiveProject(t)
	p.Agent("check-addon").Want("data.problems = []")
	for _, slip := range []struct{ file, old, replacement, code, message string }{
		{manifest, "lib/buzz.js", "src/css/hive.css", "unknown-asset", "there is no file hive/static/src/css/hive.css"},
		{"custom/hive/static/lib/buzz.js", "", "/** @odoo-module **/\nimport 'web.core';", "unknown-module", "no module web.core"},
		{script, "class Honey", `odoo.define("hive.old", ["web.core"], () => {});` + "\nclass Honey", "unknown-module", "no module web.core"},
		{script, "@web/core/registry", "@mail/core/common/thread", "missing-dependency", "is defined in mail"},
		{script, `"hive.Honey"`, `"hive.honey"`, "unknown-client-template", "no client template hive.honey"},
		{script, "component: Honey }", "component: Honey", "asset-syntax", "not valid JavaScript"},
		{template, "//input", "//textarea", "invalid-client-template", "matches nothing in web.CharField"},
		{style, "brand-primary", "brand-primry", "undefined-style", "$o-brand-primry is not defined"},
		{views, `"honey"`, `"hony"`, "unknown-widget", "no field widget hony"},
		{views, `"name"`, `"active"`, "widget-type", "does not support active"},
	} {
		undo := p.Edit(slip.file, slip.old, slip.replacement)
		p.Agent("check-addon").Want("data.problems.*.code = ["+slip.code+"]", "data.problems.0.message has "+slip.message)
		undo()
	}
}

func TestExplanationsOfTheFrontEnd(t *testing.T) {
	p := hiveProject(t)
	const bundle = "explain-bundle web.assets_backend --module hive --file "
	p.Agent(bundle+script).Want("data.files.0.js_modules = [@hive/honey]", "data.files.0.entry.line = 6", "data.faults = []")
	p.Write("custom/hive/static/src/deep/comb.js", "")
	for file, reason := range map[string]string{
		"hive/static/src/deep/comb.js":                   "no-entry",
		"hive/static/src/gone.js":                        "no-file",
		"mail/static/src/core/common/thread.js":          "other-addon",
		"web/static/src/core/emoji_picker/emoji_data.js": "removed",
		"web/static/src/public/interaction.js":           "other-bundle",
	} {
		p.Agent(bundle+file).Want("data.files = []", "data.absence.reason = "+reason)
	}
	p.Agent("explain-bundle web.asset_backend").Want("success = false", "remediation has web.assets_backend")
	p.Agent("explain-view hive.Honey --module hive").
		Want("data.bundle = web.assets_web", "data.arch has o_honey", "data.views.*.view = [web.CharField hive.Honey]", "data.views.1.line = 2")
	p.Agent("find-usages widget:honey --module hive").Want("data.usages.*.kind = [declaration view]", "data.target_kind = widget")
	p.Agent("search-symbols honey --kind widget,template --module hive").
		Want("data.symbols.*.name = [honey hive.Honey]", "data.symbols.*.line = [8 2]")
	p.Agent("search-symbols res.partner --limit 1").Want("data.front_end_searched = false")
}

func TestAnEditorInTheFrontEnd(t *testing.T) {
	editor := hiveProject(t).Editor()
	for _, file := range []string{views, script, style} {
		editor.Open(file)
	}
	editor.Definition(views, `widget="ho|ney"`).Want(". has honey.js")
	editor.Definition(script, `"hive.|Honey"`).Want(". has honey.xml")
	editor.Definition(script, `{ Char|Field,`).Want(". has char_field.js")
	editor.Definition(style, `$o-|brand`).Want(". has primary_variables.scss")
	editor.Call("textDocument/hover", editor.At(views, `widget="ho|ney"`)).Want("result has field widget", "result has char")
	editor.Call("textDocument/completion", editor.At(views, `widget="hon|ey"`)).Want("result.items.0.label = honey")
	editor.Type(script, strings.Replace(editor.Text(script), "core/registry", "core/regsitry", 1))
	editor.Hear("textDocument/publishDiagnostics", "honey.js", "there is no module @web/core/regsitry")
}
