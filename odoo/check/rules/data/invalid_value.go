package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-value",
	Severity: check.Error,
	Summary:  "A cell of CSV has a value that Odoo refuses, or a required field has none.",
	Explanation: "A boolean is 1, 0, true, false, yes or no. An integer has only digits, and another number has a " +
		"point and no comma. An id has no blank. A required field without a default needs a column, and a " +
		"value in each row.\n\n" +
		"Spreadsheets write `1.0` for `1`, which has a safe fix.",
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
	Row:    checkValues,
	Header: checkRequiredColumns,
})

func checkValues(p *check.Pass, row check.Row) {
	if facts.ShapeOf(p, row) != facts.Values {
		return
	}
	cells := row.Cells[:min(len(row.Cells), len(row.Columns))]
	// A row may only go on with the one2many lines of the row above.
	continues := true
	for i, cell := range cells {
		field := row.Columns[i].Field
		continues = continues && (cell.Start == cell.End || field != nil && field.Kind() == "one2many")
	}
	for i, cell := range cells {
		if field := row.Columns[i].Field; cell.Start < cell.End {
			checkValue(p, row.Columns[i], cell)
		} else if field != nil && !continues && facts.CannotBeEmpty(p, field) {
			p.Report(cell, "the required field %s is empty", field.Name).
				Remedy("Give it a value, or remove the row if it is no record.")
		}
	}
}

var (
	booleans    = []string{"1", "0", "true", "false", "yes", "no"}
	wholeNumber = lazyregexp.Compile(`^[-+]?\p{Nd}[\p{Nd}_]*$`)
	anyNumber   = lazyregexp.Compile(
		`(?i)^[-+]?(?:(?:\p{Nd}[\p{Nd}_]*\.?[\p{Nd}_]*|\.[\p{Nd}_]+)(?:e[-+]?\d+)?|nan|inf|infinity)$`)
	// Three zeros after the point may be thousands.
	emptyFraction = lazyregexp.Compile(`\.00?$`)
	decimalComma  = lazyregexp.Compile(`^[-+]?\d+,\d+$`)
)

func isBoolean(value string) bool { return slices.Contains(booleans, strings.ToLower(value)) }

// checkValue judges a cell that is not empty.
func checkValue(p *check.Pass, column check.Column, cell text.Span) {
	value, kind := p.File.Written(cell), ""
	if column.Field != nil && !column.HoldsIDs() {
		kind = column.Field.Kind()
	}
	trimmed := strings.TrimSpace(value)
	whole := emptyFraction.ReplaceAllString(trimmed, "")
	rewrite := func(meant string, valid, safe bool) edit.Fix {
		if !valid {
			return edit.Fix{}
		}
		return edit.Fix{Title: "Write " + meant, Safe: safe, Edits: []edit.Edit{fix.Replace(cell, meant)}}
	}
	switch {
	case column.Name == "id" && strings.Contains(value, " "):
		p.Report(cell, "an XML id cannot hold a blank, as %.60q does", value).Remedy("Remove the blank.").
			Fix(rewrite(strings.ReplaceAll(trimmed, " ", "_"), trimmed != "", !strings.Contains(trimmed, " ")))
	case kind == "boolean" && !isBoolean(value):
		refused, outcome := p.On(series.CSVStrictBooleans), "Odoo 14 takes it for yes"
		if refused {
			outcome = "Odoo refuses it"
		}
		p.Report(cell, "%.60q is neither yes nor no; %s", value, outcome).WarningIf(!refused).Remedy("Write 1 or 0.").
			Fix(rewrite(whole, isBoolean(whole), true))
	case kind == "integer" && !wholeNumber.MatchString(trimmed):
		p.Report(cell, "%s takes a whole number, not %.60q", column.Name, value).Remedy("Write digits only.").
			Fix(rewrite(whole, wholeNumber.MatchString(whole), true))
	case (kind == "float" || kind == "monetary") && !anyNumber.MatchString(trimmed):
		// The comma may also set thousands apart.
		p.Report(cell, "%s takes a number, not %.60q", column.Name, value).Remedy("Write it as 1234.5.").
			Fix(rewrite(strings.Replace(trimmed, ",", ".", 1), decimalComma.MatchString(trimmed), false))
	}
}

func checkRequiredColumns(p *check.Pass, header *check.Header) {
	if header.Model == nil || !hasIDColumn(header) || !makesRecords(p) {
		return
	}
	given := map[*orm.Field]bool{}
	for _, column := range header.Columns {
		given[cmp.Or(column.Field, header.Model.Field(strings.ToLower(column.Name)))] = true
	}
	for _, field := range requiredFields(p, header.Model) {
		if !given[field] {
			p.Report(header.Columns[0].Span, "the required field %s has no column", field.Name).
				Remedy("Add the column.")
		}
	}
}

var requiredFields = check.PerKey(func(p *check.Pass, model *orm.Model) (required []*orm.Field) {
	for _, name := range slices.Sorted(maps.Keys(model.Fields())) {
		if facts.MustBeGiven(p, model.Field(name)) {
			required = append(required, model.Field(name))
		}
	}
	return required
})

// makesRecords is false for a file that only updates what others have made, and so needs only the values that change.
func makesRecords(p *check.Pass) bool {
	return slices.ContainsFunc(p.Addon.Data().Files[p.File.Order].Records, func(record datafile.Record) bool {
		declarations := p.Declarations(p.Addon)[p.Addon.Name+"."+record.ID]
		return len(declarations) > 0 && declarations[0].Path == p.File.Path
	})
}
