package mutations

import (
	"slices"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/project/graph"
)

// installedDependents lists the installed addons that need one, directly or not. A dependency counts
// whether the database has it or only the manifest does.
func installedDependents(db *live.DB, source *lookup.Source, module string) ([]string, error) {
	rows, err := live.Rows[struct {
		Name    string   `json:"name"`
		Depends []string `json:"depends"`
	}](db, `SELECT name, ARRAY(SELECT d.name FROM ir_module_module_dependency d WHERE d.module_id = m.id) AS depends
		FROM ir_module_module m WHERE state IN ('installed', 'to upgrade', 'to remove')`)
	above := graph.Set{module: true}
	for i := range rows {
		rows[i].Depends = append(rows[i].Depends, source.Graph().Closure(rows[i].Name).Sorted()...)
		rows[i].Depends = append(rows[i].Depends, source.Graph().Requires(rows[i].Name)...)
	}
	for known := 0; known < len(above); {
		known = len(above)
		for _, row := range rows {
			if slices.ContainsFunc(row.Depends, func(name string) bool { return name != row.Name && above[name] }) {
				above[row.Name] = true
			}
		}
	}
	delete(above, module)
	return above.Sorted(), err
}

// ownTable is the table of a model that only one addon has.
type ownTable struct {
	Model string `json:"model"`
	Name  string `json:"table"`
}

// ownTables finds a table with a name of its own by the foreign key that Odoo gives to create_uid.
// Odoo 14 does not record that key, so there the comment serves, which is the model's description.
func ownTables(db *live.DB, module string) ([]ownTable, error) {
	return live.Rows[ownTable](db, `SELECT m.model, relname AS table FROM ir_model m
		JOIN pg_class ON relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname IN (
			SELECT replace(m.model, '.', '_') UNION
			SELECT substring(c.name FROM '^(.*)_create_uid_fkey$') FROM ir_model_constraint c WHERE c.model = m.id UNION
			SELECT relname WHERE to_regclass(quote_ident(replace(m.model, '.', '_'))) IS NULL AND to_jsonb(m.name) = to_jsonb(obj_description(pg_class.oid, 'pg_class')))
		WHERE m.id IN (SELECT res_id FROM ir_model_data WHERE model = 'ir.model' GROUP BY 1 HAVING bool_and(module = $1)) ORDER BY 2`, module)
}

func tablesWhere(tables []ownTable, wanted func(ownTable) bool) (names []string) {
	for _, table := range tables {
		if wanted(table) {
			names = append(names, table.Name)
		}
	}
	return names
}
