package drift

import (
	"maps"
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/orm"
	"oduit-ls/odoo/python"
)

func (c *comparison) models() {
	for _, name := range c.Schema().Models() {
		c.model(name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.stored.fields)) {
		if len(c.Schema().Classes(name)) == 0 && len(c.Schema().Unnamed) == 0 {
			for _, key := range slices.Sorted(maps.Keys(c.stored.fields[name])) {
				if owners := c.stored.fields[name][key].Modules; c.readable(owners) {
					c.note(blame{module: owners[0]}, "model", behind, name, "the model %s is no longer in the source", name)
					break
				}
			}
		}
	}
}

// readable reports whether we have all the Python of these addons.
func (c *comparison) readable(addons []string) bool {
	return len(addons) > 0 && !slices.ContainsFunc(addons, func(name string) bool {
		return !c.sound(name, func(addon *index.Addon) []index.Problem { return c.Code(addon).Problems })
	})
}

func (c *comparison) model(name string) {
	model, rows := c.Schema().Model(name), c.stored.fields[name]
	if model == nil {
		return
	}
	class := c.Schema().Declarations(name)[0]
	on := blame{class.Addon, class.Path, class.Lines.First}
	// Odoo 14 gives an abstract model no field at all.
	if rows == nil && (model.Kind != index.Abstract || len(class.Fields) > 0) {
		c.note(on, "model", ahead, name, "the model %s is not in the database", name)
		return
	} else if table := model.Table(); table != "" && c.stored.columns[table] == nil {
		c.note(on, "column", ahead, name, "the table %s is missing", table)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(model.Fields())) {
		c.field(model.Field(key))
	}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		if model.Field(key) == nil && c.readable(rows[key].Modules) && !model.Unsure(key) && !model.MakesAtRunTime(key) {
			c.note(blame{module: rows[key].Modules[0]}, "field", behind, name+":"+key, "%s:%s is no longer in the source", name, key)
		}
	}
}

func (c *comparison) field(f *orm.Field) {
	// What a model has only by _inherits follows the other model's update.
	if len(f.Definitions) == 0 || f.Delegate != nil {
		return
	}
	subject := f.Model.Name + ":" + f.Name
	row, known := c.stored.fields[f.Model.Name][f.Name]
	if !known {
		c.note(c.bringer(f, f.Definitions[len(f.Definitions)-1]), "field", ahead, subject, "%s is not in the database", subject)
		return
	} else if f.Kind() == "" || !c.readable(row.Modules) {
		return
	}
	changed := func(attribute string, source, stored any) {
		by := f.Definitions[max(0, slices.IndexFunc(f.Definitions, func(d orm.Definition) bool { return d.Attribute(attribute).Kind != python.Absent }))]
		c.note(c.bringer(f, by), "field", differs, subject, "%s has %s %#v in the source, and %#v in the database", subject, attribute, source, stored)
	}
	stored, sure := f.Stored()
	switch table := f.Model.Table(); {
	case f.Kind() != row.Kind:
		changed("type", f.Kind(), row.Kind)
	case f.Comodel() != "" && f.Comodel() != row.Comodel:
		changed("relation", f.Comodel(), row.Comodel)
	case sure && stored != row.Stored && f.Attribute("company_dependent").Kind == python.Absent && f.Attribute("sparse").Kind == python.Absent:
		changed("store", stored, row.Stored)
	case row.Stored && table != "" && hasColumn(f) && c.stored.columns[table][f.Name].Name == "":
		c.note(c.bringer(f, f.Definitions[0]), "column", ahead, subject, "the column %s.%s is missing", table, f.Name)
	}
	for _, text := range [][2]string{{"string", string(row.Label)}, {"ondelete", row.OnDelete}, {"relation_table", row.Table}} {
		if written := f.Attribute(text[0]).AsString(); written != "" && text[1] != "" && written != text[1] {
			changed(text[0], written, text[1])
		}
	}
	for _, flag := range []struct {
		name   string
		stored bool
	}{{"required", row.Required}, {"index", row.Indexed}, {"translate", row.Translated}} {
		value := f.Attribute(flag.name)
		if _, computed := value.FirstNonLiteral(); !computed && value.Kind != python.Absent && value.Truthy() != flag.stored {
			changed(flag.name, value.Truthy(), flag.stored)
		}
	}
	c.selection(f, row, subject)
}

func hasColumn(f *orm.Field) bool {
	return f.Kind() != "one2many" && f.Kind() != "many2many" && (f.Kind() != "binary" || f.Attribute("attachment").Kind == python.False)
}

// selection compares the values, back to the definition that gives them all.
func (c *comparison) selection(f *orm.Field, row field, subject string) {
	if f.Kind() != "selection" || f.Attribute("related").Kind != python.Absent || len(row.Selection) == 0 {
		return
	}
	gone := slices.Clone(row.Selection)
	for _, definition := range f.Definitions {
		whole := definition.Attribute("selection")
		for _, list := range []python.Value{whole, definition.Attribute("selection_add")} {
			if list.Kind != python.Absent && !list.IsSequence() {
				gone = nil
				continue
			}
			for _, pair := range list.Items {
				if !pair.IsSequence() || len(pair.Items) == 0 || pair.Items[0].AsString() == "" {
					gone = nil
					continue
				}
				value := pair.Items[0].Text
				if gone = slices.DeleteFunc(gone, func(other string) bool { return other == value }); len(pair.Items) == 2 && !slices.Contains(row.Selection, value) {
					c.note(c.bringer(f, definition), "field", ahead, subject, "the value %q of %s is not in the database", value, subject)
				}
			}
		}
		if whole.Kind == python.Absent {
			continue
		}
		// Among several definitions, it is not known whose a value was.
		if len(gone) > 0 && len(f.Definitions) == 1 {
			c.note(c.bringer(f, definition), "field", behind, subject, "the value %q of %s is no longer in the source", gone[0], subject)
		}
		return
	}
}

// bringer is the addon whose update brings a definition to a model: its own, unless it comes by a
// mixin that the model has only just been given.
func (c *comparison) bringer(f *orm.Field, definition orm.Definition) blame {
	if _, mixinHasIt := c.stored.fields[definition.Class.Model][f.Name]; mixinHasIt && c.stored.fields[f.Model.Name][f.Name].Name == "" {
		for _, part := range c.Schema().Parts(f.Model.Name) {
			if part.Class == definition.Class && len(part.Via) > 0 {
				heir := part.Via[0].Class
				return blame{heir.Addon, heir.Path, heir.Lines.First}
			}
		}
	}
	return blame{definition.Class.Addon, definition.Path, definition.Lines.First}
}
