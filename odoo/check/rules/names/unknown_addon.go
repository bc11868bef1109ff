package names

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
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
	Python: []check.NodeHook{check.On(checkImportedAddon), check.On(checkPlainImport)},
})

func checkImportedAddon(p *check.Pass, statement *ast.ImportFrom) {
	checkAddonName(p, facts.ImportedAddon(p, statement))
	if statement.Module.Name == "odoo.addons" && statement.Level == 0 && facts.RunsOnImport(p) && p.Whole() {
		for _, alias := range statement.Names {
			checkAddonName(p, alias.Name)
		}
	}
}

func checkPlainImport(p *check.Pass, statement *ast.Import) {
	for _, alias := range statement.Names {
		within, ofAddon := strings.CutPrefix(p.File.Written(alias.Name.Span), "odoo.addons.")
		if ofAddon && strings.HasSuffix(alias.Name.Name, within) && facts.RunsOnImport(p) && p.Whole() {
			name, _, _ := strings.Cut(within, ".")
			start := alias.Name.Span.End - int32(len(within))
			checkAddonName(p, ast.Ident{Name: name, Span: text.Span{Start: start, End: start + int32(len(name))}})
		}
	}
}

func checkAddonName(p *check.Pass, addon ast.Ident) {
	switch {
	case addon.Name == "" || addon.Name == "*" || strings.HasPrefix(addon.Name, "__"):
	case p.Snapshot.Addon(addon.Name) != nil:
	case facts.IsEnterprise(p, addon.Name):
		p.Report(addon.Span, "%s is an addon of Odoo Enterprise, which is not in the project", addon.Name).
			Remedy(facts.EnterpriseRemedy)
	default:
		p.Report(addon.Span, "no addon is named %s", addon.Name).
			Remedy("Add it to the project and to depends.").Nearest(addon.Name, addon.Span, p.AddonNames)
	}
}
