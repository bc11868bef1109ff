package bench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkChanges sets a warm preview of a rename, and a warm review of ten changed files, beside a cold index. The
// project has all of Odoo, and the OCA's addons as its own.
func BenchmarkChanges(b *testing.B) {
	cold, p := realProject(b).WithoutDaemon(), released(b).WithOdoo(bed.Odoo(b))
	drive.Must(b, os.CopyFS(p.Path("custom"), os.DirFS(bed.OCA(b, bed.Odoo(b)))))
	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\n")
	p.Git("init")
	p.Git("add", "custom")
	p.Git("commit", "--message", "Start")
	code, _ := filepath.Glob(p.Path("custom/helpdesk_mgmt/models/h*.py"))
	views, _ := filepath.Glob(p.Path("custom/helpdesk_mgmt/views/*.xml"))
	for i := range 5 {
		p.Write(code[i], p.Read(code[i])+"\nCHANGED = 1\n")
		p.Edit(views[i], "</odoo>", "<data/></odoo>")
	}
	run := func(p *drive.Project, args ...string) func() time.Duration {
		once := func() time.Duration {
			took, _ := timeCommand(b, p.Command(p.Binary, args...))
			return took
		}
		once()
		return once
	}
	times := medians(9, run(cold, "agent", "find-model-extensions", "res.partner"), run(p, "rename", "helpdesk.ticket:stage_id", "step_id"),
		run(p, "rename", "helpdesk.ticket", "helpdesk.case"), run(p, "review", "HEAD"))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "index-ms")
	for i, name := range []string{"field", "model", "review"} {
		b.ReportMetric(float64(times[i+1])/float64(times[0]), name+"-x-index")
	}
}

// BenchmarkPort sets a cold preview of the port of 100 OCA addons from 14, with both Odoos, beside a cold index.
func BenchmarkPort(b *testing.B) {
	cold, p := realProject(b).WithoutDaemon(), released(b).WithOdoo(bed.Odoo(b)).WithoutDaemon()
	manifests, _ := filepath.Glob(filepath.Join(bed.OCA(b, bed.Odoo14(b)), "*", "__manifest__.py"))
	var names []string
	for _, manifest := range manifests[:100] {
		names = append(names, filepath.Base(filepath.Dir(manifest)))
	}
	p.Link("custom", bed.OCA(b, bed.Odoo14(b))).Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'\n")
	run := func(p *drive.Project, args ...string) func() time.Duration {
		return func() time.Duration {
			took, _ := timeCommand(b, p.Command(p.Binary, append([]string{"agent"}, args...)...))
			return took
		}
	}
	times := medians(3, run(cold, "find-model-extensions", "res.partner"),
		run(p, "plan-port", strings.Join(names, ","), "--from-odoo", bed.Odoo14(b).Root))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "index-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "port-x-index")
}
