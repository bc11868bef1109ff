package slips

import (
	"path"

	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/xml"
)

// Parses reports whether the slip leaves the syntax of its file whole. The function is asked about scripts only.
func (s Slip) Parses(scriptParses func(text string) bool) bool {
	switch text := s.Written[s.File]; path.Ext(s.File) {
	case ".py":
		_, faults := python.Parse([]byte(text))
		return len(faults) == 0
	case ".xml":
		return s.Removed != "" || len(xml.Parse([]byte(text)).Errors) == 0
	case ".js":
		return scriptParses(text)
	}
	return true
}
