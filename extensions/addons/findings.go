package addons

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
	"oduit-ls/runtime/interpreter"
)

// Finding is something wrong with a manifest.
type Finding struct {
	Severity Severity `json:"severity" jsonschema:"error (Odoo will not install the addon) or warning."`
	Code     string   `json:"code" jsonschema:"syntax, byte_order_mark, name, version, dependency, cycle, data_file, source, hook, library, program or key."`
	Message  string   `json:"message"`
	Path     string   `json:"path"`
	Line     int      `json:"line_hint"`
	Remedy   string   `json:"remedy,omitzero" jsonschema:"What to do, where the message does not say."`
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
	a.findings = append(a.findings, Finding{
		Severity: severity, Code: code, Message: strings.TrimSpace(fmt.Sprintf(format, args...)),
		Path: a.addon.ManifestPath, Line: max(line, 1),
	})
}

// errorAt makes a finding of what a scanner has met.
func errorAt(code, path string, problem text.Problem) Finding {
	return Finding{Error, code, problem.Message, path, max(problem.Line, 1), problem.Remedy}
}

// Unparsable finds why Odoo cannot read an addon's manifest.
func Unparsable(s *lookup.Source, addon *index.Addon) (findings []Finding) {
	path := addon.ManifestPath
	// The manifest's own problems tell of a file that cannot be read.
	if saved, _ := text.ReadSaved(path); saved.Mark != "" {
		return []Finding{errorAt("byte_order_mark", path, text.Problem{
			Message: "the file starts with a byte order mark, for which Odoo reports the addon as not found; " +
				"save it as plain UTF-8",
			Remedy: "Save the file as UTF-8 without one.",
		})}
	}
	src, _ := s.Text(path)
	if fault := manifest.TextFault(src, s.Series()); fault != nil {
		return []Finding{errorAt("syntax", path, *fault)}
	}
	for _, problem := range addon.Manifest().Problems {
		findings = append(findings, errorAt("syntax", path, problem))
	}
	return findings
}

// Unloadable finds what makes Odoo pass over an addon with hardly a word.
func Unloadable(s *lookup.Source, addon *index.Addon) []Finding {
	a := &audit{s, addon, addon.Manifest(), Unparsable(s, addon)}
	if s.Series() >= 19 && !addonName.MatchString(addon.Name) {
		a.note(Error, "name", 1, "Odoo refuses the folder name %q: it may hold only letters, digits and underscores", addon.Name)
	}
	if fault := a.manifest.VersionFault(s.Config.Version); fault != "" && a.manifest.Installable {
		a.note(errorIf(s.Series() >= 17), "version", a.manifest.Line("version"), "%s", fault)
	}
	return a.findings
}

var addonName = lazyregexp.Compile(`^[\pL\pN_]+$`)

// Obstacle says why Odoo will not install an addon whatever depends on it, or "".
func Obstacle(s *lookup.Source, addon *index.Addon) string {
	if !addon.Manifest().Installable {
		return addon.Name + " is not installable"
	} else if slices.Contains(s.Config.CoreRoots, addon.Root) {
		return ""
	}
	for _, finding := range Unloadable(s, addon) {
		if finding.Severity == Error {
			return fmt.Sprintf("%s cannot be installed: %s", addon.Name, finding)
		}
	}
	return ""
}

// ManifestFindings are those that the source decides alone.
func ManifestFindings(s *lookup.Source, addon *index.Addon) []Finding {
	a := &audit{s, addon, addon.Manifest(), Unloadable(s, addon)}
	if a.manifest.Readable() {
		a.checkKeys()
		a.checkDependencies()
		a.checkDataFiles()
	}
	return a.findings
}

func findingsOf(ctx context.Context, s *lookup.Source, addon *index.Addon) []Finding {
	a := &audit{s, addon, addon.Manifest(), ManifestFindings(s, addon)}
	if a.manifest.Readable() {
		a.checkExternal(ctx)
	}
	slices.SortStableFunc(a.findings, func(x, y Finding) int { return x.Line - y.Line })
	for _, problem := range slices.Concat(s.Code(addon).Problems, addon.Data().Problems) {
		if problem.Path != addon.ManifestPath {
			a.findings = append(a.findings, errorAt("source", problem.Path, problem.Problem))
		}
	}
	return a.findings
}

