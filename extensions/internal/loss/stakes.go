package loss

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/series"
	"oduit-ls/runtime/postgres"
)

// stake is some rows of a table, or their cells in one column.
type stake struct {
	table, column string
	where         string // a condition on the table's columns
	// counted narrows that to the rows that count as values. The others are saved only for their sake.
	counted string
}

var quote = postgres.Identifier

func (s stake) from() string { return fmt.Sprintf("FROM %s WHERE %s", quote(s.table), s.where) }

// mirrorsSource reports whether a table only holds what Odoo makes of code and data files.
func mirrorsSource(table string) bool {
	return strings.HasPrefix(table, "ir_model") || strings.HasPrefix(table, "ir_act_") || strings.HasPrefix(table, "ir_module_") ||
		slices.Contains([]string{"ir_ui_view", "ir_ui_menu", "ir_rule", "ir_access", "ir_asset"}, table)
}

// rowsOf counts a row that mirrors the source only if a user has written it.
func (a *Assessment) rowsOf(table, where string) stake {
	s := stake{table: table, where: where, counted: "true"}
	if mirrorsSource(table) && a.layout.Has(table, "write_uid") {
		s.counted = live.EditedByUser(quote(table))
	} else if mirrorsSource(table) {
		s.counted = "false"
	}
	return s
}

func cellsOf(table, column, where string) stake {
	return stake{table, column, fmt.Sprintf("%s IS NOT NULL AND %s", quote(column), where), "true"}
}

// count fills in an item's stakes and their number.
func (a *Assessment) count(item *Item) error {
	own, deleted := a.stakesOf(item.threat)
	if item.threat.Derived {
		own = nil
	}
	counts, err := a.measure(own)
	if err != nil {
		return err
	}
	for i, s := range own {
		if counts[i].Counted > 0 {
			item.stakes, item.Values = append(item.stakes, s), item.Values+counts[i].Counted
		}
	}
	stakes, values, err := a.follow(deleted, 0)
	item.stakes, item.Values = append(item.stakes, stakes...), item.Values+values
	return err
}

// stakesOf gives the values that a threat is about, and the rows that are deleted with all that refers to them.
func (a *Assessment) stakesOf(t drift.Threat) (own, deleted []stake) {
	byID, model := fmt.Sprint("id = ", t.RowID), postgres.Literal(t.Model)
	switch {
	case t.SomeRows && mirrorsSource(t.Table):
		return nil, []stake{a.rowsOf(t.Table, "true")}
	case t.SomeRows:
		return nil, append([]stake{a.rowsOf(t.Table, "true")}, a.belongings(model, "true")...)
	// Odoo deletes the users' favourite filters of an action with it.
	case t.Thing == drift.Record && strings.HasPrefix(t.Model, "ir.actions.") && t.Model != "ir.actions.act_window.view":
		return nil, []stake{a.rowsOf(t.Table, byID), a.rowsOf("ir_filters", fmt.Sprint("action_id = ", t.RowID))}
	case t.Thing == drift.Record && mirrorsSource(t.Table):
		return nil, []stake{a.rowsOf(t.Table, byID)}
	case t.Thing == drift.Record:
		return nil, append([]stake{a.rowsOf(t.Table, byID)}, a.belongings(model, fmt.Sprint("res_id = ", t.RowID))...)
	case t.Links != nil:
		where := fmt.Sprintf("%s = %d AND %s = ANY ('%s'::int[])", quote(t.Links.OwnColumn), t.RowID, quote(t.Links.FarColumn), live.Numbers(t.Links.FarIDs))
		return []stake{{table: t.Table, where: where, counted: "true"}}, nil
	case t.Thing == drift.Value:
		return []stake{cellsOf(t.Table, t.Column, byID)}, nil
	case t.Thing == drift.SelectionValue:
		return []stake{cellsOf(t.Table, t.Column, quote(t.Column)+"::text = "+postgres.Literal(t.Choice))}, nil
	case t.Attachments:
		own = []stake{a.rowsOf("ir_attachment", "res_model = "+postgres.Literal(t.Model)+" AND res_field = "+postgres.Literal(t.Field))}
	case t.Translations:
		own = []stake{a.rowsOf("ir_translation", "type = 'model' AND value != '' AND name = "+postgres.Literal(t.Model+","+t.Field))}
	case t.Properties:
		field := fmt.Sprintf("SELECT id FROM ir_model_fields WHERE model = %s AND name = %s", postgres.Literal(t.Model), postgres.Literal(t.Field))
		own = []stake{a.rowsOf("ir_property", "fields_id IN ("+field+")")}
	case t.Column != "":
		own = []stake{cellsOf(t.Table, t.Column, "true")}
		if t.Change == drift.Retyped {
			own[0].where += " AND " + alteredByRetype(t)
		}
	case t.Table != "":
		own = []stake{{table: t.Table, where: "true", counted: "true"}}
	}
	switch {
	case t.RowID != 0 && t.Field != "":
		deleted = []stake{a.rowsOf("ir_model_fields", byID)}
	case t.RowID != 0:
		deleted = append([]stake{a.rowsOf("ir_model", byID)}, a.belongings(model, "true")...)
	}
	return own, deleted
}

