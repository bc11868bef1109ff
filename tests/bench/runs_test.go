package bench_test

import (
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
)

// BenchmarkRuns times our runs beside bare odoo-bin with the arguments that they show.
func BenchmarkRuns(b *testing.B) {
	p, odoo := released(b).BesideOduit(bed.Odoo(b)).OnDatabase(bed.Odoo(b)), bed.Odoo(b)
	settings := p.Agent("resolve-config").Get("data.effective_config")
	common := []string{odoo.Bin, "--addons-path=" + p.Path("custom"), "--http-port=0"}
	for _, flag := range []string{"db_host", "db_user", "data-dir"} {
		common = append(common, "--"+flag+"="+settings.Get(strings.ReplaceAll(flag, "-", "_")).String())
	}
	timed := func(program string, args ...string) func() time.Duration {
		return func() time.Duration {
			took, _ := timeCommand(b, p.Command(program, args...))
			return took
		}
	}
	ours := func(words string) func() time.Duration { return timed(p.Binary, strings.Fields("agent "+words)...) }
	bare := func(words string) func() time.Duration {
		args := append([]string{}, common...)
		for _, argument := range p.Agent("--show-command " + words).Want("success = true").Get("data.command").Items()[1:] {
			args = append(args, argument.String())
		}
		return timed(odoo.Python, args...)
	}
	const update, test = "update-module library", "test-summary --module library"
	times := medians(7, bare(update), ours(update), bare(test), ours(test), ours("validate-addon-change library --update"))
	b.Logf("bare update, ours, bare test, ours, validation: %v", times)
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-update")
	b.ReportMetric(float64(times[3])/float64(times[2]), "x-test")
	b.ReportMetric(float64(times[4])/float64(times[0]+times[2]), "x-validate")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkExercise sets the exercise of an addon beside its update.
func BenchmarkExercise(b *testing.B) {
	p := released(b).BesideOduit(bed.Odoo(b)).OnDatabase(bed.Odoo(b))
	timed := func(words string) func() time.Duration {
		return func() time.Duration {
			took, _ := timeCommand(b, p.Command(p.Binary, strings.Fields("agent "+words)...))
			return took
		}
	}
	times := medians(3, timed("update-module library"), timed("exercise-addon library"))
	b.Logf("update, exercise: %v", times)
	b.ReportMetric(float64(times[1])/float64(times[0]), "x-update")
	b.ReportMetric(0, "ns/op")
}
