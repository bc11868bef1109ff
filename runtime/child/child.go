// Package child starts programs that cannot outlive this process, however it
// ends, and whose own children end with them.
package child

import (
	"os/exec"
	"time"
)

// limitWait keeps a descendant that holds the program's output open from
// holding up Wait, and so its own end.
func limitWait(cmd *exec.Cmd) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = time.Second
	}
}

// Process is a running program and all that it starts.
type Process struct {
	cmd  *exec.Cmd
	kill func()
}

// PID is the program's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Kill ends the program and its descendants. It may be called again.
func (p *Process) Kill() { p.kill() }

// Wait waits for the program to end, then ends what it left behind.
func (p *Process) Wait() error {
	defer p.kill()
	return p.cmd.Wait()
}
