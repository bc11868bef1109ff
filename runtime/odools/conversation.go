package odools

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"oduit-ls/runtime/buildinfo"
	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/rpc"
)

// PinnedVersion is the OdooLS that the managed runtime holds.
const PinnedVersion = managed.Version

// InstallAdvice is for one who has no OdooLS.
const InstallAdvice = "run `oduit-ls install-runtime`, or name a binary with --odools or ODUIT_LS_ODOOLS"

// clientCapabilities offers UTF-16 alone: OdooLS picks UTF-8 when it can, and
// positions pass between it and the editors unchanged.
const clientCapabilities = `{"general":{"positionEncodings":["utf-16"]},"window":{"workDoneProgress":true},
"workspace":{"configuration":true,"workspaceFolders":true},
"textDocument":{"definition":{"linkSupport":true},"declaration":{"linkSupport":true},
"hover":{"contentFormat":["markdown","plaintext"]},"publishDiagnostics":{"versionSupport":true}}}`

const errorMessage = 1 // LSP's MessageType

type named struct {
	Name string `json:"name"`
	URI  string `json:"uri,omitzero"`
}

func (p *process) initialize() {
	folders := []named{}
	if p.options.withoutWorkspace == "" {
		for i, folder := range p.layout.folders {
			// OdooLS refuses two folders of one name.
			folders = append(folders, named{fmt.Sprintf("%s-%d", filepath.Base(folder), i+1), uri.File(folder).String()})
		}
	}
	p.peer.Start("initialize", rpc.Encode(struct {
		ProcessID        int            `json:"processId"`
		ClientInfo       named          `json:"clientInfo"`
		RootURI          *string        `json:"rootUri"`
		Capabilities     jsontext.Value `json:"capabilities"`
		WorkspaceFolders []named        `json:"workspaceFolders"`
	}{os.Getpid(), named{Name: buildinfo.Name}, nil, jsontext.Value(clientCapabilities), folders}), p.initialized)
}

func (p *process) initialized(result []byte, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == rpc.ErrClosed || p.phase == ended {
		return
	}
	var answer struct {
		Capabilities Capabilities `json:"capabilities"`
		ServerInfo   struct {
			Version string `json:"version"`
		} `json:"serverInfo"`
	}
	if err = cmp.Or(err, json.Unmarshal(result, &answer)); err != nil {
		p.end(ending{err: Errorf(StartFailed, "OdooLS refused to initialize: %v", err), fatal: true})
		return
	}
	version := answer.ServerInfo.Version
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && major == 1 && minor < 5 {
		p.status.JavaScript = JavaScriptDisabled
	}
	if version != "" && (major < 1 || major == 1 && minor < 2) {
		p.end(ending{err: Errorf(RuntimeInvalid, "%s is OdooLS %s; 1.2.0 or later is needed", p.launch.Binary, version), fatal: true})
		return
	}
	if version != PinnedVersion {
		p.note(fmt.Sprintf("OdooLS %s is not the pinned version %s, so its answers may differ", cmp.Or(version, "of unknown version"), PinnedVersion))
	}
	p.status.Version, p.status.Capabilities, p.status.LastActivity = version, answer.Capabilities, time.Now()
	p.phase = greeted
	p.peer.Notify("initialized", []byte("{}"))
}

// Request answers at once: OdooLS's only worker waits for each answer.
func (p *process) Request(id jsonrpc2.ID, method string, _ []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status.LastActivity = time.Now()
	if p.phase == greeted {
		p.phase = configuring
	}
	switch method {
	case "workspace/configuration":
		p.peer.Reply(id, rpc.Encode([]map[string]string{{"selectedProfile": p.profile}}), nil)
	case "workspace/applyEdit":
		p.peer.Reply(id, []byte(`{"applied":false,"failureReason":"oduit-ls is read-only"}`), nil)
	default:
		// Registrations and progress tokens. An error in their place can crash it.
		p.peer.Reply(id, rpc.Null, nil)
	}
}

