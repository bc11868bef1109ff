package names

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-addon",
	Severity: check.Error,
	Summary:  "Python imports from an addon that is not in the project.",
	Explanation: "The import fails, and with it the whole addon. An import inside a `try`, an `if` or a function is " +
		"not judged.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo.addons.bsae.models import res_partner
`,
		Good: `from odoo.addons.base.models import res_partner
`,
	},
	Fix:    check.UnsafeFix,
	Python: []check.NodeHook{check.On(checkImportedAddon)},
})

func checkImportedAddon(p *check.Pass, statement *ast.ImportFrom) {
	if addon := facts.ImportedAddon(p, statement); addon.Name != "" && p.Snapshot.Addon(addon.Name) == nil {
		p.Report(addon.Span, "no addon is named %s", addon.Name).
			Remedy("Add it to the project and to depends.").Nearest(addon.Name, addon.Span, p.AddonNames)
	}
}
