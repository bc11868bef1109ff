package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	diskVersion     = -100
	mostChangedDisk = 10 // one more, and OdooLS gives up until it is restarted
)

type change struct {
	Range *lspRange
	Text  string
}

type syncParams struct {
	TextDocument struct {
		URI, Text string
		Version   int32
	}
	ContentChanges []change
	Changes        []struct {
		URI  string
		Type int
	}
	Files []struct{ URI, OldURI, NewURI string }
}

// synchronize handles a notification. Unknown ones are ignored.
func (s *server) synchronize(m message) {
	switch m.Method {
	case "textDocument/didOpen":
		doc := decode[syncParams](s, m, "textDocument.uri", "textDocument.languageId", "textDocument.version", "textDocument.text").TextDocument
		s.edit(pathOf(doc.URI), doc.Version, []change{{Text: doc.Text}})
	case "textDocument/didChange":
		params := decode[syncParams](s, m, "textDocument.uri", "textDocument.version", "contentChanges.text")
		s.edit(pathOf(params.TextDocument.URI), params.TextDocument.Version, params.ContentChanges)
	case "textDocument/didClose":
		if doc := s.index.documents[pathOf(decode[syncParams](s, m, "textDocument.uri").TextDocument.URI)]; doc != nil {
			doc.open, doc.version = false, nil // the buffer's text stays
		}
	case "textDocument/didSave":
		decode[syncParams](s, m, "textDocument.uri")
	case "workspace/didChangeConfiguration":
		decode[object](s, m)
	case "workspace/didChangeWorkspaceFolders":
		decode[object](s, m, "event.added.uri", "event.removed.uri")
	case "workspace/didChangeWatchedFiles":
		for _, event := range decode[syncParams](s, m, "changes.uri", "changes.type").Changes {
			if !strings.Contains(event.URI, ".git") {
				s.fileEvent(pathOf(event.URI), event.Type)
			}
		}
	case "workspace/didCreateFiles", "workspace/didDeleteFiles", "workspace/didRenameFiles":
		for _, file := range decode[syncParams](s, m, "files").Files {
			if m.Method == "workspace/didCreateFiles" {
				s.fileEvent(pathOf(file.URI), created)
			} else {
				s.fileEvent(pathOf(file.URI+file.OldURI), deleted)
				s.fileEvent(pathOf(file.NewURI), created)
			}
		}
	}
}

func (s *server) edit(path string, version int32, changes []change) {
	if !isSource(path) {
		return
	}
	doc := s.index.documents[path]
	if doc == nil {
		if len(changes) != 1 || changes[0].Range != nil {
			s.crash("a ranged change to %s, whose text is unknown", path)
		}
		doc = s.index.add(path, "")
	}
	doc.open = true
	if doc.version != nil && version <= *doc.version {
		return
	}
	doc.version = &version
	text := doc.text
	for _, c := range changes {
		if c.Range == nil {
			text = c.Text
			continue
		}
		start, _ := s.encoding.offset(text, c.Range.Start)
		end, _ := s.encoding.offset(text, c.Range.End)
		if start > end {
			s.crash("a reversed range in %s", path)
		}
		text = text[:start] + c.Text + text[end:]
	}
	if text == doc.text {
		return
	}
	doc.text = text
	s.publish(doc, false)
	if s.indexed && s.changed <= mostChangedDisk {
		doc.stale = true
		s.rebuild()
	}
}

const (
	created = iota + 1
	modified
	deleted
)

func (s *server) fileEvent(path string, kind int) {
	if kind < created || kind > deleted {
		s.crash("unknown kind of file event %d", kind)
	}
	if !s.ready || path == "" || s.changed > mostChangedDisk {
		return
	}
	switch kind {
	case created:
		for _, doc := range s.index.discover(path) {
			s.publish(doc, true)
		}
	case deleted:
		for _, doc := range s.index.remove(path) {
			s.notify("textDocument/publishDiagnostics", object{"uri": uriOf(doc.path), "diagnostics": []object{}})
		}
	case modified:
		s.reload(path)
	}
}

func (s *server) reload(path string) {
	doc := s.index.documents[path]
	content, err := os.ReadFile(path)
	if doc == nil || doc.open || err != nil || doc.text == string(content) {
		return
	}
	doc.text, doc.stale, doc.version = string(content), true, new(int32(diskVersion))
	s.publish(doc, false)
	if s.changed++; s.changed > mostChangedDisk {
		s.notify("$Odoo/restartNeeded", nil)
	}
}

// rebuild brings the declarations of changed files up to date, and validates them.
func (s *server) rebuild() {
	if s.changed > mostChangedDisk {
		return
	}
	s.changed = 0
	for _, doc := range s.index.documents {
		if doc.stale {
			s.progress(func() {
				doc.scan()
				s.publish(doc, true)
			})
		}
	}
}

// publish sends syntax errors and, once the file is validated, unresolved imports.
func (s *server) publish(doc *document, validated bool) {
	diagnostics := []object{}
	report := func(code string, severity int, where span, text string) {
		diagnostics = append(diagnostics, object{"code": code, "severity": severity, "source": "Odoo", "message": text, "range": s.encoding.rangeOf(doc.text, where)})
	}
	if filepath.Ext(doc.path) == ".py" && s.inWorkspace(doc.path) {
		if where, broken := syntaxError(doc.text); broken {
			report("OLS01000", 1, where, "Invalid syntax")
		} else if validated {
			for _, where := range s.index.unresolvedImports(doc) {
				report("OLS02001", 2, where, doc.text[where.start:where.end]+" not found")
			}
		}
	}
	params := object{"uri": uriOf(doc.path), "diagnostics": diagnostics}
	if doc.version != nil {
		params["version"] = *doc.version
	}
	s.notify("textDocument/publishDiagnostics", params)
}

func (s *server) inWorkspace(path string) bool {
	return slices.ContainsFunc(s.folders, func(f folder) bool { return within(path, pathOf(f.URI)) })
}
