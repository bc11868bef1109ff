package frontend

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "module-syntax",
	Severity: check.Error,
	Summary:  "Odoo does not turn a script into a module as it is written.",
	Explanation: "A bundle is one plain script, in which `import` and `export` are syntax errors. Odoo rewrites them, " +
		"but from 15 to 17 only in a file that starts with `/** @odoo-module **/`, and in 14 not at all. It " +
		"works with regular expressions, which know only the usual forms of these statements.\n\n" +
		"From Odoo 17, `odoo.define` needs a list of dependencies.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "odoo.define(\"library.shelf\", function (require) {\n    return {};\n});\n",
		Good: "odoo.define(\"library.shelf\", [], function (require) {\n    return {};\n});\n",
	},
	Fix:    check.SafeFix,
	Static: checkModuleSyntax,
})

// untranspiled says of each odd form in which series it fails, what it is, and what to write.
var untranspiled = map[script.Form]struct {
	fails         func(p *check.Pass) bool
	what, instead string
}{
	script.CommentInBraces:   {always, "a comment inside an import or an export", "Move the comment above the statement."},
	script.NotAtLineStart:    {always, "an import or an export that does not start its line", "Give it a line of its own."},
	script.ExportOfPattern:   {always, "an export with destructuring", "Declare the names first, and write export { … }."},
	script.ExportOfGenerator: {always, "the export of a generator", "Declare it first, and write export { … }."},
	script.ExportOfNamespace: {always, "export * as", "Import the module, and export that name."},
	script.TopLevelAwait:     {on(series.ModulesAreSynchronous, true), "await outside a function", "Move it into an async function."},
	script.DollarInName:      {on(series.DollarInImports, false), "an imported or exported name with a $", "Use another name."},
	script.DefaultBesideOthers: {
		on(series.DefaultBesideNamedImports, false), "a default import beside others", "Write two statements.",
	},
}

func always(*check.Pass) bool { return true }

func on(row series.Range, holds bool) func(*check.Pass) bool {
	return func(p *check.Pass) bool { return p.On(row) == holds }
}

func checkModuleSyntax(p *check.Pass) {
	file := p.File.Asset
	if file.Language != assets.Script || len(p.Pages()) == 0 {
		return
	}
	outline := file.Script()
	for _, define := range outline.Defines {
		if define.LacksList && p.On(series.ModulesAreSynchronous) {
			p.Report(define.Span, "in this series odoo.define needs a list of dependencies").
				Remedy("Put the list before the function, or write the file with import and export.")
		}
	}
	if !file.IsModule(p.Series()) {
		if outline.ModuleSyntax.End > 0 {
			reportUnmarked(p, outline)
		}
		return
	}
	if file.ModuleName() == "" {
		p.ReportLine(1, "a module must be under static/src, static/lib or static/tests").Remedy("Move the file.")
	}
	for _, oddity := range outline.Oddities {
		if form, isKnown := untranspiled[oddity.Form]; isKnown && form.fails(p) {
			p.Report(oddity.Span, "Odoo cannot transpile %s", form.what).Remedy(form.instead)
		} else if oddity.Form == script.SeveralExports {
			p.Report(oddity.Span, "Odoo exports only the first name of a statement").WarningIf(true).
				Remedy("Write one export for each name.")
		}
	}
}

const mark = "/** @odoo-module **/"

func reportUnmarked(p *check.Pass, outline *script.File) {
	switch at := outline.ModuleSyntax; {
	case !p.On(series.NativeModules):
		p.Report(at, "this series has no import and export").Remedy("Use odoo.define and require.")
	case outline.Ignore:
		p.Report(at, "this file has @odoo-module ignore, so it cannot import or export").Remedy("Remove the word ignore.")
	default:
		p.Report(at, "this file does not start with the comment @odoo-module, so it cannot import or export").
			Remedy("Put "+mark+" on its first line.").SafeFix("Add "+mark, fix.Insert(0, mark+"\n"))
	}
}
