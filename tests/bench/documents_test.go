package bench_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oduit-ls/odoo/docgen/techdoc"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkAddonDoc gives oduit a hundred times our time, since it needs far longer.
func BenchmarkAddonDoc(b *testing.B) {
	p, args := released(b).BesideOduit(bed.Odoo(b)), []string{"agent", "addon-doc", "sale", "--source-only"}
	ours := medians(5, func() time.Duration {
		took, _ := timeCommand(b, p.Command(p.Binary, append([]string{"--no-daemon"}, args...)...))
		return took
	})[0]
	theirs, started := p.Command(bed.Oduit(b), args...), time.Now()
	drive.Must(b, theirs.Start())
	limit := time.AfterFunc(100*ours, func() { _ = theirs.Process.Kill() })
	if err := theirs.Wait(); limit.Stop() {
		drive.Must(b, err)
	} else {
		b.Log("oduit was ended before it had finished")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(ours), "cold-ms")
	b.ReportMetric(float64(time.Since(started))/float64(ours), "x-faster-at-least")
}

// BenchmarkDocStatus has a document in each of Odoo's addons, so that all their files must be hashed.
func BenchmarkDocStatus(b *testing.B) {
	p := released(b)
	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'addons'\n")
	manifests, _ := filepath.Glob(filepath.Join(bed.Odoo(b).Addons, "*", "__manifest__.py"))
	var files []string
	for _, manifest := range manifests {
		root := filepath.Dir(manifest)
		for _, name := range techdoc.Tracked(root) {
			files = append(files, p.Path(filepath.Join("addons", filepath.Base(root), name)))
			p.Write(files[len(files)-1], p.Read(filepath.Join(root, name)))
		}
	}
	for _, manifest := range manifests {
		p.Agent("technical-doc --allow-mutation " + filepath.Base(filepath.Dir(manifest))).Want("success = true")
	}
	p.Agent("technical-doc-status --only-stale").Want("data.statuses = []")
	size := 0
	times := medians(7, reading(b, files, &size), func() time.Duration {
		took, _ := timeCommand(b, p.Command(p.Binary, strings.Fields("--no-daemon agent technical-doc-status")...))
		return took
	})
	b.Logf("%d addons, %d files, %d MB", len(manifests), len(files), size>>20)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "read-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-read")
}
