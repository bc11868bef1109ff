package method

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-search",
	Severity: check.Error,
	Summary:  "Code searches with a domain that Odoo refuses, or that cannot mean what it says.",
	Explanation: "This is about the domains that Python gives to `search` and its like, or puts in an action, " +
		"also by way of a variable.\n\n" +
		"Errors are: a condition that has not three items; `&`, `|` or `!` without enough conditions; an operator " +
		"that the project's Odoo does not have; `child_of` or `any` on a field that leads to no records; a text " +
		"where a number is needed; before Odoo 19, `in` with a single value, and a record in place of its id; " +
		"and from 19, a field that is neither stored nor searchable.\n\n" +
		"Warnings are what Odoo logs, such as `=` with a list, or such a field before 19, and a value that no " +
		"addon of the project gives to a selection. The fix guesses the operator or the value that was meant.",
	Example: example(`    def action_find(self):
        return self.search(["|", ("isbn", "=", False)])
`, `    def action_find(self):
        return self.search([("isbn", "=", False)])
`),
	Fix:  check.UnsafeFix,
	File: checkSearches,
})

func checkSearches(p *check.Pass) {
	if p.File.Role != check.Code || !p.Whole() {
		return
	}
	for _, search := range p.File.Searches() {
		use := facts.DomainUse{Model: search.Owner.In(p.Schema()), Partial: search.Partial, InMemory: search.InMemory}
		for _, fault := range facts.JudgeDomain(p, search.Domain, use) {
			if fault.Flaw != facts.MissingComma { // invalid-call reports that wherever it is
				fault.Report(p, nil).OnUseIf(!facts.RunsAtInstall(p, fault.Span))
			}
		}
	}
}
