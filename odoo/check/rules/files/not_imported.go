package files

import (
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

var _ = check.Register(&check.Rule{
	Code:     "not-imported",
	Severity: check.Error,
	Summary:  "A Python file with models, routes or tests is never imported.",
	Explanation: "Odoo runs only what the addon's `__init__.py` imports, directly or by the `__init__.py` of a " +
		"folder, and only the tests that `tests/__init__.py` imports. That is a warning.\n\n" +
		"A folder whose `__init__.py` is missing, empty or misspelt, as in `_init_.py` or `__init__.py.txt`, " +
		"is reported as the cause for all its files. A misspelt one is an error, and so is any of these if " +
		"loaded code or data needs what is lost.\n\n" +
		"The fix adds the imports. For tests it is safe, unless the import has been commented out or the " +
		"file has a syntax error. For models it is unsafe, since the file may be left over. Where loaded code " +
		"or data names one of its models, `unknown-model` or `unknown-xmlid` has the safe fix.",
	Example: check.Example{
		File: "models/__init__.py",
		Bad: `from . import book
`,
		Good: `from . import book
from . import extension
`,
	},
	Fix:      check.SafeAndUnsafeFix,
	Addon:    checkPackage,
	File:     checkPackage,
	Unloaded: checkImported,
})

// unimportedTests maps each file of tests that nothing imports to the line of its first class.
var unimportedTests = check.PerAddon(func(p *check.Pass) map[string]int {
	suite, lines := p.Suite(p.Addon), map[string]int{}
	for _, test := range slices.Backward(suite.Cases) {
		if !suite.Imported[test.Path] {
			lines[test.Path] = test.Lines.First
		}
	}
	return lines
})

func checkImported(p *check.Pass) {
	file := p.File
	checkPackage(p)
	if file.Extension != ".py" {
		return
	}
	if !strings.HasPrefix(file.Relative, "tests/") {
		if classes := facts.Unimported(p)[file.Path]; len(classes) > 0 {
			imports := facts.ImportOf(p, file.Path)
			p.ReportLine(classes[0].Lines.First, "no __init__.py imports this file, so Odoo ignores its models").
				Remedy("Import it from the __init__.py beside it, and that folder from the addon's.").
				WarningIf(true).Hides(check.UnloadedFile).UnsafeFix(imports.Title, imports.Edits...)
		} else if line := facts.UnimportedRoutes(p)[file.Relative]; line > 0 {
			imports := facts.ImportOf(p, file.Path)
			p.ReportLine(line, "no __init__.py imports this file, so Odoo does not serve its routes").
				Remedy("Import it from the __init__.py beside it, and that folder from the addon's.").
				WarningIf(true).Hides(check.UnloadedFile).UnsafeFix(imports.Title, imports.Edits...)
		}
	} else if strings.HasPrefix(path.Base(file.Relative), "test_") && unimportedTests(p)[file.Path] > 0 {
		p.ReportLine(unimportedTests(p)[file.Path],
			"tests/__init__.py does not import this file, so its tests never run").
			Remedy("Import it there.").WarningIf(true).Fix(facts.ImportOf(p, file.Path))
	}
}
