package files

import (
	"fmt"
	"path"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

// checkPackage reports a folder whose __init__.py is at fault, if the pass's file is the place for that.
func checkPackage(p *check.Pass) {
	if p.File.Role == check.Data || p.File.Role == check.Code && len(p.File.Python().Body) > 0 {
		return
	}
	broken := facts.BrokenPackages(p)[p.File.Relative]
	if broken == nil {
		return
	}
	var report *check.Report
	switch broken.Fault {
	case facts.InitMisspelt:
		p.ReportLine(1, "Python runs this file only under the name __init__.py%s", consequence(broken)).
			Remedy("Rename it.").OnUse().WarningIf(broken.Folder == "tests").Hides(check.BrokenPackage)
		return
	case facts.InitEmpty:
		report = p.ReportLine(1, "this file imports nothing%s", consequence(broken)).
			Remedy("Import the files and folders beside it.")
	case facts.InitMissing:
		report = p.ReportLine(1, "there is no %s%s", path.Join(broken.Folder, "__init__.py"), consequence(broken)).
			Remedy("Make it, and import the files and folders beside it there.")
	}
	imports := facts.ImportOf(p, p.Addon.Path(broken.Lost[0]))
	report.WarningIf(true).Hides(check.BrokenPackage).UnsafeFix(imports.Title, imports.Edits...)
}

func consequence(broken *facts.BrokenPackage) string {
	switch len(broken.Lost) {
	case 0:
		return ""
	case 1:
		return ", so Odoo ignores " + broken.Lost[0]
	case 2:
		return ", so Odoo ignores " + strings.Join(broken.Lost, " and ")
	}
	return fmt.Sprintf(", so Odoo ignores %s and %d other files", broken.Lost[0], len(broken.Lost)-1)
}
