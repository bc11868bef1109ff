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
	// Lacks is the name that the problem is about, if the addon and its dependencies do not have it.
	Lacks Name `json:"-"`
	// Hides says which names may be unknown only because of this problem.
	Hides Hiding `json:"-"`
	// Loses is the one name that is unknown only because of this problem, which is a slip in its declaration.
	Loses Name `json:"-"`
}

// Hiding is a way in which a problem keeps names from being known.
type Hiding uint8

// The ways of hiding.
const (
	HidesNothing  Hiding = iota
	DamagedFile          // the problem's file cannot be parsed
	UnloadedFile         // nothing loads the problem's file
	BrokenPackage        // the folder of the problem's file lacks its __init__.py
	AbsentCode           // the problem is an import of a file that is not there
	AbsentData           // the problem is an entry of the manifest for a file that is not there
	LostClass            // the class that the problem is in does not become a part of the model that it is meant for
)
