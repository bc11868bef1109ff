//go:build unix

package daemon

import (
	"fmt"
	"os"
	"syscall"
)

// defaultFolder ignores TMPDIR and XDG_RUNTIME_DIR: an editor, a shell and an
// MCP client often disagree on them, and must still find one daemon.
func defaultFolder() string { return fmt.Sprintf("/tmp/oduit-ls-%d", os.Getuid()) }

func checkPrivate(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s must be a folder of yours with mode 0700; mend it, or name another in %s", folder, FolderVariable)
	}
	return nil
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
