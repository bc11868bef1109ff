package port

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/loaded/successors"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "outdated",
	Severity: check.Warning,
	Summary:  "An addon that was written for an earlier series has something that a port must change.",
	Explanation: "It runs only where the manifest's version is of an earlier series, and in a [port](port.md). Unlike the " +
		"other rules it reads the tests too, and it knows what has taken the place of a name or of the anchor of a view. " +
		"Where another rule reports the same place, this one has the rewrite.\n\n" +
		"A fix is safe where it keeps the meaning. A port also applies those that want a look afterwards, and lists them.",
	Example: check.Example{
		File: "__manifest__.py",
		Bad: `{
    "name": "Library",
    "license": "LGPL-3",
    "version": "14.0.1.0.0",
    "qweb": ["static/src/shelf.xml"],
}
`,
		Good: `{
    "name": "Library",
    "license": "LGPL-3",
    "version": "19.0.1.0.0",
}
`,
	},
	Fix:         check.SafeAndUnsafeFix,
	Manifest:    whenPorting(portManifest),
	File:        whenPorting(portFile),
	Unloaded:    whenPorting(portTest),
	Static:      whenPorting(portStatic),
	Element:     whenPortingWith(portDataElement),
	ViewElement: whenPortingWith(portViewElement),
	View:        whenPortingWith(portAnchor),
	Field:       whenPortingWith(portFieldStates),
	Class:       whenPortingWith(portClass),
})

// writtenFor is the earlier series that the addon is written for, or 0.
var writtenFor = check.PerAddon(func(p *check.Pass) int {
	if from, isGiven := p.Project.PortedFrom[p.Addon.Name]; isGiven {
		return from
	} else if ownSeries := manifest.SeriesOf(p.Addon.Manifest().Version); ownSeries < p.Series() {
		return ownSeries
	}
	return 0
})

func whenPorting(hook func(*check.Pass)) func(*check.Pass) {
	return func(p *check.Pass) {
		if writtenFor(p) != 0 {
			hook(p)
		}
	}
}

func whenPortingWith[T any](hook func(*check.Pass, T)) func(*check.Pass, T) {
	return func(p *check.Pass, thing T) {
		if writtenFor(p) != 0 {
			hook(p, thing)
		}
	}
}

// crosses is for a form that both series have, with another meaning: it reports whether the addon has the old meaning.
func crosses(p *check.Pass, old series.Range) bool { return old.In(writtenFor(p)) && !p.On(old) }

// changed reports an old form with what to write in its place.
func changed(p *check.Pass, old series.Range, at text.Span, thing, remedy string) *check.Report {
	return p.Report(at, "%s is from before Odoo %d", thing, old.DroppedIn()).Remedy(remedy + ".")
}

// finder compares what the addon's dependencies had with what they have.
var finder = check.PerAddon(func(p *check.Pass) successors.Finder {
	found := successors.Finder{Now: p.Scope, CoreRoots: p.Project.CoreRoots}
	if earlier := p.Project.Earlier; earlier != nil {
		var names []string
		for _, member := range p.Members() {
			names = append(names, member.Name)
			for _, entry := range member.Manifest().Depends {
				names = append(names, entry.Text)
			}
		}
		found.Earlier = scope.Of(earlier, earlier.Graph().Closure(names...))
	}
	return found
})

func portFile(p *check.Pass) {
	if p.File.Extension == ".py" {
		portPython(p)
	}
	portNames(p)
}

func isTest(p *check.Pass) bool { return strings.HasPrefix(p.File.Relative, "tests/") }

func portTest(p *check.Pass) {
	if isTest(p) && p.File.Extension == ".py" {
		portFile(p)
	}
}

func fieldOfRecord(record *xml.Node, name string) *xml.Node {
	for _, field := range record.Children {
		if field.Get("name") == name {
			return field
		}
	}
	return nil
}
