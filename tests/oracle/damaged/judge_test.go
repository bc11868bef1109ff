package damaged_test

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// judge has a real Odoo install the addons in a folder, each on a database that holds its dependencies and no more.
type judge struct {
	t      *testing.T
	odoo   bed.OdooTree // a bare one
	shelf  shelf
	custom string
	// ownAddons is the addons path with all that comes with Odoo.
	ownAddons string

	cluster   *bed.Cluster // nil until it is needed
	templates []*template
	launcher  *launcher
}

// template is a database with some addons installed.
type template struct {
	addons   []string
	database string
	links    string // a folder with those addons
	refusal  string // why Odoo does not install them, if so
}

// refusal says why Odoo does not install the addon, or is empty if it does.
func (j *judge) refusal(addon string) string {
	if j.cluster == nil {
		j.start()
	}
	if slices.Contains(j.templates[0].addons, addon) {
		return "it is in every database"
	}
	manifest, _ := os.ReadFile(filepath.Join(j.custom, addon, "__manifest__.py"))
	base := j.templateWith(slices.DeleteFunc(j.shelf.needs(string(manifest)), func(name string) bool {
		return name == addon
	}))
	if base.refusal != "" {
		return base.refusal
	}
	log, succeeded := j.install(base, base.links+","+j.custom, "trial", addon)
	state := j.cluster.Query(j.t, "trial", fmt.Sprintf("SELECT state FROM ir_module_module WHERE name = '%s'", addon))
	if succeeded && state == "installed" {
		return ""
	}
	return causeIn(log)
}

// install makes a copy of a template, and installs addons in it.
func (j *judge) install(on *template, addonsPath, database string, addons ...string) (log string, succeeded bool) {
	if j.launcher == nil || j.launcher.template != on {
		j.launch(on)
	}
	j.clone(on.database, database)
	const interpreterAndScript = 2
	return j.launcher.run(j.t, j.command(addonsPath, database, addons...).Args[interpreterAndScript:])
}

func (j *judge) command(addonsPath, database string, addons ...string) *exec.Cmd {
	arguments := []string{"--addons-path", addonsPath, "--log-level", "warn", "--init", strings.Join(addons, ",")}
	if j.odoo.Series < "19.0" {
		arguments = append(arguments, "--without-demo", "all")
	}
	return j.cluster.Odoo(j.t, j.odoo, database, arguments...)
}

func (j *judge) clone(original, database string) {
	j.cluster.Query(j.t, "postgres", "DROP DATABASE IF EXISTS "+database)
	j.cluster.Query(j.t, "postgres", "CREATE DATABASE "+database+" TEMPLATE "+original)
	// Odoo names a stored file by its content, so all the databases can share one folder.
	store := filepath.Join(j.cluster.DataDir, "filestore")
	if _, err := os.Lstat(filepath.Join(store, database)); err != nil {
		drive.Must(j.t, os.MkdirAll(filepath.Join(store, "shared"), 0o755))
		drive.Must(j.t, os.Symlink("shared", filepath.Join(store, database)))
	}
}

// start makes the first template. Odoo must see all its addons then, since it makes records of their categories.
func (j *judge) start() {
	j.cluster = bed.Postgres(j.t)
	j.t.Cleanup(func() { j.launcher.stop(j.t) })
	j.clone("template0", "with_base")
	if log, err := j.command(j.ownAddons, "with_base", "base").CombinedOutput(); err != nil {
		j.t.Fatalf("base does not install: %v\n%s", err, log)
	}
	j.cluster.Query(j.t, "with_base", "UPDATE ir_module_module SET auto_install = false")
	installed := j.cluster.Query(j.t, "with_base", "SELECT name FROM ir_module_module WHERE state = 'installed'")
	j.addTemplate("with_base", strings.Fields(installed))
}

