package drift

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/spelling"
)

// likeliest picks the new name of a thing among the new things of its kind: the only one, the only
// one that looks the same, or the nearest in spelling.
func likeliest(old string, candidates []string, looksTheSame func(string) bool) string {
	alike := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !looksTheSame(name) })
	for _, names := range [][]string{candidates, alike} {
		if len(names) == 1 {
			return names[0]
		}
	}
	return cmp.Or(spelling.Closest(old, candidates)...)
}

func (c *comparison) renamedField(model *orm.Model, gone field) string {
	var candidates []string
	for _, name := range slices.Sorted(maps.Keys(model.Fields())) {
		f := model.Field(name)
		_, isOld := c.stored.fields[model.Name][name]
		if stored, _ := f.Stored(); !isOld && stored == gone.Stored && f.Kind() == gone.Kind && f.Comodel() == gone.Comodel {
			candidates = append(candidates, name)
		}
	}
	return likeliest(gone.Name, candidates, func(name string) bool {
		label, _ := model.Field(name).Label()
		return label == string(gone.Label)
	})
}

// renamedModel looks for a new model that has most of the fields of one that is gone.
func (c *comparison) renamedModel(gone string) string {
	automatic := c.Schema().AutomaticFields(gone)
	fields := slices.DeleteFunc(slices.Collect(maps.Keys(c.stored.fields[gone])), func(name string) bool { return slices.Contains(automatic, name) })
	candidates := slices.DeleteFunc(c.Schema().Models(), func(name string) bool {
		model := c.Schema().Model(name)
		if _, isOld := c.stored.models[name]; isOld || model == nil {
			return true
		}
		shared := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return model.Field(field) == nil })
		return 2*len(shared) <= len(fields)
	})
	return likeliest(gone, candidates, func(name string) bool {
		return c.Schema().Model(name).Setting("_description").AsString() == string(c.stored.models[gone].Description)
	})
}

func renamedChoice(row field, gone choice, choices []orm.Choice) string {
	labels := map[string]string{}
	for _, written := range choices {
		if !slices.ContainsFunc(row.Selection, func(held choice) bool { return held.Value == written.Value }) {
			labels[written.Value] = written.Label
		}
	}
	return likeliest(gone.Value, slices.Sorted(maps.Keys(labels)), func(value string) bool { return labels[value] == string(gone.Label) })
}

func (r *records) renamed(gone storedID) string {
	candidates := slices.DeleteFunc(slices.Clone(r.unstored), func(id string) bool {
		return r.declared[id][0].Model != gone.Model || !strings.HasPrefix(id, gone.Module+".")
	})
	return likeliest(gone.XMLID, candidates, func(string) bool { return false })
}

// abandonedTable finds the table in which a model has been kept, if no model of the source has it now.
// The database does not record a _table, so such a table is known by its columns.
func (c *comparison) abandonedTable(name string) string {
	inUse := map[string]bool{}
	for _, other := range c.Schema().Models() {
		if model := c.Schema().Model(other); model != nil {
			inUse[model.Table()] = true
		}
	}
	if usual := strings.ReplaceAll(name, ".", "_"); c.stored.columns[usual] != nil && !inUse[usual] {
		return usual
	}
	var fitting []string
	for table, columns := range c.stored.columns {
		fits := !inUse[table] && columns["id"].Name != ""
		for _, row := range c.stored.fields[name] {
			hasOwnColumn := row.Stored && !slices.Contains([]string{"one2many", "many2many", "binary"}, row.Kind)
			fits = fits && (!hasOwnColumn || columns[row.Name].Name != "")
		}
		if _, isModelsOwn := c.stored.models[strings.ReplaceAll(table, "_", ".")]; fits && !isModelsOwn {
			fitting = append(fitting, table)
		}
	}
	if len(fitting) != 1 || c.stored.fields[name]["create_date"].Name == "" {
		return ""
	}
	return fitting[0]
}

// isRelationUsed reports whether some many2many of the source still keeps its links in the table of
// this one: the same field under a new name, or its opposite.
func (c *comparison) isRelationUsed(model *orm.Model, row field) bool {
	comodel := c.Schema().Model(row.Comodel)
	if model == nil || comodel == nil {
		return false
	}
	tables := []string{model.Table(), comodel.Table()}
	slices.Sort(tables)
	usual := strings.Join(tables, "_") + "_rel"
	for _, side := range [][2]*orm.Model{{model, comodel}, {comodel, model}} {
		for _, f := range side[0].Fields() {
			stored, _ := f.Stored()
			if stored && f.Kind() == "many2many" && f.Comodel() == side[1].Name && cmp.Or(f.Attribute("relation_table").AsString(), usual) == row.Table {
				return true
			}
		}
	}
	return false
}
