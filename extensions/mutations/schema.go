package mutations

import (
	"maps"
	"slices"

	"oduit-ls/extensions/internal/live"
)

// SchemaChanges names a column as table.column. A table that comes or goes stands for its columns.
type SchemaChanges struct {
	AddedTables    []string `json:"added_tables"`
	DroppedTables  []string `json:"dropped_tables"`
	AddedColumns   []string `json:"added_columns"`
	DroppedColumns []string `json:"dropped_columns"`
	RetypedColumns []string `json:"retyped_columns"`
}

// schema holds the type of each column of each table.
type schema map[string]map[string]int

func readSchema(db *live.DB) (schema, error) {
	tables, err := live.Rows[struct {
		Name    string         `json:"name"`
		Columns map[string]int `json:"columns"`
	}](db, `SELECT relname AS name, json_object_agg(attname, atttypid::bigint) AS columns FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped GROUP BY relname`)
	found := schema{}
	for _, table := range tables {
		found[table.Name] = table.Columns
	}
	return found, err
}

func (own schema) changes(db *live.DB) (*SchemaChanges, error) {
	after, err := readSchema(db)
	if err != nil {
		return nil, err
	}
	c := &SchemaChanges{}
	c.AddedTables, c.AddedColumns, c.RetypedColumns = after.beyond(own)
	c.DroppedTables, c.DroppedColumns, _ = own.beyond(after)
	return c, nil
}

func (own schema) beyond(other schema) (tables, columns, retyped []string) {
	for _, table := range slices.Sorted(maps.Keys(own)) {
		if other[table] == nil {
			tables = append(tables, table)
			continue
		}
		for _, column := range slices.Sorted(maps.Keys(own[table])) {
			if theirs, shared := other[table][column]; !shared {
				columns = append(columns, table+"."+column)
			} else if theirs != own[table][column] {
				retyped = append(retyped, table+"."+column)
			}
		}
	}
	return tables, columns, retyped
}
