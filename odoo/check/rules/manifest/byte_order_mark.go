package manifest

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
)

var byteOrderMark = check.Register(&check.Rule{
	Code:     "manifest-byte-order-mark",
	Severity: check.Error,
	Summary:  "The manifest starts with a byte order mark.",
	Explanation: "Some editors on Windows put this invisible mark at the start of a file in UTF-8, and a file in " +
		"UTF-16 always has one. Odoo cannot read such a manifest, and reports the addon as not found.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad:  "\ufeff" + `{"name": "Library", "license": "LGPL-3"}` + "\n",
		Good: `{"name": "Library", "license": "LGPL-3"}
`,
	},
	Fix:   check.SafeFix,
	Addon: checkMark,
})

func hasMark(p *check.Pass) bool {
	saved, _ := p.File.Saved() // the manifest's own problems tell of a file that cannot be read
	return saved.Mark != ""
}

func checkMark(p *check.Pass) {
	if hasMark(p) {
		p.ReportLine(1, "the file starts with a byte order mark, for which Odoo reports the addon as not found; "+
			"save it as plain UTF-8").
			Remedy("Save the file as UTF-8 without one.").
			SafeFix("Save the file as plain UTF-8", edit.Edit{SaveAsUTF8: true})
	}
}
