package model

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "redefined-field",
	Severity: check.Error,
	Summary:  "A field is replaced where it seems meant to be extended, or kept.",
	Explanation: "Of two fields of one name in a class, Odoo sees only the later. A method of that name hides the " +
		"field too, and a field hides an earlier method. These are warnings.\n\n" +
		"A definition of another type than the one that it overrides forgets all that the earlier one said, " +
		"and converts the column. That is a warning, and an error if a field that is related to it is then " +
		"of the wrong type.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: bookWith("fields, models",
			"    pages = fields.Integer(required=True)\n    pages = fields.Integer(index=True)"),
		Good: bookWith("fields, models", "    pages = fields.Integer(required=True, index=True)"),
	},
	Class: checkRepeatedNames,
	Field: checkChangedType,
})

func checkRepeatedNames(p *check.Pass, class *check.Class) {
	if len(class.Assignments) == 0 || class.Node == nil {
		return
	}
	methods, earlier := methodsIn(p, class.Node), map[string]*python.Assignment{}
	for i := range class.Assignments {
		field := &class.Assignments[i]
		isChained := earlier[field.Name] != nil && earlier[field.Name].Value.Span == field.Value.Span
		if field.Value.Kind != python.Call || field.Nested || isChained || index.TypeCalled(field.Value.Text) == "" {
			continue
		}
		if first := earlier[field.Name]; first != nil {
			p.Report(field.NameSpan, "%s is already defined in line %d, and Odoo sees only this definition",
				field.Name,
				first.Lines.First).WarningIf(true).Remedy("Join the two, or rename one.")
		} else if method := methods[field.Name]; method != nil && method.Span.Start > field.NameSpan.Start {
			p.Report(method.Name.Span, "this method takes the place of the field %s", field.Name).WarningIf(true).
				Remedy("Rename the method.")
		} else if method != nil && !mentions(field.Value, field.Name) {
			p.Report(field.NameSpan, "this field takes the place of the method %s", field.Name).WarningIf(true).
				Remedy("Rename the method.")
		}
		earlier[field.Name] = field
	}
}

// mentions reports whether a call passes a variable on, as in default=name.
func mentions(call python.Value, variable string) bool {
	for _, argument := range call.Items {
		if argument.Kind == python.Name && argument.Text == variable {
			return true
		}
	}
	return false
}

func checkChangedType(p *check.Pass, field *check.Field) {
	joined := field.Joined
	if len(joined.Definitions) < 2 || !isFinal(p, field) {
		return
	}
	earlier := joined.Definitions[1]
	was := index.KindOfField(earlier.Type)
	if was == joined.Kind() {
		return
	}
	if earlier.Class.Model != field.Class.Model {
		return // a model may well make something else of a field that it inherits
	}
	remedy := "Keep it " + withArticle(earlier.Type) + ", or give the new field another name."
	if other := relatedOfType(p, joined, was); other != nil {
		p.Report(field.NameSpan, "%s was %s, as %s.%s still is, which is related to it", field.Name,
			withArticle(earlier.Type), other.Model.Name, other.Name).Remedy(remedy)
	} else if !areAlike(was, joined.Kind()) {
		p.Report(field.NameSpan, "this replaces the %s %s of %s, with all its options", earlier.Type, field.Name,
			earlier.Class.Addon).WarningIf(true).Remedy(remedy)
	}
}

// families hold the types that addons exchange on purpose, since the values stay as they are.
var families = map[string]string{
	"char": "text", "text": "text", "html": "text", "selection": "text",
	"integer": "number", "float": "number", "monetary": "number", "one2many": "records", "many2many": "records",
}

func areAlike(kind, other string) bool {
	return families[kind] != "" && families[kind] == families[other]
}

// relatedOfType finds a field of a dependency that is related to a field, and is of another type than that.
func relatedOfType(p *check.Pass, target *orm.Field, kind string) *orm.Field {
	for _, needed := range needsOf(p, target.Model) {
		if needed.field.Kind() == kind && needed.field.Related() == target {
			return needed.field
		}
	}
	return nil
}
