// Package installs has a real Odoo install many addons, one after the other, at a few seconds each.
package installs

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

// Judge has a real Odoo install the addons in a folder, each on a database that holds its dependencies and no more.
type Judge struct {
	Odoo  bed.OdooTree // a bare one
	Shelf Shelf
	// Community is the folder of the OCA's addons.
	Community string
	// HasDemoData is to be set before the first install.
	HasDemoData bool
	// Cluster is nil until the first install.
	Cluster *bed.Cluster
	// Log is that of the latest call of Refusal.
	Log string

	t      *testing.T
	full   bed.OdooTree
	custom string
	// ownAddons is the addons path with all that comes with Odoo.
	ownAddons string
	templates []*template
	launcher  *launcher
}

// Business are the addons of a database that is like a company's.
var Business = strings.Fields("sale_stock sale_management purchase_stock project hr contacts")

// Trial is the database in which an addon is installed.
const Trial = "trial"

// New gives a project that has all addons of Odoo and the OCA in its folder all, and a judge of those in its folder custom.
func New(t *testing.T, full bed.OdooTree) (*drive.Project, *Judge) {
	return NewWith(t, full, bed.OCA(t, full))
}

// NewWith is New with another folder in place of the OCA's addons.
func NewWith(t *testing.T, full bed.OdooTree, community string) (*drive.Project, *Judge) {
	bare := bed.BareOdoo(t, full)
	roots := slices.DeleteFunc([]string{full.Addons, filepath.Join(full.Root, "addons"), community}, func(root string) bool {
		return len(ShelfOf(root)) == 0
	})
	project := drive.New(t, "").Quick().WithOdoo(bare)
	project.Write(".oduit.toml", fmt.Sprintf("[odoo_params]\npython_bin = %q\naddons_path = 'custom,all'\n", full.Python))
	for name, folder := range ShelfOf(roots...) {
		if name != "base" {
			project.Link("all/"+name, folder)
		}
	}
	// Odoo refuses a folder without a whole addon, and a slip may leave the damaged one without its __init__.py.
	project.Write("custom/bystander/__manifest__.py", "{'name': 'Bystander', 'license': 'LGPL-3'}\n")
	project.Write("custom/bystander/__init__.py", "")
	return project, &Judge{
		Odoo: bare, Shelf: ShelfOf(roots...), Community: community, t: t, full: full, custom: project.Path("custom"),
		ownAddons: strings.Join(without(roots, []string{community}), ","),
	}
}

// template is a database with some addons installed.
type template struct {
	addons   []string
	database string
	links    string // a folder with those addons
	refusal  string // why Odoo does not install them, if so
}

// Refusal says why Odoo does not install the addon, or is empty if it does.
func (j *Judge) Refusal(addon string) string {
	if j.Cluster == nil {
		j.start()
	}
	if slices.Contains(j.templates[0].addons, addon) {
		return "it is in every database"
	}
	base := j.templateFor(addon)
	if base.refusal != "" {
		return base.refusal
	}
	log, succeeded := j.install(base, base.links+","+j.custom, Trial, addon)
	j.Log = log
	if succeeded && j.IsInstalled(addon) {
		return ""
	}
	return CauseIn(log)
}

// InstallAndTest has Odoo do both in one run, after Hold, and gives the log.
func (j *Judge) InstallAndTest(addon string) (log string) {
	base := j.templateFor(addon)
	if base.refusal != "" {
		j.Clone(j.templates[0].database, Trial)
		return base.refusal
	}
	log, _ = j.install(base, base.links+","+j.custom, Trial, addon,
		"--test-enable", "--test-tags", "/"+addon, "--log-handler", "odoo.tests:INFO")
	return log
}

// IsInstalled reports whether the latest trial has installed an addon.
func (j *Judge) IsInstalled(addon string) bool {
	return j.Cluster.Query(j.t, Trial, fmt.Sprintf("SELECT state FROM ir_module_module WHERE name = '%s'", addon)) == "installed"
}

func (j *Judge) templateFor(addon string) *template {
	manifest, _ := os.ReadFile(filepath.Join(j.custom, addon, "__manifest__.py"))
	return j.templateWith(without(j.Shelf.Needs(string(manifest)), []string{addon}))
}

// Custom is a path in the folder of the addons that are judged.
func (j *Judge) Custom(elements ...string) string {
	return filepath.Join(j.custom, filepath.Join(elements...))
}

// Hold makes every database have demo data and some addons, and those that come with them. It gives them all.
// It is to be called before the first install.
func (j *Judge) Hold(addons ...string) []string {
	j.HasDemoData, j.Cluster = true, bed.Postgres(j.t)
	j.t.Cleanup(func() { j.launcher.stop(j.t) })
	database, store := j.Cluster.DemoDatabase(j.t, j.full, addons...), filepath.Join(j.Cluster.DataDir, "filestore")
	drive.Must(j.t, os.Rename(filepath.Join(store, database), filepath.Join(store, "shared")))
	installed := strings.Fields(j.Cluster.Query(j.t, database, "SELECT name FROM ir_module_module WHERE state = 'installed'"))
	j.addTemplate(database, installed)
	return installed
}

// Held is the name of the database that Hold has made.
func (j *Judge) Held() string { return j.templates[0].database }

// install makes a copy of a template, and installs addons in it. Their names are joined by commas.
func (j *Judge) install(on *template, addonsPath, database, addons string, flags ...string) (log string, succeeded bool) {
	if j.launcher == nil || j.launcher.template != on {
		j.launch(on)
	}
	j.Clone(on.database, database)
	return j.launcher.run(j.t, j.command(addonsPath, database, append(flags, "--init", addons)...))
}

