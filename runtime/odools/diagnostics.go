package odools

import (
	"hash/maphash"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/uri"
)

// maxReportsPerFile is enough for the disk and the editors that share a file.
const maxReportsPerFile = 6

var (
	noDiagnostics = []byte("[]")
	textSeed      = maphash.MakeSeed()
)

// textID stands for a text. Zero is the disk's text where we have not read it.
type textID uint64

func idOf(content string) textID { return textID(maphash.String(textSeed, content)) }

// Report is what OdooLS said of one text of a file.
type Report struct {
	Diagnostics []byte // a JSON array
	Version     int    // of the text as we sent it; 0 if OdooLS read the file itself
	// Complete is false while only the syntax has been checked: OdooLS reports
	// on each text twice, before and after validating it.
	Complete bool

	text textID
}

// fileReports is the cache for one file. OdooLS says nothing when it is shown
// a text again, so late editors and agents are served from here.
type fileReports struct {
	reports []Report // oldest first
	disk    textID
	sent    textID // the last text that we sent,
	version int    // the version from which on reports are about it,
	heard   bool   // and whether one has come
}

func (p *process) reportsOf(path string) *fileReports {
	if p.reports[path] == nil {
		p.reports[path] = &fileReports{}
	}
	return p.reports[path]
}

func (f *fileReports) find(text textID) *Report {
	if i := slices.IndexFunc(f.reports, func(r Report) bool { return r.text == text }); i >= 0 {
		return &f.reports[i]
	}
	return nil
}

func (p *process) expectReport(path string, open *document, version int) {
	file := p.reportsOf(path)
	if unread := file.find(0); unread != nil && file.disk == 0 {
		unread.text = idOf(open.disk)
	}
	// The same text sent again gets no reports of its own, so those that are on their way still count.
	if known := file.find(file.sent); idOf(open.text) != file.sent || known != nil && known.Complete {
		file.sent, file.version, file.heard = idOf(open.text), version, false
	}
	file.disk = idOf(open.disk)
	for _, editor := range p.editors {
		if editor.editedAt[path] > 0 && !editor.troubled[path] {
			p.tell(editor, path) // it may have waited for the disk's text to be known
		}
	}
}

func (p *process) diskTextChanged(path, content string) { p.reportsOf(path).disk = idOf(content) }

func (p *process) forget(path string) {
	delete(p.reports, path)
	for _, editor := range p.editors {
		if editor.troubled[path] {
			delete(editor.troubled, path)
			editor.listener.Diagnosed(path, nil, noDiagnostics)
		}
	}
}

func (p *process) published(params []byte) {
	var published struct {
		URI         uri.URI        `json:"uri"`
		Version     int            `json:"version"`
		Diagnostics jsontext.Value `json:"diagnostics"`
	}
	if json.Unmarshal(params, &published) != nil || !published.URI.IsFile() || published.Diagnostics.Kind() != '[' {
		return
	}
	path := published.URI.FsPath()
	file := p.reportsOf(path)
	report := Report{Diagnostics: published.Diagnostics, text: file.disk, Complete: true}
	switch {
	case published.Version > 0 && published.Version < file.version:
		return // about a text that has been replaced
	case published.Version > 0:
		report.text, report.Version, report.Complete = file.sent, published.Version, file.heard
		file.heard = true
	case file.version > 0 && !file.heard:
		return // from before OdooLS got the last text
	}
	if known := file.find(report.text); known != nil && known.Complete && !report.Complete {
		return // a text that has come back: what was known of it must not flicker
	}
	file.reports = slices.DeleteFunc(file.reports, func(r Report) bool { return r.text == report.text })
	if len(file.reports) >= maxReportsPerFile {
		oldest := slices.IndexFunc(file.reports, func(r Report) bool { return r.text != file.disk })
		file.reports = slices.Delete(file.reports, oldest, oldest+1)
	}
	file.reports = append(file.reports, report)
	for _, editor := range p.editors {
		p.tell(editor, path)
	}
	if p.reported != nil {
		close(p.reported)
		p.reported = nil
	}
}

// tell gives an editor what is known of its own text of a file, if anything.
func (p *process) tell(editor *Editor, path string) {
	file := p.reportsOf(path)
	buffer, open := editor.view[path]
	var report *Report
	switch {
	case open:
		report = file.find(idOf(buffer.Text))
	case p.layout.owns(path):
		report = file.find(file.disk)
	}
	if report == nil && open {
		return // what it shows stays until OdooLS has seen the edit
	}
	diagnostics := noDiagnostics
	if report != nil {
		diagnostics = report.Diagnostics
	}
	troubled := len(diagnostics) > len(noDiagnostics)
	switch {
	case open:
		editor.listener.Diagnosed(path, &buffer, diagnostics)
	case troubled || editor.troubled[path]:
		editor.listener.Diagnosed(path, nil, diagnostics)
	}
	if troubled {
		editor.troubled[path] = true
	} else {
		delete(editor.troubled, path)
	}
}

// Reported returns what OdooLS last said of a file with this content, or nil,
// and a channel that closes when it next reports on any file.
func (s *Server) Reported(path, content string) (*Report, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reported == nil {
		s.reported = make(chan struct{})
	}
	if s.process != nil {
		if report := s.process.reportsOf(path).find(idOf(content)); report != nil {
			return new(*report), s.reported
		}
	}
	return nil, s.reported
}
