package data

import (
	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-value",
	Severity: check.Error,
	Summary:  "A data file has a value that Odoo refuses, or a required field has none.",
	Explanation: "A value must fit its field: a number, a date as `2030-12-31`, a key of the selection, a record " +
		"for a many2one, and a list of well-formed commands for a one2many or a many2many. That holds for " +
		"the text of a `<field>`, for what is written out in an `eval`, for the values in a command, and " +
		"for a cell of CSV. In CSV, a boolean is 1, 0, true, false, yes or no, and a selection may be " +
		"given by its label.\n\n" +
		"An XML id has no blank, and in XML at most one dot. A file that a field names must exist.\n\n" +
		"A new record needs each required field that has no default, and that neither a compute method " +
		"nor an override of `create` may supply.\n\n" +
		"Safe fixes turn a `ref` on an x2many into a command, remove white space around a key, and write " +
		"`1` for a spreadsheet's `1.0`. Unsafe ones move a text into `eval` or `ref`, and guess a key or " +
		"a path.",
	Example: check.Example{
		File: "security/ir.model.access.csv",
		Bad: `id,name,model_id:id,perm_read
access_book,Books,model_library_book,1.0
`,
		Good: `id,name,model_id:id,perm_read
access_book,Books,model_library_book,1
`,
	},
	Fix:    check.SafeAndUnsafeFix,
	File:   reportFindings(false),
	Row:    checkValues,
	Header: checkRequiredColumns,
})
