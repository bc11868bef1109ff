package harm_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// contents is a database as pg_dump writes it.
type contents struct {
	schema string
	tables map[string]map[string]row // by id, or by the whole row where there is none
}

type row map[string]string

const null = `\N`

var copyHeader = regexp.MustCompile(`^COPY public\."?(\w+)"? \((.*)\) FROM stdin;`)

func (s *site) contents() contents {
	found := contents{tables: map[string]map[string]row{}}
	var schema strings.Builder
	var table string
	var columns []string
	for line := range strings.Lines(s.dump()) {
		switch header := copyHeader.FindStringSubmatch(line); {
		case line == "\\.\n":
			table = ""
		case table != "":
			cells := row{}
			for i, cell := range strings.Split(strings.TrimSuffix(line, "\n"), "\t") {
				cells[columns[i]] = cell
			}
			key, hasID := cells["id"]
			if !hasID {
				key = line
			}
			found.tables[table][key] = cells
		case header != nil:
			table, columns = header[1], strings.Split(strings.ReplaceAll(header[2], `"`, ""), ", ")
			found.tables[table] = map[string]row{}
		case !strings.Contains(line, "pg_catalog.setval"):
			schema.WriteString(line)
		}
	}
	found.schema = schema.String()
	return found
}

// difference is a cell that has changed or gone. Column is empty for a whole row that has come or gone.
type difference struct {
	table, column, key string
	isGone             bool // the row or the column, or the cell is now NULL
	before             row
}

func (d difference) place() string { return strings.TrimSuffix(d.table+"."+d.column, ".") }

// bookkeeping is what Odoo writes whenever it loads a record again.
var bookkeeping = []string{"write_date", "write_uid", "arch_prev"}

func (before contents) differences(after contents) (found []difference) {
	for _, table := range slices.Sorted(maps.Keys(before.tables)) {
		for key, old := range before.tables[table] {
			now, exists := after.tables[table][key]
			if !exists {
				found = append(found, difference{table, "", key, true, old})
				continue
			}
			for column, value := range old {
				if cell, has := now[column]; cell != value && !slices.Contains(bookkeeping, column) && (has || value != null) {
					found = append(found, difference{table, column, key, !has || cell == null, old})
				}
			}
		}
		for key := range after.tables[table] {
			if before.tables[table][key] == nil {
				found = append(found, difference{table: table, key: key})
			}
		}
	}
	return found
}
