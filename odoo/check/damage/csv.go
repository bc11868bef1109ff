package damage

import (
	"bytes"
	stdcsv "encoding/csv"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/text"
)

// inTable finds the faults of a CSV file after which its cells do not line up with its columns.
func inTable(file File) []Fault {
	var header []text.Span
	for row := range csv.Rows(file.Source) {
		if fault := misbroken(file, row); fault != nil {
			return []Fault{*fault}
		}
		switch {
		case row.Empty():
		case header == nil:
			header = slices.Clone(row.Cells)
			if faults := inHeader(file, header); len(faults) > 0 {
				return faults
			}
		default:
			if at := slices.IndexFunc(header[:min(len(header), len(row.Cells))], isEmpty); at >= 0 {
				return []Fault{unnamed(file.Source, header, at)}
			}
		}
	}
	return nil
}

func isEmpty(cell text.Span) bool { return cell.Start == cell.End }

// otherLineBreaks are the further characters at which Odoo 17 and earlier end a row.
const otherLineBreaks = "\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

// misbroken finds a row that Odoo does not end where we do.
func misbroken(file File, row csv.Row) *Fault {
	src := file.Source
	if series.CSVRowsEndOnlyAtLF.In(file.Series) {
		after := src[row.Span.End:]
		if len(after) < 2 || after[0] != '\r' || after[1] == '\n' || after[1] == '\r' {
			return nil
		}
		return &Fault{
			Span:    text.Span{Start: row.Span.End, End: row.Span.End},
			Message: "the line ends in a CR alone, which Odoo refuses since 18",
			Remedy:  "Save the file with LF or CRLF line ends.", Fix: withLineFeeds(src),
		}
	}
	for _, cell := range row.Cells[:len(row.Cells)-1] {
		quoted, written := cell.Start > 0 && src[cell.Start-1] == '"', src[cell.Start:cell.End]
		if !quoted && bytes.ContainsAny(written, otherLineBreaks) {
			return &Fault{
				Span:    cell,
				Message: fmt.Sprintf("%q holds a character that Odoo takes for the end of the row before 18", written),
				Remedy:  "Remove it, or put the cell in double quotes.",
				Fix: safely("Put the cell in double quotes",
					fix.Replace(cell, `"`+strings.ReplaceAll(string(written), `"`, `""`)+`"`)),
			}
		}
	}
	return nil
}

func withLineFeeds(src []byte) edit.Fix {
	mended := safely("End the lines with LF")
	for row := range csv.Rows(src) {
		after := src[row.Span.End:]
		if bytes.HasPrefix(after, []byte("\r")) && !bytes.HasPrefix(after, []byte("\r\n")) {
			lineEnd := text.Span{Start: row.Span.End, End: row.Span.End + 1}
			mended.Edits = append(mended.Edits, edit.Edit{Span: lineEnd, NewText: "\n", Verbatim: true})
		}
	}
	return mended
}

var columnName = lazyregexp.Compile(`^[\pL\pN_.]+(?:/[\pL\pN_.]+|:id)*(?:@[\w@]+)?$`)

func inHeader(file File, header []text.Span) (faults []Fault) {
	for i, cell := range header {
		name := csv.Text(file.Source, cell)
		switch padding := Padding(name, cell); {
		case name == "" && series.CSVUnnamedColumns.In(file.Series):
			// This fails only with a row that has a cell there.
		case name == "":
			faults = append(faults, unnamed(file.Source, header, i))
		case padding != nil:
			faults = append(faults, *padding)
		case !columnName.MatchString(name):
			faults = append(faults, Fault{
				Span: cell, Message: fmt.Sprintf("%.60q is not the name of a field", name),
				Remedy: "Start the file with the fields' technical names, with commas between.",
			})
		case strings.Contains(name, "@") && !series.CSVTranslationColumns.In(file.Series):
			faults = append(faults, Fault{
				Span: cell, Message: fmt.Sprintf("a column of translations, such as %s, needs Odoo 19", name),
				Remedy: "Put the translations in a .po file.",
			})
		}
	}
	return faults
}

// Padding finds white space around the name in a cell, or returns nil.
func Padding(written string, cell text.Span) *Fault {
	trimmed := strings.TrimSpace(written)
	if trimmed == written {
		return nil
	}
	fault := &Fault{
		Span: cell, Message: fmt.Sprintf("Odoo takes the blank in %.60q for a part of the name", written),
		Remedy: "Remove it.",
	}
	fault.Fix = safely("Remove the blank", fix.Replace(cell, trimmed))
	return fault
}

func unnamed(src []byte, header []text.Span, column int) Fault {
	fault := Fault{
		Span: header[column], Message: "a column has no name",
		Remedy: "Remove the column; a comma at the end of each line makes one.",
	}
	// The columns without a name are all removed by the fix of the first.
	if column > 0 && slices.IndexFunc(header, isEmpty) == column {
		fault.Fix = withoutColumnsFrom(src, column)
	}
	return fault
}

// withoutColumnsFrom removes the last columns, if they are empty in every row.
func withoutColumnsFrom(src []byte, first int) edit.Fix {
	mended := safely("Remove the commas at the ends of the lines")
	for row := range csv.Rows(src) {
		if len(row.Cells) <= first {
			continue
		}
		if slices.ContainsFunc(row.Cells[first:], func(cell text.Span) bool { return !isEmpty(cell) }) {
			return edit.Fix{}
		}
		comma := int32(bytes.LastIndexByte(src[:row.Cells[first].Start], ','))
		mended.Edits = append(mended.Edits, fix.Remove(comma, row.Span.End))
	}
	return mended
}

// withCommas rewrites a file whose header has semicolons or tabs for commas. It is a guess, since a program that
// writes those also tends to write numbers and dates in a local form.
func withCommas(src []byte) edit.Fix {
	header := src[:fix.LineEnd(src, 0)]
	at := bytes.IndexAny(header, ";\t")
	if at < 0 || bytes.ContainsRune(header, ',') {
		return edit.Fix{}
	}
	reader := stdcsv.NewReader(bytes.NewReader(src))
	reader.Comma, reader.FieldsPerRecord = rune(header[at]), -1
	rows, err := reader.ReadAll()
	var written strings.Builder
	if err != nil || stdcsv.NewWriter(&written).WriteAll(rows) != nil {
		return edit.Fix{}
	}
	whole := fix.Replace(text.Span{End: int32(len(src))}, written.String())
	return edit.Fix{Title: "Separate the columns with commas", Edits: []edit.Edit{whole}}
}
