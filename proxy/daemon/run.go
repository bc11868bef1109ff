package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/project"
	"oduit-ls/proxy/backend"
	"oduit-ls/runtime/buildinfo"
)

const (
	// IdleVariable sets how long a daemon stays without clients, such as 30s.
	IdleVariable = "ODUIT_LS_IDLE"
	// defaultIdle is long because OdooLS is slow to start again.
	defaultIdle = 15 * time.Minute
	// checkInterval is how often a daemon looks whether it is still wanted.
	checkInterval = 5 * time.Second
	greeting      = "oduit-ls\n"
	maxSocketPath = 103 // on macOS; Linux has four bytes more
)

type daemon struct {
	spec    Spec
	at      address
	backend *backend.Backend
	idle    time.Duration
	served  sync.WaitGroup

	mu        sync.Mutex
	clients   map[net.Conn]bool // nil once no more are taken
	idleSince time.Time
}

// Run is the daemon. It tells report how its start went and closes it, then
// serves until it is idle or ctx ends.
func Run(ctx context.Context, in io.Reader, report io.WriteCloser) error {
	say := func(words string) {
		_, _ = io.WriteString(report, words)
		_ = report.Close()
	}
	d := &daemon{idle: defaultIdle, clients: map[net.Conn]bool{}, idleSince: time.Now()}
	if idle, err := time.ParseDuration(os.Getenv(IdleVariable)); err == nil && idle > 0 {
		d.idle = idle
	}
	loaded, lock, err := d.claim(in)
	if err != nil {
		say(err.Error())
		return err
	} else if lock == nil {
		say(taken)
		return nil
	}
	defer lock.Close()
	listener, err := d.listen()
	if err != nil {
		say(err.Error())
		return err
	}
	slog.Info("daemon started", "pid", os.Getpid(), "version", buildinfo.Version, "project", loaded.Root)
	say(listening)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	space := workspace.Open(loaded, nil, d.spec.Options)
	d.backend = &backend.Backend{Workspace: space, Stop: stop}
	go space.Watch()
	go d.accept(listener)
	reason := d.awaitEnd(ctx)

	_ = os.Remove(d.at.socket()) // safe: only the lock's holder makes or removes it
	_ = listener.Close()
	d.dropClients()
	space.Close()
	d.served.Wait()
	slog.Info("daemon stopped", "reason", reason)
	return nil
}

// claim returns no lock if another daemon holds it. The lock file is never
// removed, or two daemons could each lock a file of that name.
func (d *daemon) claim(in io.Reader) (*project.Project, *flock.Flock, error) {
	if err := json.UnmarshalRead(in, &d.spec); err != nil {
		return nil, nil, errors.New("a daemon is started by its clients, not by hand")
	}
	loaded, err := d.load()
	if err != nil {
		return nil, nil, err
	}
	if d.at, err = addressOf(d.spec.Key); err != nil {
		return nil, nil, err
	}
	// It must not keep the client's folder in use.
	if err := os.Chdir(filepath.Dir(string(d.at))); err != nil {
		return nil, nil, err
	}
	lock := flock.New(d.at.lock())
	if locked, err := lock.TryLock(); err != nil || !locked {
		return nil, nil, err
	}
	return loaded, lock, nil
}

func (d *daemon) load() (*project.Project, error) {
	loaded, err := project.Load(d.spec.Request)
	if err == nil && KeyOf(loaded, d.spec.Options) != d.spec.Key {
		err = errors.New("the configuration or the program has changed")
	}
	return loaded, err
}

// listen binds under a neutral name and then renames. That replaces a dead
// daemon's socket in one step, and keeps the key, which is derived from
// secrets, out of the system's public list of sockets.
func (d *daemon) listen() (net.Listener, error) {
	unnamed := filepath.Join(filepath.Dir(string(d.at)), fmt.Sprintf("%d.binding", os.Getpid()))
	if len(d.at.socket()) > maxSocketPath {
		return nil, fmt.Errorf("the path of %s is too long for a socket", FolderVariable)
	}
	_ = os.Remove(unnamed)
	listener, err := net.Listen("unix", unnamed)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chmod(unnamed, 0o600), os.Rename(unnamed, d.at.socket())); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func (d *daemon) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			slog.Warn("cannot accept a client", "error", err)
			time.Sleep(10 * retryInterval) // most likely out of descriptors
			continue
		}
		d.admit(conn)
	}
}

func (d *daemon) admit(conn net.Conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.clients == nil {
		_ = conn.Close()
		return
	}
	d.clients[conn] = true
	d.served.Go(func() {
		_, _ = io.WriteString(conn, greeting)
		d.backend.Serve(conn)
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.clients, conn)
		d.idleSince = time.Now()
	})
}

func (d *daemon) awaitEnd(ctx context.Context) (reason string) {
	ticker := time.NewTicker(min(checkInterval, d.idle/4))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return "asked to"
		case <-ticker.C:
		}
		if _, err := os.Lstat(d.at.socket()); err != nil {
			return "its socket was removed" // its clients will start another
		}
		if reason := d.closeIfUnwanted(); reason != "" {
			return reason
		}
	}
}

func (d *daemon) closeIfUnwanted() (reason string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.clients) > 0 {
		return ""
	} else if d.backend.Workspace.Jobs().Running() > 0 {
		d.idleSince = time.Now()
		return ""
	}
	if time.Since(d.idleSince) >= d.idle {
		reason = "idle"
	} else if _, err := d.load(); err != nil {
		reason = "no client can come any more: " + err.Error()
	}
	if reason != "" {
		d.clients = nil
	}
	return reason
}

func (d *daemon) dropClients() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for conn := range d.clients {
		// Ends its reading, after which it sends what it owes and hangs up.
		_ = conn.SetReadDeadline(time.Now())
	}
	d.clients = nil
}
