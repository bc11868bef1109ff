package drift

import (
	"context"
	"strings"
	"time"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/project/graph"
)

// Stored is what a database said of its addons, fields and columns at one time. It is never modified.
type Stored struct {
	database string
	Read     time.Time
	modules  map[string]module
	models   map[string]model
	fields   map[string]map[string]field  // by model
	columns  map[string]map[string]column // by table
}

type module struct {
	live.Module
	Depends []string `json:"depends"`
	HasDemo bool     `json:"demo"`
	// Age is the number of seconds since its last install or update began.
	Age float64 `json:"age"`
}

type model struct {
	ID          int       `json:"id"`
	Name        string    `json:"model"`
	Description live.Text `json:"description"`
	Order       string    `json:"order"`
	Transient   bool      `json:"transient"`
	Modules     []string  `json:"modules"`
}

type choice struct {
	Value   string    `json:"value"`
	Label   live.Text `json:"label"`
	Modules []string  `json:"modules"`
}

type field struct {
	ID         int       `json:"id"`
	Model      string    `json:"model"`
	Name       string    `json:"name"`
	Kind       string    `json:"ttype"`
	Comodel    string    `json:"relation"`
	Label      live.Text `json:"label"`
	Help       live.Text `json:"help"`
	Related    string    `json:"related"`
	Size       int       `json:"size"`
	ReadOnly   bool      `json:"readonly"`
	Stored     bool      `json:"store"`
	Required   bool      `json:"required"`
	Indexed    bool      `json:"index"`
	Translated bool      `json:"translated"`
	OnDelete   string    `json:"on_delete"`
	Table      string    `json:"relation_table"`
	OwnColumn  string    `json:"column1"`
	FarColumn  string    `json:"column2"`
	Modules    []string  `json:"modules"`
	Selection  []choice  `json:"selection"`
}

type column struct {
	Table   string `json:"table"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Base    string `json:"base"` // the type as Odoo names it, such as int4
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

// A failed update also writes to the addon's row. Only one that got through its data files has
// written their views, menus and access lines, so the earlier of the two times counts.
const selectModules = `SELECT name, state, demo, latest_version AS installed_version,
		ARRAY(SELECT d.name FROM ir_module_module_dependency d WHERE d.module_id = m.id) AS depends,
		extract(epoch FROM clock_timestamp() AT TIME ZONE 'UTC' - least(m.write_date, data.written)) AS age
	FROM ir_module_module m LEFT JOIN (
		SELECT d.module, max(r.write_date) AS written FROM ir_model_data d JOIN (
			SELECT 'ir.ui.view' AS model, id, write_date, write_uid FROM ir_ui_view
			UNION ALL SELECT 'ir.ui.menu', id, write_date, write_uid FROM ir_ui_menu
			UNION ALL SELECT 'ir.model.access', id, write_date, write_uid FROM ir_model_access
		) r ON r.model = d.model AND r.id = d.res_id WHERE d.noupdate IS NOT TRUE AND r.write_uid = 1 GROUP BY 1
	) data ON data.module = m.name WHERE state != 'uninstalled'`

var selectFields = `SELECT f.id, model, name, ttype, relation, related, size, store, required, readonly, on_delete,
		` + live.IsIndexed + ` AS index,
		relation_table, column1, column2, modules, selection, coalesce(translate::text, 'false') != 'false' AS translated,
		` + sourceText("field_description") + ` AS label, ` + sourceText("help") + ` AS help
	FROM ir_model_fields f LEFT JOIN ` + ownersOf("ir.model.fields") + ` d ON res_id = f.id
	LEFT JOIN (
		SELECT field_id, json_agg(json_build_object('value', value, 'label', ` + sourceText("name") + `, 'modules', modules)) AS selection
		FROM ir_model_fields_selection LEFT JOIN ` + ownersOf("ir.model.fields.selection") + ` d ON res_id = id GROUP BY 1
	) s ON field_id = f.id WHERE state = 'base'`

const selectColumns = `SELECT relname AS table, attname AS name, format_type(atttypid, atttypmod) AS type, typname AS base,
		attnotnull AS not_null, (attrelid, attnum) IN (SELECT indrelid, indkey[0] FROM pg_index) AS indexed
	FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_type ON pg_type.oid = atttypid
	WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace AND attnum > 0 AND NOT attisdropped`

// sourceText is SQL for the English text, as JSON, of a column that may be translated.
func sourceText(column string) string {
	return "coalesce(to_jsonb(" + column + ") -> 'en_US', to_jsonb(" + column + "))"
}

// ownersOf is SQL for the addons that have an XML id for each record of one of Odoo's own models.
func ownersOf(model string) string {
	return "(SELECT res_id, array_agg(module ORDER BY id) AS modules FROM ir_model_data WHERE model = '" + model + "' GROUP BY 1)"
}

func read(db *live.DB) (*Stored, error) {
	stored, err := readModules(db)
	if err != nil {
		return nil, err
	}
	if err := stored.readModels(db); err != nil {
		return nil, err
	}
	return stored, nil
}

// readModules gives a Stored that has no models, fields or columns yet.
func readModules(db *live.DB) (*Stored, error) {
	stored := &Stored{
		database: db.Name, Read: time.Now(), modules: map[string]module{}, models: map[string]model{},
		fields: map[string]map[string]field{}, columns: map[string]map[string]column{},
	}
	hasOneModel, err := live.Rows[struct{}](db, `SELECT 1 AS one WHERE to_regclass('ir_model_access') IS NULL`)
	if err != nil {
		return nil, err
	}
	query := selectModules
	if len(hasOneModel) > 0 { // from Odoo 20 on
		query = strings.NewReplacer("ir.model.access", "ir.access", "ir_model_access", "ir_access").Replace(query)
	}
	modules, err := live.Rows[module](db, query)
	for _, row := range modules {
		stored.modules[row.Name] = row
	}
	return stored, err
}

func (stored *Stored) readModels(db *live.DB) error {
	models, err := live.Rows[model](db, `SELECT id, model, "order", transient, modules, `+sourceText("name")+` AS description
		FROM ir_model LEFT JOIN `+ownersOf("ir.model")+` d ON res_id = id`)
	if err != nil {
		return err
	}
	for _, row := range models {
		stored.models[row.Name] = row
	}
	fields, err := live.Rows[field](db, selectFields)
	if err != nil {
		return err
	}
	for _, row := range fields {
		put(stored.fields, row.Model, row.Name, row)
	}
	columns, err := live.Rows[column](db, selectColumns)
	for _, row := range columns {
		put(stored.columns, row.Table, row.Name, row)
	}
	return err
}

func put[V any](outer map[string]map[string]V, first, second string, value V) {
	if outer[first] == nil {
		outer[first] = map[string]V{}
	}
	outer[first][second] = value
}

func (stored *Stored) installed() graph.Set {
	installed := graph.Set{}
	for name, row := range stored.modules {
		if row.Installed() {
			installed[name] = true
		}
	}
	return installed
}
