package addons

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	manifestrules "oduit-ls/odoo/check/rules/manifest"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
	"oduit-ls/odoo/project/manifest"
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

// findingsBy runs some of the rules about manifests.
func findingsBy(s *lookup.Source, addon *index.Addon, chosen []*check.Rule) (findings []Finding) {
	for _, problem := range manifestrules.Check(s.ForChecks(), addon, chosen) {
		message, remedy := manifestrules.AsFinding(problem)
		findings = append(findings, Finding{
			Severity: Severity(problem.Severity), Message: message, Path: problem.Path, Line: problem.Line,
			Remedy: remedy,
			Code:   strings.ReplaceAll(strings.TrimPrefix(problem.Code, "manifest-"), "-", "_"),
		})
	}
	return findings
}

// Unparsable finds why Odoo cannot read an addon's manifest.
func Unparsable(s *lookup.Source, addon *index.Addon) []Finding {
	return findingsBy(s, addon, manifestrules.Unparsable())
}

// Unloadable finds what makes Odoo pass over an addon with hardly a word.
func Unloadable(s *lookup.Source, addon *index.Addon) []Finding {
	return findingsBy(s, addon, manifestrules.Unloadable())
}

// Obstacle says why Odoo will not install an addon whatever depends on it, or "".
func Obstacle(s *lookup.Source, addon *index.Addon) string {
	return manifestrules.Obstacle(s.ForChecks(), addon)
}

// findingsOf adds to the findings of the rules those that need a process, and the files that the index cannot read.
func findingsOf(ctx context.Context, s *lookup.Source, addon *index.Addon) []Finding {
	aboutManifests := check.Selection{Select: []string{"manifest-*"}}
	// The rule on libraries only looks into the folders of Python. Here Python itself is asked.
	aboutManifests.Ignore = []string{"manifest-library"}
	a := &audit{s, addon, addon.Manifest(), findingsBy(s, addon, aboutManifests.Of(rules.All()))}
	if !s.HasCore() && len(s.Graph().Missing(s.Graph().Closure(manifest.Texts(a.manifest.Depends)...))) > 0 {
		s.Warn("Odoo's own source is not in this project, so dependencies that are not here cannot be judged")
	}
	if a.manifest.Readable() {
		a.checkExternal(ctx)
	}
	slices.SortStableFunc(a.findings, func(x, y Finding) int { return x.Line - y.Line })
	for _, problem := range slices.Concat(s.Code(addon).Problems, addon.Data().Problems) {
		if problem.Path != addon.ManifestPath {
			a.findings = append(a.findings,
				Finding{Error, "source", problem.Message, problem.Path, max(problem.Line, 1), problem.Remedy})
		}
	}
	return a.findings
}

// audit collects the findings about an addon's external dependencies.
type audit struct {
	*lookup.Source
	addon    *index.Addon
	manifest *manifest.Manifest
	findings []Finding
}

func (a *audit) note(severity Severity, code string, line int, format string, args ...any) {
	a.findings = append(a.findings, Finding{
		Severity: severity, Code: code, Message: fmt.Sprintf(format, args...),
		Path: a.addon.ManifestPath, Line: max(line, 1),
	})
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
			a.note(severity, "library", libraries[i].Line, "the Python library %s %s for %s", libraries[i].Text, fault,
				config.Python)
		}
	}
}
