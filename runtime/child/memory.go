package child

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
)

// ResidentBytes is the memory that a process holds, or 0 where that is not
// known, as on Windows.
func ResidentBytes(pid int) int64 {
	var size, resident int64
	switch runtime.GOOS {
	case "windows":
		return 0
	case "linux":
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		_, _ = fmt.Sscan(string(statm), &size, &resident)
		return resident * int64(os.Getpagesize())
	default:
		kibibytes, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
		_, _ = fmt.Sscan(string(kibibytes), &resident)
		return resident << 10
	}
}
