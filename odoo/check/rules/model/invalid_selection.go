package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-selection",
	Severity: check.Error,
	Summary:  "The values of a Selection, or those that `selection_add` adds, are malformed.",
	Explanation: "A selection is a list of pairs of strings, a function, or the name of a method. `selection_add` " +
		"is a list too, and can only add to a list. A value without a label must be there already.\n\n" +
		"`ondelete` says what becomes of the records that have an added value when the addon is uninstalled. " +
		"A required field needs one for each, other than `set null`; `set default` needs a default.\n\n" +
		"These are warnings: a value that comes twice, a policy for a value that the field lacks, and a " +
		"`selection` that replaces the values of an earlier definition.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    binding = fields.Selection([("hard", "Hard"), ("soft" "Soft")])`),
		Good: bookWith("fields, models", `    binding = fields.Selection([("hard", "Hard"), ("soft", "Soft")])`),
	},
	Fix:   check.UnsafeFix,
	Field: checkSelection,
})

const shapeOfSelections = `Write a list of pairs, such as [("draft", "Draft")].`

func checkSelection(p *check.Pass, field *check.Field) {
	isSelection := field.Type == "Selection" || field.Type == "Reference"
	if !isSelection || !isReadable(field) || hasWrongPositionals(p, field) {
		return
	}
	earlier := field.Joined.Before(field.Field)
	if values := field.Argument("selection"); values.Kind != python.Absent {
		checkValues(p, field, values, earlier)
		if added := field.Argument("selection_add"); added.Truthy() && len(field.Joined.Definitions) == 1 {
			p.Report(added.Span, "selection_add is only for a field that another class has defined").
				WarningIf(!p.On(series.FieldsKnowTheirClass) || field.Class.Joined.Kind == index.Abstract).
				Remedy("Put these values into the selection.")
		}
	} else if added := field.Argument("selection_add"); added.Kind != python.Absent && earlier != nil {
		checkAddition(p, field, added, earlier)
	}
}

func spanOf(value python.Value) text.Span { return value.Span }

func checkValues(p *check.Pass, field *check.Field, values python.Value, earlier *orm.Field) {
	place := spanOf
	if field.Choices != nil && field.Choices.Kind == python.List {
		// The constant may be in another file.
		name := values.Span
		values, place = *field.Choices, func(python.Value) text.Span { return name }
	}
	isRelated := field.Joined.IsGiven("related")
	switch values.Kind {
	case python.String:
		if !isRelated && field.IsLatest() {
			checkSelectionMethod(p, field, values)
		}
	case python.List, python.Tuple:
		// Odoo looks into a tuple only when it needs the values.
		if reportPairs(p, values, place, values.Kind == python.Tuple) || isRelated {
			return
		}
		checkReplacement(p, field, values, earlier)
	case python.Dict, python.Set, python.Number, python.True:
		p.Report(values.Span, "a selection cannot be %s", nouns[values.Kind]).OnUse().WarningIf(isRelated).
			Remedy(shapeOfSelections)
	}
}

func checkSelectionMethod(p *check.Pass, field *check.Field, name python.Value) {
	model := field.Class.Joined
	if model.Kind == index.Abstract || model.Chain(name.Text) != nil || facts.MayHave(p, model, name.Text) {
		return
	}
	report := p.Report(name.Span, "%s has no method %s to give the selection", model.Name, name.Text).OnUse().
		Remedy("The first argument gives the values, and the second the label. " + shapeOfSelections)
	if strings.Contains(name.Text, "_") {
		report.Remedy("Define it, or correct the name.").Nearest(name.Text, contentOf(p, name), model.MethodNames)
	}
}

// reportPairs reports the first item of a selection that Odoo refuses, and those before it that repeat a value.
func reportPairs(p *check.Pass, list python.Value, place func(python.Value) text.Span, onUse bool) (refused bool) {
	if isComprehension(list) {
		return false
	}
	seen := map[string]bool{}
	for _, pair := range list.Items {
		switch {
		case !isLiteral(pair):
		case !pair.IsSequence() || len(pair.Items) != 2 && !isComprehension(pair):
			// To Python, two letters are a pair.
			reportNoPair(p, pair, place(pair)).OnUseIf(onUse).WarningIf(utf8.RuneCountInString(pair.AsString()) == 2)
			return true
		case len(pair.Items) != 2:
		case reportNoStrings(p, pair, place, onUse):
			return true
		case pair.Items[0].Kind == python.String && seen[pair.Items[0].Text]:
			p.Report(place(pair.Items[0]), "the value %q comes twice, so only one of its labels counts",
				pair.Items[0].Text).WarningIf(true).Remedy("Remove one, or correct the value.")
		case pair.Items[0].Kind == python.String:
			seen[pair.Items[0].Text] = true
		}
	}
	return false
}

func reportNoPair(p *check.Pass, item python.Value, at text.Span) *check.Report {
	report := p.Report(at, "%s is no pair of a value and a label", describeItem(item)).Remedy(shapeOfSelections)
	// A comma that is missing joins the two strings.
	written := p.File.Written(at)
	if pieces := twoStrings.FindStringSubmatchIndex(written); pieces != nil && item.Kind == python.String {
		report.Remedy("Put a comma between the value and the label.").
			UnsafeFix("Add a comma", fix.Insert(at.Start+int32(pieces[3]), ","))
	}
	return report
}

func describeItem(item python.Value) string {
	switch {
	case item.Kind == python.String:
		return "the string " + strconv.Quote(item.Text)
	case item.IsSequence():
		return fmt.Sprintf("%s of %d", nouns[item.Kind], len(item.Items))
	}
	return nouns[item.Kind]
}

var twoStrings = lazyregexp.Compile(`^(\(\s*(?:"[^"\\]*"|'[^'\\]*'))\s*(?:"[^"\\]+"|'[^'\\]+')\s*\)$`)

func reportNoStrings(p *check.Pass, pair python.Value, place func(python.Value) text.Span, onUse bool) bool {
	key, label := pair.Items[0], pair.Items[1]
	switch {
	case isLiteral(key) && key.Kind != python.String:
		p.Report(place(key), "a value of a selection must be a string, and this is %s", nouns[key.Kind]).
			OnUseIf(onUse).Remedy("Put it in quotes.")
	case isLiteral(label) && label.Kind != python.String:
		p.Report(place(label), "a label of a selection must be a string, and this is %s", nouns[label.Kind]).
			OnUseIf(onUse).WarningIf(label.Kind != python.None && !p.On(series.SelectionsAsDicts)).
			Remedy("Put it in quotes.")
	default:
		return false
	}
	return true
}

func checkReplacement(p *check.Pass, field *check.Field, values python.Value, earlier *orm.Field) {
	if earlier == nil || values.Kind != python.List {
		return
	}
	before, complete := earlier.Keys()
	var now []string
	for _, pair := range values.Items {
		if len(pair.Items) != 2 || pair.Items[0].Kind != python.String {
			return
		}
		now = append(now, pair.Items[0].Text)
	}
	if !facts.Lacks(earlier, "selection_add") {
		// The order counts to Odoo too, but Keys does not know the one that selection_add makes.
		slices.Sort(before)
		slices.Sort(now)
	}
	if !complete || slices.Equal(before, now) {
		return
	}
	p.Report(field.NameSpan, "this replaces the values that %s has from %s", field.Name,
		earlier.Definitions[0].Class.Addon).
		WarningIf(true).Remedy("Add values with selection_add.")
}
