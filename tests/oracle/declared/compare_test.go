package declared

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/tests/internal/bed"
)

// class is a model class as either side reports it.
type class struct {
	Path, Name, Model string
	Fields            map[string]string // types by name
}

// registered is what oracle.py saw.
type registered struct {
	Addons map[string][]class
	Failed map[string]string // errors by addon
}

// python keeps the user's own ~/.odoorc and downloaded addons out.
func python(t *testing.T, odoo bed.OdooTree, args ...string) *exec.Cmd {
	home := t.TempDir()
	command := exec.CommandContext(t.Context(), odoo.Python, append([]string{"-B", "-Wignore"}, args...)...)
	command.Env = append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "ODOO_RC="+filepath.Join(home, "none"))
	return command
}

func askOdoo(t *testing.T, odoo bed.OdooTree, roots []string) registered {
	t.Helper()
	output := filepath.Join(t.TempDir(), "classes.json")
	command := python(t, odoo, append([]string{"oracle.py", output, odoo.Root}, roots...)...)
	if log, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, log)
	}
	content, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	var truth registered
	if err := json.Unmarshal(content, &truth); err != nil {
		t.Fatal(err)
	}
	return truth
}

func askIndex(snapshot *index.Snapshot, addon *index.Addon) []class {
	var classes []class
	for _, found := range snapshot.Code(addon).Classes {
		fields := map[string]string{}
		for _, field := range found.Fields {
			fields[field.Name] = field.Type
		}
		classes = append(classes, class{found.Path, found.Name, found.Model, fields})
	}
	return classes
}

// addedByOdoo are put on classes by the metaclass, so they tell nothing about the source.
var addedByOdoo = []string{"id", "create_uid", "create_date", "write_uid", "write_date"}

// isAddedInSomeSeries knows the two more that the metaclass adds from 15 to 17, unless the class declares them.
func isAddedInSomeSeries(f fact) bool { return f.Field == "display_name" || f.Field == "__last_update" }

// fact is a class or, with Field set, one of its fields.
type fact struct {
	File                      string // from the addons folder
	Class, Model, Field, Type string
}

func (f fact) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: class %s (%q) %s %s", f.File, f.Class, f.Model, f.Field, f.Type))
}

func factsOf(addon *index.Addon, classes []class) []fact {
	var facts []fact
	for _, c := range classes {
		file := filepath.ToSlash(strings.TrimPrefix(c.Path, addon.Root+string(filepath.Separator)))
		facts = append(facts, fact{File: file, Class: c.Name, Model: c.Model})
		for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
			if !slices.Contains(addedByOdoo, name) {
				facts = append(facts, fact{file, c.Name, c.Model, name, c.Fields[name]})
			}
		}
	}
	return facts
}

// without removes one of facts for each of others, since a file can repeat a class name.
func without(facts, others []fact) []fact {
	count := map[fact]int{}
	for _, f := range others {
		count[f]++
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		count[f]--
		return count[f] >= 0
	})
}

// comparison is the outcome over the addons that imported.
type comparison struct {
	addons           int
	odoo             []fact
	missed, invented []fact
}

// compare looks at every addon in roots.
func compare(t *testing.T, odoo bed.OdooTree, roots ...string) comparison {
	t.Helper()
	major, _, _ := strings.Cut(odoo.Series, ".")
	series, err := strconv.Atoi(major)
	if err != nil {
		t.Fatal(err)
	}
	truth := askOdoo(t, odoo, roots)
	snapshot := index.New(index.Layout{Roots: append(odoo.OwnRoots(), roots...), Series: series}).Snapshot()
	var result comparison
	for _, name := range slices.Sorted(maps.Keys(truth.Addons)) {
		addon := snapshot.Addon(name)
		if addon == nil {
			t.Errorf("the index misses the addon %s", name)
		} else {
			want, got := factsOf(addon, truth.Addons[name]), factsOf(addon, askIndex(snapshot, addon))
			result.addons++
			result.odoo = append(result.odoo, want...)
			result.missed = append(result.missed, slices.DeleteFunc(without(want, got), isAddedInSomeSeries)...)
			result.invented = append(result.invented, without(got, want)...)
		}
	}
	failed := 0
	for _, addon := range snapshot.Addons() {
		if _, imported := truth.Addons[addon.Name]; imported || !slices.Contains(roots, addon.Root) {
			continue
		}
		if reason, tried := truth.Failed[addon.Name]; tried {
			failed++
			t.Logf("%s does not import: %s", addon.Name, reason)
		} else {
			t.Errorf("the index invents the addon %s", addon.Name)
		}
	}
	t.Logf("Odoo %s registers %s in %d addons; %d more do not import", odoo.Series, count(result.odoo), result.addons, failed)
	return result
}

// tally counts classes and fields.
type tally struct{ classes, fields int }

func count(facts []fact) (n tally) {
	for _, f := range facts {
		if f.Field == "" {
			n.classes++
		} else {
			n.fields++
		}
	}
	return n
}

func (n tally) String() string { return fmt.Sprintf("%d classes and %d fields", n.classes, n.fields) }

func (c *comparison) report(t *testing.T, print func(format string, args ...any)) {
	t.Helper()
	for _, f := range c.missed {
		print("missed %s", f)
	}
	for _, f := range c.invented {
		print("invented %s", f)
	}
	t.Logf("the index misses %s, and invents %s", count(c.missed), count(c.invented))
}
