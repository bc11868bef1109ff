package manifest

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/pymodules"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-library",
	Severity: check.Error,
	Summary:  "An external dependency is malformed, or the project's Python lacks it.",
	Explanation: "Each entry under `python` in `external_dependencies` is a requirement as pip takes it, or the name " +
		"of a module. Odoo refuses the addon if it is neither, or is not installed.\n\n" +
		"What is installed is read from the folders of the project's interpreter, if that is known as for the " +
		"rule `syntax`. A name that is one slip away from an installed library is an error. Another that is " +
		"absent is a warning, since `PYTHONPATH` may supply it. Versions and the programs under `bin` are not " +
		"judged. A near miss of `python` or `bin` is a warning, since Odoo ignores it.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "external_dependencies": {"python": ["isbnlib=3.10"]},
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "external_dependencies": {"python": ["isbnlib==3.10"]},
}
`,
	},
	Fix:      check.UnsafeFix,
	Manifest: checkLibraries,
})

func checkLibraries(p *check.Pass) {
	m := p.Addon.Manifest()
	if external := m.Value.Get("external_dependencies"); external.Kind == python.Dict {
		for pair := range slices.Chunk(external.Items, 2) {
			key := pair[0].AsString()
			near := spelling.Closest(key, []string{"python", "bin"})
			if len(near) > 0 && external.Get(near[0]).Kind == python.Absent {
				report := p.ReportLine(p.File.Line(pair[0].Span.Start), "Odoo ignores the key %q", key)
				suggest(p, report.WarningIf(true), pair[0].Span, near)
			}
		}
	}
	for _, entry := range m.Libraries {
		checkLibrary(p, entry)
	}
}

func checkLibrary(p *check.Pass, entry manifest.Entry) {
	key, loader := pymodules.DistributionOf(entry.Text), facts.Modules(p)
	if key == "" {
		p.ReportLine(entry.Line, "%q is no requirement, such as xlrd or xlrd>=2.0", entry.Text).Remedy(correctIt)
		return
	}
	// After a semicolon stands a condition, under which alone the library is needed.
	if loader.Interpreter == nil || strings.Contains(entry.Text, ";") {
		return
	}
	installed := loader.Interpreter.Distributions
	if _, presence := loader.Import(entry.Text); slices.Contains(installed, key) || presence != pymodules.Absent {
		return
	}
	report := p.ReportLine(entry.Line,
		"the project's Python lacks the library %s, without which Odoo refuses the addon", entry.Text)
	const shortestWithASlip = 5
	at := slices.IndexFunc(installed, func(other string) bool {
		// A digit tells one library from another, as in pypdf2.
		return len(other) >= shortestWithASlip && spelling.IsOneSlipFrom(key, other) &&
			strings.Trim(key, "0123456789") != strings.Trim(other, "0123456789")
	})
	if at < 0 {
		report.WarningIf(true).Remedy("Install it.")
	} else if key == pymodules.DistributionKey(entry.Text) {
		suggest(p, report, entry.Span, installed[at:at+1])
	} else {
		report.Remedy(spelling.DidYouMean(installed[at : at+1]))
	}
}
