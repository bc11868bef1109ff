package manifest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

var (
	wellFormedVersion = lazyregexp.Compile(`^(saas~)?\d+(\.\d+){1,4}$`)
	statedSeries      = lazyregexp.Compile(`^(?:saas~)?\d+\.\d+`)
)

// VersionFault says what is wrong with the version for an Odoo release such as
// 19.0, or "". Since 17, Odoo will not install an addon that has such a fault.
func (m *Manifest) VersionFault(release string) string {
	switch {
	case m.Version == "" || release == "":
		return ""
	case !wellFormedVersion.MatchString(m.Version):
		return fmt.Sprintf("the version %q is not two to five numbers with dots between", m.Version)
	case strings.Count(m.Version, ".") >= 3 && !strings.HasPrefix(m.Version, release+"."):
		return fmt.Sprintf("the version %s is for Odoo %s, but this project is on %s", m.Version, statedSeries.FindString(m.Version), release)
	}
	return ""
}

// FullVersion is the version as a database of that release has it.
func (m *Manifest) FullVersion(release string) string {
	version := cmp.Or(m.Version, "1.0")
	if strings.HasPrefix(version, release+".") {
		return version
	}
	return release + "." + version
}

// SeriesOf is the 17 of a version such as 17.0.1.0.0. It is 0 for a version that does not start with a release.
func SeriesOf(version string) int {
	if numbers := strings.Split(version, "."); len(numbers) >= 4 && numbers[1] == "0" {
		if number, _ := strconv.Atoi(numbers[0]); number >= oldestRelease {
			return number
		}
	}
	return 0
}

// oldestRelease tells a release from the first number of an addon's own version.
const oldestRelease = 8
