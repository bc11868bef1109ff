package manifest

import (
	"cmp"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
)

var version = check.Register(&check.Rule{
	Code:     "manifest-version",
	Severity: check.Error,
	Summary:  "The version is malformed, or is for another series of Odoo.",
	Explanation: "A version is two to five numbers with dots between. With four or five, the first two must be the " +
		"project's release. From Odoo 17 an addon with another version does not install; before, this is a " +
		"warning. Odoo 17 and 18 also refuse the release with one more number, and 19 the release alone.\n\n" +
		"The fix writes the project's release. It is unsafe, since it claims that the addon has been " +
		"ported.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "version": "16.0.1.0.0",
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "version": "19.0.1.0.0",
}
`,
	},
	Fix:   check.UnsafeFix,
	Addon: checkVersion,
})

var ofAnotherRelease = lazyregexp.Compile(`^(?:saas~)?\d+\.\d+((?:\.\d+){2,3})$`)

func checkVersion(p *check.Pass) {
	m := p.Addon.Manifest()
	fault := cmp.Or(m.VersionFault(p.Project.Release), shortVersionFault(p, m.Version))
	if fault == "" || !m.Installable {
		return
	}
	report := p.ReportLine(m.Line("version"), "%s", fault).WarningIf(!p.On(series.StrictManifestVersions)).
		Remedy(correctIt)
	if match := ofAnotherRelease.FindStringSubmatch(m.Version); match != nil {
		ported := p.Project.Release + match[1]
		report.PortFix("Write "+ported, facts.Manifest(p).Rewrite(m.Value.Get("version").Span, ported)...)
	}
}

// shortVersionFault is for a version that starts with the release, and has too little after it.
func shortVersionFault(p *check.Pass, version string) string {
	own, isOfRelease := strings.CutPrefix(version, p.Project.Release+".")
	switch {
	case p.Project.Release == "":
	case p.On(series.OwnVersionNeedsTwoNumbers) && isOfRelease && !strings.Contains(own, "."),
		p.On(series.ReleaseIsNoVersion) && version == p.Project.Release:
		return "the version " + version + " needs the addon's own after the release, as in " +
			p.Project.Release + ".1.0"
	}
	return ""
}