func (j *judge) addTemplate(database string, addons []string) *template {
	made := &template{addons: addons, database: database, links: j.t.TempDir()}
	for _, name := range addons {
		if name != "base" {
			drive.Must(j.t, os.Symlink(j.shelf[name], filepath.Join(made.links, name)))
		}
	}
	j.templates = append(j.templates, made)
	return made
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// templateWith starts from the largest of the earlier templates that has nothing too much.
func (j *judge) templateWith(addons []string) *template {
	nearest := j.templates[0]
	addons = slices.Concat(nearest.addons, without(addons, nearest.addons))
	// Many addons share these, and they take the longest.
	for _, common := range []string{"account", "mail"} {
		stage := append(j.shelf.needs(j.shelf.manifest(common)), common)
		if slices.Contains(addons, common) && len(without(without(addons, stage), nearest.addons)) > 0 {
			j.templateWith(stage)
			break
		}
	}
	for _, known := range j.templates {
		if len(without(known.addons, addons)) == 0 && len(known.addons) > len(nearest.addons) {
			nearest = known
		}
	}
	if len(nearest.addons) == len(addons) || nearest.refusal != "" {
		return nearest
	}
	made := j.addTemplate(fmt.Sprint("with_", len(j.templates)), addons)
	if log, succeeded := j.install(nearest, made.links, made.database, without(addons, nearest.addons)...); !succeeded {
		made.refusal = "a dependency fails: " + causeIn(log)
	}
	return made
}

var complaint = regexp.MustCompile(`(?m)^[\w.]*(?:Error|Exception|Violation|Warning|errors\.\w+)\b.*(?:\n[^ \nT2].*){0,3}| (?:ERROR|WARNING) .*`)

// causeIn picks from a log the lines that say what went wrong.
func causeIn(log string) string {
	found := slices.Compact(complaint.FindAllString(log, -1))
	cause := "refused:"
	for _, line := range found[max(0, len(found)-4):] {
		cause += fmt.Sprintf(" | %.400s", strings.Join(strings.Fields(line), " "))
	}
	return cause
}

//go:embed judge.py
var judgeScript string

// launcher is a running judge.py.
type launcher struct {
	template *template
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	log      string
}

func (j *judge) launch(with *template) {
	j.launcher.stop(j.t)
	folder := j.t.TempDir()
	config := filepath.Join(folder, "odoo.conf")
	drive.Must(j.t, os.WriteFile(config, []byte("[options]\n"), 0o600))
	// Each addon is imported after its dependencies, of which it has more than any of them.
	inOrder := slices.SortedStableFunc(slices.Values(with.addons), func(a, b string) int {
		return len(j.shelf.needs(j.shelf.manifest(a))) - len(j.shelf.needs(j.shelf.manifest(b)))
	})
	arguments := slices.Concat([]string{"-c", judgeScript, j.odoo.Bin, config, with.links, j.ownAddons, "base"}, inOrder)
	process := exec.Command(j.odoo.Python, arguments...)
	process.Dir, process.Env, process.Stderr = folder, j.cluster.Environ(), os.Stderr
	requests, err := process.StdinPipe()
	drive.Must(j.t, err)
	answers, err := process.StdoutPipe()
	drive.Must(j.t, err)
	drive.Must(j.t, process.Start())
	j.launcher = &launcher{with, process, requests, bufio.NewReader(answers), filepath.Join(folder, "log")}
}

func (l *launcher) run(t *testing.T, arguments []string) (log string, succeeded bool) {
	drive.Must(t, json.NewEncoder(l.requests).Encode(drive.Object{"arguments": arguments, "log": l.log}))
	status, err := l.answers.ReadString('\n')
	drive.Must(t, err)
	written, err := os.ReadFile(l.log)
	drive.Must(t, err)
	if status != "0\n" && !strings.Contains(string(written), "Traceback") {
		t.Fatalf("Odoo has ended with the status %s and no cause:\n%s", status, written)
	}
	return string(written), status == "0\n"
}

func (l *launcher) stop(t *testing.T) {
	if l != nil {
		drive.Must(t, l.requests.Close())
		drive.Must(t, l.process.Wait())
	}
}
