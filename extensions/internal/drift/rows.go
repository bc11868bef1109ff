package drift

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/loaded/recordvalues"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/runtime/postgres"
)

// storedRow holds what the database has for the fields that data files write.
type storedRow struct {
	RowID        int   `json:"id"`
	EditedByUser bool  `json:"edited"`
	Values       []any `json:"values"`

	fields []string // the names of Values
}

func (row storedRow) value(field string) (value any, readable bool) {
	if at := slices.Index(row.fields, field); at >= 0 {
		return row.Values[at], true
	}
	return nil, false
}

// tableOf is empty for a model that has no table in this database.
func (c *comparison) tableOf(model string) string {
	table := ""
	if found := c.Schema().Model(model); found != nil {
		table = found.Table()
	} else if !c.source.HasCore() {
		table = strings.ReplaceAll(model, ".", "_")
	}
	if c.stored.columns[table] == nil {
		return ""
	}
	return table
}

// fieldName gives a value's field the name that it has in this series.
func (c *comparison) fieldName(model string, value recordvalues.Value) string {
	if _, exists := c.stored.fields[model][value.Field]; !exists && value.Field == recordvalues.GroupsField {
		return "group_ids"
	}
	return value.Field
}

// readRows reads the records of one model that data files declare, by id.
func (c *comparison) readRows(db *live.DB, r *records, model string, xmlIDs []string) (map[int]storedRow, error) {
	table := c.tableOf(model)
	expressions := map[string]string{}
	var ids []int
	for _, id := range xmlIDs {
		ids = append(ids, r.stored[id].ID)
		for _, declared := range r.declared[id] {
			for _, value := range declared.Values {
				if name := c.fieldName(model, value); expressions[name] == "" && value.Expression.Kind != python.Computed {
					expressions[name] = c.selectField(model, name, 0)
				}
			}
		}
	}
	if model == "ir.ui.view" {
		expressions["active"] = c.selectField(model, "active", 0)
	}
	for _, name := range groupFields {
		if c.stored.fields[model][name].Kind == "many2many" && slices.Contains(Wiring, model) {
			expressions[name] = c.selectField(model, name, 0)
		}
	}
	maps.DeleteFunc(expressions, func(_, expression string) bool { return expression == "" })
	fields := slices.Sorted(maps.Keys(expressions))
	var selected []string
	for _, name := range fields {
		selected = append(selected, expressions[name])
	}
	edited := "false"
	if c.stored.columns[table]["write_uid"].Name != "" {
		edited = live.EditedByUser("t0")
	}
	found, err := live.Rows[storedRow](db, fmt.Sprintf(`SELECT id, %s AS edited, ARRAY[%s]::jsonb[] AS values FROM %s t0 WHERE id = ANY ($1::int[])`,
		edited, strings.Join(selected, ", "), postgres.Identifier(table)), live.Numbers(ids))
	rows := map[int]storedRow{}
	for _, row := range found {
		row.fields = fields
		rows[row.RowID] = row
	}
	return rows, err
}

// selectField is SQL for a field's value as JSON, in the row that has the alias t and the depth.
// It is empty for a field that does not simply keep what is written to it.
func (c *comparison) selectField(model, name string, depth int) string {
	const maxParents = 4
	row, table, alias := c.stored.fields[model][name], c.tableOf(model), fmt.Sprint("t", depth)
	if table == "" || depth > maxParents || c.Schema().Model(model) == nil || c.Schema().Model(model).Field(name) == nil {
		return ""
	}
	f, held := c.Schema().Model(model).Field(name), c.stored.columns[table][name]
	own := alias + "." + postgres.Identifier(name)
	switch link, _, _ := strings.Cut(row.Related, "."); {
	case f.Delegate != nil && c.stored.columns[table][link].Name != "":
		parent := c.stored.fields[model][link].Comodel
		if inner := c.selectField(parent, name, depth+1); inner != "" {
			return fmt.Sprintf("(SELECT %s FROM %s t%d WHERE id = %s.%s)", inner, postgres.Identifier(c.tableOf(parent)), depth+1, alias, postgres.Identifier(link))
		}
	case !row.Stored || row.Kind == "binary" || f.Attribute("company_dependent").Kind != python.Absent:
	case cmp.Or(f.Attribute("compute").Kind, f.Attribute("related").Kind) != python.Absent && row.ReadOnly:
	case row.Kind == "many2many" && c.stored.columns[row.Table][row.FarColumn].Name != "":
		return fmt.Sprintf("to_jsonb(ARRAY(SELECT links.%s FROM %s links WHERE links.%s = %s.id ORDER BY 1))",
			postgres.Identifier(row.FarColumn), postgres.Identifier(row.Table), postgres.Identifier(row.OwnColumn), alias)
	case held.Base == "jsonb" && row.Translated:
		return own + " -> 'en_US'"
	case held.Name != "":
		return "to_jsonb(" + own + ")"
	}
	return ""
}
