package frontend

import (
	"cmp"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "asset-syntax",
	Severity: check.Error,
	Summary:  "A script, a style sheet or a file of client templates has a syntax error.",
	Explanation: "Odoo joins the files of a bundle, so one that does not parse takes the whole page with it. " +
		"In a script, the first error is reported. In SCSS, only a brace without its partner is found.\n\n" +
		"It is a warning in a file that no bundle holds, and for XML in Odoo 16, which takes what it can read.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "export const shelf = { rows: 3 columns: 2 };\n",
		Good: "export const shelf = { rows: 3, columns: 2 };\n",
	},
	Static: checkSyntax,
})

func checkSyntax(p *check.Pass) {
	var report *check.Report
	_, unreadable := p.Text(p.File.Path)
	switch file := p.File.Asset; {
	case unreadable != nil:
		report = p.ReportLine(1, "cannot read the file: %v", unreadable).Remedy("Save it as UTF-8.").WarningIf(true)
	case p.ScriptFault() != nil:
		fault := p.ScriptFault()
		report = p.Report(fault.Span, "this is not valid JavaScript: %s", fault.Message).Remedy("Correct the syntax.")
	case file.Language == assets.Templates && len(p.File.XML().Errors) > 0:
		fault := p.File.XML().Errors[0]
		report = p.Report(fault.Span, "%s", fault.Message).Remedy(cmp.Or(fault.Remedy, "Correct the XML.")).
			WarningIf(p.On(series.DamagedTemplatesAreRecovered))
	case p.File.Extension == ".scss" && file.Style().Unpaired.End > 0:
		report = p.Report(file.Style().Unpaired, "this brace has no partner").Remedy("Close each block once.")
	default:
		return
	}
	report.WarningIf(len(p.Pages()) == 0)
}
