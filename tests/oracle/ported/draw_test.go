package ported_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
)

// draw shuffles the addons that can work with the installed ones alone. A dependency that the later Odoo has dropped is
// for the port to mend, and does not rule an addon out.
func draw(t *testing.T, installed []string, later installs.Shelf) []string {
	if *namedAddons != "" {
		return strings.Split(*namedAddons, ",")
	}
	earlier, offered := installs.ShelfOf(filepath.Join(*fromOdoo, "addons"), filepath.Join(*fromOdoo, "odoo", "addons")), installs.ShelfOf(*fromAddons)
	drawn := slices.DeleteFunc(slices.Sorted(maps.Keys(offered)), func(name string) bool {
		manifest := offered.Manifest(name)
		isAbsent := func(needed string) bool {
			return earlier[needed] == "" || later[needed] != "" && !slices.Contains(installed, needed)
		}
		isTakenIn := strings.Contains(later[name], bed.Odoo(t).Root) // Odoo has an addon of that name now.
		return isTakenIn || strings.Contains(manifest, "external_dependencies") ||
			slices.ContainsFunc(append(installs.Depends(manifest), earlier.Needs(manifest)...), isAbsent) || reachesOut(t, offered[name])
	})
	t.Logf("%d addons can be drawn", len(drawn))
	rand.New(rand.NewPCG(bed.Seed(t), 0)).Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

var outsideImport = regexp.MustCompile(`(?m)^\s*(?:from|import) (?:odoo_test_helper|requests|urllib\.request|socket|zeep|ftplib|imaplib|responses|vcr)\b`)

// reachesOut reports whether an addon may call another machine, or has tests that need a library that Odoo lacks.
func reachesOut(t *testing.T, addon string) (found bool) {
	drive.Must(t, fs.WalkDir(os.DirFS(addon), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".py") {
			var src []byte
			src, err = os.ReadFile(filepath.Join(addon, path))
			found = found || outsideImport.Match(src)
		}
		return err
	}))
	return found
}
