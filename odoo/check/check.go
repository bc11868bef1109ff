// Package check predicts from the source what would make an addon fail to
// install, or misbehave. What the source does not decide, it does not report.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// Project is what the rules may know beyond the addon that they check. Only the snapshot is needed.
type Project struct {
	*index.Snapshot
	// Release is Odoo's version as a manifest's starts with it, such as 19.0. It is empty if that is not known.
	Release string
	// CoreRoots are the folders of the addons that come with Odoo.
	CoreRoots []string
	// HintAt words what may be meant by the name of an addon that is not there.
	HintAt func(addon string) string
}

// MaxPerFile bounds the search for near names in a file that is all faults.
const MaxPerFile = 200

// Skipped is what a Checker has met and not judged in full. Files are given by their paths.
type Skipped struct {
	Unread  []string // files that are too large, or cannot be opened or decoded
	Damaged []string // data files whose records were not checked, because of a fault in their syntax
	Cut     []string // files that reached MaxPerFile
	Views   []string // the XML ids of views that could not be combined
}

// Checker checks one addon.
type Checker struct {
	*scope.Scope
	// Skipped grows with each file that is checked.
	Skipped Skipped
	// Silenced counts the problems that comments have silenced in those files.
	Silenced int

	rules   []*Rule
	addon   *index.Addon
	grammar func() *datafile.Grammar
	// whole is false if a dependency is missing, so that any name may exist.
	whole    bool
	glue     graph.Set
	searched map[*index.Addon]map[string]bool
	problems []Problem

	// Of the file being checked.
	path  string
	order int // among the data files; -1 for another file
	demo  bool
	file  refs.File
	lines *text.Mapper
}

// New reads nothing yet.
func New(project Project, addon *index.Addon, rules []*Rule) *Checker {
	snapshot := project.Snapshot
	c := &Checker{Scope: scope.For(snapshot, addon), rules: rules, addon: addon, searched: map[*index.Addon]map[string]bool{}}
	c.whole = len(snapshot.Graph().Missing(c.Set)) == 0
	c.grammar = sync.OnceValue(c.readGrammar)
	return c
}

// Whole is false if names cannot be judged, because a dependency is not in the project.
func (c *Checker) Whole() bool { return c.whole }

// All checks every file. The manifest's rules are about to join; until then extensions/checks adds their findings.
func (c *Checker) All() (problems []Problem) {
	paths := slices.Clone(c.Code(c.addon).Files)
	for _, file := range c.addon.Data().Files {
		paths = append(paths, file.Path)
	}
	for _, path := range paths {
		problems = append(problems, c.loaded(path)...)
	}
	c.problems = nil
	c.unreadData("")
	c.strays("")
	return c.chosen(append(problems, c.problems...))
}

func (c *Checker) chosen(problems []Problem) []Problem {
	return slices.DeleteFunc(problems, func(problem Problem) bool {
		return !slices.ContainsFunc(c.rules, func(rule *Rule) bool { return rule.Code == problem.Code })
	})
}

// File checks one file.
func (c *Checker) File(path string) []Problem {
	relative, _ := c.addon.Relative(path)
	path = c.addon.Path(relative)
	if slices.Contains(c.Code(c.addon).Files, path) || c.orderOf(path) >= 0 {
		return c.chosen(c.loaded(path))
	}
	c.problems = nil
	c.unreadData(path)
	c.strays(path)
	return c.chosen(c.problems)
}

func (c *Checker) orderOf(path string) int {
	return slices.IndexFunc(c.addon.Data().Files, func(file index.DataFile) bool { return file.Path == path })
}

// unreadData reports the data files that the index could not read at all; only one, if that is given.
func (c *Checker) unreadData(only string) {
	for _, problem := range c.addon.Data().Problems {
		if problem.Line > 0 || only != "" && only != problem.Path {
			continue
		}
		c.Skipped.Unread = append(c.Skipped.Unread, problem.Path)
		severity := Error
		if _, err := text.ReadSaved(problem.Path); errors.Is(err, text.ErrTooLarge) {
			severity = Warning // the limit is ours, not Odoo's
		}
		c.reportLine(problem.Path, 1, severity, "syntax", problem.Message, problem.Remedy)
	}
}

