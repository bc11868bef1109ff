package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"time"

	"oduit-ls/runtime/buildinfo"
	"oduit-ls/runtime/rpc"
)

// RunArguments make this program a daemon, which reads its Spec from stdin.
var RunArguments = []string{"daemon", "run"}

const (
	startPatience = 10 * time.Second
	// greetingPatience is how long a running daemon may take to accept us.
	greetingPatience = 3 * time.Second
	retryInterval    = 10 * time.Millisecond
	maxLogSize       = 1 << 20
)

// What a starting daemon tells the client that started it.
const (
	listening = "listening"
	taken     = "taken" // by another, which is starting or stopping
)

// Dial connects to the daemon, after starting it if need be. Any number of
// clients may do so at once: the daemons' lock leaves one.
func Dial(spec Spec) (net.Conn, error) {
	at, err := addressOf(spec.Key)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(startPatience); ; {
		conn, err := connect(at)
		if err == nil {
			return conn, nil
		} else if errors.Is(err, os.ErrDeadlineExceeded) || time.Now().After(deadline) {
			return nil, fmt.Errorf("the daemon does not answer: %w", err)
		}
		said, err := start(at, spec)
		switch {
		case err != nil:
			return nil, err
		case said == taken:
			time.Sleep(retryInterval)
		case said != listening:
			return nil, fmt.Errorf("the daemon did not start: %s (see %s)", said, at.log())
		}
	}
}

// connect returns once the daemon has counted us in, so that it cannot be
// leaving for idleness with our first request unread.
func connect(at address) (net.Conn, error) {
	conn, err := net.Dial("unix", at.socket())
	if err != nil {
		return nil, err
	}
	_ = conn.SetReadDeadline(time.Now().Add(greetingPatience))
	got := make([]byte, len(greeting))
	if _, err = io.ReadFull(conn, got); err == nil && string(got) != greeting {
		err = errors.New("something else listens on the daemon's socket")
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, conn.SetReadDeadline(time.Time{})
}

func start(at address, spec Spec) (said string, err error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(at.log()); err == nil && info.Size() > maxLogSize {
		_ = os.Truncate(at.log(), 0)
	}
	log, err := os.OpenFile(at.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer log.Close()
	report, reportTo, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer report.Close()

	// The spec holds the environment, and so maybe a password: it stays out of argv.
	cmd := &exec.Cmd{
		Path: executable, Args: append([]string{buildinfo.Name}, RunArguments...), SysProcAttr: detached(),
		Stdin: bytes.NewReader(rpc.Encode(spec)), Stdout: reportTo, Stderr: log,
	}
	err = cmd.Start()
	_ = reportTo.Close()
	if err != nil {
		return "", err
	}
	go cmd.Wait() // only to reap it, if we outlast it
	_ = report.SetReadDeadline(time.Now().Add(startPatience))
	words, err := io.ReadAll(report)
	return string(words), err
}
