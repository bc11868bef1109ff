package odools

import (
	"fmt"
	"slices"
	"time"
)

// State is where OdooLS is in its life.
type State string

// The states. Degraded answers as Ready does, with something missing.
const (
	Dormant    State = "dormant"
	Activating State = "activating"
	Indexing   State = "indexing"
	Ready      State = "ready"
	Degraded   State = "degraded"
	Restarting State = "restarting"
	Failed     State = "failed"
	Stopping   State = "stopping"
	Stopped    State = "stopped"
)

// JavaScript is the state of OdooLS's TypeScript server.
type JavaScript string

// The states of JavaScript support.
const (
	JavaScriptDisabled    JavaScript = "disabled"
	JavaScriptPending     JavaScript = "pending"
	JavaScriptReady       JavaScript = "ready"
	JavaScriptUnavailable JavaScript = "unavailable"
)

// Codes of Error. The first five are odools-mcp's.
const (
	RuntimeMissing   = "RUNTIME_MISSING"
	RuntimeInvalid   = "RUNTIME_INVALID"
	ConfigInvalid    = "GENERATED_CONFIG_INVALID"
	StartFailed      = "ODOOLS_START_FAILED"
	ReadinessTimeout = "ODOOLS_READINESS_TIMEOUT"
	OdooNotFound     = "ODOO_NOT_FOUND"
	Crashed          = "ODOOLS_CRASHED"
	NotSupported     = "ODOOLS_NOT_SUPPORTED"
	Busy             = "ODOOLS_BUSY"
	ShutDown         = "ODOOLS_STOPPED"
)

// Error is a named reason why OdooLS gave no answer.
type Error struct{ Code, Detail string }

// Errorf returns an Error.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// Absent reports whether OdooLS, or an Odoo for it to read, is not there at all.
func (e *Error) Absent() bool { return e.Code == RuntimeMissing || e.Code == OdooNotFound }

// maxNotes bounds each list of messages in Status.
const maxNotes = 20

// Status describes OdooLS at one moment.
type Status struct {
	State             State
	JavaScript        JavaScript
	Version           string // "" until it has answered
	PID               int    // 0 while no process runs
	Progress          string // what it last said of its indexing
	OpenProgress      int
	ConfigurationSeen bool
	Restarts          int
	OpenDocuments     int
	LastActivity      time.Time
	LastCrash         string
	Failure           *Error // why the state is Failed
	ConfigNotes       []string
	JavaScriptNotes   []string
	Capabilities      Capabilities
}

// Answering reports whether requests are served now.
func (s Status) Answering() bool { return s.State == Ready || s.State == Degraded }

// Starting reports whether requests are being kept for later.
func (s Status) Starting() bool {
	return s.State == Activating || s.State == Indexing || s.State == Restarting
}

// withNote never writes to notes, which earlier copies of a Status share.
func withNote(notes []string, note string) []string {
	if len(notes) >= maxNotes || slices.Contains(notes, note) {
		return notes
	}
	return append(slices.Clip(notes), note)
}
