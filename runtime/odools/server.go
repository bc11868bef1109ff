// Package odools runs one OdooLS for many clients. It starts the server on
// first need, restarts it within bounds, shows it each asker's own text, and
// sends it nothing that would kill it. It does not decide what is worth asking.
package odools

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"oduit-ls/runtime/child"
	"oduit-ls/runtime/watch"
)

// retryAfterFailure is how long Failed lasts before a request tries again, in
// case the user has mended the cause.
const retryAfterFailure = 30 * time.Second

// Server supervises OdooLS. Callbacks that it is given run with its lock held:
// they must neither block nor call it.
type Server struct {
	plan   func() (*Launch, error)
	limits Limits

	mu         sync.Mutex
	status     Status
	process    *process // nil between runs
	failedAt   time.Time
	supervised chan struct{} // closed when supervision has ended; nil before it starts
	stop       chan struct{}

	editors        []*Editor
	waiting        []*Request
	diskChanges    map[string]watch.Kind
	sourceReplaced bool // since this run of OdooLS was planned
	settleTimer    *time.Timer
	lastEdit       int
	lastRequest    int
	reported       chan struct{} // closed at the next diagnostics, if anyone waits
}

// NewServer starts nothing. Plan is called before each start.
func NewServer(plan func() (*Launch, error), limits Limits) *Server {
	return &Server{
		plan: plan, limits: limits, stop: make(chan struct{}), diskChanges: map[string]watch.Kind{},
		status: Status{State: Dormant, JavaScript: JavaScriptDisabled},
	}
}

// Status never starts OdooLS.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	if s.process != nil {
		status.OpenDocuments, status.OpenProgress = len(s.process.documents), len(s.process.progress)
	}
	return status
}

// ResidentBytes is the memory that OdooLS holds, or 0.
func (s Status) ResidentBytes() int64 {
	if s.PID == 0 {
		return 0
	}
	return child.ResidentBytes(s.PID)
}

// Activate starts OdooLS unless it runs. The start belongs to no caller.
func (s *Server) Activate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.activate()
}

func (s *Server) activate() {
	retry := s.status.State == Failed && (s.status.Failure.Absent() || time.Since(s.failedAt) > retryAfterFailure)
	if s.status.State != Dormant && !retry {
		return
	}
	s.status.State = Activating
	s.supervised = make(chan struct{})
	go s.supervise(s.supervised)
}

// Stop ends OdooLS for good and fails what is still open.
func (s *Server) Stop() {
	s.mu.Lock()
	if s.status.State != Stopping && s.status.State != Stopped {
		s.setState(Stopping)
		close(s.stop)
	}
	supervised := s.supervised
	s.mu.Unlock()
	if supervised != nil {
		<-supervised
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setState(Stopped)
	s.failWaiting(Errorf(ShutDown, "the backend is stopping"))
}

// ending is why one run of OdooLS ended.
type ending struct {
	err     *Error
	planned bool // we chose to restart it, which is no fault
	fatal   bool // starting it again would end the same way
}

func (s *Server) supervise(done chan<- struct{}) {
	defer close(done)
	var faults []time.Time
	options := runOptions{}
	for {
		end := s.runOnce(&options)
		backoff := time.Duration(0)
		if !end.planned && !end.fatal {
			faults = slices.DeleteFunc(faults, func(at time.Time) bool { return time.Since(at) > s.limits.RestartWindow })
			faults = append(faults, time.Now())
			backoff = s.limits.Backoff << min(len(faults)-1, 6)
			end.fatal = len(faults) > s.limits.Restarts
		}
		if !s.recordEnding(end) {
			return
		}
		select {
		case <-s.stop:
			return
		case <-time.After(backoff):
		}
	}
}

// recordEnding reports whether to start again.
func (s *Server) recordEnding(end ending) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State == Stopping {
		return false
	}
	if !end.err.Absent() {
		slog.Warn("OdooLS ended", "reason", end.err, "restarting", !end.fatal)
	}
	if end.err.Code == Crashed {
		s.status.LastCrash = end.err.Detail
	}
	if end.fatal {
		s.status.Failure, s.failedAt = end.err, time.Now()
		s.setState(Failed)
		s.failWaiting(end.err)
		return false
	}
	s.status.Restarts++
	s.setState(Restarting)
	return true
}

func (s *Server) runOnce(options *runOptions) ending {
	s.mu.Lock()
	clear(s.diskChanges) // a new process reads the disk as it is from here on
	s.sourceReplaced = false
	s.mu.Unlock()
	launch, err := s.plan()
	if named, ok := errors.AsType[*Error](err); ok {
		return ending{err: named, fatal: true}
	} else if err != nil {
		return ending{err: Errorf(ConfigInvalid, "%v", err), fatal: true}
	}
	if err := launch.check(); err != nil {
		return ending{err: err, fatal: true}
	}
	return s.run(launch, options)
}

func (s *Server) setState(state State) {
	if s.status.State == Stopping && state != Stopped {
		return
	}
	s.status.State = state
	if state != Failed {
		s.status.Failure = nil
	}
	s.announce()
}

func (s *Server) announce() {
	for _, editor := range s.editors {
		editor.listener.StatusChanged(s.status)
	}
}

// Restarts reports whether OdooLS is started again after a fault.
func (s *Server) Restarts() bool { return s.limits.Restarts > 0 }
