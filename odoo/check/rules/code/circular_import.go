package code

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/python/names"
)

var _ = check.Register(&check.Rule{
	Code:     "circular-import",
	Severity: check.Error,
	Summary:  "A name is imported from a file that is still waiting for this one.",
	Explanation: "When two files of an addon import each other, Python runs the second while the first is half done. " +
		"The second cannot take a name that the first binds only later. A circle in which no such name is " +
		"taken does no harm, and is not reported.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from .extension import LOAN_DAYS

LOAN_DAYS = 14
`,
		Good: `LOAN_DAYS = 14
`,
	},
	File: forPython(checkCircles),
})

var earlyImports = check.PerAddon(func(p *check.Pass) map[pymodules.Early]bool {
	return facts.Modules(p).EarlyImports(p.Addon.Name)
})

func checkCircles(p *check.Pass, file *pymodules.File) {
	for _, imported := range file.Names.Imports {
		statement, isFrom := imported.Statement.(*ast.ImportFrom)
		if !isFrom || !imported.OnImport() || expects(&imported.Place, names.ImportError|names.AnyError) {
			continue
		}
		from, presence := facts.Modules(p).Import(file.Absolute(statement))
		if presence != pymodules.Present || from.Addon() != p.Addon.Name {
			continue
		}
		for _, alias := range statement.Names {
			name := alias.Name.Name
			if from.Submodule(name) == nil && from.MayBeUnfinished(name) &&
				earlyImports(p)[pymodules.Early{Path: file.Path, Offset: alias.Span.Start}] {
				report := p.Report(alias.Name.Span, "%s has not yet bound %s, since it is still at its own imports",
					p.Within(from.Path), name)
				grade(p, report, &imported.Place).
					Remedy("Move the name to a file that imports neither, or import it in the function that needs it.")
			}
		}
	}
}
