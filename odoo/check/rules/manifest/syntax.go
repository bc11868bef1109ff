package manifest

import (
	"cmp"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/damage"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/syntax/python/ast"
)

var syntax = check.Register(&check.Rule{
	Code:     "manifest-syntax",
	Severity: check.Error,
	Summary:  "The manifest is not one dict of literals in UTF-8.",
	Explanation: "Odoo does not run a manifest: it reads it as a Python literal. A name, a call or a sum in it, an " +
		"indented `{`, blanks as the last line, or another encoding than UTF-8 all make Odoo report the " +
		"addon as not found.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "installable": true,
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "installable": True,
}
`,
	},
	Fix:   check.SafeAndUnsafeFix,
	Addon: checkSyntax,
})

func checkSyntax(p *check.Pass) {
	if hasMark(p) {
		return // Odoo reads no further
	}
	src := p.File.Source()
	if fault := manifest.TextFault(src, p.Series()); fault != nil {
		report := p.ReportLine(fault.Line, "%s", fault.Message).Remedy(cmp.Or(fault.Remedy, correctIt))
		if fault.Blanks.Start < fault.Blanks.End {
			report.SafeFix("Remove the blanks", fix.Replace(fault.Blanks, ""))
		}
		report.Fix(damage.FromWindows1252(src))
		return
	}
	for i, problem := range p.Addon.Manifest().Problems {
		report := p.ReportLine(problem.Line, "%s", problem.Message).Remedy(cmp.Or(problem.Remedy, correctIt)).
			Hides(check.DamagedFile)
		if i == 0 {
			report.SafeFix("Spell the constants as Python does", respellConstants(p.File.Python())...)
		}
	}
}

// inPython gives Python's spelling of the constants of JSON.
var inPython = map[string]string{"true": "True", "false": "False", "null": "None"}

func respellConstants(tree *ast.Module) (edits []edit.Edit) {
	ast.Walk(tree, func(node ast.Node) bool {
		if name, isName := node.(*ast.Name); isName && inPython[name.ID] != "" {
			edits = append(edits, fix.Replace(name.Span, inPython[name.ID]))
		}
		return true
	})
	return edits
}
