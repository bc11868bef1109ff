package odools

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oduit-ls/runtime/rpc"
)

// maxWaiting bounds the requests that are kept while OdooLS starts or is busy.
const maxWaiting = 1024

// Request is one question. Its paths are real paths.
type Request struct {
	Method string
	// Params gives the params, which must be valid, for the URI by which
	// OdooLS knows Path.
	Path   string
	Params func(uri string) []byte
	// View is the asker's unsaved text; all else is read as it is on disk.
	View View
	// Done is called once, unless the request is cancelled first.
	Done func(result []byte, err error)

	order   int
	id      int64
	settled bool // answered or cancelled
}

// Ask sends a request, after those asked before it, as soon as OdooLS is
// ready. It starts OdooLS if need be.
func (s *Server) Ask(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.activate()
	switch state := s.status.State; {
	case state == Failed:
		request.finish(nil, s.status.Failure)
	case state == Stopping || state == Stopped:
		request.finish(nil, Errorf(ShutDown, "the backend is stopping"))
	case len(s.waiting) >= maxWaiting:
		request.finish(nil, Errorf(Busy, "%d requests are waiting for OdooLS already", maxWaiting))
	default:
		s.lastRequest++
		request.order = s.lastRequest
		s.waiting = append(s.waiting, request)
		s.pump()
	}
}

// Cancel withdraws a request. If it was not answered yet, it never will be.
func (s *Server) Cancel(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.settled {
		return
	}
	request.settled = true
	s.waiting = slices.DeleteFunc(s.waiting, func(other *Request) bool { return other == request })
	if p := s.process; p != nil && p.sent[request] {
		p.peer.Cancel(request.id)
	}
	s.pump()
}

func (r *Request) finish(result []byte, err error) {
	if !r.settled {
		r.settled = true
		r.Done(result, err)
	}
}

func (s *Server) requeue(request *Request) {
	if !request.settled {
		s.waiting = append(s.waiting, request)
		slices.SortFunc(s.waiting, func(a, b *Request) int { return cmp.Compare(a.order, b.order) })
	}
}

func (s *Server) failWaiting(err error) {
	for _, request := range s.waiting {
		request.finish(nil, err)
	}
	s.waiting = nil
}

// pump sends all that can be sent now. OdooLS has one text for each file, so
// that text changes only while nobody is waiting for an answer about it.
func (s *Server) pump() {
	p := s.process
	if p == nil || p.phase != serving {
		return
	}
	if s.sourceReplaced {
		p.wantEnd = Errorf(ShutDown, "a folder of the project was replaced")
	}
	if p.wantEnd == nil && len(s.diskChanges) > 0 && !p.owesAnswer() {
		p.applyDiskChanges()
	}
	if p.wantEnd != nil {
		if !p.owesAnswer() {
			p.end(ending{err: p.wantEnd, planned: true})
		}
		return
	}
	for len(s.waiting) > 0 && len(s.diskChanges) == 0 {
		next := s.waiting[0]
		if !p.shows(next.View) {
			if p.owesAnswer() {
				return
			}
			p.show(next.View)
		}
		s.waiting = s.waiting[1:]
		p.send(next)
	}
	s.settleSoon()
}

func (p *process) owesAnswer() bool {
	for request := range p.sent {
		if !request.settled {
			return true
		}
	}
	return false
}

func (p *process) send(request *Request) {
	method := request.Method
	if method == Declaration && !p.status.Capabilities.Serves(method) {
		method = Definition // before 1.3, which includes the declaration
	}
	if !p.status.Capabilities.Serves(method) {
		request.finish(nil, Errorf(NotSupported, "OdooLS %s does not serve %s", p.status.Version, request.Method))
		return
	}
	if method == References && strings.HasPrefix(p.status.Version, "1.2.") && filepath.Ext(request.Path) == ".py" {
		// It advertises them and then finds none, which would pass for an answer.
		request.finish(nil, Errorf(NotSupported, "OdooLS %s finds no references in Python; 1.3 and later do", p.status.Version))
		return
	}
	if len(p.sent) == 0 {
		p.status.LastActivity = time.Now() // its silence counts from here
	}
	p.sent[request] = true
	request.id = p.peer.Start(method, request.Params(p.layout.uri(request.Path)), func(result []byte, err error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if err == rpc.ErrClosed || p.phase == ended {
			return // release settles it
		}
		delete(p.sent, request)
		p.status.LastActivity, p.served = time.Now(), true
		request.finish(p.layout.unmirror(result), err)
		p.pump()
	})
}
