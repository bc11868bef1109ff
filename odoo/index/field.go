package index

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// Field is an assignment of a field in a class body.
type Field struct {
	Name     string
	Type     string // Odoo's class, such as Many2one
	Custom   bool   // the class is an addon's, which derives from Type
	Comodel  string // if it is relational and says so
	Path     string
	NameSpan text.Span
	Lines    python.Lines
	Call     *python.Value // with its arguments
	// Choices is the constant that a Selection names for its values. Its spans may be in another file.
	Choices *python.Value
}

// IsPlain reports whether the definition calls one of Odoo's own classes, and unpacks no arguments.
func (f *Field) IsPlain() bool {
	isStarred := func(argument python.Value) bool { return argument.Starred }
	return !f.Custom && KindOfField(f.Type) != "" && !slices.ContainsFunc(f.Call.Items, isStarred)
}

// positionals are the arguments that need no keyword, for the types that have others than the label.
var positionals = map[string][]string{
	"Many2one":  {"comodel_name", "string"},
	"One2many":  {"comodel_name", "inverse_name", "string"},
	"Many2many": {"comodel_name", "relation", "column1", "column2", "string"},
	"Selection": {"selection", "string"},
	"Reference": {"selection", "string"},
	"Float":     {"string", "digits"},
	"Monetary":  {"string", "currency_field"},
}

// Argument is what the definition passes for a parameter, with its keyword or without.
func (f *Field) Argument(name string) python.Value {
	order, hasOwn := positionals[f.Type]
	if !hasOwn && name == "string" {
		return f.Call.Argument(name, 0)
	}
	return f.Call.Argument(name, slices.Index(order, name))
}

// Attribute is what the definition says of one of the attributes of fields_get.
func (f *Field) Attribute(name string) python.Value {
	switch {
	case name == "type":
		return python.Value{Kind: python.String, Text: strings.ReplaceAll(nameFromClass(f.Type), ".", "_")}
	case name == "relation" && f.Comodel != "":
		return python.Value{Kind: python.String, Text: f.Comodel}
	case name == "relation":
		return f.Call.Argument(name, -1)
	case name == "relation_table" && f.Type == "Many2many":
		return f.Argument("relation")
	}
	return f.Argument(name)
}

// fieldTypes are Odoo's own. Addons put more into odoo.fields.
var fieldTypes = map[string]bool{
	"Binary": true, "Boolean": true, "Char": true, "Date": true, "Datetime": true, "Float": true, "Html": true, "Id": true,
	"Image": true, "Integer": true, "Json": true, "Many2many": true, "Many2one": true, "Many2oneReference": true, "Monetary": true,
	"One2many": true, "Properties": true, "PropertiesDefinition": true, "Reference": true, "Selection": true, "Text": true,
}

// FieldTypes lists Odoo's own.
func FieldTypes() []string { return slices.Sorted(maps.Keys(fieldTypes)) }

// KindOfField turns Many2oneReference into many2one_reference. It is "" for a type that is not Odoo's own.
func KindOfField(fieldType string) string { return kindsOfField[fieldType] }

var kindsOfField = func() map[string]string {
	kinds := map[string]string{}
	for name := range fieldTypes {
		kinds[name] = strings.ReplaceAll(nameFromClass(name), ".", "_")
	}
	kinds["Image"], kinds["Id"] = "binary", "integer"
	return kinds
}()

// TypeCalled gives Char for fields.Char, and "" for a name that is none of Odoo's types.
func TypeCalled(dotted string) string {
	if name, ok := strings.CutPrefix(dotted, "fields."); ok && fieldTypes[name] {
		return name
	}
	return ""
}

// TypeOfLostField is for a value that was meant to be a field, but has a comma after it or lacks its brackets. It is ""
// for any other.
func TypeOfLostField(value python.Value) string {
	switch {
	case value.Kind == python.Name:
		return TypeCalled(value.Text)
	case value.Kind == python.Tuple && len(value.Items) == 1 && value.Items[0].Kind == python.Call:
		return TypeCalled(value.Items[0].Text)
	}
	return ""
}

// coreFieldType returns Char for odoo.fields.Char, and "" for what is no field class.
func coreFieldType(dotted string) string {
	parent := parentOf(dotted)
	if parent != "odoo.fields" && !strings.HasPrefix(parent, "odoo.orm.fields") {
		return ""
	}
	name := dotted[len(parent)+1:]
	if first := strings.TrimPrefix(name, "_"); first == "" || first[0] < 'A' || first[0] > 'Z' || name == "Command" || name == "Domain" || name == "Default" {
		return ""
	}
	return name
}

func (r *resolver) fieldType(m *module, callee string, line int) (name string, custom bool) {
	found := r.resolve(m, callee, line)
	if found.class == nil {
		return coreFieldType(found.dotted), false
	}
	for _, base := range r.ancestorsOf(found.module, found.class).foreign {
		if name := coreFieldType(base); name == "Field" {
			return found.class.Name, true
		} else if name != "" {
			return name, true
		}
	}
	return "", false
}

// fieldsOf lists the fields of a class body. A name's last assignment or def counts.
func (r *resolver) fieldsOf(owner symbol) []*Field {
	var fields []*Field
	assigned := make(map[string]bool, len(owner.class.Assignments))
	defined := make(map[string]int, len(owner.class.Methods))
	for _, method := range owner.class.Methods {
		defined[method.Name] = method.Lines.First
	}
	for i, assignment := range slices.Backward(owner.class.Assignments) {
		later := assigned[assignment.Name] || defined[assignment.Name] > assignment.Lines.First
		if assigned[assignment.Name] = true; later || assignment.Value.Kind != python.Call {
			continue
		}
		field := Field{
			Name: assignment.Name, Path: owner.module.path, NameSpan: assignment.NameSpan, Lines: assignment.Lines,
			Call: &owner.class.Assignments[i].Value,
		}
		field.Type, field.Custom = r.fieldType(owner.module, assignment.Value.Text, owner.class.Lines.First)
		switch field.Type {
		case "":
			continue
		case "Many2one", "One2many", "Many2many":
			field.Comodel = attributes{r, owner}.literal(field.Call.Argument("comodel_name", 0), assignment.Lines.First).AsString()
		case "Selection":
			if named := field.Attribute("selection"); named.Kind == python.Name {
				field.Choices = new(attributes{r, owner}.literal(named, assignment.Lines.First))
			}
		}
		fields = append(fields, &field)
	}
	slices.Reverse(fields)
	return fields
}
