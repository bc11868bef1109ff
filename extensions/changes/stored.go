package changes

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/rename"
)

// Stored is a record of the database that has the old name as a word.
type Stored struct {
	Model string `json:"model"`
	ID    int    `json:"id"`
	Field string `json:"field"`
	XMLID string `json:"xmlid,omitzero"`
}

// storedQuery finds the rows of a table that no update writes: those without an addon's XML id, or under noupdate.
const storedQuery = `SELECT $1::text AS model, t.id, $2::text AS field, d.module || '.' || d.name AS xmlid
FROM %q t LEFT JOIN ir_model_data d ON d.model = $1 AND d.res_id = t.id
WHERE t.%q::text ~ $3 AND (d.id IS NULL OR d.noupdate OR d.module NOT IN (SELECT name FROM ir_module_module))
ORDER BY t.id LIMIT %d`

// mostStored is the most records of one column that are listed.
const mostStored = 200

func (r *Renaming) searchDatabase(ctx context.Context, s *lookup.Source, flags live.Flags, plan *rename.Plan) {
	search := func(db *live.DB) error {
		layout, err := db.Layout()
		for _, place := range rename.StoredTexts {
			if err != nil || !layout.Has(place.Table, place.Column) {
				continue
			}
			var rows []Stored
			rows, err = live.Rows[Stored](db, fmt.Sprintf(storedQuery, place.Table, place.Column, mostStored),
				place.Model, place.Column, `\m`+regexp.QuoteMeta(plan.Word)+`\M`)
			if len(rows) == mostStored {
				s.Warn("in_database has only the first %d records of %s", mostStored, place.Model)
			}
			r.InDatabase = append(r.InDatabase, slices.DeleteFunc(rows, func(row Stored) bool { return slices.Contains(plan.Mended, row.XMLID) })...)
		}
		return err
	}
	gap := checks.Gap{Code: "database", Message: "databases other than the configured one"}
	if flags.DatabaseName(s.Config) == "" || live.Consult(ctx, s.Call, flags, search) != nil {
		gap.Message = "server actions, views, rules and mail templates that were made in a database, or are under noupdate there"
	}
	if len(plan.Migrations) > 0 {
		gap.Message += "; the migration logs those that have the old name"
	}
	r.NotSearched = slices.Insert(r.NotSearched, 0, gap)
}
