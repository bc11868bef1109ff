// Package echoes finds the problems that only follow from another one, and lists them under their cause. One file that
// is not imported makes every name in it unknown, and each use of such a name would otherwise be an error of its own.
//
// It works on the problems of whole addons. A problem whose cause it cannot tell stays as it is.
package echoes

import (
	"fmt"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
)

// Finding is a problem with the addon that it was found in.
type Finding struct {
	check.Problem
	Addon *index.Addon
	// Echoes are the problems that follow from this one.
	Echoes []check.Problem
}

// mostRepeats is how many problems may be about the same thing before they count as one.
const mostRepeats = 3

// Fold gives the findings without their echoes. A cause takes the place of its first echo if that comes earlier, and
// is as grave as the gravest of them.
func Fold(snapshot *index.Snapshot, findings []Finding) []Finding {
	f := &folder{Scope: scope.Of(snapshot, nil), findings: slices.Clone(findings), causes: map[int]int{}}
	f.blameFiles()
	f.blameClasses()
	f.blameSharedFixes()
	f.blameSlips()
	f.blameFirstFaults()
	f.foldRepeats()
	return f.folded(len(findings))
}

type folder struct {
	*scope.Scope
	findings []Finding
	causes   map[int]int // for an echo, the place of its cause among the findings
}

// subject is what several problems of an addon may have in common: the name that they lack, or else their fix.
type subject struct {
	addon *index.Addon
	name  check.Name
	fix   string
}

func (f *folder) isEcho(finding int) bool {
	_, hasCause := f.causes[finding]
	return hasCause
}

func (f *folder) foldRepeats() {
	var subjects []subject
	groups := map[subject][]int{}
	for i, finding := range f.findings {
		about := subject{addon: finding.Addon, name: plain(finding.Lacks)}
		if len(finding.Fixes) > 0 && finding.Fixes[0].Edits[0].Path != finding.Path {
			about = subject{addon: finding.Addon, fix: fmt.Sprint(finding.Fixes[0].Edits)}
		}
		if !f.isEcho(i) && about != (subject{addon: finding.Addon}) {
			if groups[about] = append(groups[about], i); len(groups[about]) == mostRepeats+1 {
				subjects = append(subjects, about)
			}
		}
	}
	for _, about := range subjects {
		group := slices.DeleteFunc(groups[about], f.isEcho)
		if len(group) == 0 {
			continue
		}
		cause := group[max(0, slices.IndexFunc(group, func(i int) bool { return f.findings[i].Severity == check.Error }))]
		if declaration, found := f.misspeltDeclaration(about, group); found {
			group = f.followersOf(declaration, about.name)
			cause, f.findings = len(f.findings), append(f.findings, declaration)
		} else if about.fix == "" {
			f.findings[cause].Fixes = f.fixesForAll(cause, group)
		}
		for _, i := range group {
			if i != cause {
				f.causes[i] = cause
			}
		}
	}
}

// fixesForAll extends each fix of a cause by the edits that the fixes of the same title make elsewhere.
func (f *folder) fixesForAll(cause int, group []int) []edit.Fix {
	fixes := slices.Clone(f.findings[cause].Fixes)
	for at := range fixes {
		fix := &fixes[at]
		fix.Edits = slices.Clone(fix.Edits)
		made := map[edit.Edit]bool{}
		for _, change := range fix.Edits {
			made[change] = true
		}
		for _, i := range group {
			for _, other := range f.findings[i].Fixes {
				for _, change := range other.Edits {
					if other.Title == fix.Title && !made[change] {
						fix.Edits, fix.Safe, made[change] = append(fix.Edits, change), fix.Safe && other.Safe, true
					}
				}
			}
		}
	}
	return fixes
}

// folded puts each of the first findings, which are the given ones, under its last cause.
func (f *folder) folded(given int) (kept []Finding) {
	places := map[int]int{}
	for i, finding := range f.findings[:given] {
		root := i
		for cause, isEcho := f.causes[root]; isEcho; cause, isEcho = f.causes[root] {
			root = cause
		}
		if _, placed := places[root]; !placed {
			places[root], kept = len(kept), append(kept, f.findings[root])
		}
		if root != i {
			kept[places[root]].absorb(finding.Problem)
		}
	}
	return kept
}

func (f *Finding) absorb(echo check.Problem) {
	f.Echoes = append(f.Echoes, echo)
	if echo.Severity == check.Error && f.Stops != check.StopsInstall {
		f.Severity, f.Stops = check.Error, echo.Stops
	}
	// To load a file is a guess, until a use of what it declares shows that it is needed.
	if len(f.Fixes) > 0 && len(echo.Fixes) > 0 && echo.Fixes[0].Safe && !f.Fixes[0].Safe &&
		slices.Equal(f.Fixes[0].Edits, echo.Fixes[0].Edits) {
		f.Fixes = slices.Concat(echo.Fixes[:1], f.Fixes[1:])
	}
}
