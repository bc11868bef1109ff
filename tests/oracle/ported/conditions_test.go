package ported_test

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"oduit-ls/odoo/loaded/modifiers"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

//go:embed conditions.mjs
var compareConditions string

type conversion struct{ Domain, Expression string }

// conversionsIn converts each domain in the attrs of an Odoo's views. One that has no expression gets an empty one.
func conversionsIn(t *testing.T, root string) (all []conversion) {
	files, _ := filepath.Glob(filepath.Join(addonsOf(root), "*", "[vw]i*", "*.xml")) // views and wizards
	seen := map[string]bool{}
	for _, file := range files {
		src, err := os.ReadFile(file)
		drive.Must(t, err)
		for node := range xml.Parse(src).Top.All() {
			attrs := strings.Join(strings.Fields(node.Get("attrs")), " ")
			parsed, faults := python.ParseExpression([]byte(attrs))
			dict, isDict := parsed.(*ast.Dict)
			for i := 0; isDict && len(faults) == 0 && i < len(dict.Values); i++ {
				converter := modifiers.Converter{Source: attrs, HoldsMany: func(field *ast.Constant) bool { return strings.HasSuffix(field.Value, "_ids") }}
				list, isList := dict.Values[i].(*ast.List)
				if isList && !seen[attrs[list.Span.Start:list.Span.End]] {
					expression, _ := converter.Convert(list, "")
					all = append(all, conversion{attrs[list.Span.Start:list.Span.End], expression.Text})
					seen[all[len(all)-1].Domain] = true
				}
			}
		}
	}
	return all
}

func addonsOf(root string) string {
	if _, err := os.Stat(filepath.Join(root, "addons", "web")); err == nil {
		return filepath.Join(root, "addons")
	}
	return filepath.Join(root, "odoo", "addons")
}

// The earlier web client matches each domain, and the later one evaluates its expression. Odoo 14 has no module for
// that, so there the later client does both.
func TestConditionsMeanWhatTheirDomainsDid(t *testing.T) {
	t.Parallel()
	later := bed.Odoo(t).Root
	earlier, matcher := *fromOdoo, *fromOdoo
	if earlier == "" {
		earlier, matcher = bed.Odoo14(t).Root, later
	}
	bundle := func(root, module, name string) string {
		source := filepath.Join(addonsOf(root), "web", "static", "src")
		built := esbuild.Build(esbuild.BuildOptions{
			EntryPoints: []string{filepath.Join(source, module)}, Bundle: true, GlobalName: name, Format: esbuild.FormatIIFE,
			Alias: map[string]string{"@web": source}, External: []string{"@odoo/owl"},
		})
		if len(built.Errors) > 0 {
			t.Fatal(built.Errors[0].Text)
		}
		return string(built.OutputFiles[0].Contents) + "globalThis." + name + " = " + name + ";\n"
	}
	p := drive.New(t, "")
	p.Write("client.cjs", bundle(matcher, "core/domain.js", "earlier")+bundle(later, "core/py_js/py.js", "later"))
	p.Write("compare.mjs", compareConditions)
	conversions, err := json.Marshal(conversionsIn(t, earlier))
	drive.Must(t, err)
	output := p.Exec(string(conversions), "node", "compare.mjs")
	if output.Status != 0 {
		t.Fatal(output.Stderr)
	}
	result := p.Parse([]byte(output.Stdout)).Want("differing = []", "unconverted = []")
	t.Logf("%s domains on %s sets of values; %s more differ only where they ask for an empty or a set relation",
		result.Get("equal"), result.Get("trials"), result.Get("meantEmpty"))
	if result.Get("equal").Int() < 500 {
		t.Error("too few domains")
	}
}
