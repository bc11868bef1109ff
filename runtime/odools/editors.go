package odools

import (
	"maps"
	"slices"
	"time"
)

// settleDelay is how long OdooLS must be idle before it is shown the editors'
// latest text again, so that their diagnostics follow. It also gathers keystrokes.
const settleDelay = 50 * time.Millisecond

// validationTurn is how long one editor's text is kept in OdooLS for its
// diagnostics while another's waits. OdooLS validates after a quiet second.
const validationTurn = 3 * time.Second

// View is one client's open files, by real path. It is never modified.
type View map[string]Buffer

// Buffer is the text of an open file.
type Buffer struct {
	Text    string
	Version int // the editor's own
}

// Listener hears what concerns one editor.
type Listener interface {
	StatusChanged(Status)
	// Diagnosed gives a file's diagnostics, as a JSON array, for the text that
	// this editor has: its buffer if it has one, else the disk's.
	Diagnosed(path string, buffer *Buffer, diagnostics []byte)
}

// Editor is a client that has files open and wants diagnostics.
type Editor struct {
	server   *Server
	listener Listener
	view     View
	editedAt map[string]int
	turnFrom map[string]time.Time // when its present text first had its turn
	troubled map[string]bool      // the files for which it is showing diagnostics
}

// Attach adds an editor and tells it what it has missed.
func (s *Server) Attach(listener Listener) *Editor {
	s.mu.Lock()
	defer s.mu.Unlock()
	editor := &Editor{server: s, listener: listener, editedAt: map[string]int{}, turnFrom: map[string]time.Time{}, troubled: map[string]bool{}}
	s.editors = append(s.editors, editor)
	listener.StatusChanged(s.status)
	if p := s.process; p != nil {
		for _, path := range slices.Sorted(maps.Keys(p.reports)) {
			p.tell(editor, path)
		}
	}
	return editor
}

// Update gives the editor's view after it opened, changed or closed path.
func (e *Editor) Update(view View, path string) {
	s := e.server
	s.mu.Lock()
	defer s.mu.Unlock()
	e.view = view
	delete(e.turnFrom, path)
	if _, open := view[path]; open {
		s.lastEdit++
		e.editedAt[path] = s.lastEdit
	} else {
		delete(e.editedAt, path)
	}
	if p := s.process; p != nil {
		p.tell(e, path)
	}
	s.settleSoon()
}

// Detach removes the editor, with its unsaved text.
func (e *Editor) Detach() {
	s := e.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.editors = slices.DeleteFunc(s.editors, func(other *Editor) bool { return other == e })
	s.settleSoon()
}

// restingView is what OdooLS holds while nobody asks: each open file as it was
// most recently edited, once the other editors' texts have had their diagnostics.
func (p *process) restingView() (view View, final bool) {
	holders := map[string][]*Editor{}
	for _, editor := range p.editors {
		for path := range editor.view {
			holders[path] = append(holders[path], editor)
		}
	}
	view, final = View{}, true
	for path, editors := range holders {
		slices.SortFunc(editors, func(a, b *Editor) int { return b.editedAt[path] - a.editedAt[path] })
		chosen := editors[0]
		if i := slices.IndexFunc(editors, func(e *Editor) bool { return len(editors) > 1 && p.awaitsReport(e, path) }); i >= 0 {
			if chosen, final = editors[i], false; chosen.turnFrom[path].IsZero() {
				chosen.turnFrom[path] = time.Now()
			}
		}
		view[path] = chosen.view[path]
	}
	return view, final
}

func (p *process) awaitsReport(editor *Editor, path string) bool {
	if from := editor.turnFrom[path]; !Reads(path) || !from.IsZero() && time.Since(from) > validationTurn {
		return false
	}
	report := p.reportsOf(path).find(idOf(editor.view[path].Text))
	return report == nil || !report.Complete
}

func (s *Server) settleSoon() {
	if s.settleTimer != nil || s.process == nil || s.process.phase != serving {
		return
	}
	s.settleTimer = time.AfterFunc(settleDelay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.settleTimer = nil
		// If it is not idle, the answer that it owes will lead here again.
		if p := s.process; p != nil && p.phase == serving && !p.owesAnswer() && len(s.waiting) == 0 {
			view, final := p.restingView()
			if p.show(view); !final {
				s.settleSoon()
			}
		}
	})
}
