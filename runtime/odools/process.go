package odools

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"oduit-ls/odoo/support/paths"
	"oduit-ls/runtime/child"
	"oduit-ls/runtime/rpc"
)

const (
	// maxAnswer leaves room for OdooLS's largest known answer, of 45 MB.
	maxAnswer     = 256 << 20
	watchInterval = 250 * time.Millisecond
	// slowStart stretches Limits.Handshake over the steps that run other programs.
	slowStart = 5
)

// runOptions is what one run learns for the next.
type runOptions struct {
	withoutWorkspace string // why OdooLS is shown no workspace folder
	overCeiling      bool   // the last run was ended for its memory
}

type phase int

const (
	launched    phase = iota // until it answers initialize
	greeted                  // until its first request; where 1.2.0 sometimes hangs
	configuring              // until it starts indexing
	indexing
	serving
	ended
)

// process is one run of OdooLS. The Server's lock guards all of it.
type process struct {
	*Server
	launch  *Launch
	options *runOptions
	private string
	layout  *layout
	profile string
	peer    *rpc.Peer

	phase     phase
	started   time.Time
	ending    chan ending
	wantEnd   *Error // a restart that waits until no answer is owed
	progress  map[string]bool
	loggedErr string // its last error while indexing
	built     bool   // it said that it loaded the addons
	served    bool   // it has answered a request

	sent        map[*Request]bool
	documents   map[string]*document
	lastVersion int
	reports     map[string]*fileReports
}

// run starts OdooLS and returns when it has gone.
func (s *Server) run(launch *Launch, options *runOptions) ending {
	private, err := os.MkdirTemp("", "oduit-ls-odools-")
	if err != nil {
		return ending{err: Errorf(StartFailed, "%v", err), fatal: true}
	}
	defer os.RemoveAll(private)
	p := &process{
		Server: s, launch: launch, options: options, private: paths.Real(private), started: time.Now(),
		ending: make(chan ending, 1), progress: map[string]bool{}, sent: map[*Request]bool{},
		documents: map[string]*document{}, reports: map[string]*fileReports{},
	}
	stderr := &child.Tail{}
	running, err := p.start(stderr)
	if err != nil {
		return ending{err: Errorf(StartFailed, "cannot start OdooLS: %v", err), fatal: true}
	}

	var exit error
	var gone sync.WaitGroup
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		exit = running.Wait()
	}()
	gone.Go(func() {
		p.peer.Serve(p, func([]byte) { slog.Warn("OdooLS wrote something that is not a message") })
		s.mu.Lock()
		defer s.mu.Unlock()
		p.end(ending{err: Errorf(Crashed, "OdooLS exited")})
	})
	end := p.await(running.PID())
	if end.err.Code == Crashed {
		// It closed its output; a moment's grace keeps its exit status.
		defer time.AfterFunc(time.Second, running.Kill).Stop()
	} else {
		running.Kill()
	}
	<-exited // first, or its last words would meet a closed pipe
	p.peer.Close()
	gone.Wait()
	if end.err.Code == Crashed {
		end.err.Detail = strings.TrimSpace(fmt.Sprintf("OdooLS exited (%v) %s", cmp.Or[any](exit, "status 0"), gist(stderr.Bytes())))
	}
	p.release(end)
	return end
}

func (p *process) start(stderr *child.Tail) (*child.Process, error) {
	p.layout = planLayout(p.launch, p.private)
	if err := p.layout.link(); err != nil {
		return nil, err
	}
	cmd, profile, err := p.launch.command(p.private, p.layout)
	if err != nil {
		return nil, err
	}
	cmd.Stderr = stderr
	running, toChild, fromChild, err := child.StartPiped(cmd)
	if err != nil {
		return nil, err
	}
	p.profile, p.peer = profile, rpc.NewPeer(fromChild, toChild, maxAnswer)
	slog.Info("OdooLS started", "pid", running.PID(), "binary", p.launch.Binary)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.process = p
	p.status.PID, p.status.LastActivity = running.PID(), time.Now()
	p.status.ConfigurationSeen, p.status.ConfigNotes, p.status.JavaScriptNotes = false, nil, nil
	p.status.JavaScript = JavaScriptDisabled
	if p.launch.TSServer != "" {
		p.status.JavaScript = JavaScriptPending
	}
	if p.options.withoutWorkspace != "" {
		p.note(p.options.withoutWorkspace)
	}
	p.setState(p.status.State)
	p.initialize()
	return running, nil
}