// Notification follows OdooLS's state.
func (p *process) Notification(method string, params []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.phase == ended {
		return
	}
	p.status.LastActivity = time.Now()
	switch method {
	case "textDocument/publishDiagnostics":
		p.published(p.layout.unmirror(params))
	case "$/progress":
		p.progressed(params)
	case "$Odoo/loadingStatusUpdate":
		p.loadingChanged(strings.Trim(string(params), `"`))
	case "window/logMessage", "window/showMessage":
		if p.phase < serving {
			p.spoke(method == "window/showMessage", params)
		}
	case "$Odoo/setConfiguration", "$Odoo/diagnostic_config":
		p.status.ConfigurationSeen = p.status.ConfigurationSeen || method == "$Odoo/setConfiguration"
		p.judgedConfig(params)
	case "$Odoo/invalid_python_path":
		p.note("OdooLS found no Python, so imports of libraries are not resolved; set python_bin")
	case "$Odoo/jsLsStatus":
		p.javaScriptChanged(string(params) == "true")
	case "$Odoo/restartNeeded":
		// From here on it answers from its old index.
		p.end(ending{err: Errorf(ShutDown, "OdooLS asked to be restarted"), planned: p.phase == serving && p.served})
	case "Odoo/displayCrashNotification":
		// Only its worker may have died. The params hold source text, and are dropped.
		p.end(ending{err: Errorf(Crashed, "OdooLS crashed")})
	}
}

func (p *process) loadingChanged(status string) {
	switch {
	case status == "start" && p.phase < indexing:
		p.phase = indexing
		p.setState(Indexing)
	case status == "stop" && p.phase < serving && !p.built && p.loggedErr != "":
		p.end(ending{err: Errorf(StartFailed, "OdooLS did not index Odoo: %s", p.loggedErr), fatal: true})
	case status == "stop" && p.phase < serving:
		slog.Info("OdooLS is ready", "after", time.Since(p.started).Round(time.Millisecond))
		p.phase, p.status.Progress = serving, ""
		p.setReady()
		p.pump()
	}
}

func (p *process) setReady() {
	if p.status.JavaScript == JavaScriptUnavailable || p.options.withoutWorkspace != "" {
		p.setState(Degraded)
	} else {
		p.setState(Ready)
	}
}

func (p *process) javaScriptChanged(ready bool) {
	switch {
	case ready:
		p.status.JavaScript = JavaScriptReady
	case p.status.JavaScript != JavaScriptDisabled:
		p.status.JavaScript = JavaScriptUnavailable
	}
	if p.phase == serving {
		p.setReady()
	}
}

func (p *process) progressed(params []byte) {
	var progress struct {
		Token jsontext.Value `json:"token"`
		Value struct {
			Kind    string `json:"kind"`
			Message string `json:"message"`
		} `json:"value"`
	}
	if json.Unmarshal(params, &progress) != nil {
		return
	}
	switch progress.Value.Kind {
	case "begin":
		p.progress[string(progress.Token)] = true
	case "end":
		delete(p.progress, string(progress.Token))
	}
	if p.phase == indexing && progress.Value.Message != "" {
		p.status.Progress = progress.Value.Message
		p.announce()
	}
}

// spoke reads the only signs that OdooLS gives of a start that went wrong.
func (p *process) spoke(shown bool, params []byte) {
	var said struct {
		Type    int    `json:"type"`
		Message string `json:"message"`
	}
	if json.Unmarshal(params, &said) != nil {
		return
	}
	message := strings.Join(strings.Fields(said.Message), " ")
	switch {
	case said.Type == errorMessage && shown && p.phase < indexing:
		p.configRefused(message)
	case said.Type == errorMessage:
		p.loggedErr = message
	case strings.HasPrefix(message, "End building modules"):
		p.built = true
	}
}

// configRefused tries once more without workspace folders if our own config is
// in use: then the fault is in an odools.toml that OdooLS found from them.
func (p *process) configRefused(message string) {
	retry := p.launch.ConfigFile == "" && p.options.withoutWorkspace == "" && len(p.layout.folders) > 0
	if retry {
		p.options.withoutWorkspace = "an odools.toml in or above the project cannot be loaded, so only open files are validated: " + message
	}
	p.end(ending{err: Errorf(ConfigInvalid, "%s", message), planned: retry, fatal: !retry})
}

func (p *process) judgedConfig(params []byte) {
	type remark struct {
		Message string `json:"message"`
		Profile string `json:"profile"`
	}
	var judged struct {
		Diagnostics []remark `json:"diagnostics"`
		Messages    []remark `json:"messages"`
	}
	if json.Unmarshal(params, &judged) != nil {
		return
	}
	for _, remark := range append(judged.Diagnostics, judged.Messages...) {
		lower := strings.ToLower(remark.Message)
		switch {
		case remark.Profile != "" && remark.Profile != p.profile:
		case strings.Contains(lower, "tsserver") || strings.Contains(lower, "typescript"):
			p.status.JavaScriptNotes = withNote(p.status.JavaScriptNotes, remark.Message)
		default:
			p.note(remark.Message)
		}
	}
}

func (p *process) note(message string) {
	slog.Warn(message)
	p.status.ConfigNotes = withNote(p.status.ConfigNotes, message)
}
