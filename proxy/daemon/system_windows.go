package daemon

import (
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func defaultFolder() string {
	local, _ := os.UserCacheDir()
	return filepath.Join(local, "oduit-ls")
}

// checkPrivate trusts the access list that the user's profile passes down.
func checkPrivate(string) error { return nil }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
