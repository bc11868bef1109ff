package paths

import (
	"os"
	"time"
)

// Changed is when a file was last written, or zero if it cannot be looked at.
func Changed(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
