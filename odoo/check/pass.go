package check

import (
	"os"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// Pass is one rule's look at one file. Its scope is the addon with its dependencies.
type Pass struct {
	*scope.Scope
	Project *Project
	Addon   *index.Addon
	File    *File

	checker *Checker
	rule    *Rule
	walk    *walk
	asked   map[string]bool
}

func (c *Checker) pass(rule *Rule, file *File) *Pass {
	return &Pass{Scope: c.Scope, Project: &c.project, Addon: c.addon, File: file, checker: c, rule: rule}
}

// On reports whether a row of the series table holds for the project's Odoo.
func (p *Pass) On(row series.Range) bool { return row.In(p.Series()) }

// WrittenFor is the earlier series that the addon is written for, or 0.
func (p *Pass) WrittenFor() int {
	if from, isGiven := p.Project.PortedFrom[p.Addon.Name]; isGiven {
		return from
	} else if ownSeries := manifest.SeriesOf(p.Addon.Manifest().Version); ownSeries < p.Series() {
		return ownSeries
	}
	return 0
}

// Whole is false if names cannot be judged, because a dependency is not in the project.
func (p *Pass) Whole() bool { return p.checker.whole }

// Ancestors lists the nodes around the one that a Python hook is called for, the module first.
// The list is valid until the hook returns.
func (p *Pass) Ancestors() []ast.Node { return p.walk.ancestors }

// First is true only the first time that the rule gives this key in this file. It is for a problem that would
// otherwise be repeated at each use.
func (p *Pass) First(key string) bool {
	if p.asked == nil {
		p.asked = map[string]bool{}
	}
	first := !p.asked[key]
	p.asked[key] = true
	return first
}

// Open gives another file than the one that is checked, for a fact or a fix that needs it.
func (p *Pass) Open(path string) *File { return opened(p, path) }

var opened = PerKey(func(p *Pass, path string) *File { return p.checker.open(path) })

// Exists reports whether a path is a file, on disk or not yet saved.
func (p *Pass) Exists(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return !info.IsDir()
	}
	_, err := p.Text(path)
	return err == nil
}

// Files lists, relative and sorted, the addon's files on disk.
func (p *Pass) Files() []string { return filesOf(p) }

var filesOf = PerAddon(func(p *Pass) []string { return p.Addon.Files(".") })

// Within shortens the path of one of the addon's files.
func (p *Pass) Within(path string) string {
	relative, _ := p.Addon.Relative(path)
	return relative
}