// loaded checks a file that Odoo loads.
func (c *Checker) loaded(path string) []Problem {
	c.problems, c.path, c.order, c.file = nil, path, c.orderOf(path), refs.In(c.Scope, path)
	c.demo, c.lines = c.order >= 0 && c.addon.Data().Files[c.order].Demo, text.NewMapper(c.file.Source)
	extension := strings.ToLower(filepath.Ext(path))
	c.syntax(extension)
	// What a damaged data file seems to say is mostly an effect of the damage.
	if c.order >= 0 && (c.problems != nil || extension == ".csv" && !c.rows()) {
		c.Skipped.Damaged = append(c.Skipped.Damaged, path)
		return c.problems
	}
	if c.order >= 0 {
		c.records()
	} else {
		c.code()
	}
	if extension == ".xml" {
		c.series(c.Tree(path))
		c.misfits()
	}
	if c.whole {
		c.classes()
		c.csvModel()
		c.names()
		c.views()
	}
	if c.full() {
		c.Skipped.Cut = append(c.Skipped.Cut, path)
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return slices.CompactFunc(c.problems, func(a, b Problem) bool { return a.Span == b.Span && a.Message == b.Message })
}

// syntax reports why Odoo cannot read the file. A wrong encoding or a stray character comes alone, since the
// scanners' complaints then follow from it.
func (c *Checker) syntax(extension string) {
	if c.misencoded() || extension == ".xml" && c.xmlCharacters() {
		return
	}
	if c.order < 0 {
		if slip := python.FirstBadToken(c.file.Source); slip != nil {
			c.report(slip.Span, true, "syntax", slip.Remedy, "%s", slip.Message)
			return
		}
	}
	for _, problem := range slices.Concat(c.Code(c.addon).Problems, c.addon.Data().Problems) {
		if problem.Path != c.path {
			continue
		}
		if problem.Line == 0 {
			c.Skipped.Unread = append(c.Skipped.Unread, c.path)
		}
		remedy := cmp.Or(problem.Remedy, "Correct the file.")
		c.reportLine(c.path, problem.Line, c.errorIf(true), "syntax", problem.Message, remedy)
	}
}

// errorIf knows that Odoo goes on without demo data that fails.
func (c *Checker) errorIf(fatal bool) string {
	if fatal && !c.demo {
		return Error
	}
	return Warning
}

func (c *Checker) report(span text.Span, fatal bool, code, remedy, format string, args ...any) {
	line, column := c.lines.CodePoint(int(span.Start))
	c.problems = append(c.problems, Problem{code, c.errorIf(fatal), c.path, line, column, fmt.Sprintf(format, args...), remedy, span, nil})
}

func (c *Checker) reportLine(path string, line int, severity, code, message, remedy string) {
	c.problems = append(c.problems, Problem{Code: code, Severity: severity, Path: path, Line: max(line, 1), Message: message, Remedy: remedy})
}

// within shortens a path of the addon's.
func (c *Checker) within(path string) string {
	relative, _ := c.addon.Relative(path)
	return relative
}

func (c *Checker) full() bool { return len(c.problems) >= MaxPerFile }

// since reports whether the project is on a series or a later one. An unknown series is the newest.
func (c *Checker) since(series int) bool { return c.Series() == 0 || c.Series() >= series }

func suggest(name string, known []string, otherwise string) string {
	return cmp.Or(spelling.DidYouMean(spelling.Closest(name, known)), otherwise)
}

// notADependency reports a thing that only another addon has. If Odoo
// installs that one by itself and loads it first, the install goes through.
func (c *Checker) notADependency(span text.Span, fatal bool, thing string, providers []string) {
	if c.glue == nil {
		c.glue = c.Graph().Glue(c.Set)
	}
	provider := providers[0]
	remedy := fmt.Sprintf("Add %q to depends in the manifest.", provider)
	if at := slices.IndexFunc(providers, func(name string) bool { return c.glue[name] && c.Graph().Compare(name, c.addon.Name) < 0 }); at >= 0 {
		c.report(span, false, "missing-dependency", fmt.Sprintf("Add %q to depends in the manifest.", providers[at]),
			"%s is defined in %s, which is there only by auto_install", thing, providers[at])
		return
	} else if c.Closure(provider)[c.addon.Name] {
		remedy = fmt.Sprintf("%s depends on %s, so move this into %[1]s.", provider, c.addon.Name)
	}
	c.report(span, fatal, "missing-dependency", remedy, "%s is defined in %s, which %s does not depend on", thing, provider, c.addon.Name)
}
