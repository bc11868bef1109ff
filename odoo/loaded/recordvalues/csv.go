package recordvalues

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// ReadCSV reads the decoded text of a CSV file, which holds records of one model.
func ReadCSV(addon, model string, src []byte) *File {
	file := &File{}
	reader := csv.NewReader(bytes.NewReader(src))
	reader.LazyQuotes, reader.FieldsPerRecord = true, -1
	header, _ := reader.Read()
	idColumn := slices.Index(header, "id")
	if idColumn < 0 {
		return file // Odoo loads such a file only at the install
	}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return file
		} else if err != nil {
			file.Opaque = append(file.Opaque, Opaque{Line: 1, What: "a row that cannot be read"})
			return file
		}
		line, _ := reader.FieldPos(0)
		switch {
		case strings.Join(cells, "") == "":
		case len(cells) != len(header):
			file.Opaque = append(file.Opaque, Opaque{Line: line, What: "a row of another length than the header"})
		case cells[idColumn] == "":
			file.Opaque = append(file.Opaque, Opaque{Line: line, What: "a row without an id"})
		default:
			record := Record{XMLID: index.Qualify(addon, cells[idColumn]), Model: model, Line: line, ForceCreate: true}
			for i, cell := range cells {
				// A column such as name@fr holds a translation.
				if i != idColumn && !strings.Contains(header[i], "@") {
					field, expression := cellValue(header[i], cell)
					record.Values = append(record.Values, Value{Field: field, Line: line, Expression: expression, Addon: addon, FromCSV: true})
				}
			}
			file.Records = append(file.Records, record)
		}
	}
}

func cellValue(column, cell string) (field string, expression python.Value) {
	field, below, nested := strings.Cut(strings.ReplaceAll(column, ":id", "/id"), "/")
	switch {
	case !nested:
		return field, textValue(cell)
	case below != "id":
		return field, unreadable
	case cell == "":
		return field, python.Value{Kind: python.False}
	}
	return field, reference(cell)
}
