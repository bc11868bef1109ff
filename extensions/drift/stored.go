package drift

import (
	"context"
	"time"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/graph"
	"oduit-ls/odoo/scope"
)

// Stored is what a database said of its addons, fields and columns at one time. It is never modified.
type Stored struct {
	database string
	Read     time.Time
	modules  map[string]module
	fields   map[string]map[string]field  // by model
	columns  map[string]map[string]column // by table
}

type module struct {
	live.Module
	Depends []string `json:"depends"`
}

type field struct {
	Model      string    `json:"model"`
	Name       string    `json:"name"`
	Kind       string    `json:"ttype"`
	Comodel    string    `json:"relation"`
	Label      live.Text `json:"label"`
	Stored     bool      `json:"store"`
	Required   bool      `json:"required"`
	Indexed    bool      `json:"index"`
	Translated bool      `json:"translated"`
	OnDelete   string    `json:"on_delete"`
	Table      string    `json:"relation_table"`
	Modules    []string  `json:"modules"`
	Selection  []string  `json:"selection"`
}

type column struct {
	Table   string `json:"table"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"not_null"`
	Indexed bool   `json:"indexed"`
}

// Read asks the configured database.
func Read(ctx context.Context, evidence op.Evidence) (*Stored, error) {
	db, err := live.Open(ctx, op.NewCall(op.Caller{Evidence: evidence}), live.Flags{})
	if err != nil {
		return nil, err
	}
	return read(db)
}

func read(db *live.DB) (*Stored, error) {
	stored := &Stored{db.Name, time.Now(), map[string]module{}, map[string]map[string]field{}, map[string]map[string]column{}}
	modules, err := live.Rows[module](db, `SELECT name, state, latest_version AS installed_version,
		ARRAY(SELECT d.name FROM ir_module_module_dependency d WHERE d.module_id = m.id) AS depends FROM ir_module_module m WHERE state != 'uninstalled'`)
	if err != nil {
		return nil, err
	}
	for _, row := range modules {
		stored.modules[row.Name] = row
	}
	fields, err := live.Rows[field](db, `SELECT model, name, ttype, relation, store, required, index, on_delete, relation_table, modules, selection,
			coalesce(translate::text, 'false') != 'false' AS translated,
			coalesce(to_jsonb(field_description) -> 'en_US', to_jsonb(field_description)) AS label
		FROM ir_model_fields f
		LEFT JOIN (SELECT res_id, array_agg(module ORDER BY id) AS modules FROM ir_model_data WHERE model = 'ir.model.fields' GROUP BY 1) d ON res_id = f.id
		LEFT JOIN (SELECT field_id, array_agg(value) AS selection FROM ir_model_fields_selection GROUP BY 1) s ON field_id = f.id
		WHERE state = 'base'`)
	if err != nil {
		return nil, err
	}
	for _, row := range fields {
		put(stored.fields, row.Model, row.Name, row)
	}
	columns, err := live.Rows[column](db, `SELECT relname AS table, attname AS name, format_type(atttypid, atttypmod) AS type, attnotnull AS not_null,
			(attrelid, attnum) IN (SELECT indrelid, indkey[0] FROM pg_index) AS indexed
		FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
		WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace AND attnum > 0 AND NOT attisdropped`)
	for _, row := range columns {
		put(stored.columns, row.Table, row.Name, row)
	}
	return stored, err
}

func put[V any](outer map[string]map[string]V, first, second string, value V) {
	if outer[first] == nil {
		outer[first] = map[string]V{}
	}
	outer[first][second] = value
}

func (stored *Stored) compare(s *lookup.Source) *comparison {
	installed := graph.Set{}
	for name, row := range stored.modules {
		if row.Installed() {
			installed[name] = true
		}
	}
	return &comparison{Scope: scope.Of(s.Snapshot, installed), stored: stored, source: s}
}
