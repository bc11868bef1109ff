package loss

import (
	"fmt"
	"maps"
	"slices"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/runtime/postgres"
)

// maxHops ends a cascade of deletions that goes round in a circle, or down a deep tree.
const maxHops = 12

// foreignKey is one by which the deletion of a row reaches other rows.
type foreignKey struct {
	Table   string `json:"child"`
	Column  string `json:"column"`
	Parent  string `json:"parent"`
	Empties bool   `json:"empties"` // the column, instead of deleting the row
}

// readKeys leaves out those that make a deletion fail. Odoo itself deletes the heirs of a view, and a model's crons.
func (a *Assessment) readKeys() error {
	keys, err := live.Rows[foreignKey](a.db, `SELECT child.relname AS child, attname AS column, parent.relname AS parent, confdeltype = 'n' AS empties
		FROM pg_constraint JOIN pg_class child ON child.oid = conrelid JOIN pg_class parent ON parent.oid = confrelid
		JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
		WHERE contype = 'f' AND cardinality(conkey) = 1 AND connamespace = current_schema()::regnamespace
			AND (confdeltype IN ('c', 'n') OR (child.relname, attname) IN (('ir_ui_view', 'inherit_id'), ('ir_cron', 'ir_actions_server_id'))) ORDER BY 1, 2`)
	a.keys = map[string][]foreignKey{}
	for _, key := range keys {
		a.keys[key.Parent] = append(a.keys[key.Parent], key)
	}
	return err
}

// follow counts rows that are deleted, and what is deleted or emptied with them.
func (a *Assessment) follow(deleted []stake, hops int) (stakes []stake, values int, err error) {
	counts, err := a.measure(deleted)
	if err != nil {
		return nil, 0, err
	}
	for i, s := range deleted {
		if counts[i].Rows == 0 {
			continue
		}
		var below []stake
		var more int
		if s.column == "" && hops < maxHops {
			next := a.referrers(s)
			if hops > 0 && !mirrorsSource(s.table) && a.layout.Has(s.table, "id") {
				model := "(SELECT min(model) FROM ir_model WHERE replace(model, '.', '_') = " + postgres.Literal(s.table) + ")"
				next = append(next, a.belongings(model, "res_id IN (SELECT id "+s.from()+")")...)
			}
			if below, more, err = a.follow(next, hops+1); err != nil {
				return nil, 0, err
			}
		}
		if counts[i].Counted+more > 0 {
			stakes, values = slices.Concat(stakes, []stake{s}, below), values+counts[i].Counted+more
		}
	}
	return stakes, values, nil
}

func (a *Assessment) referrers(parent stake) (stakes []stake) {
	if !a.layout.Has(parent.table, "id") {
		return nil
	}
	for _, key := range a.keys[parent.table] {
		where := fmt.Sprintf("%s IN (SELECT id %s)", quote(key.Column), parent.from())
		s := a.rowsOf(key.Table, where)
		switch isLink := !a.layout.Has(key.Table, "id"); {
		case key.Empties && isLink:
			continue
		case key.Empties:
			s.column = key.Column
		// The groups of a menu, a view or a rule come from the source too.
		case isLink && a.linksMirror(key.Table):
			s.counted = "false"
		}
		stakes = append(stakes, s)
	}
	return stakes
}

// linksMirror reports whether one side of a many2many's table mirrors the source.
func (a *Assessment) linksMirror(table string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a.keys)), func(parent string) bool {
		return mirrorsSource(parent) && slices.ContainsFunc(a.keys[parent], func(key foreignKey) bool { return key.Table == table })
	})
}
