package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"oduit-ls/proxy/backend"
	"oduit-ls/runtime/rpc"
)

// Running is a daemon that answered.
type Running struct {
	backend.Status
	Socket string `json:"socket"`
	Log    string `json:"log"`

	at address
}

// List returns the daemons of the project at root, whatever their
// configuration, or all of the user's if root is empty. It starts none.
func List(ctx context.Context, root string) ([]Running, error) {
	sockets, err := filesOf(root, ".sock")
	var running []Running
	for _, socket := range sockets {
		at := address(strings.TrimSuffix(socket, ".sock"))
		daemon := Running{Socket: socket, Log: at.log(), at: at}
		if status, err := ask(ctx, at, backend.StatusMethod); err == nil && json.Unmarshal(status, &daemon.Status) == nil {
			running = append(running, daemon)
		}
	}
	return running, err
}

// Stop returns when the daemon and its OdooLS have gone.
func (r Running) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	// It may hang up before it answers; the lock tells the truth.
	_, _ = ask(ctx, r.at, backend.StopMethod)
	lock := flock.New(r.at.lock())
	defer lock.Close()
	for ctx.Err() == nil {
		if free, _ := lock.TryLock(); free {
			return nil
		}
		// An editor that is still attached starts another at once.
		var successor backend.Status
		if status, err := ask(ctx, r.at, backend.StatusMethod); err == nil && json.Unmarshal(status, &successor) == nil && successor.PID != r.PID {
			return nil
		}
		time.Sleep(retryInterval)
	}
	return fmt.Errorf("daemon %d has not stopped", r.PID)
}

// LatestLog returns the log last written by a daemon of the project at root.
func LatestLog(root string) ([]byte, error) {
	logs, err := filesOf(root, ".log")
	if err != nil {
		return nil, err
	} else if len(logs) == 0 {
		return nil, errors.New("no daemon has run for this project")
	}
	written := func(path string) (at time.Time) {
		if info, err := os.Stat(path); err == nil {
			at = info.ModTime()
		}
		return at
	}
	return os.ReadFile(slices.MaxFunc(logs, func(a, b string) int { return written(a).Compare(written(b)) }))
}

func filesOf(root, extension string) ([]string, error) {
	folder, err := privateFolder()
	if err != nil {
		return nil, err
	}
	prefix := ""
	if root != "" {
		prefix = projectPrefix(root)
	}
	entries, err := os.ReadDir(folder)
	var files []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && filepath.Ext(entry.Name()) == extension {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files, err
}

func ask(ctx context.Context, at address, method string) ([]byte, error) {
	conn, err := connect(at)
	if err != nil {
		return nil, err
	}
	peer := rpc.NewPeer(conn, conn, rpc.MaxFrame)
	defer peer.Close()
	go peer.Serve(rpc.Deaf{Peer: peer}, func([]byte) {})
	peer.Notify(backend.HelloMethod, rpc.Encode(backend.Hello{}))
	ctx, cancel := context.WithTimeout(ctx, greetingPatience)
	defer cancel()
	return peer.Call(ctx, method, nil)
}
