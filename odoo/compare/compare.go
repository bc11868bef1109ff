// Package compare tells what the change between two revisions of some addons would do to the data of a database, and
// whom it would let in. It reads two snapshots, and knows neither git nor a database.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/migration"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/text"
)

// Change is two revisions of a project.
type Change struct {
	Before, After *index.Snapshot
	// Changed names the addons that differ, and Affected those and the project's addons that depend on them.
	Changed, Affected []string
	// Files holds the files that mean something else, by addon. Their paths are relative.
	Files map[string][]string
	// Release is Odoo's version as a manifest's starts with it. Without it, no migration is judged.
	Release string
}

// Subject is what a finding is about.
type Subject string

// The subjects.
const (
	Code   Subject = "code"
	Data   Subject = "data"
	Access Subject = "access"
)

// Kind is one sort of finding.
type Kind struct {
	Code    string
	Subject Subject
}

var (
	orphanedOverride = Kind{"orphaned-override", Code}
	removedAddon     = Kind{"removed-addon", Data}
	droppedColumn    = Kind{"dropped-column", Data}
	droppedModel     = Kind{"dropped-model", Data}
	droppedRecord    = Kind{"dropped-record", Data}
	probableRename   = Kind{"probable-rename", Data}
	retypedColumn    = Kind{"retyped-column", Data}
	removedChoice    = Kind{"removed-choice", Data}
	newRequired      = Kind{"new-required", Data}
	newConstraint    = Kind{"new-constraint", Data}
	noUpdateChanged  = Kind{"noupdate-changed", Data}
	idleMigration    = Kind{"idle-migration", Data}
	widerAccess      = Kind{"wider-access", Access}
	widerRule        = Kind{"wider-rule", Access}
	widerGroup       = Kind{"wider-group", Access}
	newSudo          = Kind{"new-sudo", Access}
	widerRoute       = Kind{"wider-route", Access}
)

// Finding is a problem whose place is in the later revision.
type Finding struct {
	check.Problem
	Subject Subject
	// LastLine is set for a finding about a method, which takes the place of what check says of its call of super.
	LastLine int
}

// Result is what a comparison has found.
type Result struct {
	Findings []Finding
	// LeftToScripts names what would be lost, were it not that a migration script which runs has its name.
	LeftToScripts []string
	// Unread are the changed addons with a file that does not parse. What seems to be gone from them is not reported.
	Unread []string
	// Reloaded are the addons whose tables, columns or records differ, so that a restart is not enough.
	Reloaded []string
}

type comparison struct {
	Change
	Result
	before, after *scope.Scope
	// scripted holds the words of the migration scripts that an update would run.
	scripted map[string]bool
	lines    map[string]*text.Mapper
}

// Compare reads only the changed addons, and the models that they touch.
func Compare(change Change) Result {
	c := &comparison{Change: change, scripted: map[string]bool{}, lines: map[string]*text.Mapper{}}
	c.before = scope.Of(change.Before, change.Before.Graph().Closure(change.Affected...))
	c.after = scope.Of(change.After, change.After.Graph().Closure(change.Affected...))
	for _, name := range c.Changed {
		c.migrations(name)
	}
	c.models()
	c.records()
	for _, name := range c.Changed {
		if addon := c.After.Addon(name); addon != nil {
			if c.sudo(name); !c.isRead(name) || len(addon.Data().Problems) > 0 {
				c.Unread = append(c.Unread, name)
			}
		}
	}
	c.routes()
	c.LeftToScripts = slices.Compact(slices.Sorted(slices.Values(c.LeftToScripts)))
	c.Reloaded = slices.Compact(slices.Sorted(slices.Values(c.Reloaded)))
	return c.Result
}

// place is a line in the later revision.
type place struct {
	path string
	line int
}

func (c *comparison) at(path string, offset int32) place {
	if c.lines[path] == nil {
		src, _ := c.After.Text(path)
		c.lines[path] = text.NewMapper(src)
	}
	return place{path, c.lines[path].Line(int(offset))}
}

func (c *comparison) report(kind Kind, severity string, at place, remedy, format string, args ...any) *Finding {
	c.Findings = append(c.Findings, Finding{Subject: kind.Subject, Problem: check.Problem{
		Code: kind.Code, Severity: severity, Path: at.path, Line: at.line, Message: fmt.Sprintf(format, args...), Remedy: remedy,
	}})
	return &c.Findings[len(c.Findings)-1]
}

// isScripted reports whether a script that runs has a word, and notes the thing as left to it.
func (c *comparison) isScripted(thing string, words ...string) bool {
	isNamed := slices.ContainsFunc(words, func(word string) bool { return c.scripted[word] })
	if isNamed {
		c.LeftToScripts = append(c.LeftToScripts, thing)
	}
	return isNamed
}

// migrations reads the scripts that the step between the two versions runs, and reports the new ones that it does not.
func (c *comparison) migrations(name string) {
	before, after := c.Before.Addon(name), c.After.Addon(name)
	if before == nil || after == nil || c.Release == "" {
		return
	}
	update := migration.Update{
		Release: c.Release, Series: c.After.Series(),
		From: before.Manifest().FullVersion(c.Release), To: after.Manifest().FullVersion(c.Release),
	}
	if version := before.Manifest().Version; strings.Count(version, ".") > 2 {
		update.From = version // It may be one for an earlier series.
	}
	for _, folder := range migration.Folders {
		for _, relative := range after.Files(folder) {
			if !strings.HasSuffix(relative, ".py") || strings.HasSuffix(relative, "/__init__.py") {
				continue
			}
			src, _ := c.After.Text(after.Path(relative))
			_, unknown := c.Before.Text(before.Path(relative))
			fate, why := update.Judge(relative)
			if isNew := unknown != nil; fate == migration.Runs || fate == migration.Ahead && isNew {
				for word := range migration.Words(string(src)) {
					c.scripted[word] = true
				}
			}
			if unknown != nil && fate != migration.Runs && strings.Contains(string(src), "def migrate") {
				c.reportIdle(after.Path(relative), fate, why)
			}
		}
	}
}

func (c *comparison) reportIdle(path string, fate migration.Fate, why string) {
	why = strings.Replace(why, "the database has", "a database with the earlier revision has", 1)
	if fate == migration.Ahead {
		c.report(idleMigration, check.Warning, place{path, 1}, "Raise the version in the manifest, unless the merge does that.",
			"no update runs this script yet: %s", why)
		return
	}
	c.report(idleMigration, check.Error, place{path, 1}, "Raise the version, and name the folder after it.",
		"the update does not run this script: %s", why)
}
