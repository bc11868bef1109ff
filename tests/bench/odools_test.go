package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"oduit-ls/runtime/child"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const loanFile = "custom/library_loan/models/library_loan.py"

// bareOdooLS is given the project as the proxy gives it. Its config is in the
// workspace, since with --config-path OdooLS 1.2.0 sometimes hangs.
func bareOdooLS(b *testing.B, p *drive.Project, server string) *drive.Editor {
	const copied = "../bare"
	drive.Must(b, os.CopyFS(p.Path(copied+"/custom"), os.DirFS(p.Path("custom"))))
	bare := p.In(copied)
	bare.Root = bare.Dir
	bare.Write("custom/odools.toml", fmt.Sprintf("[[config]]\nname = 'default'\nodoo_path = %q\naddons_paths = [%q]\n", bed.Odoo(b).Root, bare.Path("custom")))
	e := bare.LanguageServer(server, "--logs-directory", b.TempDir(), "--log-level", "warn").Initialize(bare.Path("custom"))
	e.Hear("$Odoo/loadingStatusUpdate", "stop")
	return e
}

// definitionTimer gives the median of a run of requests.
func definitionTimer(e *drive.Editor) func() time.Duration {
	e.Open(loanFile)
	e.Definition(loanFile, "partner_id.em|ail").Want("0 has email = fields.Char(")
	params := e.At(loanFile, "partner_id.em|ail")
	once := func() time.Duration {
		e.Forget()
		started := time.Now()
		e.Call("textDocument/definition", params)
		return time.Since(started)
	}
	return func() time.Duration { return medians(51, once)[0] }
}

// BenchmarkProxy sets a real OdooLS behind the daemon, with three clients, beside a bare one.
func BenchmarkProxy(b *testing.B) {
	server := bed.OdooLS(b)
	if !server.Real {
		b.Skipf("it needs a real OdooLS in %s", bed.OdooLSVariable)
	}
	p := realProject(b).WithOdooLS(server.Path)
	bare, first, second, agent := bareOdooLS(b, p, server.Path), p.Editor(), p.Editor(), p.MCP()
	direct, proxied := definitionTimer(bare), definitionTimer(first)
	definitionTimer(second)
	agent.Use("odools_definition", drive.Object{"path": loanFile, "symbol": "partner_id.email"}).Want("source = odools")
	agent.Use("oduit_find_model_extensions", drive.Object{"model": "res.partner"}) // so that the whole index is counted
	times := medians(101, direct, proxied)

	daemon := p.Daemons().Get("0")
	ours := int64(0)
	for _, pid := range []int{daemon.Get("pid").Int(), first.Process.Process.Pid, second.Process.Process.Pid, agent.Process.Process.Pid} {
		ours += child.ResidentBytes(pid)
	}
	shared, alone := child.ResidentBytes(daemon.Get("odools.pid").Int()), child.ResidentBytes(bare.Process.Process.Pid)
	b.Logf("%s: bare %d MB; shared %d MB and %d MB of ours", filepath.Base(server.Path), alone>>20, shared>>20, ours>>20)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[0]), "direct-ms")
	b.ReportMetric(milliseconds(times[1]-times[0]), "added-ms")
	b.ReportMetric(float64(shared+ours)/float64(alone), "x-memory")
}
