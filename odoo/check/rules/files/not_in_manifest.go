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
		"The fix lists the file, under `demo` if that word is in its path. It is unsafe, since the " +
		"file may be left over. Where loaded code or data names one of its records, `unknown-xmlid` has the " +
		"safe fix.",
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
	Fix:      check.UnsafeFix,
	Unloaded: checkListed,
})

func checkListed(p *check.Pass) {
	stray := facts.Stray(p, p.File.Relative)
	if stray == nil || facts.JoinedFiles(p)[p.File.Relative] != nil {
		return // a missing comma is reported in the manifest
	}
	listing := facts.ListingOf(p, p.File.Relative)
	p.ReportLine(stray.Records[0].Line, "the manifest does not list this file, so Odoo ignores its records").
		Remedy("List it under data or demo.").Hides(check.UnloadedFile).UnsafeFix(listing.Title, listing.Edits...)
}
