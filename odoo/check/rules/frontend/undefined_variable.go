package frontend

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
)

var _ = check.Register(&check.Rule{
	Code:     "undefined-variable",
	Severity: check.Error,
	Summary:  "A module uses a variable that it neither declares nor imports.",
	Explanation: "The browser throws a `ReferenceError`. A library may make any global, so a name is reported only if a " +
		"module exports it, if it is one slip from a name of the file, or if it is read while the module loads " +
		"and no plain script of the page has the word. A misspelt `prototype` in a call of `patch` is reported too.\n\n" +
		"A comment such as `/* global Stripe */` declares a global, as it does for ESLint.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "export const actions = registry.category(\"actions\");\n",
		Good: "import { registry } from \"@web/core/registry\";\n\nexport const actions = registry.category(\"actions\");\n",
	},
	Fix:     check.UnsafeFix,
	Bundled: checkVariables,
})

// globalNames has the properties of window in Chromium, and then the globals of Odoo and of the libraries in web.
//
//go:embed globals.txt
var globalNames string

var globals = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(globalNames) {
		names[name] = true
	}
	return names
})

var (
	globalComment = lazyregexp.Compile(`/\*\s*globals?\s([^*]*)\*/`)
	identifier    = lazyregexp.Compile(`[\w$]+`)
)

func checkVariables(p *check.Pass) {
	if !p.File.Asset.IsModule(p.Series()) {
		return
	}
	outline := p.File.Asset.Script()
	for _, free := range outline.Free {
		if !globals()[free.Text] && !slices.Contains(announcedGlobals(p), free.Text) {
			checkVariable(p, outline, free)
		}
	}
	for _, patch := range outline.Patches {
		if member := patch.Member; member.Text != "prototype" && spelling.IsOneSlipFrom(member.Text, "prototype") {
			p.Report(member.Span, "%s has no %s to patch", patch.Target.Text, member.Text).
				Nearest(member.Text, member.Span, func() []string { return []string{"prototype"} })
		}
	}
}

var announcedGlobals = check.PerFile(func(p *check.Pass) (names []string) {
	for _, comment := range globalComment.FindAllSubmatch(p.File.Source(), -1) {
		names = append(names, identifier.FindAllString(string(comment[1]), -1)...)
	}
	return names
})

func checkVariable(p *check.Pass, outline *script.File, free script.Free) {
	own := slices.AppendSeq(slices.Clone(outline.Declared), maps.Keys(outline.Bindings))
	isSlip := slices.ContainsFunc(own, func(name string) bool { return spelling.IsOneSlipFrom(free.Text, name) })
	modules := exporters(p, free.Text)
	if !isSlip && len(modules) == 0 && (!free.OnLoad || isInPlainScript(p, free.Text)) {
		return
	}
	for _, global := range []string{"window." + free.Text, "globalThis." + free.Text} {
		if bytes.Contains(p.File.Source(), []byte(global)) || isMentioned(p, p.Addon.Name, global) {
			return
		}
	}
	report := p.Report(free.Span, "%s is not defined", free.Text).Remedy("Import it, or declare it.")
	if len(modules) != 1 || isSlip {
		report.Nearest(free.Text, free.Span, func() []string { return own })
		return
	}
	statement := fmt.Sprintf("import { %s } from %q;", free.Text, modules[0])
	report.Remedy("Add `"+statement+"`.").UnsafeFix("Add "+statement, fix.Insert(placeOfImports(p, outline), statement+"\n"))
}

// placeOfImports is the line of the first import. Without one, it is the line after the mark of a module.
func placeOfImports(p *check.Pass, outline *script.File) int32 {
	src := p.File.Source()
	if len(outline.Imports) > 0 && p.File.Written(outline.ModuleSyntax) == "import" {
		return fix.LineStart(src, outline.ModuleSyntax.Start)
	}
	if !outline.IsMarked && !outline.IsMarkedBelow {
		return 0
	}
	end := bytes.Index(src, []byte("@odoo-module"))
	if bytes.HasPrefix(bytes.TrimSpace(src), []byte("/*")) {
		end += max(0, bytes.Index(src[end:], []byte("*/")))
	}
	return fix.NextLine(src, int32(end))
}

var isInPlainScript = check.PerKey(func(p *check.Pass, word string) bool {
	for _, addon := range p.Assets().Members() {
		for _, file := range assets.Sources(addon, p.Series()) {
			if file.Language != assets.Script || file.IsModule(p.Series()) {
				continue
			}
			if src, _ := p.Text(file.Path()); hasWord(src, word) {
				return true
			}
		}
	}
	return false
})

func hasWord(src []byte, word string) bool {
	for at := 0; ; at += len(word) {
		next := bytes.Index(src[at:], []byte(word))
		if next < 0 {
			return false
		}
		at += next
		around := src[max(0, at-1):min(len(src), at+len(word)+1)]
		if slices.Contains(identifier.FindAllString(string(around), -1), word) {
			return true
		}
	}
}
