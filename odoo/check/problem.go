package check

import (
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/text"
)

// The severities. An error stops the install, or the first use of the thing.
const (
	Error   = "error"
	Warning = "warning"
)

// What an error stops.
const (
	StopsInstall = "install"
	StopsUse     = "use"
)

// Problem is one finding.
type Problem struct {
	Code     string `json:"code"`
	Severity string `json:"severity" jsonschema:"error or warning."`
	Stops    string `json:"stops,omitzero" jsonschema:"For an error: install if Odoo refuses the addon, use if it installs it and fails at the first use of the thing."`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Column   int    `json:"column,omitzero" jsonschema:"In code points, from 1."`
	Message  string `json:"message"`
	Remedy   string `json:"remedy"`

	Span text.Span `json:"-"` // empty if the problem is about the line
	// Fixes are alternatives, the best first. At most one of them is applied.
	Fixes []edit.Fix `json:"-"`
}
