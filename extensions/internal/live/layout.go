package live

// Layout holds the tables of a database by name.
type Layout map[string]Table

// Table has a number that stays when it is renamed.
type Table struct {
	Name    string                  `json:"name"`
	Number  int                     `json:"number"`
	Columns map[string]LayoutColumn `json:"columns"`
}

// LayoutColumn has a number that stays when it is renamed, and is not used again when it is dropped.
type LayoutColumn struct {
	Number int    `json:"number"`
	Type   string `json:"type"` // as SQL writes it
}

// Layout reads the ordinary tables, with their columns.
func (db *DB) Layout() (Layout, error) {
	tables, err := Rows[Table](db, `SELECT relname AS name, pg_class.oid::bigint AS number,
			json_object_agg(attname, json_build_object('number', attnum, 'type', format_type(atttypid, NULL))) AS columns
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped GROUP BY 1, 2`)
	layout := Layout{}
	for _, table := range tables {
		layout[table.Name] = table
	}
	return layout, err
}

// Has reports whether a table has a column.
func (l Layout) Has(table, column string) bool { return l[table].Columns[column].Number != 0 }

// Successor finds a table of an earlier layout in this one, under whatever name.
func (l Layout) Successor(earlier Table) (table Table, exists bool) {
	if same := l[earlier.Name]; same.Number == earlier.Number {
		return same, same.Number != 0
	}
	for _, table := range l {
		if table.Number == earlier.Number {
			return table, true
		}
	}
	return Table{}, false
}

// NameOf is the name that a column of the table has now, or "" if it was dropped.
func (t Table) NameOf(earlier LayoutColumn) string {
	for name, column := range t.Columns {
		if column.Number == earlier.Number {
			return name
		}
	}
	return ""
}
