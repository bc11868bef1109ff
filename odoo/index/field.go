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
	Comodel  string // if it is relational and says so
	Path     string
	NameSpan text.Span
	Lines    python.Lines
	Call     *python.Value // with its arguments
	// Choices is the constant that a Selection names for its values. Its spans may be in another file.
	Choices *python.Value
}

// IsPlain reports whether the definition calls one of Odoo's own classes by its name, and unpacks no arguments.
func (f *Field) IsPlain() bool {
	isOdoosOwnClass := f.Call.Text == f.Type || strings.HasSuffix(f.Call.Text, "."+f.Type)
	mayBeUnpacked := func(argument python.Value) bool { return argument.Keyword == "" && argument.Kind == python.Computed }
	return isOdoosOwnClass && !slices.ContainsFunc(f.Call.Items, mayBeUnpacked)
}

// labelPosition is where the types that take other arguments first take the label.
var labelPosition = map[string]int{"Many2one": 1, "One2many": 2, "Many2many": 4, "Selection": 1, "Reference": 1}

// Attribute is what the definition says of one of the attributes of fields_get.
func (f *Field) Attribute(name string) python.Value {
	switch {
	case name == "type":
		return python.Value{Kind: python.String, Text: strings.ReplaceAll(nameFromClass(f.Type), ".", "_")}
	case name == "relation" && f.Comodel != "":
		return python.Value{Kind: python.String, Text: f.Comodel}
	case name == "string":
		return f.Call.Argument(name, labelPosition[f.Type])
	case name == "relation_table" && f.Type == "Many2many":
		return f.Call.Argument("relation", 1)
	case name == "inverse_name" && f.Type == "One2many":
		return f.Call.Argument(name, 1)
	case name == "selection" && f.Type == "Selection":
		return f.Call.Argument(name, 0)
	}
	return f.Call.Argument(name, -1)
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

func (r *resolver) fieldType(m *module, callee string, line int) string {
	found := r.resolve(m, callee, line)
	if found.class == nil {
		return coreFieldType(found.dotted)
	}
	for _, base := range r.ancestorsOf(found.module, found.class).foreign {
		if name := coreFieldType(base); name == "Field" {
			return found.class.Name
		} else if name != "" {
			return name
		}
	}
	return ""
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
			Name: assignment.Name, Type: r.fieldType(owner.module, assignment.Value.Text, owner.class.Lines.First),
			Path: owner.module.path, NameSpan: assignment.NameSpan, Lines: assignment.Lines, Call: &owner.class.Assignments[i].Value,
		}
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
