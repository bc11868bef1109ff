package semantic

import (
	"context"

	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/odools"
)

// Status is the result of status.
type Status struct {
	Header
	BackendProcessState      odools.State      `json:"backendProcessState"`
	ActivationPolicy         string            `json:"activationPolicy"`
	CoreReady                bool              `json:"coreReady" jsonschema:"Whether Python and XML are served now."`
	JavaScriptState          odools.JavaScript `json:"javascriptState"`
	JavaScriptReady          bool              `json:"javascriptReady"`
	Loading                  bool              `json:"loading"`
	ProgressActive           int               `json:"progressActive"`
	ConfigurationSeen        bool              `json:"configurationSeen"`
	FatalConfiguration       bool              `json:"fatalConfiguration"`
	ProcessAlive             bool              `json:"processAlive"`
	PID                      int               `json:"pid,omitzero"`
	RSSBytes                 int64             `json:"rssBytes,omitzero" jsonschema:"The memory that OdooLS holds."`
	LastActivityAt           int64             `json:"lastActivityAt" jsonschema:"Milliseconds since 1970; 0 before it has run."`
	AutomaticRestart         bool              `json:"automaticRestart"`
	RestartCount             int               `json:"restartCount"`
	LastCrash                *string           `json:"lastCrash"`
	LastError                *string           `json:"lastError"`
	WatcherEnabled           bool              `json:"watcherEnabled" jsonschema:"Always true: answers follow the disk."`
	WatcherState             string            `json:"watcherState"`
	WatcherError             *string           `json:"watcherError"`
	WatcherDocumentCount     int               `json:"watcherDocumentCount" jsonschema:"The files that OdooLS has open."`
	MaxWatcherDocuments      int               `json:"maxWatcherDocuments" jsonschema:"The changed files beyond which OdooLS is restarted."`
	Workspace                string            `json:"workspace"`
	Roots                    []Root            `json:"roots"`
	TypeScript               TypeScript        `json:"typescript"`
	ConfigurationDiagnostics []string          `json:"configurationDiagnostics"`
	JavaScriptDiagnostics    []string          `json:"javascriptDiagnostics"`
	Discovery                *Discovery        `json:"discovery,omitzero"`
	Fallback                 string            `json:"fallback"`
	Error                    ErrorField        `json:"error,omitzero" jsonschema:"Text or null; an object where discovery failed."`
}

// TypeScript is the server that OdooLS uses for JavaScript.
type TypeScript struct {
	Path    *string `json:"path"`
	Version *string `json:"version" jsonschema:"Known for the managed runtime only."`
}

func status(_ context.Context, c *call, _ struct{}, err error) *Status {
	server := c.space.OdooLS().Status()
	result := &Status{
		Discovery: c.discovery(), BackendProcessState: c.state(server), ActivationPolicy: "on-semantic-tool",
		CoreReady: server.Answering(), Loading: server.State == odools.Indexing, ProgressActive: server.OpenProgress,
		JavaScriptState: server.JavaScript, JavaScriptReady: server.JavaScript == odools.JavaScriptReady,
		ConfigurationSeen: server.ConfigurationSeen,
		ProcessAlive:      server.PID != 0, PID: server.PID, RSSBytes: server.ResidentBytes(),
		AutomaticRestart: c.space.OdooLS().Restarts(), RestartCount: server.Restarts,
		WatcherEnabled: true, WatcherState: "stopped", WatcherDocumentCount: server.OpenDocuments, MaxWatcherDocuments: odools.MaxReplayed,
		Workspace: c.Workspace, Roots: c.roots(),
		ConfigurationDiagnostics: server.ConfigNotes, JavaScriptDiagnostics: server.JavaScriptNotes,
		Fallback: "While OdooLS is not ready, the source index answers definition and references for models, fields, XML ids and dependencies.",
	}
	if err != nil {
		result.Error = result.fail(err)
	}
	if _, tsserver := c.space.Programs(); tsserver != "" {
		if result.TypeScript.Path = &tsserver; c.space.Managed() {
			result.TypeScript.Version = new(managed.TypeScriptVersion)
		}
	}
	if c.discoveryError() != nil {
		result.Workspace = "."
	}
	if !server.LastActivity.IsZero() {
		result.LastActivityAt = server.LastActivity.UnixMilli()
	}
	if server.LastCrash != "" {
		result.LastCrash = &server.LastCrash
	}
	if server.Failure != nil {
		result.LastError, result.FatalConfiguration = new(server.Failure.Error()), server.Failure.Code == odools.ConfigInvalid
	} else if _, err := c.space.Project(); err != nil {
		result.LastError, result.FatalConfiguration = new(err.Error()), true
	} else if binary, _ := c.space.Programs(); binary == "" {
		result.LastError = new(odools.RuntimeMissing + ": OdooLS is not installed; " + odools.InstallAdvice)
	}
	if c.space.Watching() {
		result.WatcherState = "watching"
	} else if server.Starting() {
		result.WatcherState = "starting"
	}
	return result
}