// end asks for this run to end. The first reason counts.
func (p *process) end(reason ending) {
	if p.phase == ended {
		return
	}
	p.phase = ended
	if p.status.Answering() {
		p.status.State = Restarting
	}
	p.ending <- reason
}

// restartWhenIdle is for what is no emergency.
func (p *process) restartWhenIdle(reason string) {
	p.wantEnd = Errorf(ShutDown, "%s", reason)
	p.pump()
}

// release settles the requests that this run never answered.
func (p *process) release(end ending) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.process, p.status.PID, p.status.Progress = nil, 0, ""
	for request := range p.sent {
		if end.planned {
			p.requeue(request)
		} else {
			// Not sent again: it may be what killed OdooLS.
			request.finish(nil, end.err)
		}
	}
}

func (p *process) await(pid int) ending {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	stop := p.stop
	for ticks := 1; ; ticks++ {
		select {
		case end := <-p.ending:
			return end
		case <-stop:
			stop = nil
			p.mu.Lock()
			p.end(ending{err: Errorf(ShutDown, "the backend is stopping")})
			p.mu.Unlock()
		case <-ticker.C:
			resident := int64(0)
			if ticks%4 == 0 {
				resident = child.ResidentBytes(pid)
			}
			p.mu.Lock()
			p.checkPatience()
			p.checkMemory(resident)
			p.mu.Unlock()
		}
	}
}

func (p *process) checkPatience() {
	patience := p.limits.Silence
	switch p.phase {
	case greeted:
		patience = p.limits.Handshake
	case launched, configuring:
		patience = p.limits.Handshake * slowStart
	}
	silent := time.Since(p.status.LastActivity) > patience
	switch {
	case p.phase < serving && time.Since(p.started) > p.limits.Startup:
		p.end(ending{err: Errorf(ReadinessTimeout, "OdooLS was not ready after %v", p.limits.Startup), fatal: true})
	case p.phase < serving && silent:
		p.end(ending{err: Errorf(StartFailed, "OdooLS hung while starting: silent for %v", patience)})
	case len(p.sent) > 0 && silent:
		p.end(ending{err: Errorf(Busy, "OdooLS hung on a request: silent for %v", patience)})
	}
}

func (p *process) checkMemory(resident int64) {
	if p.phase != serving || resident == 0 || p.wantEnd != nil {
		return
	}
	over := resident > p.limits.MemoryCeiling
	usage := fmt.Sprintf("OdooLS holds %d MB, over the ceiling of %d MB", resident>>20, p.limits.MemoryCeiling>>20)
	switch {
	case over && p.options.overCeiling:
		// A fresh one needs this much, so restarting would never end.
		p.status.ConfigNotes = withNote(p.status.ConfigNotes, "OdooLS needs more memory than odools_memory_mb allows even when fresh; raise it")
	case over && len(p.sent) == 0 && len(p.waiting) == 0:
		p.options.overCeiling = true
		p.restartWhenIdle(usage)
	case !over:
		p.options.overCeiling = false
	}
}

// gist is the panic without its backtrace, or else the last lines.
func gist(stderr []byte) string {
	text := stderr[max(0, len(stderr)-300):]
	if at := bytes.Index(stderr, []byte("panicked at")); at >= 0 {
		text, _, _ = bytes.Cut(stderr[at:min(len(stderr), at+300)], []byte("stack backtrace"))
	}
	return strings.Join(strings.Fields(string(text)), " ")
}
