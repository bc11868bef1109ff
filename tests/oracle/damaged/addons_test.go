package damaged_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/installs"
	"oduit-ls/tests/internal/slips"
)

// These bounds keep an install to a few seconds, and leave out addons that have next to nothing to damage.
const (
	mostDependencies      = 20
	leastLines, mostLines = 150, 6000
)

// victims lists in a random order the addons to damage. Two of the community's come to each of Odoo's own.
func victims(s installs.Shelf, random *rand.Rand, community string) (drawn []string) {
	var own, others []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch {
		case name == "base" || strings.HasPrefix(name, "test_") || strings.HasPrefix(name, "l10n_"):
		case len(s.Needs(s.Manifest(name))) > mostDependencies:
		case filepath.Dir(s[name]) == community:
			others = append(others, name)
		default:
			own = append(own, name)
		}
	}
	for _, names := range [][]string{own, others} {
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	}
	for len(own)+len(others) > 0 {
		some, more := min(2, len(others)), min(1, len(own))
		drawn, others, own = slices.Concat(drawn, others[:some], own[:more]), others[some:], own[more:]
	}
	return drawn
}

// textsOf reads the code and data of an addon. It leaves out what a plain install never reads.
func textsOf(t *testing.T, dir string) (texts slips.Files, lines int) {
	texts = slips.Files{}
	unread := []string{"static", "tests", "i18n", "migrations", "upgrades", "populate", "readme", "examples", "doc"}
	folder := os.DirFS(dir)
	drive.Must(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(unread, name) {
			return fs.SkipDir
		}
		if err != nil || strings.Contains(name, "demo") || !slices.Contains([]string{".py", ".xml", ".csv"}, path.Ext(name)) {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		texts[name], lines = string(text), lines+strings.Count(string(text), "\n")
		return err
	}))
	return texts, lines
}
