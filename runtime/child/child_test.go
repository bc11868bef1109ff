//go:build unix

package child

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// family is a child and a grandchild, which hold stdout open until they die.
// The sleep outlasts patience, yet ends by itself if a test fails.
const (
	family   = "sleep 60 & echo ready; wait"
	patience = 30 * time.Second
)

// TestMain doubles as the parent process that gets killed.
func TestMain(m *testing.M) {
	if script := os.Getenv("CHILD_TEST_SCRIPT"); script != "" {
		cmd := exec.Command("/bin/sh", "-c", script)
		cmd.Stdout = os.Stdout
		if process, err := Start(cmd); err == nil {
			_ = process.Wait()
		}
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns once the family is up, with a check that all of it has died.
// The pipe's end says so even where nobody reaps orphans.
func run(t *testing.T, cmd *exec.Cmd, start func() error) (expectDead func()) {
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { _ = r.Close() })
	cmd.Stdout = w
	must(t, start())
	must(t, w.Close())
	must(t, r.SetReadDeadline(time.Now().Add(patience)))
	_, err = bufio.NewReader(r).ReadString('\n')
	must(t, err)
	return func() {
		if _, err := io.ReadAll(r); err != nil {
			t.Fatalf("a descendant lives on: %v", err)
		}
	}
}

func TestFamilyDiesWithItsParent(t *testing.T) {
	for name, script := range map[string]string{
		"plain":                      family,
		"after signalling its group": "trap '' TERM; kill -s TERM 0; " + family,
	} {
		t.Run(name, func(t *testing.T) {
			parent := exec.Command(os.Args[0])
			parent.Env = append(os.Environ(), "CHILD_TEST_SCRIPT="+script)
			expectDead := run(t, parent, parent.Start)
			must(t, parent.Process.Kill())
			_ = parent.Wait()
			expectDead()
		})
	}
}

func TestKill(t *testing.T) {
	var process *Process
	cmd := exec.Command("/bin/sh", "-c", family)
	expectDead := run(t, cmd, func() (err error) { process, err = Start(cmd); return err })
	if ResidentBytes(process.PID()) <= 0 {
		t.Error("a running process holds no memory")
	}
	process.Kill()
	expectDead()
	process.Kill()
	if process.Wait() == nil {
		t.Error("a killed process succeeded")
	}
}

func TestWaitEndsWhatIsLeftBehind(t *testing.T) {
	var process *Process
	cmd := exec.Command("/bin/sh", "-c", "sleep 60 & echo ready")
	cmd.Stderr = io.Discard // copied through a pipe, which the grandchild holds too
	expectDead := run(t, cmd, func() (err error) { process, err = Start(cmd); return err })
	defer process.Kill()
	go func() { _ = process.Wait() }()
	expectDead()
}

func TestStartReportsAMissingProgram(t *testing.T) {
	if _, err := Start(exec.Command(t.TempDir() + "/missing")); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}