// Run starts Odoo on a database that has the dependencies of the addon which was last installed.
func (j *Judge) Run(database string, arguments ...string) (log string, succeeded bool) {
	return j.launcher.run(j.t, j.command(j.launcher.template.links+","+j.custom, database, arguments...))
}

func (j *Judge) command(addonsPath, database string, arguments ...string) *exec.Cmd {
	arguments = append([]string{"--addons-path", addonsPath, "--log-level", "warn"}, arguments...)
	if j.Odoo.Series < "19.0" && !j.HasDemoData {
		arguments = append(arguments, "--without-demo", "all")
	} else if j.Odoo.Series >= "19.0" && j.HasDemoData {
		arguments = append(arguments, "--with-demo")
	}
	return j.Cluster.Odoo(j.t, j.Odoo, database, arguments...)
}

// Clone makes a database anew, as a copy of another.
func (j *Judge) Clone(original, database string) {
	j.Cluster.Query(j.t, "postgres", "DROP DATABASE IF EXISTS "+database)
	j.Cluster.Query(j.t, "postgres", "CREATE DATABASE "+database+" TEMPLATE "+original)
	// Odoo names a stored file by its content, so all the databases can share one folder.
	store := filepath.Join(j.Cluster.DataDir, "filestore")
	if _, err := os.Lstat(filepath.Join(store, database)); err != nil {
		drive.Must(j.t, os.MkdirAll(filepath.Join(store, "shared"), 0o755))
		drive.Must(j.t, os.Symlink("shared", filepath.Join(store, database)))
	}
}

// start makes the first template. Odoo must see all its addons then, since it makes records of their categories.
func (j *Judge) start() {
	j.Cluster = bed.Postgres(j.t)
	j.t.Cleanup(func() { j.launcher.stop(j.t) })
	j.Clone("template0", "with_base")
	if log, err := j.command(j.ownAddons, "with_base", "--init", "base").CombinedOutput(); err != nil {
		j.t.Fatalf("base does not install: %v\n%s", err, log)
	}
	j.Cluster.Query(j.t, "with_base", "UPDATE ir_module_module SET auto_install = false")
	installed := j.Cluster.Query(j.t, "with_base", "SELECT name FROM ir_module_module WHERE state = 'installed'")
	j.addTemplate("with_base", strings.Fields(installed))
}

func (j *Judge) addTemplate(database string, addons []string) *template {
	made := &template{addons: addons, database: database, links: j.t.TempDir()}
	for _, name := range addons {
		if name != "base" {
			drive.Must(j.t, os.Symlink(j.Shelf[name], filepath.Join(made.links, name)))
		}
	}
	j.templates = append(j.templates, made)
	return made
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// templateWith starts from the largest of the earlier templates that has nothing too much.
func (j *Judge) templateWith(addons []string) *template {
	nearest := j.templates[0]
	addons = slices.Concat(nearest.addons, without(addons, nearest.addons))
	// Many addons share these, and they take the longest.
	for _, common := range []string{"account", "mail"} {
		stage := append(j.Shelf.Needs(j.Shelf.Manifest(common)), common)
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
	if log, succeeded := j.install(nearest, made.links, made.database, strings.Join(without(addons, nearest.addons), ",")); !succeeded {
		made.refusal = "a dependency fails: " + CauseIn(log)
	}
	return made
}

var complaint = regexp.MustCompile(`(?m)^[\w.]*(?:Error|Exception|Violation|Warning|errors\.\w+)\b.*(?:\n[^ \nT2].*){0,3}| (?:ERROR|WARNING) .*`)

// CauseIn picks from a log the lines that say what went wrong.
func CauseIn(log string) string {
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

func (j *Judge) launch(with *template) {
	j.launcher.stop(j.t)
	folder := j.t.TempDir()
	config := filepath.Join(folder, "odoo.conf")
	drive.Must(j.t, os.WriteFile(config, []byte("[options]\n"), 0o600))
	// Each addon is imported after its dependencies, of which it has more than any of them.
	inOrder := slices.SortedStableFunc(slices.Values(with.addons), func(a, b string) int {
		return len(j.Shelf.Needs(j.Shelf.Manifest(a))) - len(j.Shelf.Needs(j.Shelf.Manifest(b)))
	})
	arguments := slices.Concat([]string{"-c", judgeScript, j.Odoo.Bin, config, with.links, j.ownAddons, "base"}, inOrder)
	process := exec.Command(j.Odoo.Python, arguments...)
	process.Dir, process.Env, process.Stderr = folder, j.Cluster.Environ(), os.Stderr
	requests, err := process.StdinPipe()
	drive.Must(j.t, err)
	answers, err := process.StdoutPipe()
	drive.Must(j.t, err)
	drive.Must(j.t, process.Start())
	j.launcher = &launcher{with, process, requests, bufio.NewReader(answers), filepath.Join(folder, "log")}
}

func (l *launcher) run(t *testing.T, command *exec.Cmd) (log string, succeeded bool) {
	const interpreterAndScript = 2
	drive.Must(t, json.NewEncoder(l.requests).Encode(drive.Object{"arguments": command.Args[interpreterAndScript:], "log": l.log}))
	status, err := l.answers.ReadString('\n')
	drive.Must(t, err)
	written, err := os.ReadFile(l.log)
	drive.Must(t, err)
	if status != "0\n" && !strings.Contains(string(written), "Traceback") && !strings.Contains(string(written), " ERROR ") {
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
