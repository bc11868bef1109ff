package loss

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/runtime/postgres"
)

// A statement of the saved file holds about this much, so that memory stays small for any table.
const (
	chunkBytes = 2 << 20
	firstRows  = 16
	mostRows   = 1 << 16
)

// The saved file first lists steps, each a statement with its rows, and then runs them.
const listSteps = `SET client_encoding = 'UTF8';
SET client_min_messages = warning;
CREATE TEMPORARY TABLE oduit_steps (place serial, statement text, rows jsonb, fault text);
`

// A step can need rows that a later one brings, so those that fail are tried again while others get
// through. What still fails then is reported, and does not hold up the rest.
const runSteps = `
DO $$ DECLARE step record; done int := 1; BEGIN
	WHILE done > 0 LOOP
		done := 0;
		FOR step IN SELECT * FROM oduit_steps ORDER BY place LOOP
			BEGIN
				EXECUTE step.statement USING step.rows;
				DELETE FROM oduit_steps WHERE place = step.place;
				done := done + 1;
			EXCEPTION WHEN OTHERS THEN
				UPDATE oduit_steps SET fault = SQLERRM WHERE place = step.place;
			END;
		END LOOP;
	END LOOP;
END $$;
DO $$ BEGIN
	IF EXISTS (SELECT FROM oduit_steps) THEN
		RAISE 'These values are not back, but all others are. Mend the cause, and run this again: %', (SELECT string_agg(DISTINCT fault, '; ') FROM oduit_steps);
	END IF;
END $$;
`

// insertRows takes a table and its name as a literal. A column that has since been added as required
// gets the value that another row has, which Odoo has filled with the default.
const insertRows = `INSERT INTO %s SELECT whole.* FROM jsonb_array_elements($1) saved, (
	SELECT coalesce(jsonb_object_agg(key, value), '{}') AS cells FROM jsonb_each((SELECT to_jsonb(other.*) FROM %[1]s other LIMIT 1))
	WHERE key IN (SELECT attname FROM pg_attribute WHERE attrelid = %[2]s::regclass AND attnotnull)) required,
	jsonb_populate_record(NULL::%[1]s, required.cells || saved) whole ON CONFLICT DO NOTHING`

func writeStep(out io.Writer, statement, rows string) {
	fmt.Fprintf(out, "INSERT INTO oduit_steps (statement, rows) VALUES (%s, %s);\n", postgres.Literal(statement), postgres.Literal(rows))
}

// Save writes the values at stake as SQL that puts them back, and closes the file. It returns when they are on the disk.
func (a *Assessment) Save(file *os.File) error {
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, "-- Values of the database %q, saved by oduit-ls before an update.\n", a.db.Name)
	_, _ = out.WriteString(listSteps) // Flush reports a failure
	var err error
	for _, item := range a.Items {
		if item.Values > 0 {
			fmt.Fprintf(out, "\n-- %q\n", item.Message)
		}
		for _, s := range item.stakes {
			if err == nil {
				err = a.saveStake(out, s, restoredColumn(item, s))
			}
		}
	}
	_, _ = out.WriteString(runSteps)
	if err := errors.Join(err, out.Flush(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	a.SavedTo = file.Name()
	return nil
}

// restoredColumn is where a stake's cells go back. A retyped column cannot take them, so they get one beside it.
func restoredColumn(item Item, s stake) string {
	if item.Change == drift.Retyped && s.column != "" {
		return s.column + "_saved"
	}
	return s.column
}

func (a *Assessment) saveStake(out io.Writer, s stake, target string) error {
	table, columns := quote(s.table), a.layout[s.table].Columns
	if s.column == "" {
		var definitions []string
		for _, name := range slices.Sorted(maps.Keys(columns)) {
			definitions = append(definitions, quote(name)+" "+columns[name].Type)
		}
		fmt.Fprintf(out, "CREATE TABLE IF NOT EXISTS %s (%s);\n", table, strings.Join(definitions, ", "))
		return a.eachChunk(s, "to_json("+table+".*)", func(rows string) {
			writeStep(out, fmt.Sprintf(insertRows, table, postgres.Literal(table)), rows)
		})
	} else if !a.layout.Has(s.table, "id") {
		return fmt.Errorf("the table %s has no id by which its values could be put back", s.table)
	}
	sqlType := columns[s.column].Type
	fmt.Fprintf(out, "ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s;\n", table, quote(target), sqlType)
	return a.eachChunk(s, fmt.Sprintf("json_build_object('id', id, 'value', %s)", quote(s.column)), func(rows string) {
		const update = "UPDATE %s SET %s = saved.value FROM jsonb_to_recordset($1) saved(id bigint, value %s) WHERE %[1]s.id = saved.id"
		writeStep(out, fmt.Sprintf(update, table, quote(target), sqlType), rows)
	})
}

// eachChunk reads a stake's rows in the order of their ids, as JSON arrays that PostgreSQL has written.
func (a *Assessment) eachChunk(s stake, selected string, write func(rows string)) error {
	key := "id"
	if !a.layout.Has(s.table, "id") {
		key = "" // the table of a many2many, whose rows are two numbers
	}
	for after, limit := "", firstRows; ; {
		query := fmt.Sprintf("SELECT 0 AS id, %s AS value %s", selected, s.from())
		if key != "" {
			query = fmt.Sprintf("SELECT id, %s AS value %s %s ORDER BY id LIMIT %d", selected, s.from(), after, limit)
		}
		found, err := live.Rows[struct {
			Rows  string `json:"rows"`
			Count int    `json:"count"`
			Last  int64  `json:"last"`
		}](a.db, "SELECT json_agg(value)::text AS rows, count(*), max(id) AS last FROM ("+query+") chunk")
		if err != nil || found[0].Count == 0 {
			return err
		}
		chunk := found[0]
		if write(chunk.Rows); key == "" || chunk.Count < limit {
			return nil
		}
		after, limit = fmt.Sprint("AND id > ", chunk.Last), max(1, min(limit*chunkBytes/len(chunk.Rows), 8*limit, mostRows))
	}
}
