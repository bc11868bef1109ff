package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-option",
	Severity: check.Error,
	Summary:  "A field has too many arguments, one of them twice, or one of the wrong type.",
	Explanation: "The arguments that need no keyword are read from your Odoo. Most types take only the label in " +
		"this way; a `Many2one` takes the comodel first, and a `Many2many` takes the label fifth.\n\n" +
		"The label, the comodel, `related` and their kin must be strings, `size` a number, `digits` a pair " +
		"or a name, `depends` a list, and `index` and `aggregator` one of Odoo's few words. A string where " +
		"a boolean belongs is a warning: even `\"False\"` counts as true.\n\n" +
		"Until Odoo 16, `states` gives each state a list of pairs, such as `(\"readonly\", False)`.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    pages = fields.Integer("Pages", "How many there are")`),
		Good: bookWith("fields, models", `    pages = fields.Integer("Pages", help="How many there are")`),
	},
	Fix:   check.SafeAndUnsafeFix,
	Field: checkOptions,
})

func checkOptions(p *check.Pass, field *check.Field) {
	if !isReadable(field) || reportPositionals(p, field) {
		return
	}
	class := odoosFields(p).classes[field.Type]
	for i, value := range field.Call.Items {
		name := value.Keyword
		if name == "" && i < len(class.positionals) {
			name = class.positionals[i]
		}
		// An option that the type does not know is ignored, whatever its value.
		if class.keywords[name] && isLiteral(value) && value.Kind != python.None {
			checkOptionValue(p, field, name, value)
		}
	}
}

// hasWrongPositionals is for the other rules, to which the arguments of such a call mean nothing.
func hasWrongPositionals(p *check.Pass, field *check.Field) bool {
	extra, twice := wrongPositionals(p, field)
	return extra != nil || twice != nil
}

func wrongPositionals(p *check.Pass, field *check.Field) (extra ast.Expr, twice *ast.Keyword) {
	class, known := odoosFields(p).classes[field.Type]
	if !known {
		return nil, nil
	} else if len(field.Node.Args) > len(class.positionals) {
		return field.Node.Args[len(class.positionals)], nil
	}
	for _, name := range class.positionals[:len(field.Node.Args)] {
		if twice = keywordOf(field, name); twice != nil {
			break
		}
	}
	return nil, twice
}

func reportPositionals(p *check.Pass, field *check.Field) bool {
	extra, twice := wrongPositionals(p, field)
	order := strings.Join(odoosFields(p).classes[field.Type].positionals, ", ")
	if extra != nil {
		p.Report(extra.Where(), "without keywords, %s takes only (%s)", withArticle(field.Type), order).
			Remedy("Give this argument its keyword, or remove it.")
	} else if twice != nil {
		p.Report(twice.Arg.Span, "%s is given twice, with its keyword and without", twice.Arg.Name).
			Remedy("Without keywords, the arguments are (" + order + "). Remove one, or give it its keyword.")
	}
	return extra != nil || twice != nil
}

var (
	indexKinds = []string{"btree", "btree_not_null", "trigram"}
	aggregates = []string{
		"array_agg", "array_agg_distinct", "avg", "bool_and", "bool_or", "count", "count_distinct", "max", "min",
		"recordset", "sum", "sum_currency",
	}
)

