package frontend

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
)

var _ = check.Register(&check.Rule{
	Code:     "widget-type",
	Severity: check.Warning,
	Series:   series.OwlTwo,
	Summary:  "A widget is used on a type of field that it does not support.",
	Explanation: "The widget's `supportedTypes` lack the field's type, so it shows the value wrongly or fails on it. " +
		"Odoo 19 logs this in the browser.\n\n" +
		"Earlier series did not keep these lists complete, so there only a field of another family is " +
		"reported: text, numbers, dates, one record, several records, and so on.",
	Example: check.Example{
		File: "views/views.xml",
		Bad:  bookForm(`<field name="isbn" widget="many2one_avatar"/>`),
		Good: bookForm(`<field name="author_id" widget="many2one_avatar"/>`),
	},
	Reference: checkWidgetType,
})

// families groups the types of field whose values the web client holds in the same form.
var families = map[string]string{
	"char": "text", "text": "text", "html": "text", "selection": "text", "binary": "text",
	"integer": "number", "float": "number", "monetary": "number",
	"date": "date", "datetime": "date", "one2many": "records", "many2many": "records", "many2one": "record",
}

func checkWidgetType(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Entry || ref.Use != refs.View || ref.Within != script.Fields || !ref.MustExist() {
		return
	}
	model := ref.Owner.In(p.Schema())
	if model == nil || model.Field(ref.Member) == nil || model.Field(ref.Member).Kind() == "" || p.Snapshot.Addon("web") == nil {
		return
	}
	kind, supported := model.Field(ref.Member).Kind(), supportedTypes(p, ref.Name)
	fits := func(other string) bool {
		// The widget statinfo formats a value by its field's type.
		isAlike := families[kind] == "" || families[other] == families[kind] || ref.Name == "statinfo"
		return other == kind || isAlike && !p.On(series.WidgetTypesAreChecked)
	}
	if len(supported) > 0 && !slices.ContainsFunc(supported, fits) {
		p.Report(ref.Span, "the widget %s does not support %s, which is of type %s", ref.Name, ref.Member, kind).
			Remedy("It is for the types " + strings.Join(supported, ", ") + ".")
	}
}

// supportedTypes joins those of all entries with a key. It is empty if the source does not show them for one.
var supportedTypes = check.PerKey(func(p *check.Pass, key string) (types []string) {
	tables := facts.OwnTables(p, assets.EntryKeys)
	for _, entry := range assets.Registered(tables, script.Fields, key) {
		if entry.Entry.Category == script.Formatters {
			continue
		}
		own := assets.SupportedTypes(p.Snapshot, entry)
		if own == nil {
			return nil
		}
		types = append(types, own...)
	}
	// Another script may add a type to any widget.
	for _, table := range tables {
		for _, file := range table.Unsure {
			for kind := range families {
				if types != nil && file.Script().AmendsTypes && file.Script().Strings[kind] {
					types = append(types, kind)
				}
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
})
