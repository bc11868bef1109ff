package echoes

import (
	"slices"

	"oduit-ls/odoo/check"
)

// followFromManifest are the codes of what an addon seems to lack when its manifest cannot be read.
var followFromManifest = []string{"missing-dependency", "not-in-manifest", "no-access"}

// blameFirstFaults finds the faults after which much of a file is misread.
func (f *folder) blameFirstFaults() {
	type file = string
	unreadManifests, lostHeaders := map[file]int{}, map[file]int{}
	syntaxErrors := map[file][]int{}
	for i, finding := range f.findings {
		_, isKnown := unreadManifests[finding.Path]
		switch {
		case f.isEcho(i):
		case finding.Code == "manifest-syntax" && finding.Severity == check.Error && !isKnown:
			unreadManifests[finding.Path] = i
		case finding.Code == "not-loaded":
			lostHeaders[finding.Path] = i
		case finding.Code == "syntax" && finding.Hides == check.DamagedFile && len(finding.Fixes) == 0:
			syntaxErrors[finding.Path] = append(syntaxErrors[finding.Path], i)
		}
	}
	wrongColumns := map[file][]int{}
	for i, finding := range f.findings {
		manifest, isUnread := unreadManifests[finding.Addon.ManifestPath]
		header, isLost := lostHeaders[finding.Path]
		switch {
		case f.isEcho(i):
		case isUnread && slices.Contains(followFromManifest, finding.Code):
			f.causes[i] = manifest
		case isLost && finding.Line == f.findings[header].Line && finding.Severity == check.Error:
			wrongColumns[finding.Path] = append(wrongColumns[finding.Path], i)
		}
	}
	// A first row of CSV that has no id and many wrong names is a record, above which the header is missing.
	for path, group := range wrongColumns {
		if len(group) > mostRepeats {
			header := &f.findings[lostHeaders[path]]
			header.Message = "the first row is no header: it has no column id, and its cells are no names of fields"
			header.Remedy = "Put a row with the names of the columns above it."
			f.blame(lostHeaders[path], group)
		}
	}
	// A parser that has lost its way, as after a missing quote or tag, stumbles over sound text.
	for _, group := range syntaxErrors {
		if len(group) > mostRepeats {
			f.blame(group[0], group[1:])
		}
	}
}

func (f *folder) blame(cause int, echoes []int) {
	for _, echo := range echoes {
		f.causes[echo] = cause
	}
}
