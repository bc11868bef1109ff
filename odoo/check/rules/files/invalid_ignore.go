package files

import (
	"errors"

	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-ignore",
	Severity: check.Warning,
	Summary:  "A comment that is meant to silence a problem cannot do so.",
	Explanation: "A comment such as `# oduit-ls: ignore[no-access]` or `<!-- oduit-ls: ignore[unknown-field] -->` " +
		"names a code that no rule has, or is not in that form. The other codes in its brackets still " +
		"count.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo.addons.elsewhere import tools  # oduit-ls: ignore[unknown-adon]
`,
		Good: `from odoo.addons.elsewhere import tools  # oduit-ls: ignore[unknown-addon]
`,
	},
	Fix:   check.UnsafeFix,
	Addon: checkSilencers,
	File:  checkSilencers,
})

func checkSilencers(p *check.Pass) {
	for _, silencer := range p.Silencers() {
		if silencer.Malformed {
			p.Report(silencer.Comment, "this comment silences nothing").
				Remedy("Write oduit-ls: ignore[CODE, CODE], or only oduit-ls: ignore to silence every rule.")
		}
		for _, code := range silencer.Codes {
			selection := check.Selection{Ignore: []string{code.Text}}
			if unknown, is := errors.AsType[*check.UnknownCodeError](selection.Validate(allRules(p))); is {
				p.Report(code.Span, "no rule has the code %.60q", code.Text).Remedy("oduit-ls rule lists the codes.").
					Nearest(code.Text, code.Span, func() []string { return unknown.Near })
			}
		}
	}
}

// allRules also has the rules that are not chosen, since another run may choose them.
var allRules = check.PerAddon(func(*check.Pass) []*check.Rule { return check.Registered() })
