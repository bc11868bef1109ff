package manifest

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-key",
	Severity: check.Error,
	Summary:  "A key of the manifest is missing, misspelt, or has a value that stops the install.",
	Explanation: "A licence that Odoo does not know and `\"installable\": False` are errors. A missing `name` " +
		"or, from Odoo 15, `license` is a warning, and so is a near miss of a key such as `depends`, which Odoo " +
		"passes over without a word.\n\n" +
		"A value of the wrong type is an error where Odoo stumbles over it, as in `category`, `sequence`, " +
		"`auto_install` or a hook. `\"False\"` in quotes, a key that is given twice, a key that the series no " +
		"longer reads and a country's code that is not two letters are warnings.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "depend": ["mail"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "depends": ["mail"],
}
`,
	},
	Fix:      check.UnsafeFix,
	Manifest: checkKeys,
})

// keysThatMatter are those whose misspelling Odoo passes over to one's cost.
var keysThatMatter = []string{
	"depends", "data", "demo", "assets", "installable", "auto_install", "external_dependencies", "license",
	"post_init_hook", "pre_init_hook", "uninstall_hook", "post_load",
}

var licences = []string{
	"GPL-2", "GPL-2 or any later version", "GPL-3", "GPL-3 or any later version", "AGPL-3", "LGPL-3",
	"Other OSI approved licence", "OEEL-1", "OPL-1", "Other proprietary",
}

// defaultLicence is what Odoo assumes.
const defaultLicence = "LGPL-3"

func checkKeys(p *check.Pass) {
	checkValues(p)
	m := p.Addon.Manifest()
	if m.Line("name") == 0 {
		p.ReportLine(1, "name is not set").WarningIf(true).Remedy(correctIt)
	}
	if m.Line("license") == 0 && p.On(series.LicenceIsExpected) {
		report := p.ReportLine(1, "license is not set").WarningIf(true).Remedy(correctIt)
		if !slices.ContainsFunc(m.Keys(), func(key string) bool { return keyMeantBy(m, key) == "license" }) {
			report.UnsafeFix("Set the licence "+defaultLicence, facts.Manifest(p).AddKey("license", defaultLicence)...)
		}
	}
	if !m.Installable {
		p.ReportLine(m.Line("installable"), "installable is false, so Odoo will not install the addon").
			Remedy(correctIt)
	}
	if m.License != "" && !slices.Contains(licences, m.License) {
		report := p.ReportLine(m.Line("license"), "Odoo knows no licence %q; it takes %s", m.License,
			strings.Join(licences, ", "))
		suggest(p, report, m.Value.Get("license").Span, spelling.Closest(m.License, licences))
		report.Remedy(correctIt)
	}
	for _, key := range m.Keys() {
		meant := keyMeantBy(m, key)
		if meant == "" {
			continue
		}
		report := p.ReportLine(m.Line(key), "Odoo ignores the key %q", key).WarningIf(true)
		var at text.Span
		if written, _ := facts.Manifest(p).Pair(key); written != nil {
			at = written.Where()
		}
		suggest(p, report, at, []string{meant})
	}
}

// keyMeantBy is the key that matters, that the manifest lacks, and that another one is a near miss of; or "".
func keyMeantBy(m *manifest.Manifest, key string) string {
	near := spelling.Closest(key, keysThatMatter)
	if slices.Contains(keysThatMatter, key) || len(near) == 0 || m.Line(near[0]) > 0 || len(near[0]) > len(key)+1 {
		return ""
	}
	return near[0]
}
