package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "ignored-option",
	Severity: check.Warning,
	Summary:  "An option of a field does not go with its type, its other options or the series.",
	Explanation: "A related field has no use for `compute`, for `selection`, or for a `default` while it is " +
		"read-only. `precompute` needs a field that is computed and stored. Only text can be translated. From " +
		"Odoo 18, only some types can be `company_dependent`, and those cannot be required or translated.\n\n" +
		"Odoo also warns where the fields of one compute method differ in `store`, `compute_sudo` or " +
		"`precompute`, of `states` in Odoo 17, and of `group_operator` from Odoo 18.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("fields, models", `    author_email = fields.Char(related="author_id.email", default="none")`),
		Good: bookWith("fields, models", `    author_email = fields.Char(related="author_id.email")`),
	},
	Fix:   check.SafeAndUnsafeFix,
	Field: checkCombination,
})

func checkCombination(p *check.Pass, field *check.Field) {
	if !isFinal(p, field) {
		return
	}
	if field.Joined.IsGiven("related") {
		checkOptionsOfRelated(p, field)
	} else if field.Argument("compute").Kind == python.String {
		checkSharedCompute(p, field)
	}
	checkPrecompute(p, field)
	checkTranslation(p, field)
	if field.Argument("company_dependent").Truthy() && p.On(series.CompanyValuesInColumns) {
		checkCompanyDependent(p, field)
	}
	if field.Argument("states").Truthy() && p.On(series.FieldStatesIgnored) {
		reportOption(p, field, "states", "Odoo no longer applies the states of a field").
			Remedy("Give the field readonly, required or invisible in its views.")
	}
	old := keywordOf(field, "group_operator")
	if old != nil && p.On(series.Aggregators) && !gives(field, "aggregator") {
		p.Report(old.Arg.Span, "group_operator is deprecated").Remedy("In this series it is `aggregator`.").
			SafeFix("Write aggregator", fix.Replace(old.Arg.Span, "aggregator"))
	}
	model := field.Class.Joined
	if field.Type == "Image" && p.On(series.ImagesNeedLogAccess) && model.Kind != index.Abstract &&
		model.Field("write_date") == nil {
		p.Report(field.NameSpan, "an Image needs write_date, which %s does not have", model.Name).
			Remedy("Set _log_access = True on the model, or make the field a Binary.")
	}
}

// reportOption reports an option that the definition has, and offers to remove it.
func reportOption(p *check.Pass, field *check.Field, option, format string, args ...any) *check.Report {
	at := placeOf(field, option)
	if keyword := keywordOf(field, option); keyword != nil {
		at = keyword.Arg.Span
	}
	return p.Report(at, format, args...).Remedy("Remove it.").
		UnsafeFix("Remove "+option, removeArgument(p, field, option)...)
}

func checkOptionsOfRelated(p *check.Pass, field *check.Field) {
	joined := field.Joined
	// A method that does not exist is a problem of its own.
	if compute := field.Argument("compute"); joined.Model.Chain(compute.AsString()) != nil {
		reportOption(p, field, "compute", "%s is related, so Odoo never calls %s", field.Name, compute.Text).
			Remedy("Remove compute, or set related=False.")
	}
	for _, option := range []string{"selection", "selection_add"} {
		if gives(field, option) && joined.Kind() == "selection" {
			reportOption(p, field, option, "%s is related, so Odoo ignores its %s", field.Name, option)
		}
	}
	isReadonly := isComputedOnly(joined) && !joined.IsGiven("inverse") && !joined.IsGiven("inherited")
	has, _ := joined.HasDefault()
	if has && gives(field, "default") && isReadonly && p.On(series.RedundantDefaultLogged) {
		reportOption(p, field, "default", "%s is related and read-only, so its default has no use", field.Name)
	}
	if gives(field, "store", "related") && isStored(joined) && isTranslated(joined) &&
		p.On(series.TranslatedRelatedLogged) {
		p.Report(field.NameSpan, "%s is related, stored and translated, so it is right in only one language",
			field.Name).
			Remedy("Do not store it, or set translate=False.")
	}
}

// isTranslated follows a related field to the first field that says so or not.
func isTranslated(field *orm.Field) bool {
	const maxHops = 8
	for hops := 0; field != nil && hops < maxHops; hops, field = hops+1, field.Related() {
		if !facts.Lacks(field, "translate") {
			return field.IsGiven("translate") && isText(field)
		}
	}
	return false
}