func checkOptionValue(p *check.Pass, field *check.Field, name string, value python.Value) {
	wrongType := func(wanted string) *check.Report {
		return p.Report(value.Span, "%s must be %s, and this is %s", name, wanted, nouns[value.Kind]).
			Remedy("Write " + wanted + ", or give the value the keyword that it is meant for.")
	}
	isOtherThanText := value.Kind != python.String && value.Truthy()
	switch name {
	case "string":
		// Only the comment of a column must be a string. Any other label must merely serve as the key of a dict.
		hasColumn := field.Class.Joined.Table() != "" && isStored(field.Joined) && !isToMany(field.Joined) &&
			field.Joined.Kind() != "binary"
		if isKey := value.Kind != python.List && value.Kind != python.Dict; isOtherThanText {
			wrongType("a string").WarningIf(isKey && !hasColumn).SafeFix("Remove the comma", removeComma(p, value)...)
		}
	case "help":
		if isOtherThanText {
			wrongType("a string").WarningIf(true).SafeFix("Remove the comma", removeComma(p, value)...)
		}
	case "comodel_name", "inverse_name", "relation", "column1", "column2", "currency_field":
		if isOtherThanText {
			wrongType("a string").OnUseIf(!isStored(field.Joined))
		}
	case "related":
		if isOtherThanText && (!value.IsSequence() || p.On(series.RelatedOnlyAsString)) {
			wrongType("a string")
		}
	case "compute", "inverse", "search":
		// With search=True, a model says that its own _search sees to the field.
		if isOtherThanText && (name != "search" || value.Kind != python.True) {
			wrongType("the name of a method").OnUseIf(name != "compute" || !facts.FillsRows(p, field.Joined))
		}
	case "groups":
		if isOtherThanText {
			wrongType("a string of XML ids with commas between").OnUse()
		}
	case "depends", "depends_context":
		checkListOfNames(p, field, name, value)
	case "size":
		isWhole := value.Kind == python.Number && !strings.Contains(value.Text, ".")
		if !isWhole && value.Kind != python.True && value.Kind != python.False && field.Type == "Char" {
			wrongType("a whole number")
		}
	case "digits":
		if value.Truthy() && value.Kind != python.String && len(value.Items) != 2 && !isComprehension(value) {
			p.Report(value.Span, "digits must be a pair of numbers, or the name of a decimal precision").OnUse().
				Remedy("Write all digits and those after the point, as in (16, 2).")
		}
	case "index":
		if value.Kind == python.String && !slices.Contains(indexKinds, value.Text) && p.On(series.IndexKinds) {
			isRead := field.Class.Joined.Table() != "" && isStored(field.Joined) && !isToMany(field.Joined)
			p.Report(value.Span, "there is no kind of index called %q", value.Text).WarningIf(!isRead).
				Remedy("Write True, or one of "+strings.Join(indexKinds, ", ")+".").
				Nearest(value.Text, contentOf(p, value), func() []string { return indexKinds })
		}
	case "aggregator", "group_operator":
		// Earlier, the name went into the query as it was, so that any of PostgreSQL's functions would do.
		isUnknown := value.AsString() != "" && !slices.Contains(aggregates, value.Text)
		if isUnknown && p.On(series.ReadGroupGivesTuples) && field.Class.Kind != index.Abstract &&
			len(field.Class.Joined.Chain("_read_group_select")) <= 1 {
			p.Report(value.Span, "there is no aggregate called %q", value.Text).WarningIf(true).
				Remedy("Use sum, avg, min, max or another that _read_group knows.").
				Nearest(value.Text, contentOf(p, value), func() []string { return aggregates })
		}
	case "states":
		checkStates(p, field, value)
	case "required", "readonly", "store", "copy", "translate", "compute_sudo", "company_dependent":
		checkFlag(p, name, value)
	}
}

func checkListOfNames(p *check.Pass, field *check.Field, name string, value python.Value) {
	if value.Kind != python.String || len(value.Text) < 2 {
		return
	}
	// Odoo looks the dependencies up for each model that has records. A key of the context is never wrong to it.
	p.Report(value.Span, "%s must be a list, so Odoo takes each letter of this string for a name", name).
		WarningIf(name == "depends_context").OnUseIf(field.Class.Joined.Kind == index.Abstract).
		Remedy("Put it in brackets.").
		SafeFix("Make it a tuple", fix.Replace(value.Span, "("+p.File.Written(value.Span)+",)"))
}

func checkFlag(p *check.Pass, name string, value python.Value) {
	isLogged := (name == "required" || name == "readonly") && p.On(series.BooleanFlagsLogged)
	meant := map[string]string{"true": "True", "1": "True", "false": "False",
		"0": "False"}[strings.ToLower(value.Text)]
	switch {
	case value.Kind == python.String && meant != "True" && value.Text != "":
		report := p.Report(value.Span, "%s is a string, which counts as True whatever it says", name).WarningIf(true).
			Remedy("Write True or False. A condition belongs in the view.")
		if meant != "" {
			report.UnsafeFix("Write "+meant, fix.Replace(value.Span, meant))
		}
	case isLogged && meant != "":
		p.Report(value.Span, "Odoo warns of a %s that is not True or False", name).WarningIf(true).
			Remedy("Write "+meant+".").SafeFix("Write "+meant, fix.Replace(value.Span, meant))
	}
}
