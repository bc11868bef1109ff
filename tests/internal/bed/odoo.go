package bed

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// OdooTree is a real Odoo in the shape of a checkout. It is shared: only Python writes to it, its byte code.
type OdooTree struct {
	Root   string // holds odoo-bin and odoo/
	Addons string // Root/odoo/addons; a git checkout has more in Root/addons
	Bin    string // odoo-bin, to be run by Python
	Python string // an interpreter with Odoo's dependencies
	Series string // such as "19.0"

	identity string // changes when the tree is replaced
}

var versionInfo = regexp.MustCompile(`(?m)^version_info = \(\D*(\d+)\D+(\d+)`)

// Odoo is the checkout named by ODUIT_LS_TEST_ODOO, else the bed's Odoo 19.
func Odoo(t testing.TB) OdooTree {
	t.Helper()
	return chosenOr(t, chosenOdoo, chosenPython, OdooPart, PythonPart)
}

// Odoo14 is the checkout named by ODUIT_LS_TEST_ODOO14, else the bed's Odoo 14, with a Python 3.9 of its own.
func Odoo14(t testing.TB) OdooTree {
	t.Helper()
	if onlyOneOdoo {
		t.Skip(OneOdooVariable + " leaves Odoo 14 out")
	}
	return chosenOr(t, chosenOdoo14, chosenPython14, Odoo14Part, Python14Part)
}

// OdooAt is a further checkout, which runs with the Python of Odoo.
func OdooAt(t testing.TB, root string) OdooTree {
	t.Helper()
	return chosenOr(t, root, chosenPython, OdooPart, PythonPart)
}

// Odoos are both, unless the run is for one checkout.
func Odoos(t testing.TB) []OdooTree {
	t.Helper()
	if onlyOneOdoo {
		return []OdooTree{Odoo(t)}
	}
	return []OdooTree{Odoo(t), Odoo14(t)}
}

func chosenOr(t testing.TB, root, python string, odooPart, pythonPart Part) OdooTree {
	t.Helper()
	if root == "" {
		root = odooPart.require(t)
	}
	if python == "" {
		python = pythonPart.require(t, "bin", "python")
	} else if filepath.Base(python) != python {
		python = fromCheckout(python)
	}
	return checkout(t, fromCheckout(root), python, odooPart)
}

// OCA is a folder of the Odoo Community Association's addons for that Odoo. Tests never write to it.
func OCA(t testing.TB, odoo OdooTree) string {
	t.Helper()
	if chosenOCA != "" && odoo.Root == fromCheckout(chosenOdoo) {
		return fromCheckout(chosenOCA)
	}
	part, known := map[string]Part{"14.0": OCA14Part, "19.0": OCA19Part}[odoo.Series]
	if !known {
		t.Skipf("the test bed has no OCA addons for %s", odoo.Series)
	}
	return part.require(t, "addons")
}

func checkout(t testing.TB, root, python string, part Part) OdooTree {
	t.Helper()
	releaseFile := filepath.Join(root, "odoo", "release.py")
	release, err := os.ReadFile(releaseFile)
	version := versionInfo.FindSubmatch(release)
	if version == nil {
		t.Fatalf("%s is not an Odoo checkout: no version in odoo/release.py (%v)", root, err)
	}
	info, err := os.Stat(releaseFile)
	must(t, err)
	tree := treeAt(root)
	tree.Python, tree.Series = python, fmt.Sprintf("%s.%s", version[1], version[2])
	tree.identity = fmt.Sprint(root, info.ModTime().Unix(), part.Stamp())
	return tree
}

func treeAt(root string) OdooTree {
	return OdooTree{Root: root, Addons: filepath.Join(root, "odoo", "addons"), Bin: filepath.Join(root, "odoo-bin")}
}

// SmallOdoo is Odoo with no addon but base, those named and what installs with them. A real OdooLS
// indexes that in seconds. It is a copy, because OdooLS skips an addon that is a symbolic link.
func SmallOdoo(t testing.TB, addons ...string) OdooTree {
	t.Helper()
	full := Odoo(t)
	return trimmed(t, full, strings.Join(addons, ","), func() []string { return installedWith(full, addons) })
}

// BareOdoo is a copy of an Odoo with no addon but base, so that a test can put its own copy of any other on the path.
func BareOdoo(t testing.TB, full OdooTree) OdooTree {
	t.Helper()
	return trimmed(t, full, "(bare)", func() []string { return []string{"base"} })
}

