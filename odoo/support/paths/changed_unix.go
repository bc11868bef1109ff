//go:build unix

package paths

import (
	"time"

	"golang.org/x/sys/unix"
)

// Changed is when a file was last written or put in its place, or zero if it cannot be looked at.
// Unlike the modification time, this is not carried along by mv, cp -p or rsync.
func Changed(path string) time.Time {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return time.Time{}
	}
	return time.Unix(status.Ctim.Unix())
}
