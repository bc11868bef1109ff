package edit

import (
	"errors"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/syntax/csv"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

// ParseSource is the Guards.Parse for addons. It returns the first fault of syntax in Python, XML or CSV, and takes
// a file of any other kind for valid.
func ParseSource(path string, src []byte) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".py":
		if _, faults := python.Parse(src); len(faults) > 0 {
			return errors.New(faults[0].Message)
		}
	case ".xml":
		if faults := xml.Parse(src).Errors; len(faults) > 0 {
			return errors.New(faults[0].Message)
		}
	case ".csv":
		for row := range csv.Rows(src) {
			if row.Unclosed {
				return errors.New("a quote is never closed")
			}
		}
	}
	return nil
}
