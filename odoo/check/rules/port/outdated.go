package port

import (
	"oduit-ls/odoo/check"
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
	InTests:     true,
	Static:      whenPorting(portStatic),
	Element:     whenPortingWith(portDataElement),
	ViewElement: whenPortingWith(portViewElement),
	View:        whenPortingWith(portAnchor),
	Field:       whenPortingWith(portFieldStates),
	Class:       whenPortingWith(portClass),
})

func whenPorting(hook func(*check.Pass)) func(*check.Pass) {
	return func(p *check.Pass) {
		if p.WrittenFor() != 0 {
			hook(p)
		}
	}
}

func whenPortingWith[T any](hook func(*check.Pass, T)) func(*check.Pass, T) {
	return func(p *check.Pass, thing T) {
		if p.WrittenFor() != 0 {
			hook(p, thing)
		}
	}
}

// crosses is for a form that both series have, with another meaning: it reports whether the addon has the old meaning.
func crosses(p *check.Pass, old series.Range) bool { return old.In(p.WrittenFor()) && !p.On(old) }

// changed reports an old form with what to write in its place.
func changed(p *check.Pass, old series.Range, at text.Span, thing, remedy string) *check.Report {
	return p.Report(at, "%s is from before Odoo %d", thing, old.DroppedIn()).Remedy(remedy + ".")
}

func portFile(p *check.Pass) {
	if p.File.Extension == ".py" {
		portPython(p)
	}
	portNames(p)
}

func fieldOfRecord(record *xml.Node, name string) *xml.Node {
	for _, field := range record.Children {
		if field.Get("name") == name {
			return field
		}
	}
	return nil
}
