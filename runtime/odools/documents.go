package odools

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"oduit-ls/odoo/text"
	"oduit-ls/runtime/rpc"
	"oduit-ls/runtime/watch"
)

// MaxReplayed is the most files that are sent one by one after a change on
// disk. OdooLS rebuilds after each, so past this a restart is quicker.
const MaxReplayed = 150

var languages = map[string]string{
	".py": "python", ".pyi": "python", ".xml": "xml", ".csv": "csv", ".js": "javascript", ".ts": "typescript",
}

// Reads reports whether OdooLS has any use for a file.
func Reads(path string) bool { return languages[filepath.Ext(path)] != "" }

// document is a file that OdooLS has open.
type document struct {
	text string // what OdooLS holds
	disk string
}

func readDocument(path string) (*document, error) {
	content, err := text.ReadFile(path)
	return &document{disk: string(content)}, err
}

// DiskChanged tells OdooLS of files that changed, before any later request.
func (s *Server) DiskChanged(changes map[string]watch.Kind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.status.Starting() && !s.status.Answering() {
		return
	}
	for path, kind := range changes {
		if earlier, pending := s.diskChanges[path]; pending && kind == watch.Changed {
			kind = earlier
		}
		if Reads(path) {
			s.diskChanges[path] = kind
		}
	}
	s.pump()
}

// AddonsChanged restarts OdooLS if it must be shown other folders now.
func (s *Server) AddonsChanged(launch func() *Launch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.process; p != nil && !p.layout.equal(planLayout(launch(), p.private)) {
		p.restartWhenIdle("the addon folders have changed")
	}
}

// SourceReplaced has OdooLS start afresh before it gets another request.
func (s *Server) SourceReplaced() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sourceReplaced = true
	s.failedAt = time.Time{} // the cause of a failure may be gone, so the next request tries again
	s.pump()
}

// applyDiskChanges sends a changed file as an open and a close. A watched-file
// event would be simpler, but OdooLS drops those for any path with ".git" in
// it, and goes stale for good at the eleventh between two rebuilds.
func (p *process) applyDiskChanges() {
	if len(p.diskChanges) > MaxReplayed {
		p.wantEnd = Errorf(ShutDown, "%d files changed at once", len(p.diskChanges))
		return
	}
	defer clear(p.diskChanges)
	byKind := map[watch.Kind][]string{}
	for _, path := range slices.Sorted(maps.Keys(p.diskChanges)) {
		kind := p.diskChanges[path]
		byKind[kind] = append(byKind[kind], path)
	}
	for _, path := range byKind[watch.Deleted] {
		p.close(path)
		p.forget(path)
	}
	p.notifyFiles("workspace/didDeleteFiles", byKind[watch.Deleted])
	if len(byKind[watch.Created]) > 0 {
		if err := p.layout.link(); err != nil {
			p.wantEnd = Errorf(ShutDown, "cannot mirror a new file: %v", err)
		}
	}
	p.notifyFiles("workspace/didCreateFiles", byKind[watch.Created])
	for _, path := range slices.Concat(byKind[watch.Created], byKind[watch.Changed]) {
		current, err := readDocument(path)
		p.diskTextChanged(path, current.disk)
		if open := p.documents[path]; open != nil {
			open.disk = current.disk
		} else if err == nil {
			p.open(path, current, current.disk)
			p.close(path)
		}
	}
}

// shows reports whether OdooLS holds view's text, and the disk's for the rest.
func (p *process) shows(view View) bool {
	for path, open := range p.documents {
		if _, viewed := view[path]; !viewed && open.text != open.disk {
			return false
		}
	}
	for path, buffer := range view {
		if open := p.documents[path]; Reads(path) && (open == nil || open.text != buffer.Text) {
			return false
		}
	}
	return true
}

// show makes shows(view) true, and closes what no editor has open any more.
func (p *process) show(view View) {
	for path, open := range p.documents {
		if _, viewed := view[path]; viewed {
			continue
		}
		// Also before a close, after which OdooLS keeps the last text it was sent.
		p.change(path, open.disk)
		if !slices.ContainsFunc(p.editors, func(e *Editor) bool { return e.editedAt[path] > 0 }) {
			p.close(path)
		}
	}
	for path, buffer := range view {
		if p.documents[path] != nil {
			p.change(path, buffer.Text)
		} else if Reads(path) {
			opened, _ := readDocument(path) // a file that was never saved is empty on disk
			p.open(path, opened, buffer.Text)
		}
	}
}

type textDocument struct {
	URI        string  `json:"uri"`
	LanguageID string  `json:"languageId,omitzero"`
	Version    int     `json:"version,omitzero"`
	Text       *string `json:"text,omitzero"`
}

type documentParams struct {
	TextDocument   textDocument `json:"textDocument"`
	ContentChanges []wholeText  `json:"contentChanges,omitzero"`
}

type wholeText struct {
	Text string `json:"text"`
}

func (p *process) open(path string, opened *document, content string) {
	p.documents[path] = opened
	p.peer.Notify("textDocument/didOpen", rpc.Encode(documentParams{TextDocument: textDocument{
		URI: p.layout.uri(path), LanguageID: languages[filepath.Ext(path)], Version: p.nextVersion(path, content), Text: &content,
	}}))
}

func (p *process) change(path, content string) {
	if open := p.documents[path]; open.text == content {
		open.text = content // the same string from now on, which compares at once
		return
	}
	p.peer.Notify("textDocument/didChange", rpc.Encode(documentParams{
		TextDocument:   textDocument{URI: p.layout.uri(path), Version: p.nextVersion(path, content)},
		ContentChanges: []wholeText{{content}},
	}))
}

func (p *process) close(path string) {
	if p.documents[path] != nil {
		delete(p.documents, path)
		p.peer.Notify("textDocument/didClose", rpc.Encode(documentParams{TextDocument: textDocument{URI: p.layout.uri(path)}}))
	}
}

// nextVersion numbers a text ourselves: OdooLS ignores a version that is not
// higher than the last, whichever editor that came from.
func (p *process) nextVersion(path, content string) int {
	open := p.documents[path]
	open.text = content
	p.lastVersion++
	p.expectReport(path, open, p.lastVersion)
	return p.lastVersion
}

func (p *process) notifyFiles(method string, files []string) {
	var params struct {
		Files []textDocument `json:"files"`
	}
	for _, path := range files {
		params.Files = append(params.Files, textDocument{URI: p.layout.uri(path)})
	}
	if len(files) > 0 {
		p.peer.Notify(method, rpc.Encode(params))
	}
}
