package manifest

import (
	"strings"

	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "manifest-cycle",
	Severity: check.Error,
	Summary:  "The dependencies form a cycle.",
	Explanation: "Odoo installs none of the addons in a cycle, nor any that depends on one of them. Move what two " +
		"addons need of each other into one of them, or into a third.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    # library_loan depends on this addon.
    "depends": ["mail", "library_loan"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    # library_loan depends on this addon.
    "depends": ["mail"],
}
`,
	},
	Manifest: checkCycle,
})

func checkCycle(p *check.Pass) {
	m := p.Addon.Manifest()
	if cycle := p.Graph().Cycle(m.Requires(p.Addon.Name)...); cycle != nil {
		p.ReportLine(m.Line("depends"), "the dependencies form a cycle: %s", strings.Join(cycle, " -> ")).
			Remedy(correctIt)
	}
}
