package index

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
)

// ModelKind is the base class of a model.
type ModelKind string

// The kinds of model.
const (
	Regular   ModelKind = "model"
	Transient ModelKind = "transient"
	Abstract  ModelKind = "abstract"
)

// Class is a class statement that Odoo registers as a part of a model.
type Class struct {
	*python.Class
	Addon string
	Path  string
	Kind  ModelKind

	// Model is empty if its name is computed.
	Model string
	// Extends is true if the class adds to a model that another one declares.
	Extends   bool
	Inherit   []string // all of _inherit, Model too
	Delegates []string // the models of _inherits and of fields with delegate=True

	Fields []*Field // of its own body
	// Borrowed are the fields of its Python base classes.
	Borrowed []*Field
	// Above are those base classes that are in addons, nearest first.
	Above []PlacedClass
	// Obscure is set if a parent, a base class or an assignment could not be read.
	Obscure bool
	// BuildsItself is set if the class or one of Above overrides how Odoo puts a model together. Its code may then
	// add parents, and change the fields and comodels of those that it has.
	BuildsItself bool
	// IsCached is set if the class derives from CachedModel.
	IsCached bool
}

func overridesBuilding(class *python.Class) bool {
	return slices.ContainsFunc(class.Methods, func(method python.Function) bool { return method.Name == "_build_model" })
}

// Field finds a field of the class, or returns nil.
func (c *Class) Field(name string) *Field {
	for _, fields := range [][]*Field{c.Fields, c.Borrowed} {
		if i := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
			return fields[i]
		}
	}
	return nil
}

// Assignment finds the last assignment to a name in the class's own body, or returns nil.
func (c *Class) Assignment(name string) *python.Assignment {
	for i := len(c.Assignments) - 1; i >= 0; i-- {
		if c.Assignments[i].Name == name {
			return &c.Assignments[i]
		}
	}
	return nil
}

// Setting is the value of that assignment.
func (c *Class) Setting(name string) python.Value {
	if assignment := c.Assignment(name); assignment != nil {
		return assignment.Value
	}
	return python.Value{}
}

// Table is the class's _table, if it states one.
func (c *Class) Table() string { return c.Setting("_table").AsString() }

// CachedModel is the kind of Model, new in Odoo 20, that keeps all its records in memory.
const CachedModel = "CachedModel"

var modelKinds = map[string]ModelKind{
	"Model": Regular, CachedModel: Regular, "TransientModel": Transient, "AbstractModel": Abstract, "BaseModel": Abstract,
}

func coreModelKind(dotted string) ModelKind {
	if parent := parentOf(dotted); parent == "odoo.models" || strings.HasPrefix(parent, "odoo.orm.") || strings.HasPrefix(parent, "odoo.osv.") {
		return modelKinds[dotted[len(parent)+1:]]
	}
	return ""
}

// modelClass returns nil for a class that Odoo does not register.
func (r *resolver) modelClass(m *module, declared *python.Class) *Class {
	own := attributes{r, symbol{class: declared, module: m}}
	above := r.ancestorsOf(m, declared)
	class := &Class{Class: declared, Addon: m.addon.Name, Path: m.path}
	for _, base := range above.foreign {
		class.Kind = cmp.Or(class.Kind, coreModelKind(base))
		class.IsCached = class.IsCached || coreModelKind(base) != "" && strings.HasSuffix(base, "."+CachedModel)
	}
	if class.Kind == "" && (own.has("_name") || own.has("_inherit")) &&
		slices.ContainsFunc(above.foreign, func(base string) bool { return strings.HasPrefix(base, addonsPackage) }) {
		class.Kind = Regular // it derives from a class of an addon that is not here
	}
	if register := own.get("_register"); class.Kind == "" || register.Kind == python.False {
		return nil
	}
	r.name(class, own, above)

	class.Fields = r.fieldsOf(own.symbol)
	class.BuildsItself = overridesBuilding(declared)
	for _, base := range above.classes {
		class.BuildsItself = class.BuildsItself || overridesBuilding(base.class)
		class.Borrowed = append(class.Borrowed, r.fieldsOf(base)...)
		class.Above = append(class.Above, PlacedClass{base.class, base.module.addon.Name, base.module.path})
	}
	class.Obscure = class.Obscure || len(declared.Broken) > 0 || len(m.Problems) > 0 ||
		slices.ContainsFunc(above.foreign, func(base string) bool { return coreModelKind(base) == "" })
	if inherits := own.inherited("_inherits", above); inherits.Kind == python.Dict {
		for pair := range slices.Chunk(inherits.Items, 2) {
			if model := own.literal(pair[0], declared.Lines.Last+1).AsString(); model != "" {
				class.Delegates = append(class.Delegates, model)
			}
		}
	}
	for _, field := range class.Fields {
		if field.Comodel != "" && field.Call.Argument("delegate", -1).Truthy() {
			class.Delegates = addNew(class.Delegates, field.Comodel)
		}
	}
	return class
}

