package data

import (
	"slices"

	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "not-loaded",
	Severity: check.Warning,
	Summary:  "A CSV file has no column `id`.",
	Explanation: "Odoo loads such a file when it installs the addon, and passes over it in every update. Changes to " +
		"it thus never reach a database that has the addon.",
	Example: check.Example{
		File: "security/ir.model.access.csv",
		Bad: `name,model_id:id,perm_read
Books,model_library_book,1
`,
		Good: `id,name,model_id:id,perm_read
access_book,Books,model_library_book,1
`,
	},
	Header: checkIDColumn,
})

func hasIDColumn(header *check.Header) bool {
	return slices.ContainsFunc(header.Columns, func(column check.Column) bool { return column.Name == "id" })
}

func checkIDColumn(p *check.Pass, header *check.Header) {
	if !hasIDColumn(header) {
		p.Report(header.Columns[0].Span,
			"without a column id, Odoo loads the file in an install and passes over it in every update").
			Remedy("Add a column id, with an XML id for each row.")
	}
}
