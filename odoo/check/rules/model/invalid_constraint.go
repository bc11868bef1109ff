package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-constraint",
	Severity: check.Error,
	Summary:  "An SQL constraint or index is malformed, or names a column that the table lacks.",
	Explanation: "Each item of `_sql_constraints` has a name without spaces, a definition and a message. From Odoo " +
		"19, the name of a `models.Constraint` or `models.Index` starts with one underscore.\n\n" +
		"What PostgreSQL refuses is a warning: Odoo logs it and goes on, so the constraint is simply not " +
		"there. The start of the definition, its brackets and its columns are judged, and no other SQL. " +
		"`_constraints` is no longer read.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("models", `    _isbn_unique = models.Constraint("unique(isbm)", "This ISBN is taken.")`),
		Good: bookWith("models", `    _isbn_unique = models.Constraint("unique(isbn)", "This ISBN is taken.")`),
	},
	Fix:   check.SafeAndUnsafeFix,
	Class: checkConstraints,
})

func checkConstraints(p *check.Pass, class *check.Class) {
	if old := class.Assignment("_constraints"); old != nil && old.Value.Truthy() {
		p.Report(old.NameSpan, "Odoo no longer reads _constraints").WarningIf(true).
			Remedy("Write a method with @api.constrains for each.")
	}
	if !p.On(series.ConstraintObjects) {
		checkConstraintList(p, class, class.Setting("_sql_constraints"))
		return
	}
	for _, given := range class.Assignments {
		checkTableObject(p, class, given)
	}
}

func checkConstraintList(p *check.Pass, class *check.Class, list python.Value) {
	const shape = `Write a list of items such as ("name_unique", "unique(name)", "The name must be unique.").`
	if list.Kind == python.Tuple && len(list.Items) == 1 && list.Items[0].Kind == python.List &&
		!slices.ContainsFunc(list.Items[0].Items, func(item python.Value) bool { return !item.IsSequence() }) {
		p.Report(list.Span, "a comma has put the list of constraints into a tuple").
			Remedy("Remove the comma after it.").
			SafeFix("Remove the comma", removeComma(p, list)...)
		return
	}
	if !list.IsSequence() || isComprehension(list) {
		return
	}
	for _, item := range list.Items {
		switch {
		case !isLiteral(item) || slices.ContainsFunc(item.Items, func(part python.Value) bool { return part.Starred }):
		case !item.IsSequence() || len(item.Items) != 3:
			p.Report(item.Span, "a constraint has a name, a definition and a message, and this is %s",
				describeItem(item)).
				Remedy(shape)
			return
		case strings.Contains(item.Items[0].AsString(), " "):
			name := item.Items[0]
			p.Report(name.Span, "the name of a constraint becomes an XML id, and cannot have a space").
				Remedy("Use underscores.").
				UnsafeFix("Use underscores", rewrite(p, name, strings.ReplaceAll(name.Text, " ", "_"))...)
		default:
			checkSQL(p, class, item.Items[1], startOfConstraint)
		}
	}
}

func checkTableObject(p *check.Pass, class *check.Class, given python.Assignment) {
	call := given.Value
	if call.Kind == python.Tuple && len(call.Items) == 1 {
		call = call.Items[0]
	}
	start := map[string]*lazyregexp.Regexp{
		"models.Constraint": startOfConstraint, "models.Index": startOfIndex, "models.UniqueIndex": startOfIndex,
	}[call.Text]
	switch {
	case call.Kind != python.Call || start == nil:
	case given.Value.Kind == python.Tuple:
		p.Report(given.NameSpan, "%s is a tuple, so Odoo sees no constraint", given.Name).WarningIf(true).
			Remedy("Remove the comma after it.").SafeFix("Remove the comma", removeComma(p, given.Value)...)
	case !strings.HasPrefix(given.Name, "_") ||
		strings.HasPrefix(given.Name, "__") && !strings.HasSuffix(given.Name, "__"):
		name := "_" + strings.TrimLeft(given.Name, "_")
		p.Report(given.NameSpan, "the name of a constraint or an index must start with one underscore").
			Remedy("Write "+name+".").UnsafeFix("Write "+name, fix.Replace(given.NameSpan, name))
	default:
		checkSQL(p, class, call.Argument("definition", 0), start)
	}
}

var (
	startOfConstraint = lazyregexp.Compile(`(?i)^\s*(unique|check|exclude|foreign\s+key|primary\s+key)\b`)
	startOfIndex      = lazyregexp.Compile(`(?i)^\s*(\(|using\b)`)
	// listOfColumns is a definition that starts with nothing but names in brackets.
	listOfColumns = lazyregexp.Compile(`(?i)^\s*(?:unique)?\s*\([\w\s,"]*\)`)
	// partOfSQL is a string, a comment, a cast, a call or a word.
	partOfSQL = lazyregexp.Compile(`'[^']*'|--.*|::\s*\w+|\w+\s*\(|\w+`)
)

// sqlWords are those in a definition that are no columns, although they may be spelt nearly like one.
var sqlWords = strings.Fields(`and or not null is in true false like ilike between case when then else end as asc desc
	distinct from where with using nulls first last date time interval similar to any all array at zone on delete
	cascade restrict set deferrable initially deferred isnull notnull current_date`)

func checkSQL(p *check.Pass, class *check.Class, definition python.Value, start *lazyregexp.Regexp) {
	sql, model := definition.AsString(), class.Joined
	if sql == "" || model.Table() == "" || facts.IsObscure(p, model) {
		return
	}
	refuse := func(at text.Span, format string, args ...any) *check.Report {
		return p.Report(at, format+", so PostgreSQL refuses it and Odoo goes on without it", args...).WarningIf(true)
	}
	if !start.MatchString(sql) {
		refuse(definition.Span, "this does not start like a definition").
			Remedy("Start a constraint with UNIQUE, CHECK, EXCLUDE or FOREIGN KEY, " +
				"and an index with its columns in brackets.")
		return
	} else if !strings.Contains(sql, "'") && strings.Count(sql, "(") != strings.Count(sql, ")") {
		refuse(definition.Span, "the brackets of this definition do not match").Remedy("Close each bracket once.")
		return
	}
	listed, content := len(listOfColumns.FindString(sql)), contentOf(p, definition)
	columns := func() []string { return slices.Collect(maps.Keys(model.Fields())) }
	for _, found := range partOfSQL.FindAllStringSubmatchIndex(sql, -1) {
		word := strings.ToLower(sql[found[0]:found[1]])
		if word == "references" {
			return // the names after it are those of another table
		} else if !tableName.MatchString(word) || slices.Contains(sqlWords, word) {
			continue
		}
		var at text.Span
		if content.End > 0 {
			at = text.Span{Start: content.Start + int32(found[0]), End: content.Start + int32(found[1])}
		}
		if field := model.Field(word); field != nil {
			stored, known := field.InDatabase()
			// The inverse of a field may keep it in a column that the model makes itself.
			if known && !stored && !field.IsGiven("inverse") || isToMany(field) || field.Delegate != nil {
				refuse(cmp.Or(at, definition.Span), "this names %s, which has no column", word).
					Remedy("Store the field, or check it in a method with @api.constrains.")
				return
			}
		} else if !facts.MayHave(p, model, word) && (found[0] < listed || spelling.Closest(word, columns()) != nil) {
			refuse(cmp.Or(at, definition.Span), "this names %s, which is no field of %s", word, model.Name).
				Remedy("Name a stored field.").Nearest(word, at, columns).
				Lacks(check.Name{Kind: refs.Field, Model: model.Name, Text: word})
			return
		}
	}
}
