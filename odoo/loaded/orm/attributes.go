package orm

import (
	"slices"
	"strings"
	"unicode"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// The methods of this file give what Odoo makes of a field's definitions, with its defaults for
// what they leave out. Each also says whether the source decides it.

// hasDefaults reports whether an attribute that no definition gives has Odoo's plain default.
// It has not if the field copies it from a related one, or gets arguments that cannot be read.
func (f *Field) hasDefaults() bool {
	if f.Delegate != nil || len(f.Definitions) == 0 || f.Attribute("related").Kind != python.Absent {
		return false
	}
	return f.IsPlain()
}

// Text is an attribute that is empty by default.
func (f *Field) Text(attribute string) (text string, known bool) {
	switch value := f.Attribute(attribute); value.Kind {
	case python.String, python.None, python.False:
		return value.AsString(), true
	case python.Absent:
		return "", f.hasDefaults()
	}
	return "", false
}

// Label is the attribute string. By default it is made of the field's name.
func (f *Field) Label() (label string, known bool) {
	if label, known = f.Text("string"); label != "" || !known {
		return label, known
	}
	name, cut := strings.CutSuffix(f.Name, "_ids")
	if !cut {
		name = strings.TrimSuffix(name, "_id")
	}
	afterLetter := false
	return strings.Map(func(r rune) rune {
		startsWord := !afterLetter
		switch afterLetter = unicode.IsLetter(r); {
		case r == '_':
			return ' '
		case startsWord:
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, name), f.hasDefaults() && f.Name != "id"
}

// Flag is a boolean attribute: required, readonly, index, translate or company_dependent.
func (f *Field) Flag(attribute string) (on, known bool) {
	value := f.Attribute(attribute)
	isGiven := func(other string) bool { return f.Attribute(other).Kind != python.Absent }
	_, computed := value.FirstNonLiteral()
	switch {
	case attribute == "translate" && value.Kind == python.Name:
		return true, strings.HasSuffix(value.Text, "_translate")
	case attribute == "required" && (isGiven("delegate") || f.linksParent()):
		return true, value.Truthy()
	case attribute != "company_dependent" && isGiven("company_dependent"), isGiven("sparse"):
		return false, false
	case value.Kind != python.Absent:
		return value.Truthy(), !computed
	case attribute == "readonly":
		return false, f.hasDefaults() && !isGiven("compute") && f.Name != "id"
	}
	return false, f.hasDefaults()
}

func (f *Field) linksParent() bool {
	return slices.ContainsFunc(f.Model.delegates(), func(parent *Model) bool { return parent.Name == f.Comodel() })
}

// Size is the longest text that a Char takes, or 0 for any.
func (f *Field) Size() (size int, known bool) {
	value := f.Attribute("size")
	if value.Kind == python.Absent {
		return 0, f.Kind() == "char" && f.hasDefaults()
	}
	return int(value.Float()), f.Kind() == "char" && (value.Kind == python.Number || value.Kind == python.None)
}

var columnTypes = map[string]string{
	"boolean": "bool", "integer": "int4", "many2one": "int4", "many2one_reference": "int4", "float": "float8", "monetary": "numeric",
	"char": "varchar", "selection": "varchar", "reference": "varchar", "text": "text", "html": "text",
	"date": "date", "datetime": "timestamp", "json": "jsonb", "properties": "jsonb", "properties_definition": "jsonb",
}

// ColumnType is PostgreSQL's short name for the type of the field's column, such as int4. It is
// empty if the field has no column, or the source does not decide the type.
func (f *Field) ColumnType(seriesNumber int) string {
	plain := columnTypes[f.Kind()]
	if f.Attribute("company_dependent").Kind != python.Absent {
		if byCompany, known := f.Flag("company_dependent"); !known || byCompany && !series.CompanyValuesInColumns.In(seriesNumber) {
			return ""
		} else if byCompany {
			return "jsonb"
		}
	}
	switch f.Kind() {
	case "float":
		switch digits := f.Attribute("digits"); {
		case digits.Kind == python.Absent && f.Attribute("min_display_digits").Kind != python.Absent:
			return "" // only some releases know that argument, and then take it for digits
		case digits.Kind == python.Absent && !f.hasDefaults(), digits.Kind == python.Name, digits.Kind == python.Computed:
			return ""
		case digits.Kind != python.Absent && digits.Kind != python.None:
			return "numeric"
		}
	case "char", "text", "html":
		if !series.TranslationsInColumns.In(seriesNumber) {
			break
		}
		if translated, known := f.Flag("translate"); !known {
			return ""
		} else if translated {
			return "jsonb"
		}
	}
	return plain
}

// Choice is one value of a selection.
type Choice struct {
	Value, Label string // Label is empty if it is computed
	Definition   Definition
}

// Choices lists the values of a selection, as far as they are written out. Complete is set if that is all of them.
func (f *Field) Choices() (choices []Choice, complete bool) {
	if f.Kind() != "selection" || f.Attribute("related").Kind != python.Absent {
		return nil, false
	}
	complete = true
	for _, definition := range f.Definitions {
		whole := definition.Attribute("selection")
		if definition.Choices != nil {
			whole = *definition.Choices
		}
		for _, list := range []python.Value{definition.Attribute("selection_add"), whole} {
			if list.Kind != python.Absent && !list.IsSequence() {
				complete = false
				continue
			}
			for _, pair := range list.Items {
				if !pair.IsSequence() || len(pair.Items) == 0 || pair.Items[0].Kind != python.String {
					complete = false
				} else if value := pair.Items[0].Text; len(pair.Items) == 2 && !slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == value }) {
					choices = append(choices, Choice{value, pair.Items[1].AsString(), definition})
				}
			}
		}
		if whole.Kind != python.Absent {
			return choices, complete
		}
	}
	return choices, false
}

// HasChoice reports whether a value is among those that the source shows a selection to have.
func (f *Field) HasChoice(value string) bool {
	choices, _ := f.Choices()
	return slices.ContainsFunc(choices, func(choice Choice) bool { return choice.Value == value })
}