// keysThatMatter are those whose misspelling Odoo passes over to one's cost.
var keysThatMatter = []string{"depends", "data", "demo", "assets", "installable", "auto_install", "external_dependencies", "license", "post_init_hook", "pre_init_hook", "uninstall_hook"}

var licences = []string{"GPL-2", "GPL-2 or any later version", "GPL-3", "GPL-3 or any later version", "AGPL-3", "LGPL-3", "Other OSI approved licence", "OEEL-1", "OPL-1", "Other proprietary"}

func (a *audit) checkKeys() {
	m := a.manifest
	for _, key := range []string{"name", "license"} {
		if m.Line(key) == 0 {
			a.note(Warning, "key", 1, "%s is not set", key)
		}
	}
	if !m.Installable {
		a.note(Error, "key", m.Line("installable"), "installable is false, so Odoo will not install the addon")
	}
	if m.License != "" && !slices.Contains(licences, m.License) {
		a.note(Error, "key", m.Line("license"), "Odoo knows no licence %q; it takes %s", m.License, strings.Join(licences, ", "))
	}
	for _, key := range []string{"pre_init_hook", "post_init_hook", "uninstall_hook", "post_load"} {
		if hook := m.Value.Get(key).AsString(); hook != "" && !a.addon.MayExport(hook) {
			a.note(Error, "hook", m.Line(key), "__init__.py neither defines nor imports %s", hook)
		}
	}
	for _, key := range m.Keys() {
		if slices.Contains(keysThatMatter, key) {
			continue
		}
		if meant := spelling.Closest(key, keysThatMatter); meant != nil && m.Line(meant[0]) == 0 && len(meant[0]) <= len(key)+1 {
			a.note(Warning, "key", m.Line(key), "Odoo ignores the key %q. %s", key, spelling.DidYouMean(meant[:1]))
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
			a.note(Error, "dependency", entry.Line, "no addon is named %q. %s", entry.Text, a.HintAt(entry.Text))
		case len(missing) > 0:
			a.note(Error, "dependency", entry.Line, "%s depends on addons that do not exist: %s", entry.Text, strings.Join(missing, ", "))
		default:
			for _, name := range g.LoadOrder(g.Closure(entry.Text)) {
				if obstacle := Obstacle(a.Source, a.Addon(name)); obstacle != "" && name != a.addon.Name {
					a.note(Error, "dependency", entry.Line, "%s", obstacle)
					break
				}
			}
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

func isDataFile(name string) bool {
	return slices.Contains([]string{".xml", ".csv", ".sql", ".js"}, strings.ToLower(filepath.Ext(name)))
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
				files = slices.DeleteFunc(a.addon.Files("."), func(file string) bool { return !isDataFile(file) })
			}
			a.note(Error, "data_file", entry.Line, "the data file %s does not exist. %s", entry.Text, spelling.DidYouMean(spelling.Closest(entry.Text, files)))
		} else if !isDataFile(entry.Text) {
			a.note(Error, "data_file", entry.Line, "Odoo cannot load %s: a data file is XML, CSV or SQL", entry.Text)
		} else if listed[entry.Text] {
			a.note(Warning, "data_file", entry.Line, "%s is listed twice", entry.Text)
		}
		listed[entry.Text] = true
	}
}

func (a *audit) checkExternal(ctx context.Context) {
	m, config := a.manifest, a.Config
	libraries := slices.Clone(m.Libraries)
	for _, name := range a.Graph().LoadOrder(a.Graph().Closure(m.Requires(a.addon.Name)...)) {
		for _, entry := range a.Addon(name).Manifest().Libraries {
			if name != a.addon.Name && !slices.Contains(manifest.Texts(libraries), entry.Text) {
				libraries = append(libraries, manifest.Entry{Text: entry.Text, Line: m.Line("depends")})
			}
		}
	}
	if len(libraries)+len(m.Programs) == 0 {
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
	if len(libraries) == 0 {
		return
	}
	faults, err := interpreter.LibraryFaults(ctx, config.Python, a.Environ, manifest.Texts(libraries))
	if err != nil {
		a.Warn("Python libraries were not checked: %v", err)
	}
	for i, fault := range faults {
		if fault != "" {
			a.note(severity, "library", libraries[i].Line, "the Python library %s %s for %s", libraries[i].Text, fault, config.Python)
		}
	}
}
