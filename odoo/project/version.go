package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

var (
	versionInfo = lazyregexp.Compile(`(?m)^version_info\s*=\s*\(\s*['"]?((?:saas~)?(\d+))['"]?\s*,\s*(\d+)`)
	seriesFlag  = lazyregexp.Compile(`^(?:saas[~-])?([1-9]\d?)(?:\.\d)?$`)
)

func releaseFile(odooRoot string) string { return filepath.Join(odooRoot, "odoo", "release.py") }

// ReleaseOf returns zero values if the release file cannot be understood.
func ReleaseOf(odooRoot string) (version string, series int) {
	src, _ := text.ReadFile(releaseFile(odooRoot))
	match := versionInfo.FindSubmatch(src)
	if match == nil {
		return "", 0
	}
	series, _ = strconv.Atoi(string(match[2]))
	return fmt.Sprintf("%s.%s", match[1], match[3]), series
}

// SeriesNamed reads a series as users write it, such as 17 or 17.0.
func SeriesNamed(written string) (series int, isSeries bool) {
	match := seriesFlag.FindStringSubmatch(strings.TrimSpace(written))
	if match != nil {
		series, _ = strconv.Atoi(match[1])
	}
	return series, match != nil
}

func (l *loader) readSeriesFlag(flag string) error {
	if flag = strings.TrimSpace(flag); flag == "" {
		return nil
	}
	series, isSeries := SeriesNamed(flag)
	if !isSeries {
		return invalid("", 0, "Write --odoo-series as in 19.0.", "%q is not an Odoo series", flag)
	}
	l.Series = series
	l.Origins[KeySeries] = Origin{How: FromFlag}
	return nil
}

func (l *loader) findVersion() {
	series, file := 0, ""
	if l.OdooRoot != "" {
		file = releaseFile(l.OdooRoot)
		l.Files = append(l.Files, file)
		if l.Version, series = ReleaseOf(l.OdooRoot); series == 0 {
			l.warn("%s: no version_info could be read", file)
		} else if l.Series != 0 && l.Series != series {
			l.warn("--odoo-series says %d.0, but the Odoo in %s is %s", l.Series, l.OdooRoot, l.Version)
		}
	}
	if series == 0 && l.Series == 0 {
		if series, file = l.seriesOfAddons(); series != 0 {
			l.Files = append(l.Files, file)
		}
	}
	origin := l.Origins[KeySeries]
	if series != 0 {
		origin = Origin{How: Discovered, File: file}
	}
	if l.Series == 0 && series != 0 {
		l.Series, l.Origins[KeySeries] = series, origin
	}
	if l.Series != 0 {
		l.Version, l.Origins[KeyVersion] = cmp.Or(l.Version, fmt.Sprintf("%d.0", l.Series)), origin
	}
}

func (l *loader) seriesOfAddons() (series int, file string) {
	var folders []string
	for _, entry := range l.AddonsPath {
		folders = append(folders, entry.Path)
	}
	return newSearch(l.host, 0).seriesOf(folders)
}

// A sample of manifests is enough to tell the series.
const (
	maxManifests = 64
	enoughVotes  = 5
)

// seriesOf returns the series that most addons in folders state, and a
// manifest that states it. A vote keeps one addon that awaits migration from
// deciding; in a tie the newer series wins.
func (s *search) seriesOf(folders []string) (series int, file string) {
	votes, read := map[int]int{}, 0
	for _, folder := range folders {
		for _, addon := range s.addonsIn(folder) {
			if read++; read > maxManifests || votes[series] == enoughVotes {
				return series, file
			}
			path, version := versionOf(addon)
			itsSeries := manifest.SeriesOf(version)
			if itsSeries == 0 {
				continue
			}
			if votes[itsSeries]++; votes[itsSeries] > votes[series] || votes[itsSeries] == votes[series] && itsSeries > series {
				series, file = itsSeries, path
			}
		}
	}
	return series, file
}
