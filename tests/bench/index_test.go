package bench_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
)

// otherBuild names the variable that may hold the absolute path of another build of the program.
const otherBuild = "ODUIT_LS_BENCH_OTHER"

// BenchmarkColdIndex sets a cold process that indexes all of Odoo beside a loop that only reads those files,
// and beside the other build if there is one.
func BenchmarkColdIndex(b *testing.B) {
	p := realProject(b).WithoutDaemon()
	snapshot := index.New(index.Layout{Roots: []string{bed.Odoo(b).Addons, p.Path("custom")}}).Snapshot()
	files := snapshot.Registry().Files
	for _, addon := range snapshot.Addons() {
		files = append(files, addon.ManifestPath)
		for _, file := range addon.Data().Files {
			files = append(files, file.Path)
		}
	}
	indexing := func(binary string, peaks *[]int64) func() time.Duration {
		return func() time.Duration {
			shrink()
			took, peak := timeCommand(b, p.Command(binary, "agent", "find-model-extensions", "res.partner"))
			*peaks = append(*peaks, peak)
			return took
		}
	}
	addons, size := len(snapshot.Addons()), 0
	var peaks, otherPeaks []int64
	contenders := []func() time.Duration{reading(b, files, &size), indexing(p.Binary, &peaks)}
	other := os.Getenv(otherBuild)
	if other != "" {
		contenders = append(contenders, indexing(other, &otherPeaks))
	}
	times := medians(15, contenders...)
	b.Logf("%d addons, %d files, %d MB", addons, len(files), size>>20)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "read-ms")
	b.ReportMetric(milliseconds(times[1]), "index-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-read")
	b.ReportMetric(float64(slices.Max(peaks)>>20), "peak-MB")
	if other != "" {
		b.ReportMetric(float64(times[1])/float64(times[2]), "x-time-of-other")
		b.ReportMetric(float64(median(peaks))/float64(median(otherPeaks)), "x-memory-of-other")
	}
}

func indexAll(snapshot *index.Snapshot) {
	snapshot.Registry()
	snapshot.Views()
}

// BenchmarkReindex sets one edit of sale's largest file, until all models and views are joined again, beside a full build.
func BenchmarkReindex(b *testing.B) {
	layout := index.Layout{Roots: []string{bed.Odoo(b).Addons}, Series: 19}
	warm := index.New(layout)
	indexAll(warm.Snapshot())
	edited := filepath.Join(warm.Snapshot().Addon("sale").Real, "models", "sale_order.py")
	timed := func(work func()) func() time.Duration {
		return func() time.Duration {
			runtime.GC()
			started := time.Now()
			work()
			return time.Since(started)
		}
	}
	times := medians(15, timed(func() { indexAll(index.New(layout).Snapshot()) }), timed(func() {
		warm.Invalidate(edited)
		warm.Snapshot().Code(warm.Snapshot().Addon("sale"))
	}), timed(func() {
		warm.Invalidate(edited)
		indexAll(warm.Snapshot())
	}))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[0])/float64(times[1]), "x-faster-addon")
	b.ReportMetric(float64(times[0])/float64(times[2]), "x-faster-joined")
}

// BenchmarkTenTimes indexes ten copies of Odoo's addons under other names, beside one.
func BenchmarkTenTimes(b *testing.B) {
	snapshot := index.New(index.Layout{Roots: []string{bed.Odoo(b).Addons}, Series: 19}).Snapshot()
	var peaks [2]int64
	copies := func(count int, peak *int64) func() time.Duration {
		p := released(b).WithoutDaemon()
		p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'addons'\n")
		for _, addon := range snapshot.Addons() {
			files := append([]string{addon.ManifestPath}, snapshot.Code(addon).Files...)
			for _, file := range addon.Data().Files {
				files = append(files, file.Path)
			}
			for _, file := range files {
				relative, _ := addon.Relative(file)
				for number := range count {
					p.Write(filepath.Join("addons", addon.Name+strings.Repeat("_", number), relative), p.Read(file))
				}
			}
		}
		return func() (took time.Duration) {
			shrink()
			took, *peak = timeCommand(b, p.Command(p.Binary, "--odoo-series", "19.0", "agent", "find-model-extensions", "res.partner"))
			return took
		}
	}
	times := medians(5, copies(1, &peaks[0]), copies(10, &peaks[1]))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-time")
	b.ReportMetric(float64(peaks[1])/float64(peaks[0]), "x-memory")
}
