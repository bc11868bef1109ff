// Package renamed_test has a real Odoo update a database after a rename.
package renamed_test

import (
	"errors"
	"flag"
	"fmt"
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

var (
	wantedAddons = flag.Int("addons", 15, "how many addons of the OCA to draw for each series")
	onlyAddons   = flag.String("only", "", "a regular expression for the names of the addons")
)

// mostDependencies keeps an install with demo data to seconds.
const mostDependencies = 14

func TestRandomRenamesInRealAddons(t *testing.T) {
	bed.OnlyIfThorough(t)
	for _, odoo := range bed.Odoos(t) {
		t.Run(odoo.Series, func(t *testing.T) {
			t.Parallel()
			r := &trial{}
			r.Project, r.judge = installs.New(t, odoo)
			// The links in the folder all would make the addons of the bed the project's own, and open to change.
			drive.Must(t, errors.Join(os.RemoveAll(r.Path("all")), os.Remove(r.Path("odoo"))))
			r.WithOdoo(odoo)
			r.judge.HasDemoData = true
			for _, r.addon = range r.candidates() {
				if r.addons < *wantedAddons {
					r.tryAddon()
				}
			}
			t.Logf("Odoo %s: %d renames in %d addons; %d needed a listed place to be edited; %d more were refused",
				odoo.Series, r.renames, r.addons, r.byHand, r.refused)
			if r.addons == 0 || 10*r.byHand > r.renames {
				t.Error("want at most one in ten to need an edit")
			}
		})
	}
}

// trial is a project whose folder custom holds a copy of one real addon at a time.
type trial struct {
	*drive.Project
	judge *installs.Judge
	addon string
	// installed and updated are the addon's database before and after a plain update.
	installed, updated values

	// listed counts the places that the last rename has left to look at.
	listed int

	addons, renames, byHand, refused int
}

func (r *trial) random(topic string) *rand.Rand {
	return bed.Random(r.T, r.judge.Odoo.Series+topic)
}

func (r *trial) shuffled(topic string, names []string) []string {
	slices.Sort(names)
	r.random(topic).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

var (
	modelLine  = regexp.MustCompile(`(?m)^    _(name|inherit) = \[?["']([\w.]+)["']`)
	methodLine = regexp.MustCompile(`(?m)^    def (\w+)\(self`)
)

// candidates are the OCA's addons that have tests and a model of their own.
func (r *trial) candidates() []string {
	shelf := r.judge.Shelf
	return slices.DeleteFunc(r.shuffled("addons", slices.Collect(maps.Keys(shelf))), func(name string) bool {
		tests, _ := filepath.Glob(filepath.Join(shelf[name], "tests", "test_*.py"))
		return filepath.Dir(shelf[name]) != r.judge.Community || len(tests) == 0 || !regexp.MustCompile(*onlyAddons).MatchString(name) ||
			len(shelf.Needs(shelf.Manifest(name))) > mostDependencies ||
			!slices.ContainsFunc(r.classesIn(shelf[name]), func(class string) bool { return strings.Contains(class, "\n    _name = ") })
	})
}

func (r *trial) classesIn(dir string) (classes []string) {
	files, _ := filepath.Glob(filepath.Join(dir, "[mw][oi][dz]*", "*.py")) // models and wizards
	for _, file := range files {
		classes = append(classes, strings.Split(r.Read(file), "\nclass ")...)
	}
	return classes
}

func (r *trial) dir() string { return r.Path("custom/" + r.addon) }

func (r *trial) restore() {
	drive.Must(r.T, os.RemoveAll(r.dir()))
	drive.Must(r.T, os.CopyFS(r.dir(), os.DirFS(r.judge.Shelf[r.addon])))
}

// copyDependencies puts those of the OCA into the folder others.
func (r *trial) copyDependencies() {
	drive.Must(r.T, os.RemoveAll(r.Path("others")))
	drive.Must(r.T, os.CopyFS(r.Path("others/onlooker"), os.DirFS(r.Path("custom/bystander"))))
	for _, name := range r.judge.Shelf.Needs(r.judge.Shelf.Manifest(r.addon)) {
		if dir := r.judge.Shelf[name]; filepath.Dir(dir) == r.judge.Community {
			drive.Must(r.T, os.CopyFS(r.Path("others/"+name), os.DirFS(dir)))
		}
	}
	r.Edit(".oduit.toml", "'custom'", "'custom,others'")
}

func (r *trial) tryAddon() {
	r.restore()
	defer func() { drive.Must(r.T, os.RemoveAll(r.dir())) }()
	fault := r.judge.Refusal(r.addon)
	var targets []string
	if fault == "" {
		r.Connect(r.judge.Odoo, r.judge.Cluster, "updated")
		r.copyDependencies()
		r.judge.Clone(installs.Trial, "updated")
		if targets = r.draw(); len(targets) < 4 {
			fault = "it lacks a field, a method, a model or an XML id that can be renamed"
		} else {
			r.installed, r.updated = r.valuesOf(installs.Trial), nil
			fault = r.update()
		}
	}
	if fault != "" {
		r.T.Logf("%s is left out: %.300s", r.addon, fault)
		return
	}
	r.addons, r.renames = r.addons+1, r.renames+len(targets)
	together := r.rename(false, targets...)
	r.T.Logf("%s: %v %s", r.addon, targets, together)
	if together == "" {
		return
	}
	isExplained := false
	for _, target := range targets {
		fault := r.rename(false, target)
		if isExplained = isExplained || fault != ""; fault == "" {
			continue
		}
		r.byHand++
		if r.listed == 0 {
			r.T.Errorf("%s fails, and no place is listed: %s", target, fault)
		} else if r.rename(true, target) == "" {
			r.T.Logf("%s needs its listed places to be edited: %s", target, fault)
		} else {
			r.T.Logf("%s needs more than the new name in each of its %d listed places: %s", target, r.listed, fault)
		}
	}
	if !isExplained {
		r.T.Errorf("%v fail only together: %s", targets, together)
	}
}

// draw picks a field, a method, an XML id and a model that are not refused, from what Odoo says that the addon has.
func (r *trial) draw() (targets []string) {
	ofAddon := func(model, name, condition string) []string {
		return strings.Fields(r.judge.Cluster.Query(r.T, installs.Trial, fmt.Sprintf(
			"SELECT %s FROM %s t JOIN ir_model_data d ON d.model = '%s' AND d.res_id = t.id WHERE d.module = '%s' AND %s",
			name, strings.ReplaceAll(model, ".", "_"), model, r.addon, condition)))
	}
	var methods []string
	for _, class := range r.classesIn(r.dir()) {
		for _, method := range methodLine.FindAllStringSubmatch(class, -1) {
			if model := modelLine.FindStringSubmatch(class); model != nil {
				methods = append(methods, model[2]+":"+method[1])
			}
		}
	}
	ids := strings.Fields(r.judge.Cluster.Query(r.T, installs.Trial, "SELECT module || '.' || name FROM ir_model_data WHERE module = '"+
		r.addon+"' AND model !~ '^ir.model($|.fields|.constraint|.inherit|.access)'"))
	for kind, names := range [][]string{ofAddon("ir.model.fields", "t.model || ':' || t.name", "t.store"), methods, ids, ofAddon("ir.model", "t.model", "true")} {
		for _, name := range r.shuffled(fmt.Sprint(r.addon, kind), names) {
			plan := r.Run("rename", name, newName(name))
			if plan.Status == 0 && !strings.Contains(plan.Stdout, "+++ b/others/") {
				targets = append(targets, name)
				break
			} else if plan.Status != 0 && !strings.Contains(plan.Stderr, " is defined in ") {
				r.refused++
			}
		}
	}
	return targets
}

func newName(target string) string { return target[strings.IndexByte(target, ':')+1:] + mark }

// rename starts from the addon and the database as they were, and says what goes wrong.
func (r *trial) rename(editsListed bool, targets ...string) (fault string) {
	r.restore()
	r.judge.Clone(installs.Trial, "updated")
	for _, target := range targets {
		output := r.Run("rename", target, newName(target), "--write", "--format", "json")
		if output.Status != 0 {
			return output.Stderr
		}
		renaming := r.Parse([]byte(output.Stdout))
		r.listed = renaming.Get("needs_a_look_count").Int()
		for _, place := range renaming.Get("left").Items() {
			if editsListed && place.Get("needs_a_look").String() == "true" {
				r.editByHand(target, place)
			}
		}
	}
	return r.update()
}

// editByHand marks the old name, or that of its table, in a line.
func (r *trial) editByHand(target string, place drive.Doc) {
	old, path, line := strings.TrimSuffix(newName(target), mark), place.Get("path").String(), place.Get("line").Int()-1
	old = strings.TrimPrefix(old, r.addon+".")
	lines := strings.Split(r.Read(path), "\n")
	lines[line] = regexp.MustCompile(strings.ReplaceAll(old, ".", "[._]")+`\b`).ReplaceAllString(lines[line], "${0}"+mark)
	r.Write(path, strings.Join(lines, "\n"))
}

var testsRun = regexp.MustCompile(`(\d+) failed, (\d+) error\(s\) of [1-9]\d* tests`)

// update updates the addon, compares the values, asks db-drift, and runs the tests. The first one sets the values.
func (r *trial) update() (fault string) {
	if log, succeeded := r.judge.Run("updated", "--update", r.addon); !succeeded {
		return "the update fails: " + installs.CauseIn(log)
	}
	if found := r.valuesOf("updated"); r.updated == nil {
		r.updated = found
	} else if losses := r.updated.lossesIn(found, r.installed); len(losses) > 0 {
		return fmt.Sprintf("values differ: %.900s", strings.Join(losses, "; "))
	}
	if drift := r.Agent("db-drift"); drift.Get("data.in_sync").String() != "true" {
		return fmt.Sprintf("db-drift says: %.900s %s", drift.Get("data.reasons"), drift.Get("error"))
	}
	log, _ := r.judge.Run("updated", "--update", r.addon, "--test-enable", "--test-tags", "/"+r.addon, "--log-handler", "odoo.tests:INFO", "--log-handler", "odoo.service.server:INFO")
	if found := testsRun.FindStringSubmatch(log); found == nil || found[1] != "0" || found[2] != "0" {
		return "the tests do not pass: " + installs.CauseIn(log)
	}
	return ""
}
