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

	"oduit-ls/extensions/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/runtime/postgres"
)

// A statement of the saved file holds about this much, so that memory stays small for any table.
const (
	chunkBytes = 2 << 20
	firstRows  = 16
	mostRows   = 1 << 16
)

// Save writes the values at stake as SQL that puts them back, and closes the file. It returns when they are on the disk.
func (a *Assessment) Save(file *os.File) error {
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, "-- Values of the database %q, saved by oduit-ls before an update.\n", a.db.Name)
	fmt.Fprint(out, "SET client_encoding = 'UTF8';\nBEGIN;\n")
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
	fmt.Fprint(out, "\nCOMMIT;\n")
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
			fmt.Fprintf(out, "INSERT INTO %s SELECT * FROM json_populate_recordset(NULL::%[1]s, %s) ON CONFLICT DO NOTHING;\n", table, postgres.Literal(rows))
		})
	} else if !a.layout.Has(s.table, "id") {
		return fmt.Errorf("the table %s has no id by which its values could be put back", s.table)
	}
	sqlType := columns[s.column].Type
	fmt.Fprintf(out, "ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s;\n", table, quote(target), sqlType)
	return a.eachChunk(s, fmt.Sprintf("json_build_object('id', id, 'value', %s)", quote(s.column)), func(rows string) {
		fmt.Fprintf(out, "UPDATE %s SET %s = saved.value FROM json_to_recordset(%s) saved(id bigint, value %s) WHERE %[1]s.id = saved.id;\n",
			table, quote(target), postgres.Literal(rows), sqlType)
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
