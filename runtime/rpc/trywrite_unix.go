//go:build unix

package rpc

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// directWriter returns a write that never waits, if out is a non-blocking
// descriptor. Errors are left for the ordinary write of the rest to find.
func directWriter(out io.Writer) func([]byte) int {
	conn, ok := out.(syscall.Conn)
	if !ok {
		return nil
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil
	}
	flags := 0
	if raw.Control(func(fd uintptr) { flags, err = unix.FcntlInt(fd, unix.F_GETFL, 0) }) != nil || err != nil || flags&unix.O_NONBLOCK == 0 {
		return nil
	}
	return func(data []byte) (written int) {
		_ = raw.Write(func(fd uintptr) bool {
			written, _ = unix.Write(int(fd), data)
			return true
		})
		return max(written, 0)
	}
}
