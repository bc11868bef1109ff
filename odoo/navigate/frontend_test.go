package navigate

import (
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/refs"
)

const frontEnd = `
-- base/__manifest__.py --
{}
-- web/__manifest__.py --
{'assets': {'web.assets_backend': ['web/static/src/**/*']}}
-- web/static/src/module_loader.js --
-- web/static/src/form.js --
/** @odoo-module alias=web.Form **/
export class Form { static template = "web.Form"; }
registry.category("fields").add("gauge", {supportedTypes: ["float"]}).add("list.gauge", {});
registry.category("views").add("wide_form", {});
registry.category("actions").add("reload", {});
-- web/static/src/form.xml --
<templates><t t-name="web.Form"><button name="save"/></t></templates>
-- web/static/src/theme.scss --
$o-gap: 1px;
@mixin o-hover {}
-- zoo/__manifest__.py --
{'depends': ['web'], 'data': ['views.xml'], 'assets': {'web.assets_backend': ['zoo/static/src/**/*']}}
-- zoo/__init__.py --
from odoo import http
class Animal(models.Model):
    _name = 'zoo.animal'
    age = fields.Float()
    def feed(self):
        return {'type': 'ir.actions.client', 'tag': 'reload', 'url': '/zoo/3'}
class Gate(http.Controller):
    @http.route('/zoo/<int:pen>', auth='public')
    def pen(self, pen): pass
    @http.route('/zoo/map', type='jsonrpc')
    def map(self): pass
-- zoo/views.xml --
<odoo>
<record id="form" model="ir.ui.view"><field name="model">zoo.animal</field><field name="arch" type="xml">
<form js_class="wide_form"><field name="age" widget="gauge"/></form></field></record>
<template id="page"><a t-attf-href="/zoo/#{pen.id}"/><a href="/zoo/map"/></template>
</odoo>
-- zoo/static/src/pen.js --
import { Form as Base } from "@web/form";
import { patch } from "@web/patch";
import "web.Form";
patch(Base.prototype, {});
export const feed = (orm) => [orm.call("zoo.animal", "feed"), orm.read("zoo.animal", [], ["age"]), rpc("/zoo/map")];
-- zoo/static/src/pen.xml --
<templates><t t-inherit="web.Form" t-inherit-mode="extension"/></templates>
-- zoo/static/src/pen.scss --
.o_pen { margin: $o_gap; }
`

// typing writes the addons. Its result lays the text of a file over them, and gives the offset that | marks in it.
func typing(t *testing.T) func(file, marked string) (*index.Snapshot, string, int) {
	root, saved := writeAddons(t, frontEnd)
	return func(file, marked string) (*index.Snapshot, string, int) {
		path := filepath.Join(root, "zoo", file)
		unsaved := map[string][]byte{path: []byte(strings.Replace(marked, "|", "", 1))}
		return saved.WithOverlays(unsaved), path, strings.Index(marked, "|")
	}
}

func written(snapshot *index.Snapshot, places []Place) string {
	var all []string
	for _, place := range places {
		src, _ := snapshot.Text(place.Path)
		all = append(all, filepath.Base(place.Path)+":"+string(src[place.Span.Start:place.Span.End]))
	}
	return strings.Join(all, " ")
}

func inForm(arch string) string {
	return `<odoo><record id="a" model="ir.ui.view"><field name="model">zoo.animal</field>` +
		`<field name="arch" type="xml">` + arch + `</field></record></odoo>`
}

const newScript, newTemplates = "static/src/new.js", "static/src/new.xml"

func TestDefinitionInTheFrontEnd(t *testing.T) {
	typed := typing(t)
	const extension = `<templates><t t-inherit="web.Form" t-inherit-mode="extension">`
	for _, c := range []struct{ file, marked, want string }{
		{"views.xml", inForm(`<form><field name="age" widget="ga|uge"/></form>`), "form.js:gauge form.js:list.gauge"},
		{"views.xml", inForm(`<form js_class="wide_|form"/>`), "form.js:wide_form"},
		{"views.xml", `<odoo><record id="a" model="ir.actions.client"><field name="tag">re|load</field></record></odoo>`, "form.js:reload"},
		{"views.xml", `<odoo><template id="a"><a t-attf-href="/z|oo/{{ pen.id }}?x=1"/></template></odoo>`, "__init__.py:pen"},
		{"views.xml", `<odoo><template id="a"><t t-call-assets="web.assets_|backend"/></template></odoo>`,
			"__manifest__.py:web.assets_backend __manifest__.py:web.assets_backend"},
		{"other.py", `request.redirect("/zoo/|map")`, "__init__.py:map"},
		{"__manifest__.py", `{'assets': {'a.b': ['zoo/static/src/p|en.js']}}`, "pen.js:"},
		{"__manifest__.py", `{'assets': {'a.b': [('remove', 'web/static/src/f|orm.*')]}}`, "form.js: form.xml:"},
		{newScript, `import { Form } from "@web/f|orm";`, "form.js:"},
		{newScript, `import "web.F|orm";`, "form.js:web.Form"},
		{newScript, `import { fe|ed } from "./pen";`, "pen.js:feed"},
		{newScript, "import { patch, Form as F } from '@web/form';\npatch(|F.prototype, {});", "form.js:Form"},
		{newScript, `/* 😀 */ class A { static template = "web.F|orm"; }`, "form.xml:web.Form"},
		{newScript, `this.orm.call("zoo.animal", "fe|ed");`, "__init__.py:feed"},
		{newScript, `this.orm.search("zoo.animal", [["a|ge", ">", 1]]);`, "__init__.py:age"},
		{newScript, `rpc("/zoo/m|ap");`, "__init__.py:map"},
		{newScript, `fetch("/zoo/|7");`, "__init__.py:pen"},
		{newTemplates, `<templates><t t-name="a" t-inherit="web.|Form"/></templates>`, "form.xml:web.Form"},
		{newTemplates, extension + `<xpath expr="//but|ton"/></t></templates>`, "form.xml:button"},
		{"static/src/new.scss", `a { top: $o-|gap; }`, "theme.scss:$o-gap"},
		{"static/src/new.scss", `a { @include o_ho|ver; }`, "theme.scss:o-hover"},
	} {
		snapshot, path, offset := typed(c.file, c.marked)
		if found := At(snapshot, path, offset); found == nil || written(snapshot, found.Places) != c.want {
			t.Errorf("%s: want %s, got %+v", c.marked, c.want, found)
		}
	}
}

