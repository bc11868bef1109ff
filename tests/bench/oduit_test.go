package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// BenchmarkBesideOduit times each source command as a whole process.
func BenchmarkBesideOduit(b *testing.B) {
	cold, warm, _ := ratios(b, released(b).BesideOduit(bed.Odoo(b)), drive.SourceCommands)
	b.ReportMetric(geometricMean(cold), "x-cold-mean")
	b.ReportMetric(slices.Min(cold), "x-cold-least")
	b.ReportMetric(geometricMean(warm), "x-warm-mean")
}

// BenchmarkDatabase does the same for the commands that read the database.
func BenchmarkDatabase(b *testing.B) {
	cold, paused, warm := ratios(b, released(b).BesideOduit(bed.Odoo(b)).OnDatabase(bed.Odoo(b)), slices.Concat(drive.SQLCommands, drive.RegistryCommands))
	b.ReportMetric(slices.Min(cold[:len(drive.SQLCommands)]), "x-cold-sql-least")
	b.ReportMetric(geometricMean(paused), "x-after-a-pause-mean")
	b.ReportMetric(geometricMean(warm), "x-warm-mean")
}

// ratios says how many times faster than oduit we are with no daemon, through one that
// has been idle during oduit's turn and so must connect again, and through one that has just answered.
func ratios(b *testing.B, p *drive.Project, commands []string) (cold, paused, warm []float64) {
	var table strings.Builder
	for _, words := range commands {
		args := append([]string{"agent"}, strings.Fields(words)...)
		ours := func(flags ...string) func() time.Duration {
			return func() time.Duration {
				took, _ := timeCommand(b, p.Command(p.Binary, append(flags, args...)...))
				return took
			}
		}
		theirs := func() time.Duration {
			started := time.Now()
			p.Oduit(words).Want("operation lacks null", "error lacks Traceback")
			return time.Since(started)
		}
		ours()()
		times := medians(3, theirs, ours("--no-daemon"), ours(), ours())
		fmt.Fprintf(&table, "%-24s oduit %6.0f ms", args[1], milliseconds(times[0]))
		for i, ratios := range []*[]float64{&cold, &paused, &warm} {
			*ratios = append(*ratios, float64(times[0])/float64(times[i+1]))
			fmt.Fprintf(&table, "   %s %6.1f ms", []string{"cold", "after a pause", "warm"}[i], milliseconds(times[i+1]))
		}
		table.WriteString("\n")
	}
	fmt.Print("\n", &table) // the benchmark's own log is cut at ten lines
	b.ReportMetric(0, "ns/op")
	return cold, paused, warm
}