func isText(field *orm.Field) bool {
	return slices.Contains([]string{"char", "text", "html"}, field.Kind())
}

func checkPrecompute(p *check.Pass, field *check.Field) {
	joined := field.Joined
	if !field.Argument("precompute").Truthy() || !p.On(series.Precompute) || joined.Kind() == "properties" {
		return
	}
	if stored, known := joined.Stored(); !joined.IsGiven("compute") && !joined.IsGiven("related") {
		reportOption(p, field, "precompute", "%s is not computed, so precompute has no effect", field.Name)
	} else if known && !stored {
		reportOption(p, field, "precompute", "%s is not stored, so precompute has no effect", field.Name).
			Remedy("Remove it, or add store=True.")
	}
}

func checkTranslation(p *check.Pass, field *check.Field) {
	if !field.Argument("translate").Truthy() {
		return
	}
	kind := field.Argument("index")
	if !isText(field.Joined) {
		reportOption(p, field, "translate", "only text can be translated, and %s is %s", field.Name,
			withArticle(field.Type))
	} else if kind.Truthy() && kind.Text != "trigram" && p.On(series.OnlyTrigramsForTranslations) &&
		isStored(field.Joined) && field.Class.Joined.Table() != "" {
		reportOption(p, field, "index", "%s is translated, so Odoo makes no index but one of trigrams", field.Name).
			Remedy(`Write index="trigram", or remove it.`)
	}
}

func checkCompanyDependent(p *check.Pass, field *check.Field) {
	const option = "company_dependent"
	switch allowed := odoosFields(p).constants["COMPANY_DEPENDENT_FIELDS"]; {
	case allowed != nil && !slices.Contains(allowed, field.Joined.Kind()):
		reportOption(p, field, option, "%s cannot depend on the company", withArticle(field.Type)).
			Remedy("These types can: " + strings.Join(allowed, ", ") + ".")
	case field.Argument("required").Truthy():
		reportOption(p, field, "required", "a field that depends on the company cannot be required")
	case field.Argument("translate").Truthy():
		reportOption(p, field, "translate", "a field that depends on the company cannot be translated")
	}
}

// checkSharedCompute compares a field with the first one that has the same compute method.
func checkSharedCompute(p *check.Pass, field *check.Field) {
	method := field.Argument("compute").Text
	first := firstByCompute(p, field.Class.Joined)[method]
	if first == nil || first == field.Joined || !first.IsPlain() {
		return
	}
	options := []string{"compute_sudo"}
	if p.On(series.Precompute) {
		options = append(options, "precompute")
	}
	if p.On(series.MixedStorageLogged) {
		options = slices.Insert(options, 0, "store")
	}
	for _, option := range options {
		ours, isOursKnown := flagOfComputed(field.Joined, option)
		theirs, isTheirsKnown := flagOfComputed(first, option)
		if isOursKnown && isTheirsKnown && ours != theirs {
			p.Report(field.NameSpan, "%s and %s are both computed by %s, but differ in %s", field.Name, first.Name,
				method, option).Remedy("Give them the same " + option + ", or a method each.")
			return
		}
	}
}

// flagOfComputed is store, compute_sudo or precompute, with the default that it has on a computed field.
func flagOfComputed(field *orm.Field, option string) (on, known bool) {
	value := field.Attribute(option)
	switch {
	case value.Kind == python.Absent && option == "compute_sudo":
		return flagOfComputed(field, "store")
	case value.Kind == python.Absent:
		return false, true
	case option == "precompute":
		return value.Truthy() && isStored(field), isLiteral(value)
	}
	return value.Truthy(), isLiteral(value)
}

// firstByCompute holds, for each compute method of a model, the field that was defined first.
var firstByCompute = check.PerKey(func(p *check.Pass, model *orm.Model) map[string]*orm.Field {
	first := map[string]*orm.Field{}
	for _, field := range model.Fields() {
		method := field.Attribute("compute").AsString()
		if method == "" || field.Delegate != nil || field.IsGiven("related") || field.IsGiven("company_dependent") {
			continue
		}
		if other := first[method]; other == nil || compareByDefinition(p, field, other) < 0 {
			first[method] = field
		}
	}
	return first
})
