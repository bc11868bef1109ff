package project

import (
	"fmt"
	"strings"
)

// oduit's codes for a ConfigError.
const (
	CodeEnvironmentMissing = "config.environment_missing"
	CodeAddonsPathMissing  = "config.addons_path_missing"
	CodeInvalid            = "config.invalid"
)

// Error is the type of every error of this package. It never holds a secret.
type Error struct {
	Code       string
	File       string // empty if no file is at fault
	Line       int    // from 1; 0 if unknown
	Message    string
	Candidates []string // what there is to choose from, if that is the trouble
	Remedy     string
}

func (e *Error) Error() string {
	message := e.Message
	if e.File != "" {
		message = place(e.File, e.Line) + ": " + message
	}
	if len(e.Candidates) > 0 {
		message += ": " + strings.Join(e.Candidates, ", ")
	}
	return message
}

func invalid(file string, line int, remedy, format string, args ...any) *Error {
	return &Error{Code: CodeInvalid, File: file, Line: line, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// RequireAddons returns an error if the project has no folder of addons. Load
// allows that, since a configuration may name only a database.
func (p *Project) RequireAddons() error {
	if len(p.AddonRoots) > 0 {
		return nil
	}
	return &Error{
		Code: CodeAddonsPathMissing, File: p.Environment.ConfigPath, Line: p.Origins[KeyAddonsPath].Line,
		Message: "addons_path names no existing folder",
		Remedy:  "List the folders that hold your addons in addons_path, under [odoo_params].",
	}
}
