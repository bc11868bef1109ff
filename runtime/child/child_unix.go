//go:build unix

package child

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

// Start starts cmd in the process group of a small guard, which waits on a
// pipe from us and kills the group when that closes. Unlike Linux's parent
// death signal, this reaches grandchildren and works on macOS.
func Start(cmd *exec.Cmd) (*Process, error) {
	limitWait(cmd)
	// The guard must outlast signals that are sent to the whole group.
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT QUIT TERM; echo; read -r line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	guard.Dir = "/"
	ready, err := guard.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	// The guard is reaped only here, so its id cannot have been reused.
	kill := sync.OnceFunc(func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	})
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		kill()
		return nil, fmt.Errorf("the process guard did not start: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return &Process{cmd: cmd, kill: kill}, nil
}
