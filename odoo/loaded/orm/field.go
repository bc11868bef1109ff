package orm

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// Field is a field with all its definitions.
type Field struct {
	Name  string
	Model *Model
	// Definitions has the last to load first. It is empty for a field that Odoo adds.
	Definitions []Definition
	// Delegate is the field of another model that this one stands for, by _inherits.
	Delegate *Field

	// Without these, a chain of related fields would be followed again at each step of each path.
	comodel memo[string]
	related memo[*Field]
}

// memo is a value that is worked out once.
type memo[T any] struct {
	value T
	known bool
}

// Definition is a field as one class has it.
type Definition struct {
	*index.Field
	Class *index.Class
}

// Field returns nil if the model has none of that name.
func (m *Model) Field(name string) *Field { return m.Fields()[name] }

// Fields is by name.
func (m *Model) Fields() map[string]*Field {
	if m.fields != nil {
		return m.fields
	}
	m.fields = map[string]*Field{}
	for _, part := range m.Parts {
		if part.Declared == nil {
			continue
		}
		if !part.Declared.Extends {
			for _, name := range m.schema.AutomaticFields(part.Declared.Model) {
				m.field(name)
			}
		}
		for _, own := range slices.Concat(part.Declared.Fields, part.Declared.Borrowed) {
			field := m.field(own.Name)
			field.Definitions = append(field.Definitions, Definition{own, part.Declared})
		}
	}
	for _, parent := range m.delegates() {
		for name, theirs := range parent.Fields() {
			if m.fields[name] == nil {
				m.field(name).Definitions, m.fields[name].Delegate = theirs.Definitions, theirs
			}
		}
	}
	return m.fields
}

func (m *Model) field(name string) *Field {
	if m.fields[name] == nil {
		m.fields[name] = &Field{Name: name, Model: m}
	}
	return m.fields[name]
}

func (m *Model) delegates() []*Model {
	if !m.parents.known {
		m.parents = memo[[]*Model]{m.findDelegates(), true}
	}
	return m.parents.value
}

func (m *Model) findDelegates() (parents []*Model) {
	for _, part := range m.Parts {
		if part.Declared == nil {
			continue
		}
		for _, name := range part.Declared.Delegates {
			if parent := m.schema.Model(name); parent != nil && !slices.Contains(parents, parent) {
				parents = append(parents, parent)
			}
		}
	}
	return parents
}

var automaticTypes = map[string]string{
	"id": "Integer", "display_name": "Char", "create_uid": "Many2one", "write_uid": "Many2one",
	"create_date": "Datetime", "write_date": "Datetime", "__last_update": "Datetime",
}

// Type is Odoo's class, such as Many2one.
func (f *Field) Type() string {
	if len(f.Definitions) == 0 {
		return automaticTypes[f.Name]
	}
	return f.Definitions[0].Type
}

// Before is the field as it was before one of its definitions was loaded. It is nil if that is the first, or changes
// the field's type.
func (f *Field) Before(definition *index.Field) *Field {
	at := slices.IndexFunc(f.Definitions, func(other Definition) bool { return other.Field == definition })
	earlier := f.Definitions[at+1:]
	if at < 0 || len(earlier) == 0 || index.KindOfField(earlier[0].Type) != index.KindOfField(definition.Type) {
		return nil
	}
	return &Field{Name: f.Name, Model: f.Model, Definitions: earlier}
}

// Kind is the type as ir.model.fields has it, or "" for a class of an addon's own.
func (f *Field) Kind() string { return index.KindOfField(f.Type()) }

// Attribute is the last value that a definition gives. One of another type is forgotten.
func (f *Field) Attribute(name string) python.Value {
	for _, definition := range f.Definitions {
		if index.KindOfField(definition.Type) != f.Kind() {
			continue
		} else if value := definition.Attribute(name); value.Kind != python.Absent {
			return value
		}
	}
	return python.Value{}
}

// Relational reports whether the field leads to records.
func (f *Field) Relational() bool {
	return strings.Contains(f.Kind(), "2") && f.Kind() != "many2one_reference"
}

// LeadsToNoRecords reports whether the field's value surely is no recordset. That of a reference is one, of any model.
func (f *Field) LeadsToNoRecords() bool {
	return f.Kind() != "" && f.Kind() != "reference" && !f.Relational()
}

// Comodel is empty if the field has none, or that is not known.
func (f *Field) Comodel() string {
	switch {
	case !f.Relational():
		return ""
	case f.Delegate != nil:
		return f.Delegate.Comodel()
	case len(f.Definitions) == 0:
		return "res.users"
	}
	if !f.comodel.known {
		// A related path that leads back to this field meets the comodel that the field names itself.
		f.comodel = memo[string]{f.Attribute("relation").AsString(), true}
		if target := f.Related(); target != nil {
			f.comodel.value = target.Comodel()
		}
	}
	return f.comodel.value
}

// Related is the field at the end of a related field's path, or nil.
func (f *Field) Related() *Field {
	if f.Delegate != nil {
		return f.Delegate.Related()
	}
	if !f.related.known {
		f.related.known = true // so it is nil for a path that leads back to this field
		f.related.value = f.followRelated()
	}
	return f.related.value
}

func (f *Field) followRelated() *Field {
	written := f.Attribute("related").AsString()
	if written == "" {
		return nil
	}
	path := strings.Split(written, ".")
	if owner := f.Model.schema.Follow(f.Model.Name, path[:len(path)-1]...); owner != nil {
		return owner.Field(path[len(path)-1])
	}
	return nil
}

// Stored reports whether the database keeps the field for this model, and whether the source decides that.
func (f *Field) Stored() (stored, known bool) {
	store := f.Attribute("store")
	_, computed := store.FirstNonLiteral()
	switch {
	case f.Delegate != nil || len(f.Definitions) == 0:
		return false, false
	case store.Kind != python.Absent:
		return store.Truthy(), !computed
	default:
		return !f.IsGiven("compute") && !f.IsGiven("related") && f.Name != "display_name", true
	}
}

// computeMethods are those whose dependencies count: all of the name that compute gives, or the one function that it is.
func (f *Field) computeMethods() []Method {
	compute := f.Attribute("compute")
	if compute.Kind != python.Name {
		return f.Model.Chain(compute.AsString())
	}
	at := slices.IndexFunc(f.Definitions, func(d Definition) bool { return d.Argument("compute").Kind != python.Absent })
	isOfOtherClass := func(method Method) bool { return method.Declared != f.Definitions[at].Class }
	return slices.DeleteFunc(f.Model.Chain(compute.Text), isOfOtherClass)
}

// Dependencies are the dotted paths whose change recomputes the field.
func (f *Field) Dependencies() (paths []string) {
	values := f.Attribute("depends").Items
	if related := f.Attribute("related"); values == nil && related.Kind == python.String {
		values = []python.Value{related}
	} else if values == nil {
		for _, method := range f.computeMethods() {
			// Of several, the outermost overwrites the others.
			if at := slices.IndexFunc(method.Decorators, func(decorator python.Value) bool { return decorator.Text == "api.depends" }); at >= 0 {
				values = append(values, method.Decorators[at].Items...)
			}
		}
	}
	for _, value := range values {
		if value.Kind == python.String && !slices.Contains(paths, value.Text) {
			paths = append(paths, value.Text)
		}
	}
	return paths
}