// belongings are the rows that name a record by its model and id, which Odoo deletes with it.
// The model is given as SQL.
func (a *Assessment) belongings(model, where string) (stakes []stake) {
	for _, holder := range [][2]string{{"ir_attachment", "res_model"}, {"mail_message", "model"}, {"mail_followers", "res_model"}} {
		if a.layout.Has(holder[0], holder[1]) {
			stakes = append(stakes, a.rowsOf(holder[0], fmt.Sprintf("%s = %s AND %s", holder[1], model, where)))
		}
	}
	return stakes
}

// alteredByRetype is SQL for the values that do not come through a change of type as they are.
func alteredByRetype(t drift.Threat) string {
	column, step := quote(t.Column), t.OldType+" to "+t.NewType
	isText := func(name string) bool { return name == "varchar" || name == "text" }
	keptInPlace := slices.Contains([]string{
		"int4 to float8", "int4 to numeric", "float8 to numeric", "numeric to float8", "text to varchar", "varchar to text",
		"date to timestamp", "timestamp to date",
	}, step)
	switch {
	// Before 16, Odoo moves any other column aside, and starts an empty one.
	case !series.ColumnsConvertedInPlace.In(t.Series) && !keptInPlace:
		return "true"
	case t.WasTranslated && t.OldType == "jsonb" && isText(t.NewType):
		return column + " - 'en_US' != '{}'"
	case t.NewType == "varchar" && t.NewSize > 0 && t.OldType != "jsonb":
		return fmt.Sprintf("length(%s::text) > %d", column, t.NewSize)
	case step == "numeric to float8":
		return fmt.Sprintf("%s::float8::numeric != %[1]s", column)
	case step == "float8 to int4" || step == "numeric to int4":
		return fmt.Sprintf("round(%s) != %[1]s", column)
	case step == "timestamp to date":
		return fmt.Sprintf("%s::date != %[1]s", column)
	case keptInPlace || step == "bool to int4" || isText(t.NewType) && t.OldType != "jsonb" || t.IsTranslated && isText(t.OldType):
		return "false"
	}
	return "true"
}

type measure struct {
	Rows    int `json:"rows"`
	Counted int `json:"counted"`
}

// measure counts several stakes in one query.
func (a *Assessment) measure(stakes []stake) ([]measure, error) {
	if len(stakes) == 0 {
		return nil, nil
	}
	var queries []string
	for i, s := range stakes {
		queries = append(queries, fmt.Sprintf("SELECT %d AS place, count(*) AS rows, count(*) FILTER (WHERE %s) AS counted %s", i, s.counted, s.from()))
	}
	return live.Rows[measure](a.db, strings.Join(queries, " UNION ALL ")+" ORDER BY place")
}
