package script

import (
	"strings"
	"testing"

	"oduit-ls/odoo/syntax/js"
)

func FuzzScan(f *testing.F) {
	f.Add(`import A, { b as c } from "./a"; export default class extends A { static template = "x.Y"; }`)
	f.Add(`export * from "@a/b"; export const { d } = e, f = await g; patch(c.prototype, {});`)
	f.Add("odoo.define(`a.b`, function (require) { require('web.field_registry').add('x', y); });")
	f.Add(`registry.category("fields").add("a", { ...b, supportedTypes: ["char"] }); orm.read("a", [], ["b"]);`)
	f.Fuzz(func(t *testing.T, src string) {
		file := Scan([]byte(src))
		var names []Name
		for _, mention := range file.Mentions {
			names = append(names, mention.Name)
		}
		for _, taken := range file.Imports {
			names = append(names, taken.From)
		}
		for _, entry := range file.Entries {
			names = append(names, entry.Key)
		}
		for _, name := range names {
			if got := src[name.Span.Start:name.Span.End]; got != name.Text {
				t.Errorf("the span of %q has %q", name.Text, got)
			}
		}
		if fault := js.Fault([]byte(src)); fault != nil && int(fault.Span.End) > len(src) {
			t.Errorf("the fault is outside the text: %+v", fault)
		}
	})
}

func TestScriptsPastALimitAreOnlySkimmed(t *testing.T) {
	const define = `odoo.define("a.b", [], () => {});`
	for name, src := range map[string]string{
		"large":    define + strings.Repeat("a();\n", MaxSize/5),
		"minified": define + strings.Repeat("a();", 5000),
		"deep":     define + strings.Repeat("(\n", 60_000),
	} {
		if file := Scan([]byte(src)); !file.IsPastLimit || file.IsParsed || len(file.Defines) != 1 {
			t.Errorf("%s: got %+v", name, file)
		}
	}
}
