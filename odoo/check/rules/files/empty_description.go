package files

import (
	"bytes"

	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "empty-description",
	Severity: check.Error,
	Summary:  "The addon's `static/description/index.html` is empty.",
	Explanation: "Odoo parses this page at the start of an install, and fails with \"Document is empty\". " +
		"An addon need not have the file.",
	Example: check.Example{
		File: "static/description/index.html",
		Bad:  "\n",
		Good: "<p>Lends books.</p>\n",
	},
	Unloaded: checkDescription,
})

func checkDescription(p *check.Pass) {
	if p.File.Relative != "static/description/index.html" {
		return
	}
	if saved, err := p.File.Saved(); err == nil && len(bytes.TrimSpace(saved.Raw)) == 0 {
		p.ReportLine(1, "Odoo cannot parse an empty page").Remedy("Write a description in it, or delete the file.")
	}
}