func trimmed(t testing.TB, full OdooTree, name string, addonsToKeep func() []string) OdooTree {
	t.Helper()
	root := derive(t, "small-odoo", full.identity+name, func(folder string) {
		kept := addonsToKeep()
		must(t, copyTree(filepath.Join(full.Root, "odoo"), filepath.Join(folder, "odoo"), func(relative string) bool {
			addon, inAddons := strings.CutPrefix(filepath.ToSlash(relative), "addons/")
			addon, _, _ = strings.Cut(addon, "/")
			name := filepath.Base(relative)
			return name == "__pycache__" || name == "i18n" || inAddons && addon != "__init__.py" && !slices.Contains(kept, addon)
		}))
		must(t, copyTree(full.Bin, treeAt(folder).Bin, nil))
		must(t, os.Mkdir(filepath.Join(folder, "addons"), 0o755))
	})
	small := treeAt(root)
	small.Python, small.Series, small.identity = full.Python, full.Series, root
	return small
}

var (
	dependsList = regexp.MustCompile(`(?s)['"]depends['"]\s*:\s*\[(.*?)\]`)
	quotedName  = regexp.MustCompile(`['"](\w+)['"]`)
	autoInstall = regexp.MustCompile(`['"]auto_install['"]\s*:\s*True`)
)

func installedWith(odoo OdooTree, addons []string) []string {
	kept := append([]string{"base"}, addons...)
	manifests, _ := filepath.Glob(filepath.Join(odoo.Addons, "*", "__manifest__.py"))
	for known := 1; known < len(kept); {
		known = len(kept)
		for _, path := range manifests {
			manifest, _ := os.ReadFile(path)
			var missing []string
			for _, quoted := range quotedName.FindAllSubmatch(dependsList.Find(manifest), -1) {
				if name := string(quoted[1]); name != "depends" && !slices.Contains(kept, name) {
					missing = append(missing, name)
				}
			}
			if name := filepath.Base(filepath.Dir(path)); slices.Contains(kept, name) {
				kept = append(kept, missing...)
			} else if missing == nil && autoInstall.Match(manifest) {
				kept = append(kept, name)
			}
		}
	}
	return kept
}

// copyTree copies folders and regular files, less those whose relative path skip accepts.
func copyTree(source, target string, skip func(relative string) bool) error {
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, err := filepath.Rel(source, path)
		if err != nil {
			return err
		}
		skipped := skip != nil && skip(relative)
		switch {
		case entry.IsDir() && skipped:
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(target, relative), 0o755)
		case skipped || !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(target, relative), content, info.Mode().Perm())
	})
}

// Remember returns what work has answered for this Odoo and this question, in this run or an earlier one.
func Remember(t testing.TB, odoo OdooTree, question string, work func() string) string {
	t.Helper()
	folder := derive(t, "answers/answer", odoo.identity+question, func(folder string) {
		must(t, os.WriteFile(filepath.Join(folder, "answer"), []byte(work()), 0o644))
	})
	answer, err := os.ReadFile(filepath.Join(folder, "answer"))
	must(t, err)
	return string(answer)
}

// derive returns a cached folder, having fill make it if this key is new. The folder appears
// whole or not at all.
func derive(t testing.TB, kind, key string, fill func(folder string)) string {
	t.Helper()
	sum := sha256.Sum256([]byte(key))
	folder := filepath.Join(dir, "derived", fmt.Sprintf("%s-%x", kind, sum[:6]))
	must(t, os.MkdirAll(filepath.Dir(folder), 0o755))
	lock := flock.New(folder + ".lock")
	must(t, lock.Lock())
	defer lock.Close()
	if _, err := os.Stat(folder); err == nil {
		return folder
	}
	partial := folder + ".partial"
	must(t, os.RemoveAll(partial))
	must(t, os.Mkdir(partial, 0o755))
	fill(partial)
	must(t, os.Rename(partial, folder))
	return folder
}

// OwnRoots are the folders of Odoo's own addons: one if it is packaged, and two in a checkout.
func (o OdooTree) OwnRoots() []string {
	more := filepath.Join(o.Root, "addons")
	if entries, _ := os.ReadDir(more); len(entries) > 0 {
		return []string{o.Addons, more}
	}
	return []string{o.Addons}
}

// Number is the series as a number, such as 19.
func (o OdooTree) Number() int {
	number, _ := strconv.Atoi(strings.TrimSuffix(o.Series, ".0"))
	return number
}

// OnlyOn19 is for a test whose addons or expected words are written for Odoo 19.
func OnlyOn19(t testing.TB) {
	t.Helper()
	if odoo := Odoo(t); odoo.Number() != 19 {
		t.Skipf("this test is written for Odoo 19, not %s", odoo.Series)
	}
}
