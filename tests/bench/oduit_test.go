package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"oduit-ls/tests/internal/drive"
)

// BenchmarkBesideOduit times each source command as a whole process.
func BenchmarkBesideOduit(b *testing.B) {
	cold, warm := ratios(b, released(b).BesideOduit(), drive.SourceCommands)
	b.ReportMetric(geometricMean(cold), "x-cold-mean")
	b.ReportMetric(slices.Min(cold), "x-cold-least")
	b.ReportMetric(geometricMean(warm), "x-warm-mean")
}

// BenchmarkDatabase does the same for the commands that read the database.
func BenchmarkDatabase(b *testing.B) {
	cold, warm := ratios(b, released(b).BesideOduit().OnDatabase(), slices.Concat(drive.SQLCommands, drive.RegistryCommands))
	b.ReportMetric(slices.Min(cold[:len(drive.SQLCommands)]), "x-cold-sql-least")
	b.ReportMetric(geometricMean(warm), "x-warm-mean")
}

// ratios says how many times faster than oduit we are with no daemon, and through a warm one.
func ratios(b *testing.B, p *drive.Project, commands []string) (coldRatios, warmRatios []float64) {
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
		times := medians(3, theirs, ours("--no-daemon"), ours())
		cold, warm := float64(times[0])/float64(times[1]), float64(times[0])/float64(times[2])
		coldRatios, warmRatios = append(coldRatios, cold), append(warmRatios, warm)
		fmt.Fprintf(&table, "%-24s oduit %6.0f ms   cold %6.1f ms %5.0fx   warm %6.1f ms %5.0fx\n",
			args[1], milliseconds(times[0]), milliseconds(times[1]), cold, milliseconds(times[2]), warm)
	}
	fmt.Print("\n", &table) // the benchmark's own log is cut at ten lines
	b.ReportMetric(0, "ns/op")
	return coldRatios, warmRatios
}
