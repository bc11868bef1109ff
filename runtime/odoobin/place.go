package odoobin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// keptLogs is for each project.
const keptLogs = 50

func folder(parts ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(append([]string{cache, "oduit-ls", "runs"}, parts...)...)
	return path, os.MkdirAll(path, 0o700)
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:8])
}

// Note is the path of a file that outlasts a run on this database of this project.
func (t Target) Note(name string) (string, error) {
	dir, err := folder(digest(t.Project.Root))
	return filepath.Join(dir, digest(t.Database.Name)+"-"+name), err
}

// NewLog makes a private file, and removes the project's oldest.
func (t Target) NewLog() (*os.File, error) {
	dir, err := folder(digest(t.Project.Root), "logs")
	if err != nil {
		return nil, err
	}
	logs, _ := os.ReadDir(dir)
	for _, old := range logs[:max(0, len(logs)-keptLogs+1)] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
	return os.CreateTemp(dir, time.Now().UTC().Format("20060102-150405.000")+"-*.log")
}

// NewSaveFile makes a private file for values that an update would lose. It is not in the cache
// folder, which users empty, and nothing removes it.
func (t Target) NewSaveFile() (*os.File, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		state = filepath.Join(home, ".local", "state")
	}
	dir := filepath.Join(state, "oduit-ls", "saved")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, time.Now().Format("20060102-150405")+"-*.sql")
}

// Queue returns when no other run of this user's has the database, in any
// process. It calls waiting if that takes time.
func (t Target) Queue(ctx context.Context, waiting func()) (leave func(), err error) {
	dir, err := folder("queues")
	if err != nil {
		return nil, err
	}
	// By name alone: one server goes by many addresses.
	lock := flock.New(filepath.Join(dir, digest(t.Database.Name)))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err
}
