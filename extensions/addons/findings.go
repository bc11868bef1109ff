package addons

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/manifest"
	"oduit-ls/odoo/project"
	"oduit-ls/runtime/interpreter"
)

// Finding is something wrong with a manifest.
type Finding struct {
	Severity Severity `json:"severity" jsonschema:"error (Odoo will not install the addon) or warning."`
	Code     string   `json:"code" jsonschema:"syntax, byte_order_mark, version, dependency, cycle, data_file, library, program or key."`
	Message  string   `json:"message"`
	Path     string   `json:"path"`
	Line     int      `json:"line_hint"`
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message) }

// Severity says whether a finding stops Odoo.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

func errorIf(stopsOdoo bool) Severity {
	if stopsOdoo {
		return Error
	}
	return Warning
}

type audit struct {
	*lookup.Source
	addon    *index.Addon
	manifest *manifest.Manifest
	findings []Finding
}

func (a *audit) note(severity Severity, code string, line int, format string, args ...any) {
	a.findings = append(a.findings, Finding{severity, code, strings.TrimSpace(fmt.Sprintf(format, args...)), a.addon.ManifestPath, max(line, 1)})
}

// Unloadable finds what makes Odoo pass over an addon with hardly a word.
func Unloadable(s *lookup.Source, addon *index.Addon) []Finding {
	a := &audit{Source: s, addon: addon, manifest: addon.Manifest()}
	for _, problem := range a.manifest.Problems {
		a.note(Error, "syntax", problem.Line, "%s", problem.Message)
	}
	if startsWithMark(addon.ManifestPath) {
		a.note(Error, "byte_order_mark", 1, "the file starts with a byte order mark, for which Odoo reports the addon as not found; save it as plain UTF-8")
	}
	if fault := a.manifest.VersionFault(s.Config.Version); fault != "" && a.manifest.Installable {
		a.note(errorIf(s.Series() >= 17), "version", a.manifest.Line("version"), "%s", fault)
	}
	return a.findings
}

func startsWithMark(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 3)
	_, _ = file.Read(head)
	return bytes.Equal(head, []byte("\ufeff")) || head[0] >= 0xfe
}

func findingsOf(ctx context.Context, s *lookup.Source, addon *index.Addon) []Finding {
	a := &audit{s, addon, addon.Manifest(), Unloadable(s, addon)}
	if a.manifest.Readable() {
		a.checkKeys()
		a.checkDependencies()
		a.checkDataFiles()
		a.checkExternal(ctx)
	}
	slices.SortStableFunc(a.findings, func(x, y Finding) int { return x.Line - y.Line })
	return a.findings
}

// keysThatMatter are those whose misspelling Odoo passes over to one's cost.
var keysThatMatter = []string{"depends", "data", "demo", "assets", "installable", "auto_install", "external_dependencies", "license", "post_init_hook", "pre_init_hook", "uninstall_hook"}

func (a *audit) checkKeys() {
	m := a.manifest
	for _, key := range []string{"name", "license"} {
		if m.Line(key) == 0 {
			a.note(Warning, "key", 1, "%s is not set", key)
		}
	}
	if !m.Installable {
		a.note(Warning, "key", m.Line("installable"), "installable is false, so Odoo will not install the addon")
	}
	for _, key := range m.Keys() {
		if slices.Contains(keysThatMatter, key) {
			continue
		}
		if meant := op.Closest(key, keysThatMatter); meant != nil && m.Line(meant[0]) == 0 && len(meant[0]) <= len(key)+1 {
			a.note(Warning, "key", m.Line(key), "Odoo ignores the key %q. %s", key, op.DidYouMean(meant[:1]))
		}
	}
}

func (a *audit) checkDependencies() {
	g := a.Graph()
	for _, entry := range a.manifest.Depends {
		switch missing := g.Missing(g.Closure(entry.Text)); {
		case !a.HasCore():
			if len(missing) > 0 {
				a.Warn("Odoo's own source is not in this project, so dependencies that are not here cannot be judged")
			}
		case !g.Has(entry.Text):
			a.note(Error, "dependency", entry.Line, "no addon is named %q. %s", entry.Text, op.DidYouMean(op.Closest(entry.Text, a.AddonNames())))
		case len(missing) > 0:
			a.note(Error, "dependency", entry.Line, "%s depends on addons that do not exist: %s", entry.Text, strings.Join(missing, ", "))
		case !a.Addon(entry.Text).Manifest().Installable:
			a.note(Error, "dependency", entry.Line, "%s is not installable", entry.Text)
		}
	}
	depends := a.manifest.Requires(a.addon.Name)
	for _, trigger := range a.manifest.Triggers {
		if !slices.Contains(depends, trigger.Text) {
			a.note(Error, "dependency", trigger.Line, "auto_install names %s, which is not in depends", trigger.Text)
		}
	}
	if cycle := g.Cycle(depends...); cycle != nil {
		a.note(Error, "cycle", a.manifest.Line("depends"), "%s", describeCycle(cycle))
	}
}

func (a *audit) checkDataFiles() {
	var files []string
	listed := map[string]bool{}
	for i, entry := range slices.Concat(a.manifest.Data, a.manifest.Demo) {
		if i == len(a.manifest.Data) {
			clear(listed)
		}
		if info, err := os.Stat(a.addon.Path(entry.Text)); err != nil || info.IsDir() {
			if files == nil {
				files = a.addon.Files(".")
			}
			a.note(Error, "data_file", entry.Line, "the data file %s does not exist. %s", entry.Text, op.DidYouMean(op.Closest(entry.Text, files)))
		} else if !slices.Contains([]string{".xml", ".csv", ".sql", ".js"}, strings.ToLower(filepath.Ext(entry.Text))) {
			a.note(Error, "data_file", entry.Line, "Odoo cannot load %s: a data file is XML, CSV or SQL", entry.Text)
		} else if listed[entry.Text] {
			a.note(Warning, "data_file", entry.Line, "%s is listed twice", entry.Text)
		}
		listed[entry.Text] = true
	}
}

func (a *audit) checkExternal(ctx context.Context) {
	m, config := a.manifest, a.Config
	if len(m.Libraries)+len(m.Programs) == 0 {
		return
	}
	if config.Layout != "" && !config.Configured(project.KeyPython) || config.Python == "" {
		a.Warn("external dependencies were not checked, since Odoo's Python is not known on this machine")
		return
	}
	// A Python that was merely on the PATH may not be the one that runs Odoo.
	severity := errorIf(config.Origins[project.KeyPython].How != project.FromEnvironment)
	for _, entry := range m.Programs {
		if project.LookPath(a.Environ, entry.Text) == "" {
			a.note(Warning, "program", entry.Line, "the program %s is not on your PATH", entry.Text)
		}
	}
	if len(m.Libraries) == 0 {
		return
	}
	faults, err := interpreter.LibraryFaults(ctx, config.Python, a.Environ, manifest.Texts(m.Libraries))
	if err != nil {
		a.Warn("Python libraries were not checked: %v", err)
	}
	for i, fault := range faults {
		if fault != "" {
			a.note(severity, "library", m.Libraries[i].Line, "the Python library %s %s for %s", m.Libraries[i].Text, fault, config.Python)
		}
	}
}
