package manifest

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/spelling"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-dependency",
	Severity: check.Error,
	Summary:  "A dependency does not exist, or cannot be installed.",
	Explanation: "Each addon in `depends`, and all that those depend on, must be in the addons path and installable. " +
		"Each addon in a list under `auto_install` must also be in `depends`, and none under `excludes` " +
		"may be among the dependencies. Without Odoo's own source in the project, missing addons are not " +
		"reported. A known addon of Odoo Enterprise is not taken for a misspelling.\n\n" +
		"Python joins two strings that have no comma between them. Adding it is safe if each names an addon.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "depends": ["mial"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "depends": ["mail"],
}
`,
	},
	Fix:      check.SafeAndUnsafeFix,
	Manifest: checkDependencies,
})

func checkDependencies(p *check.Pass) {
	m := p.Addon.Manifest()
	if p.Snapshot.Addon("base") != nil {
		for _, entry := range m.Depends {
			checkDependency(p, entry)
		}
	}
	for _, excluded := range m.Excludes {
		if p.Has(excluded.Text) {
			p.ReportLine(excluded.Line, "the addon excludes %s, and cannot be installed without it", excluded.Text).
				Remedy(correctIt)
		}
	}
	depends := m.Requires(p.Addon.Name)
	for _, trigger := range m.Triggers {
		if !slices.Contains(depends, trigger.Text) && !reportMissingComma(p, trigger, false) {
			report := p.ReportLine(trigger.Line, "auto_install names %s, which is not in depends", trigger.Text).
				Remedy(correctIt)
			if p.Graph().Has(trigger.Text) && !facts.DependsOnUs(p, trigger.Text) {
				report.UnsafeFix(fmt.Sprintf("Add %q to depends", trigger.Text),
					facts.Manifest(p).Add("depends", trigger.Text)...)
			}
		}
	}
}

func checkDependency(p *check.Pass, entry manifest.Entry) {
	if !p.Graph().Has(entry.Text) {
		if !reportMissingComma(p, entry, false) {
			reportUnknown(p, entry)
		}
		return
	}
	closure := p.Closure(entry.Text)
	if missing := p.Graph().Missing(closure); len(missing) > 0 {
		p.ReportLine(entry.Line, "%s depends on addons that do not exist: %s", entry.Text, strings.Join(missing, ", ")).
			Remedy(correctIt)
		return
	}
	for _, name := range p.Graph().LoadOrder(closure) {
		if name != p.Addon.Name && obstacleOf(p, name) != "" {
			p.ReportLine(entry.Line, "%s", obstacleOf(p, name)).Remedy(correctIt)
			return
		}
	}
}

var obstacleOf = check.PerKey(func(p *check.Pass, name string) string {
	return Obstacle(*p.Project, p.Snapshot.Addon(name))
})

func reportUnknown(p *check.Pass, entry manifest.Entry) {
	if facts.IsEnterprise(p, entry.Text) {
		p.ReportLine(entry.Line, "%s is an addon of Odoo Enterprise, which is not in the project", entry.Text).
			Remedy(facts.EnterpriseRemedy)
		return
	}
	near := spelling.Closest(entry.Text, p.AddonNames())
	message := fmt.Sprintf("no addon is named %q", entry.Text)
	// The project may know better than the spelling, as of an addon that is there and not selected.
	if hintAt := p.Project.HintAt; hintAt != nil {
		if hint := hintAt(entry.Text); hint != spelling.DidYouMean(near) {
			message, near = message+". "+strings.TrimSuffix(hint, "."), nil
		}
	}
	near = slices.DeleteFunc(near, func(other string) bool { return !mayBeMeant(p, entry.Text, other) })
	suggest(p, p.ReportLine(entry.Line, "%s", message), entry.Span, near)
}

// mayBeMeant rules out the addons that are only spelt alike: the addon itself, those that depend on it or on the
// missing one, and the localization of another country.
func mayBeMeant(p *check.Pass, missing, other string) bool {
	if other == p.Addon.Name || facts.DependsOnUs(p, other) ||
		slices.Contains(p.Graph().Missing(p.Closure(other)), missing) {
		return false
	}
	return countryOf(missing) == "" || countryOf(other) == "" || countryOf(missing) == countryOf(other)
}

// countryOf is the code of the country in the name of a localization, and else empty.
func countryOf(addon string) string {
	if parts := strings.Split(addon, "_"); len(parts) > 1 && parts[0] == "l10n" && len(parts[1]) == 2 {
		return parts[1]
	}
	return ""
}
