package i18n

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"oduit-ls/odoo/text"
)

// table is a .csv file of translations. It has a row for each place where a term is used.
type table struct {
	columns []string
	rows    [][]string
}

// requiredColumns are those that Odoo's import reads.
var requiredColumns = []string{"module", "type", "name", "res_id", "src", "value"}

func parseTable(content []byte) (*table, error) {
	content = withoutMark(content)
	if err := requireUTF8(content); err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(content))
	columns, err := reader.Read()
	if err == io.EOF {
		return &table{}, nil
	} else if err != nil || strings.Contains(strings.Join(columns, ""), "\r") {
		return nil, errors.New("its first row cannot be read; Odoo needs commas between the columns, and LF or CRLF after a row")
	}
	for _, column := range requiredColumns {
		if !slices.Contains(columns, column) {
			return nil, fmt.Errorf("its first row lacks the column %s; Odoo separates the columns by commas", column)
		}
	}
	rows, err := reader.ReadAll()
	return &table{columns, rows}, err
}

// cell returns one of the required columns.
func (t *table) cell(row []string, column string) *string {
	return &row[slices.Index(t.columns, column)]
}

// key identifies a row. For a term in code, res_id is only a line number.
func (t *table) key(row []string) (key [5]string) {
	for i, column := range requiredColumns[:len(key)] {
		if column != "res_id" || *t.cell(row, "type") != "code" {
			key[i] = *t.cell(row, column)
		}
	}
	return key
}

// mergeCSV keeps the file's order and columns, and adds the new rows at the end. The format cannot mark a row as
// obsolete, so one that left the export stays if somebody has written into it.
func (m *Merger) mergeCSV(existing, exported []byte) ([]byte, error) {
	file, err := parseTable(existing)
	if err != nil {
		return nil, err
	}
	export, err := parseTable(exported)
	if err != nil {
		return nil, fmt.Errorf("in Odoo's export, %w", err)
	}
	if file.columns == nil {
		file.columns = export.columns
	}
	unmatched := map[[5]string][]int{}
	for i, row := range export.rows {
		unmatched[export.key(row)] = append(unmatched[export.key(row)], i)
	}
	merged, matched := [][]string{file.columns}, map[int]bool{}
	for _, row := range file.rows {
		key, term, value := file.key(row), *file.cell(row, "src"), file.cell(row, "value")
		if len(unmatched[key]) > 0 {
			at := unmatched[key][0]
			unmatched[key], matched[at] = unmatched[key][1:], true
			*file.cell(row, "res_id") = *export.cell(export.rows[at], "res_id")
			if inDatabase := *export.cell(export.rows[at], "value"); m.takesExported(term, *value, inDatabase) {
				*value = inDatabase
			}
		} else if *value != "" {
			m.Kept++
		} else if !file.hasNotes(row, export.columns) {
			continue
		}
		merged = append(merged, row)
	}
	for i, fresh := range export.rows {
		if !matched[i] {
			m.Added++
			merged = append(merged, export.inColumns(fresh, file.columns))
		}
	}
	// Only the rows end as the file's do: a line break in a cell is a part of its term.
	firstLine := existing[:bytes.IndexByte(existing, '\n')+1]
	return quoteAll(merged, text.InStyleOf(firstLine, "\n")), nil
}

// hasNotes reports whether a row has text that Odoo did not write.
func (t *table) hasNotes(row, odooColumns []string) bool {
	for i, column := range t.columns {
		isOdoos := slices.Contains(odooColumns, column) && (column != "comments" || slices.Contains(codeMarkers, row[i]))
		if row[i] != "" && !isOdoos {
			return true
		}
	}
	return false
}

// inColumns rearranges a row for a table that has other columns.
func (t *table) inColumns(row, columns []string) []string {
	arranged := make([]string, len(columns))
	for i, column := range columns {
		if at := slices.Index(t.columns, column); at >= 0 {
			arranged[i] = row[at]
		}
	}
	return arranged
}

// quoteAll writes rows as Odoo does, with every cell in quotes, which encoding/csv cannot do.
func quoteAll(rows [][]string, lineEnd []byte) []byte {
	var out bytes.Buffer
	for _, row := range rows {
		quoted := make([]string, len(row))
		for i, cell := range row {
			quoted[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		out.WriteString(strings.Join(quoted, ","))
		out.Write(lineEnd)
	}
	return out.Bytes()
}
