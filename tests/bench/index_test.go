package bench_test

import (
	"os"
	"testing"
	"time"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkColdIndex sets a cold process that indexes all of Odoo beside a loop that only reads those files.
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
	addons, size, peak := len(snapshot.Addons()), 0, int64(0)
	times := medians(15, func() time.Duration {
		started := time.Now()
		size = 0
		for _, file := range files {
			content, err := os.ReadFile(file)
			drive.Must(b, err)
			size += len(content)
		}
		return time.Since(started)
	}, func() time.Duration {
		took, held := timeCommand(b, p.Command(p.Binary, "agent", "find-model-extensions", "res.partner"))
		peak = max(peak, held)
		return took
	})
	b.Logf("%d addons, %d files, %d MB", addons, len(files), size>>20)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "read-ms")
	b.ReportMetric(milliseconds(times[1]), "index-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-read")
	b.ReportMetric(float64(peak>>20), "peak-MB")
}
