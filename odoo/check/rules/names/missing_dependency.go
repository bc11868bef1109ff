package names

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "missing-dependency",
	Severity: check.Error,
	Summary:  "Something is used that only an addon outside the dependencies has.",
	Explanation: "The addon works in a database that happens to have the other one, and fails in one that has not. " +
		"It is a warning in the body of a method, for an import, and where `auto_install` brings the other " +
		"addon and Odoo loads that first. Code that asks first whether the thing is there is not reported.\n\n" +
		"The fix adds the addon to `depends`. It is safe if the install needs it and only one addon can be " +
		"meant.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    # models/book.py inherits from mail.thread.
    "depends": ["base"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    # models/book.py inherits from mail.thread.
    "depends": ["mail"],
}
`,
	},
	Fix:       check.SafeAndUnsafeFix,
	Python:    []check.NodeHook{check.On(checkImportedDependency)},
	Field:     checkAmendedField,
	Reference: checkDependency,
	View:      checkLocatedDependency,
})

func checkDependency(p *check.Pass, ref *refs.Reference) {
	verdict := facts.Judge(p, ref)
	if verdict.Fault != facts.NotADependency {
		return
	}
	thing := "the XML id " + ref.Name
	if ref.Kind == refs.Model {
		thing = "the model " + ref.Name
	} else if verdict.Model != nil {
		thing = "the " + nounOf(ref) + " " + ref.Name + " of " + verdict.Model.Name
	}
	reportDependency(p, ref.Span, thing, verdict.Tolerated, verdict.Providers...).OnUseIf(ref.OnUse || verdict.OnUse)
}

func checkImportedDependency(p *check.Pass, statement *ast.ImportFrom) {
	if addon := facts.ImportedAddon(p, statement); p.Snapshot.Addon(addon.Name) != nil && !p.Has(addon.Name) {
		reportDependency(p, addon.Span, "what this imports", true, addon.Name)
	}
}

func checkLocatedDependency(p *check.Pass, view *check.View) {
	if provider := facts.LocatorProvider(p, view); provider != "" {
		reportDependency(p, facts.LocatorSpan(view.Fault.Spec), "the element that this locates", false, provider)
	}
}

// checkAmendedField is for a definition that only adds to the field of another addon.
func checkAmendedField(p *check.Pass, field *check.Field) {
	if provider := facts.AmendedByAutoInstall(p, field); provider != "" {
		reportDependency(p, field.NameSpan, "the field "+field.Name+" of "+field.Class.Model, true, provider)
	}
}

func reportDependency(p *check.Pass, at text.Span, thing string, tolerated bool, providers ...string) *check.Report {
	if i := slices.IndexFunc(providers, func(name string) bool { return facts.LoadedFirst(p)[name] }); i >= 0 {
		report := p.Report(at, "%s is defined in %s, which is there only by auto_install", thing, providers[i])
		offerDependency(p, report.WarningIf(true), providers[i], true)
		return report
	}
	provider := providers[0]
	report := p.Report(at, "%s is defined in %s, which %s does not depend on", thing, provider, p.Addon.Name).
		WarningIf(tolerated)
	if facts.DependsOnUs(p, provider) {
		return report.Remedy(fmt.Sprintf("%s depends on %s, so move this into %[1]s.", provider, p.Addon.Name))
	}
	hasRival := slices.ContainsFunc(providers, func(other string) bool { return !p.Closure(other)[provider] })
	// An author may want neither code that is seldom run nor demo data to bring another addon into production.
	offerDependency(p, report, provider, !hasRival && !tolerated && !p.File.Demo)
	return report
}

func offerDependency(p *check.Pass, report *check.Report, addon string, safe bool) {
	title := fmt.Sprintf("Add %q to depends", addon)
	report.Remedy(title + " in the manifest.")
	if provider := p.Snapshot.Addon(addon); provider != nil && provider.Manifest().Installable &&
		len(p.Graph().Missing(p.Closure(addon))) == 0 {
		report.Fix(edit.Fix{Title: title, Safe: safe, Edits: facts.Manifest(p).Add("depends", addon)})
	}
}
