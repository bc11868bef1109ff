package index

import (
	"bufio"
	"encoding/csv"
	"os"
	"slices"
	"strings"

	"oduit-ls/odoo/index/datafile"
)

// IsPassedOver reports whether this is a CSV file with XML ids in whose first line Odoo finds no
// column id, as behind a byte order mark or a blank line. An update then loads none of its rows,
// and deletes the records that it has loaded before. It looks at the bytes on disk.
func (f DataFile) IsPassedOver() bool {
	if len(f.Records) == 0 || f.Records[0].Kind != datafile.KindRow {
		return false
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadString('\n')
	line, _, _ = strings.Cut(line, "\r")
	reader := csv.NewReader(strings.NewReader(line))
	reader.LazyQuotes = true
	header, _ := reader.Read()
	return !slices.Contains(header, "id")
}
