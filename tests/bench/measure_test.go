// Package bench_test measures the released build beside a baseline, as a ratio in one run.
package bench_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// released is an empty project, used through the build that users get.
func released(b *testing.B) *drive.Project {
	p := drive.New(b, "")
	p.Binary = filepath.Join(bed.Checkout(), "bin", "oduit-ls")
	return p
}

// realProject is all of Odoo 19 with the example addons beside it.
func realProject(b *testing.B) *drive.Project {
	return released(b).WithOdoo(bed.Odoo(b)).WithExamples()
}

// timeCommand runs a command that must succeed, and returns its wall time and peak memory.
func timeCommand(b *testing.B, command *exec.Cmd) (time.Duration, int64) {
	b.Helper()
	started := time.Now()
	output, err := command.CombinedOutput()
	took := time.Since(started)
	if err != nil {
		b.Fatalf("%s: %v\n%.1000s", command, err, output)
	}
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	return took, peak
}

// shrink gives back our own memory and forgets its peak, which Linux would count as a child's.
func shrink() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
}

// reading is the floor of what must read some files. It notes their size.
func reading(b *testing.B, files []string, size *int) func() time.Duration {
	return func() time.Duration {
		started := time.Now()
		*size = 0
		for _, file := range files {
			content, err := os.ReadFile(file)
			drive.Must(b, err)
			*size += len(content)
		}
		return time.Since(started)
	}
}

// medians takes turns among the contenders, so that a busy moment costs each alike.
func medians(rounds int, contenders ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			times[i] = append(times[i], contender())
		}
	}
	middle := make([]time.Duration, len(contenders))
	for i := range times {
		middle[i] = median(times[i])
	}
	return middle
}

func median[T ~int64](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