// name follows MetaModel in Odoo's models.py, whose rules differ by series.
func (r *resolver) name(class *Class, own attributes, above *ancestry) {
	number := r.snapshot.Series()
	name, inherit := own.get("_name"), own.get("_inherit")
	if series.NameFromPythonBases.In(number) {
		name, inherit = own.inherited("_name", above), own.inherited("_inherit", above)
	}
	parents := inherit.Items
	if inherit.Kind == python.String {
		parents = []python.Value{inherit}
	}
	for _, parent := range parents {
		if parent.Kind == python.String && inherit.Kind != python.Call {
			class.Inherit = append(class.Inherit, parent.Text)
		}
	}
	_, computedName := name.FirstNonLiteral()
	_, computedParents := inherit.FirstNonLiteral()
	class.Obscure = computedParents
	namedAsWritten := !series.DottedNameFromClass.In(number)
	switch {
	case name.AsString() != "":
		class.Model = name.Text
	case computedName || computedParents && (namedAsWritten || !inherit.IsSequence()):
	case inherit.AsString() != "" || namedAsWritten && len(class.Inherit) == 1:
		class.Model = class.Inherit[0]
	case namedAsWritten:
		class.Model = class.Name
	default:
		class.Model = nameFromClass(class.Name)
	}
	class.Extends = slices.Contains(class.Inherit, class.Model)
}

// nameFromClass turns MyBadge into my.badge.
func nameFromClass(class string) string {
	var name strings.Builder
	for i, r := range class {
		if i > 0 && class[i-1] != '_' && 'A' <= r && r <= 'Z' {
			name.WriteByte('.')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// attributes reads the assignments of one class body.
type attributes struct {
	*resolver
	symbol
}

func (a attributes) has(name string) bool { return a.get(name).Kind != python.Absent }

// get returns the last value of an attribute, with constants put in.
func (a attributes) get(name string) python.Value {
	if slices.Contains(a.class.Broken, name) {
		return python.Value{Kind: python.Computed}
	}
	for _, assignment := range slices.Backward(a.class.Assignments) {
		if assignment.Name != name {
			continue
		}
		value := a.literal(assignment.Value, assignment.Lines.First)
		if value.IsSequence() {
			value.Items = slices.Clone(value.Items)
			for i, item := range value.Items {
				value.Items[i] = a.literal(item, assignment.Lines.First)
			}
		}
		return value
	}
	return python.Value{}
}

func (a attributes) inherited(name string, above *ancestry) python.Value {
	value := a.get(name)
	for i := 0; value.Kind == python.Absent && i < len(above.classes); i++ {
		value = attributes{a.resolver, above.classes[i]}.get(name)
	}
	return value
}

// literal replaces a name by the constant that it holds at a line of the class.
func (a attributes) literal(value python.Value, line int) python.Value {
	if value.Kind != python.Name {
		return value
	}
	for _, assignment := range slices.Backward(a.class.Assignments) {
		if assignment.Name == value.Text && assignment.Lines.First < line {
			return assignment.Value
		}
	}
	if found := a.resolve(a.module, value.Text, a.class.Lines.First); found.value != nil {
		return *found.value
	}
	return value
}
