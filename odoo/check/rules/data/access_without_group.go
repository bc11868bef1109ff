package data

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "access-without-group",
	Severity: check.Warning,
	Series:   series.AccessNeedsGroup,
	Summary:  "An access line gives a permission, and has no group.",
	Explanation: "The permission then holds for everyone, also for portal users and for visitors who are not logged " +
		"in. Odoo logs a warning for each such line.",
	Example: check.Example{
		File: "security/ir.model.access.csv",
		Bad: `id,name,model_id:id,group_id:id,perm_read
access_book,Books,model_library_book,,1
`,
		Good: `id,name,model_id:id,group_id:id,perm_read
access_book,Books,model_library_book,base.group_user,1
`,
	},
	Row: checkGroupOfAccess,
})

func checkGroupOfAccess(p *check.Pass, row check.Row) {
	if row.Model == nil || row.Model.Name != "ir.model.access" || len(row.Cells) != len(row.Columns) {
		return
	}
	isGroup := func(column check.Column) bool { return column.Field != nil && column.Field.Name == "group_id" }
	group := slices.IndexFunc(row.Columns, isGroup)
	if group < 0 || facts.IsFilled(p, row.Cells[group]) {
		return
	}
	for i, column := range row.Columns {
		if strings.HasPrefix(column.Name, "perm_") && isYes(p.File.Cell(row.Cells[i])) {
			p.Report(row.Cells[group], "without a group, this line is for everyone, and Odoo logs a warning").
				Remedy("Name a group, such as base.group_user for all employees.")
			return
		}
	}
}
