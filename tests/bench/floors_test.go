package bench_test

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkFloors sets a warm command beside an empty Go program, and a warm request for SQL beside one round trip.
func BenchmarkFloors(b *testing.B) {
	p, odoo, cluster := realProject(b), bed.Odoo(b), bed.Postgres(b)
	database := cluster.OdooDatabase(b, odoo)
	p.Connect(odoo, cluster, database)
	p.Write("../empty/main.go", "package main\n\nfunc main() {}\n")
	timeCommand(b, exec.Command("go", "build", "-o", p.Flag("empty/empty"), p.Flag("empty/main.go")))
	connection, err := pgx.Connect(b.Context(), fmt.Sprintf("host=%s user=%s dbname=%s", cluster.Host, cluster.User, database))
	drive.Must(b, err)
	defer connection.Close(b.Context())
	editor := p.Editor()
	process := func(program string, args ...string) func() time.Duration {
		return func() time.Duration {
			took, _ := timeCommand(b, p.Command(program, args...))
			return took
		}
	}
	editor.Operate("checkAddonsInstalled", drive.Object{"modules": "base"}).Want("success = true")
	times := medians(201, process(p.Flag("empty/empty")), process(p.Binary, "agent", "manifest-show", "sale"), func() time.Duration {
		started := time.Now()
		_, err := connection.Exec(b.Context(), "SELECT state FROM ir_module_module WHERE name = 'base'")
		drive.Must(b, err)
		return time.Since(started)
	}, func() time.Duration {
		started := time.Now()
		editor.Call("oduit/checkAddonsInstalled", drive.Object{"modules": "base"})
		return time.Since(started)
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[1]), "command-ms")
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-empty-process")
	b.ReportMetric(milliseconds(times[3]), "request-ms")
	b.ReportMetric(float64(times[3])/float64(times[2]), "x-round-trip")
}
