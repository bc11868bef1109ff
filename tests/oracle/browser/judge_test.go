package browser_test

import (
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
	"oduit-ls/tests/internal/slips"
)

// judge has Chromium load the web client of a real Odoo. It starts them only for an answer that the bed lacks.
type judge struct {
	t          *testing.T
	full, bare bed.OdooTree
	addons     []string
	// The addons are installed from the original path, and served from the path that has their copies.
	originalPath, servedPath string

	odoo, browser *process
	loads         int
	loadTime      time.Duration
}

// verdict is what one load of the web client has shown.
type verdict struct {
	Faults  []string // loader and template errors
	Others  []string // errors of any other kind
	Started bool
	Refused bool // Odoo has failed to make the page or its bundle
}

func script(name string) string {
	return filepath.Join(bed.Checkout(), "tests", "oracle", "browser", name)
}

//go:embed server.py browser.mjs page.mjs
var judgeScripts embed.FS

// remember keeps an answer in the bed for as long as the judge's scripts stay the same.
func remember[T any](j *judge, question string, work func() T) (answer T) {
	entries, err := judgeScripts.ReadDir(".")
	drive.Must(j.t, err)
	for _, entry := range entries {
		text, err := judgeScripts.ReadFile(entry.Name())
		drive.Must(j.t, err)
		question += string(text)
	}
	kept := bed.Remember(j.t, j.full, question, func() string {
		if j.odoo == nil {
			j.start()
		}
		encoded, err := json.Marshal(work())
		drive.Must(j.t, err)
		return string(encoded)
	})
	drive.Must(j.t, json.Unmarshal([]byte(kept), &answer))
	return answer
}

func (j *judge) start() {
	node, chromium, cluster := bed.Node(j.t), bed.Chromium(j.t), bed.Postgres(j.t)
	database := cluster.DatabaseFrom(j.t, j.full, j.originalPath, j.addons...)
	server := cluster.Odoo(j.t, j.bare, database, "--addons-path", j.servedPath, "--log-level", "warn")
	server.Args = slices.Insert(server.Args, 1, script("server.py"))
	j.odoo = start(j.t, server)
	var listening struct{ Address string }
	j.odoo.read(&listening)
	j.browser = start(j.t, exec.Command(node, script("browser.mjs"), chromium, listening.Address, database))
}

// serve has Odoo read the addon again, and gives the addon's files that the web client's bundle holds.
func (j *judge) serve(addon string) []string {
	var answer struct{ Files []string }
	j.odoo.ask(drive.Object{"addon": addon}, &answer)
	return answer.Files
}

// bundled lists the files of an undamaged addon that the web client's bundle holds.
func (j *judge) bundled(addon, manifest string) []string {
	return remember(j, fmt.Sprint("bundled ", addon, manifest), func() []string { return j.serve(addon) })
}

var serverError = regexp.MustCompile(`(?m)^[\w.]*(?:Error|Exception)\b.*|Parsing asset bundle.*`)

// load gives the verdict on a victim in which the slip has been made.
func (j *judge) load(v *victim, s slips.Slip) verdict {
	return remember(j, fmt.Sprint("load ", v.name, v.texts, s.Written, s.Removed), func() (got verdict) {
		began, logged := time.Now(), len(j.odoo.log())
		j.serve(v.name)
		j.browser.ask(drive.Object{"addon": v.name, "templates": templatesIn(v.texts, s)}, &got)
		if got.Refused {
			got.Faults = append(got.Faults, slices.Compact(serverError.FindAllString(j.odoo.log()[logged:], 3))...)
		}
		j.loads++
		j.loadTime += time.Since(began)
		return got
	})
}

var templateName = regexp.MustCompile(`\bt-(?:name|inherit)\s*=\s*["']([^"']*)`)

// templatesIn lists the templates that the files declare or extend after the slip.
func templatesIn(texts slips.Files, s slips.Slip) (names []string) {
	texts = maps.Clone(texts)
	maps.Copy(texts, s.Written)
	delete(texts, s.Removed)
	for _, text := range texts {
		for _, match := range templateName.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scriptParser gives a function that asks Node.js whether a script parses.
func scriptParser(t *testing.T) func(text string) bool {
	node := start(t, exec.Command(bed.Node(t), "--experimental-vm-modules", script("parses.mjs")))
	return func(text string) (parses bool) {
		node.ask(text, &parses)
		return parses
	}
}
