package bench_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkFrontEnd sets cold questions about the front end of all of Odoo beside a cold question about Python. The
// search is the dearest, since it reads every script, template, style sheet and controller.
func BenchmarkFrontEnd(b *testing.B) {
	p := realProject(b).WithoutDaemon()
	cold := func(args ...string) func() time.Duration {
		return func() time.Duration {
			took, _ := timeCommand(b, p.Command(p.Binary, append([]string{"agent"}, args...)...))
			return took
		}
	}
	times := medians(9, cold("find-model-extensions", "res.partner"), cold("search-symbols", "FormControl"),
		cold("find-usages", "widget:priority"), cold("explain-bundle", "web.assets_backend"), cold("list-routes"))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "index-ms")
	for i, name := range []string{"search", "usages", "bundle", "routes"} {
		b.ReportMetric(float64(times[i+1])/float64(times[0]), name+"-x-index")
	}
}

// BenchmarkFrontEndAfterAnEdit types into a script of mail, and then searches the front end of all of Odoo, or goes
// from that script to a template.
func BenchmarkFrontEndAfterAnEdit(b *testing.B) {
	p := realProject(b).WithoutDaemon()
	saved := index.New(index.Layout{Roots: []string{bed.Odoo(b).Addons}, Series: 19}).Snapshot()
	path := filepath.Join(saved.Addon("mail").Real, "static", "src", "core", "common", "thread.js")
	src, err := saved.Text(path)
	drive.Must(b, err)
	edits := 0
	afterEdit := func(ask func(*index.Snapshot) int) func() time.Duration {
		ask(saved)
		return func() time.Duration {
			edits++
			started := time.Now()
			if ask(saved.WithOverlays(map[string][]byte{path: fmt.Appendf(src, "export const added%d = 1;\n", edits)})) == 0 {
				b.Fatal("nothing was found")
			}
			return time.Since(started)
		}
	}
	search := afterEdit(func(snapshot *index.Snapshot) int {
		found, _ := navigate.Search(snapshot, snapshot.Addons(), navigate.Query{
			Text: "FormControl", Kinds: []refs.Kind{refs.Entry, refs.ClientTemplate, refs.Export, refs.Module},
			IsOwn: func(*index.Addon) bool { return false },
		})
		return len(found)
	})
	definition := afterEdit(func(snapshot *index.Snapshot) int {
		return len(navigate.At(snapshot, path, bytes.Index(src, []byte(`"mail.Thread"`))+1).Places)
	})
	times := medians(15, func() time.Duration {
		took, _ := timeCommand(b, p.Command(p.Binary, "agent", "find-model-extensions", "res.partner"))
		return took
	}, search, definition)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "index-ms")
	b.ReportMetric(float64(times[0])/float64(times[1]), "search-x-faster")
	b.ReportMetric(float64(times[0])/float64(times[2]), "definition-x-faster")
}
