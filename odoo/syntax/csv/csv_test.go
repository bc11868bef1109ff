package csv

import (
	"bytes"
	stdcsv "encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRows(t *testing.T) {
	for src, want := range map[string]string{
		"a, b\nc":             `["a" " b"] ["c"]`,
		"a\r\nb\r":            `["a"] [""] ["b"]`,
		`"a,""b""",` + "\n":   `["a,\"\"b\"\"" ""]`,
		"\"a\nb\",5\"":        `["a\nb" "5\""]`,
		"\"open,a\nnext,row":  `["open" "a"] unclosed ["next" "row"]`,
		`"quoted" and more,b`: `["quoted and more" "b"]`,
		"":                    "",
	} {
		var got []string
		for row := range Rows([]byte(src)) {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, Text([]byte(src), cell))
			}
			got = append(got, fmt.Sprintf("%q", cells))
			if row.Unclosed {
				got = append(got, "unclosed")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s", src, got)
		}
	}
}

func TestTrimmedRowsPassOverBlankOnes(t *testing.T) {
	const src = "id, name \r\n , \r\n\" a \",\r\n"
	var got []string
	for cells := range TrimmedRows([]byte(src)) {
		for _, cell := range cells {
			got = append(got, src[cell.Start:cell.End])
		}
	}
	if !slices.Equal(got, []string{"id", "name", "a", ""}) {
		t.Errorf("got %q", got)
	}
}

// FuzzRows checks the spans of any text, and holds the cells against encoding/csv where that reads the text too.
func FuzzRows(f *testing.F) {
	f.Add([]byte("id,a:id\n\"x\"\"\n\",y\n\n,"))
	f.Add([]byte("\"open,a\r\nb"))
	f.Fuzz(func(t *testing.T, src []byte) {
		var ours [][]string
		end := int32(0)
		for row := range Rows(src) {
			var cells []string
			for _, cell := range row.Cells {
				if cell.Start < max(end, row.Span.Start) || cell.End < cell.Start || cell.End > row.Span.End {
					t.Fatalf("the cell %v is out of place in %v", cell, row)
				}
				end, cells = cell.End, append(cells, strings.ReplaceAll(string(src[cell.Start:cell.End]), `""`, `"`))
			}
			if row.Span.Start < row.Span.End {
				ours = append(ours, cells)
			}
		}
		reader := stdcsv.NewReader(bytes.NewReader(src))
		reader.FieldsPerRecord = -1
		// encoding/csv does not end a row at a CR alone.
		theirs, err := reader.ReadAll()
		if err == nil && !bytes.Contains(src, []byte("\r")) && !slices.EqualFunc(ours, theirs, slices.Equal) {
			t.Fatalf("we read %q, and encoding/csv reads %q", ours, theirs)
		}
	})
}
