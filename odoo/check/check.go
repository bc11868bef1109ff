// Package check predicts from the source what would make an addon fail to install, or misbehave. What the source
// does not decide, it does not report.
//
// This package is the driver: it reads each file, walks each of its trees once, and calls the hooks of the rules that
// it was given. The rules themselves are under check/rules. A rule never sees what another has reported.
package check

import (
	"slices"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/text"
)

// Project is what the rules may know beyond the addon that they check. Only the snapshot is needed.
type Project struct {
	*index.Snapshot
	// Release is Odoo's version as a manifest's starts with it, such as 19.0. It is empty if that is not known.
	Release string
	// PythonMinor is the 11 of the Python 3.11 that runs Odoo, and OldestPythonMinor that of the oldest one that
	// Odoo's source allows. Each is 0 if it is not known.
	PythonMinor, OldestPythonMinor int
	// Python is the path of the interpreter that runs Odoo. It is empty if PythonMinor is not known.
	Python string
	// CoreRoots are the folders of the addons that come with Odoo.
	CoreRoots []string
	// HintAt words what may be meant by the name of an addon that is not there.
	HintAt func(addon string) string
	// PortedFrom holds the series that each addon of a port is written for. For another, its manifest's version says so.
	PortedFrom map[string]int
	// Earlier is the Odoo that a port starts from. It may be nil.
	Earlier *index.Snapshot
	// Shared spares the checkers of one task from each reading the same dependencies. It may be nil.
	Shared *scope.Shared
	// ReadSaved takes the place of text.ReadSaved, for a caller whose changes to files are not yet on disk.
	ReadSaved func(path string) (text.Saved, error)
}

// MaxPerFile is the most errors, and the most warnings, that one file of code or data gets. It bounds the work on a file
// that is all faults.
const MaxPerFile = 200

// Skipped is what a Checker has met and not judged in full. Files are given by their paths.
type Skipped struct {
	Unread  []string // files that are too large, or cannot be opened or decoded
	Damaged []string // data files whose records were not checked, because of a fault in their syntax
	Cut     []string // files that reached MaxPerFile
	Scripts []string // scripts that are too large or minified, and were not parsed
	Views   []string // the XML ids of views that could not be combined
}

// Checker runs some rules on one addon. It must be used by one goroutine only.
type Checker struct {
	*scope.Scope
	// Skipped grows with each file that is checked.
	Skipped Skipped
	// Silenced counts the problems that comments have silenced in those files.
	Silenced int
	// References counts the names in those files.
	References Tally
	// IgnoreComments makes the checker report the problems that comments would silence.
	IgnoreComments bool

	project Project
	addon   *index.Addon
	rules   []*Rule
	whole   bool
	memo    memo
}

// New reads only manifests. Of the rules, it runs those that are for the project's series.
func New(project Project, addon *index.Addon, rules []*Rule) *Checker {
	if project.ReadSaved == nil {
		project.ReadSaved = text.ReadSaved
	}
	c := &Checker{Scope: scope.For(project.Snapshot, addon).Share(project.Shared, addon), project: project, addon: addon, memo: memo{}}
	c.rules = slices.DeleteFunc(slices.Clone(rules), func(rule *Rule) bool { return !rule.Series.In(c.Series()) })
	c.whole = len(c.Graph().Missing(c.Set)) == 0
	return c
}

// Whole is false if names cannot be judged, because a dependency is not in the project.
func (c *Checker) Whole() bool { return c.whole }

// All checks the manifest, then the files that Odoo loads in their order, then the addon's other files.
func (c *Checker) All() (problems []Problem) {
	paths := slices.Concat([]string{c.addon.ManifestPath}, c.Code(c.addon).Files)
	for _, file := range c.addon.Data().Files {
		paths = append(paths, file.Path)
	}
	for _, problem := range c.addon.Data().Problems {
		paths = append(paths, problem.Path) // a data file that cannot be read is not among the Files
	}
	for _, relative := range c.pass(nil, nil).Files() {
		paths = append(paths, c.addon.Path(relative))
	}
	checked := map[string]bool{}
	for _, path := range paths {
		if !checked[path] {
			checked[path] = true
			problems = append(problems, c.check(path)...)
		}
	}
	return problems
}

// File checks one file of the addon, which may be its manifest.
func (c *Checker) File(path string) []Problem {
	relative, _ := c.addon.Relative(path)
	return c.check(c.addon.Path(relative))
}

func (c *Checker) check(path string) []Problem {
	file := c.open(path)
	w := newWalk(c, file)
	if slices.ContainsFunc(file.IndexProblems, func(problem text.Problem) bool { return problem.Line == 0 }) {
		c.Skipped.Unread = append(c.Skipped.Unread, path)
	}
	switch file.Role {
	case Manifest:
		w.manifest()
	case Code:
		w.code()
	case Data:
		w.data()
	default:
		w.each(func(rule *Rule) func(*Pass) { return rule.Unloaded })
		w.asset()
		w.test()
	}
	if file.full() || file.hasTooManyWarnings() {
		c.Skipped.Cut = append(c.Skipped.Cut, path)
	}
	problems, silenced := file.results()
	c.Silenced += silenced
	return problems
}
