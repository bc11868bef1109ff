package drift

import (
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

func (c *comparison) models() {
	for _, name := range c.Schema().Models() {
		c.model(name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.stored.fields)) {
		if len(c.Schema().Classes(name)) == 0 {
			c.goneModel(name)
		}
		if c.Schema().Model(name) == nil && !c.source.HasCore() {
			c.foreignModel(name)
		}
	}
	for _, addon := range c.Members() {
		for _, problem := range c.Code(addon).Problems {
			on := blame{addon.Name, problem.Path, problem.Line}
			c.note(on, unmendable, differs, addon.Name, "the code of %s cannot be compared: %s", addon.Name, problem.Message)
		}
	}
}

// readable reports whether we have all the Python of these addons.
func (c *comparison) readable(addons []string) bool {
	return len(addons) > 0 && !slices.ContainsFunc(addons, func(name string) bool {
		return !c.sound(name, func(addon *index.Addon) []index.Problem { return c.Code(addon).Problems })
	})
}

func (c *comparison) goneModel(name string) {
	owners := c.stored.models[name].Modules
	if !c.readable(owners) {
		return
	}
	// A class whose name is computed may be this model's.
	certain := !slices.ContainsFunc(c.Schema().Unnamed, func(class *index.Class) bool { return slices.Contains(owners, class.Addon) })
	if certain {
		c.note(blame{module: owners[0]}, "model", behind, name, "the model %s is no longer in the source", name)
	}
	if certain || c.hasNewerCode(owners[0]) {
		c.threatenModel(name, owners, certain)
	}
}

// concernsModel reports whether an addon that is asked about has a part in a model, or has had one.
func (c *comparison) concernsModel(model *orm.Model) bool {
	if c.only == nil || anyPartOf(model)(c.only) || slices.ContainsFunc(c.stored.models[model.Name].Modules, c.concerns) {
		return true
	}
	for _, row := range c.stored.fields[model.Name] {
		if slices.ContainsFunc(row.Modules, c.concerns) {
			return true
		}
	}
	return false
}

func (c *comparison) model(name string) {
	model, rows := c.Schema().Model(name), c.stored.fields[name]
	if model == nil || !c.concernsModel(model) {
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
		c.threatenMovedTable(model)
		return
	}
	c.kind(model, on)
	c.threatenMovedModel(model)
	c.settings(model)
	for _, key := range slices.Sorted(maps.Keys(model.Fields())) {
		c.field(model.Field(key))
	}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		row := rows[key]
		if model.Field(key) != nil || !c.readable(row.Modules) || model.MakesAtRunTime(key) {
			continue
		}
		certain := !model.Unsure(key)
		if certain {
			c.note(blame{module: row.Modules[0]}, "field", behind, name+":"+key, "%s:%s is no longer in the source", name, key)
		}
		if certain || slices.ContainsFunc(row.Modules, c.hasNewerCode) && !c.comesFromOutside(row) {
			c.threatenField(row, certain)
		}
	}
}

// foreignModel finds the fields that addons no longer add to a model whose own source is not in the project.
func (c *comparison) foreignModel(name string) {
	for _, key := range slices.Sorted(maps.Keys(c.stored.fields[name])) {
		row := c.stored.fields[name][key]
		if c.readable(row.Modules) && slices.ContainsFunc(row.Modules, c.hasNewerCode) &&
			len(c.Schema().Definitions(name, key)) == 0 && !c.comesFromOutside(row) {
			c.threatenField(row, false)
		}
	}
}

// comesFromOutside reports whether a field may be that of a parent whose source is not in the project.
func (c *comparison) comesFromOutside(row field) bool {
	if slices.Contains([]string{"id", "display_name", "__last_update"}, row.Name) || !row.Stored && row.Related != "" {
		return true
	}
	return slices.ContainsFunc(c.Schema().Parts(row.Model), func(part index.Part) bool {
		return slices.ContainsFunc(slices.Concat(part.Class.Inherit, part.Class.Delegates), func(parent string) bool {
			return parent != row.Model && c.Schema().Model(parent) == nil && c.stored.fields[parent][row.Name].Name != ""
		})
	})
}

// kind finds a model that has become transient or abstract, or has ceased to be transient.
func (c *comparison) kind(model *orm.Model, on blame) {
	switch row, known := c.stored.models[model.Name]; {
	case !known || !c.newer(on.module, on.path):
	case model.Kind == index.Abstract && c.stored.fields[model.Name]["create_date"].Name != "":
		c.threatenMovedTable(model)
	case model.Kind != index.Abstract && row.Transient != (model.Kind == index.Transient):
		c.note(on, "model", differs, model.Name, "%s is transient in only one of source and database", model.Name)
		c.threatenMadeTransient(model)
	}
}

// settings compares the description and the order that the model's own classes state.
func (c *comparison) settings(model *orm.Model) {
	row, known := c.stored.models[model.Name]
	for _, setting := range [][2]string{{"_description", string(row.Description)}, {"_order", row.Order}} {
		key, stored := setting[0], setting[1]
		for _, class := range slices.Backward(c.Schema().Classes(model.Name)) {
			at := slices.IndexFunc(class.Assignments, func(given python.Assignment) bool { return given.Name == key })
			if at < 0 {
				continue
			}
			given := class.Assignments[at]
			on := blame{class.Addon, class.Path, given.Lines.First}
			// A mixin that a later class adds can have its own say, so only an edited file counts.
			if written := given.Value.AsString(); known && written != "" && written != stored && c.newer(on.module, on.path) {
				c.note(on, "model", differs, model.Name, "%s has the %s %q in the source, and %q in the database",
					model.Name, strings.TrimPrefix(key, "_"), written, stored)
			}
			break
		}
	}
}
