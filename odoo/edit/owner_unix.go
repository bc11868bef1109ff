//go:build unix

package edit

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root, as in a container, changes a user's file. Others may not give a file away, and can
// only keep its group.
func keepOwner(file *os.File, like fs.FileInfo) {
	if status, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(status.Uid), int(status.Gid)) != nil {
		_ = file.Chown(-1, int(status.Gid))
	}
}
