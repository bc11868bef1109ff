package manifest

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/project/manifest"
)

// reportMissingComma reports an entry that is several strings without commas, and tells whether it is one.
func reportMissingComma(p *check.Pass, entry manifest.Entry, isDemo bool) bool {
	joined := facts.JoinedEntries(p)[entry.Text]
	if joined != nil {
		p.ReportLine(entry.Line, "a comma is missing after %q, so Python reads %q", joined.Parts[0], entry.Text).
			OnUseIf(isDemo).Remedy("Put a comma between the strings.").Fix(joined.Fix)
	}
	return joined != nil
}