func TestCompletionInTheFrontEnd(t *testing.T) {
	typed := typing(t)
	for _, c := range []struct{ file, marked, want string }{
		{"views.xml", inForm(`<form><field name="age" widget="|"/></form>`), "gauge"},
		{"views.xml", inForm(`<form js_class="w|"/>`), "wide_form"},
		{"__manifest__.py", `{'assets': {'web.a|': []}}`, "web.assets_backend"},
		{"__manifest__.py", `{'assets': {'a.b': ['zoo/static/src/pen.x|']}}`, "zoo/static/src/pen.xml"},
		{newScript, `import {} from "@web/f|";`, "@web/form"},
		{newScript, `import { F| } from "@web/form";`, "Form"},
		{newScript, `class A { static template = "|"; }`, "web.Form"},
		{newScript, `orm.call("zoo.animal", "f|");`, "feed"},
		{newScript, `rpc("/zoo/m|");`, "/zoo/map"},
		{"static/src/new.scss", `a { top: $o|; }`, "$o-gap"},
	} {
		var got []string
		for _, choice := range Complete(typed(c.file, c.marked)).Choices {
			got = append(got, choice.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: want %s, got %s", c.marked, c.want, got)
		}
	}
}

func TestUsagesInTheFrontEnd(t *testing.T) {
	_, snapshot := writeAddons(t, frontEnd)
	for target, want := range map[Target]string{
		{Kind: refs.Entry, Within: "fields", Name: "gauge"}:    "form.js:gauge form.js:list.gauge views.xml:gauge",
		{Kind: refs.Entry, Within: "actions", Name: "reload"}:  "form.js:reload __init__.py:reload",
		{Kind: refs.ClientTemplate, Name: "web.Form"}:          "form.js:web.Form form.xml:web.Form pen.xml:web.Form",
		{Kind: refs.Module, Name: "@web/form"}:                 "form.js:web.Form pen.js:@web/form pen.js:web.Form",
		{Kind: refs.Export, Within: "@web/form", Name: "Form"}: "form.js:Form pen.js:Form pen.js:Base",
		{Kind: refs.Route, Name: "/zoo/9"}:                     "__init__.py:/zoo/3 __init__.py:/zoo/<int:pen> views.xml:/zoo/#{pen.id}",
		{Kind: refs.Route, Name: "/zoo/map"}:                   "__init__.py:/zoo/map pen.js:/zoo/map views.xml:/zoo/map",
		{Kind: refs.StyleName, Name: "$o-gap"}:                 "theme.scss:$o-gap pen.scss:$o_gap",
		{Kind: refs.Method, Model: "zoo.animal", Name: "feed"}: "__init__.py:feed pen.js:feed",
		{Kind: refs.Field, Model: "zoo.animal", Name: "age"}:   "__init__.py:age pen.js:age views.xml:age",
	} {
		found, err := Usages(t.Context(), snapshot, target, snapshot.Addons())
		var places []Place
		for _, usage := range found.Usages {
			places = append(places, usage.Place)
		}
		if got := written(snapshot, places); err != nil || got != want {
			t.Errorf("%+v: %v\n got %s\nwant %s", target, err, got, want)
		}
	}
}

func TestSearchReadsTheFrontEndOnlyWhenItIsWanted(t *testing.T) {
	_, snapshot := writeAddons(t, frontEnd)
	for _, c := range []struct {
		query Query
		want  string
	}{
		{Query{Text: "feed"}, "__init__.py:feed"},
		{Query{Text: "feed", Kinds: []refs.Kind{refs.Export}}, "pen.js:feed"},
		{Query{Text: "gauge"}, "form.js:gauge form.js:list.gauge"},
		{Query{Text: "zoo/ma"}, "__init__.py:/zoo/map"},
	} {
		c.query.IsOwn = func(*index.Addon) bool { return true }
		found, inFrontEnd := Search(snapshot, snapshot.Addons(), c.query)
		var places []Place
		for _, symbol := range found {
			places = append(places, symbol.Place)
		}
		if got := written(snapshot, places); got != c.want || inFrontEnd == (got == "__init__.py:feed") {
			t.Errorf("%+v: got %s, and the front end: %t", c.query, got, inFrontEnd)
		}
	}
}
