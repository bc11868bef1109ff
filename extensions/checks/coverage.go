package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/series"
)

// Gap is one kind of thing that a check did not cover.
type Gap struct {
	Code    string   `json:"code" jsonschema:"not-installable, not-an-addon, shadowed, no-odoo, unknown-series, missing-dependency, broken-manifest, computed-model, unread-file, damaged-file, sql-file, problem-limit, uncombined-view, undecided, rules-off, silenced, baseline, or always for what no check covers."`
	Message string   `json:"message"`
	Names   []string `json:"names,omitzero" jsonschema:"The addons, paths, XML ids or codes of rules that it concerns."`
	Count   int      `json:"count,omitzero" jsonschema:"For silenced and baseline, the number of problems that are not reported. For undecided, that of the names."`
}

// neverCovered ends every list of gaps.
var neverCovered = Gap{
	Code: "always",
	Message: "what only running Odoo shows (the logic of Python, JavaScript and SQL, computed names and values, the " +
		"rows of a database), inactive views, migration scripts beyond their syntax, tests, libraries under static, " +
		"and translations",
}

// Sentence words a gap for people, with paths relative to dir.
func (g Gap) Sentence(dir string) string {
	const shown = 10
	if len(g.Names) == 0 {
		return g.Message + "."
	}
	var names []string
	for _, name := range g.Names[:min(len(g.Names), shown)] {
		names = append(names, RelativeTo(dir, name))
	}
	if more := len(g.Names) - shown; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return g.Message + ": " + strings.Join(names, ", ") + "."
}

// coverage collects the gaps of one check.
type coverage struct {
	*lookup.Source
	found    []Gap
	silenced int // the problems that comments have silenced
}

// note adds names to the gap with that message. Without names, there is no gap.
func (c *coverage) note(code, message string, names ...string) {
	if len(names) == 0 {
		return
	}
	at := slices.IndexFunc(c.found, func(gap Gap) bool { return gap.Message == message })
	if at < 0 {
		at, c.found = len(c.found), append(c.found, Gap{Code: code, Message: message})
	}
	c.found[at].Names = append(c.found[at].Names, names...)
}

// noteLeftOut notes what is not checked at all. It returns the problems of folders that are surely meant as addons.
func (c *coverage) noteLeftOut(chosen *choice) (problems []check.Problem) {
	if !c.HasCore() {
		c.found = append(c.found, Gap{
			Code: "no-odoo",
			Message: "dependencies, names of models, fields and XML ids, locators and the structure of data files, " +
				"since Odoo's own source is not in this project",
		})
	}
	if c.Series() == 0 {
		c.found = append(c.found, Gap{
			Code: "unknown-series", Message: "what differs between series of Odoo, since this project's is not known",
		})
	}
	if doubt := series.Doubt(c.Series()); doubt != "" {
		c.found = append(c.found, Gap{Code: "untested-series", Message: "what is new in this series: " + doubt})
	}
	for _, addon := range chosen.switchedOff {
		c.note("not-installable", "addons that are not installable", addon.Name)
	}
	for _, entry := range c.Config.AddonsPath {
		if !entry.Exists {
			c.note("not-an-addon", "entries of addons_path that are not folders", entry.Path)
		}
	}
	for _, passed := range chosen.passedOver {
		c.note("not-an-addon", "what Odoo does not take for an addon, since "+passed.Why, passed.Path)
		if passed.Misspelt {
			problems = append(problems, check.Problem{
				Code: "manifest-name", Severity: check.Error, Stops: check.StopsInstall, Path: passed.Path, Line: 1,
				Message: "Odoo does not find this addon: " + passed.Why, Remedy: "Rename the file.",
			})
		}
	}
	return problems
}

// noteChecked notes what the check of one addon has left open.
func (c *coverage) noteChecked(addon *index.Addon, checked checkedPortion) {
	c.note("shadowed", "further copies of an addon, which Odoo does not use", addon.Shadowed...)
	if !addon.Manifest().Readable() {
		c.note("broken-manifest", "the data files of addons whose manifest cannot be read", addon.Name)
	}
	if !checked.isWhole && c.HasCore() {
		c.note("missing-dependency", "names and locators in addons that lack a dependency", addon.Name)
	} else if checked.hasComputedModel {
		c.note("computed-model", "names of models in addons that have or depend on a model with a computed name", addon.Name)
	}
	for _, file := range manifest.Texts(slices.Concat(addon.Manifest().Data, addon.Manifest().Demo)) {
		if strings.EqualFold(filepath.Ext(file), ".sql") {
			c.note("sql-file", "data files in SQL", addon.Path(file))
		}
	}
	c.silenced += checked.silenced
	skipped := checked.skipped
	c.note("unread-file", "files that could not be read", skipped.Unread...)
	c.note("damaged-file", "the records in data files with a fault of syntax", skipped.Damaged...)
	c.note("problem-limit", fmt.Sprintf("what follows the first %d errors or warnings of a file", check.MaxPerFile), skipped.Cut...)
	c.note("unparsed-script", "scripts that are minified, larger than 1 MiB, or beyond the parser", skipped.Scripts...)
	c.note("uncombined-view", "views past a limit, or with an xpath that oduit-ls cannot evaluate", skipped.Views...)
}

// noteHidden notes problems that were found and are not reported.
func (c *coverage) noteHidden(code string, problems int, why string) {
	if problems > 0 {
		c.found = append(c.found, Gap{Code: code, Message: Count(problems, "problem") + " " + why, Count: problems})
	}
}

func (c *coverage) noteUndecided(names check.Tally) {
	if names.Undecided > 0 {
		c.found = append(c.found, Gap{Code: "undecided", Count: names.Undecided, Message: fmt.Sprintf(
			"%s that the source does not decide, such as members of values whose model it does not show; %d were judged",
			Count(names.Undecided, "name"), names.Judged)})
	}
}

func (c *coverage) gaps() []Gap {
	c.noteHidden("silenced", c.silenced, "that comments have silenced")
	for i := range c.found {
		c.found[i].Names = slices.Compact(slices.Sorted(slices.Values(c.found[i].Names)))
	}
	return append(c.found, neverCovered)
}
