// Package migration tells which of an addon's migration scripts an update runs, by the rules of
// Odoo's modules/migration.py. It reads the scripts as text, and runs none.
package migration

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
)

// Folders are those of an addon in which Odoo looks for scripts.
var Folders = []string{"migrations", "upgrades"}

// everyVersion names the folder whose scripts run whenever the version rises.
const everyVersion = "0.0.0"

// Update is the step from the version in a database to the one in the manifest.
type Update struct {
	Release  string // Odoo's own, such as 18.0
	Series   int
	From, To string // in full, such as 18.0.1.2.0
}

// Fate says what an update does with a script.
type Fate string

// The fates of a script.
const (
	Runs Fate = "runs"
	// Passed is for a script whose version the database has reached.
	Passed Fate = "passed"
	// Ahead is for a script of a version that the manifest has not reached.
	Ahead Fate = "ahead"
	// Ignored is for a file that no update runs, because of its name or its folder's.
	Ignored Fate = "ignored"
)

var (
	stagePrefix = lazyregexp.Compile(`^(pre|post|end)-`)
	// validFolder is what Odoo accepts from 17 on: two or three numbers, after an optional release.
	validFolder = lazyregexp.Compile(`^((\d+\.0|6\.1|\d+\.saas~\d+|saas~\d+\.\d)\.)?\d+\.\d+(\.\d+)?$`)
)

// Judge gives the fate of a Python file under one of the Folders, and a sentence that explains it.
// The file's name is relative to the addon, with slashes.
func (u Update) Judge(file string) (Fate, string) {
	parts := strings.Split(file, "/")
	switch {
	case len(parts) != 3:
		return Ignored, fmt.Sprintf("Odoo runs only the files that are directly in %s/VERSION", parts[0])
	case series.StrictMigrationFolders.In(u.Series) && !validFolder.MatchString(parts[1]):
		return Ignored, fmt.Sprintf("Odoo does not take %q for a version", parts[1])
	case !stagePrefix.MatchString(path.Base(file)):
		return Ignored, "its name does not start with pre-, post- or end-"
	}
	folder, from, to := parts[1], numbers(u.From), numbers(u.To)
	if folder == everyVersion {
		if slices.Compare(from, to) < 0 {
			return Runs, fmt.Sprintf("the version rises from %s to %s", u.From, u.To)
		}
		return Passed, fmt.Sprintf("it runs only when the version rises above %s", u.From)
	}
	version := u.full(folder)
	own := numbers(version)
	// A folder without the release is not run again after a move to the next release.
	if version != folder && series.MigrationsRunOnceAcrossReleases.In(u.Series) {
		from, to, own = withoutRelease(from), withoutRelease(to), withoutRelease(own)
	}
	switch {
	case slices.Compare(own, from) <= 0:
		return Passed, fmt.Sprintf("the database has version %s already, and only scripts of a later version run", u.From)
	case slices.Compare(own, to) > 0:
		return Ahead, fmt.Sprintf("it is for version %s, but the manifest still says %s", version, u.To)
	}
	return Runs, fmt.Sprintf("%s is above the database's %s, and not above the manifest's %s", version, u.From, u.To)
}

// full puts the release before a folder's version, unless Odoo takes it to have one.
// Before 17, Odoo takes 1.0.1 for version 1 of a release 1.0.
func (u Update) full(folder string) string {
	dots := strings.Count(folder, ".")
	if dots > 2 || dots == 2 && !series.StrictMigrationFolders.In(u.Series) {
		return folder
	}
	return u.Release + "." + folder
}

var number = lazyregexp.Compile(`\d+`)

// numbers gives a version's numbers in a form that sorts as text. Zeros at the end do not count.
func numbers(version string) (padded []string) {
	for _, digits := range number.FindAllString(cmp.Or(version, "0.1"), -1) {
		padded = append(padded, fmt.Sprintf("%020s", digits))
	}
	for len(padded) > 0 && strings.Trim(padded[len(padded)-1], "0") == "" {
		padded = padded[:len(padded)-1]
	}
	return padded
}

func withoutRelease(version []string) []string { return version[min(2, len(version)):] }
