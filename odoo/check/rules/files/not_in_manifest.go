package files

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

var _ = check.Register(&check.Rule{
	Code:     "not-in-manifest",
	Severity: check.Warning,
	Summary:  "A data file with records is not in the manifest.",
	Explanation: "Odoo loads only the files under `data` and `demo`. Files under `static`, `tests`, `migrations` and " +
		"`upgrades` are not reported, nor are those whose name is a string in the addon's code.\n\n" +
		"The fix lists the file, under `demo` if that word is in its path. It is unsafe if the manifest " +
		"mentions the file elsewhere, as in a comment; if the file declares one of the addon's records " +
		"again; or if it names something that is not there.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "data": ["views/views.xml"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "data": ["security/ir.model.access.csv", "views/views.xml"],
}
`,
	},
	Fix:      check.SafeAndUnsafeFix,
	Unloaded: checkListed,
})

func checkListed(p *check.Pass) {
	if stray := facts.Stray(p, p.File.Relative); stray != nil {
		p.ReportLine(stray.Records[0].Line, "the manifest does not list this file, so Odoo ignores its records").
			Remedy("List it under data or demo.").Fix(facts.ListingOf(p, p.File.Relative))
	}
}
