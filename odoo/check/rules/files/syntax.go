package files

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/damage"
	"oduit-ls/odoo/check/rules/code"
)

var _ = check.Register(&check.Rule{
	Code:     "syntax",
	Severity: check.Error,
	Summary:  "Odoo cannot read a file, a statement, an expression or a row.",
	Explanation: "In Python: a syntax error anywhere in the file, `api` or `fields` without its import, " +
		"or an import of a module of the addon's that " +
		"does not exist. In XML: a file that is not well-formed, or an " +
		"`eval`, a domain, a context or a condition that is no Python expression. In CSV: anything above " +
		"the header, a separator other than the comma, a column without a name, blanks around a name, or a " +
		"row that lacks cells. In all three: an encoding that Odoo does not read, or a character that is " +
		"not allowed.\n\n" +
		"Syntax that is too new for the project's Python is an error. The version comes from the interpreter's " +
		"`pyvenv.cfg`, or from a name such as `python3.11` that it or its link has. It is not known if Odoo " +
		"runs in a container or through a command prefix, or if the interpreter was only found in your " +
		"environment. Then syntax that the oldest Python of your Odoo lacks is a warning. `except A, e:` is " +
		"an error unless the Python is known to be 3.14 or later.\n\n" +
		"The records of a data file that cannot be read are not checked. A row with surplus cells is a " +
		"warning, since Odoo drops them.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    def is_late(self):
        return self.
`,
		Good: `from odoo import fields, models


class Book(models.Model):
    _inherit = "library.book"

    def is_late(self):
        return self.id > 0
`,
	},
	Fix:         check.SafeAndUnsafeFix,
	File:        checkFile,
	ViewElement: checkViewExpressions,
	Row:         checkRow,
})

func checkFile(p *check.Pass) {
	if p.File.Role == check.Code {
		checkCode(p)
		code.CheckOdoosModules(p)
		return
	}
	for _, fault := range p.File.Damage() {
		reportFault(p, fault)
	}
	checkEvals(p)
}

func reportFault(p *check.Pass, fault damage.Fault) *check.Report {
	var report *check.Report
	if fault.Line > 0 {
		report = p.ReportLine(fault.Line, "%s", fault.Message)
	} else {
		report = p.Report(fault.Span, "%s", fault.Message)
	}
	return report.Remedy(fault.Remedy).WarningIf(fault.Ours).Hides(check.DamagedFile).Fix(fault.Fix)
}
