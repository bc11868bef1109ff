package project

import (
	"cmp"
	"path/filepath"
	"strconv"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

var (
	versionedPython = lazyregexp.Compile(`^python3\.(\d+)t?(?:\.exe)?$`)
	// The module venv writes version, and uv and virtualenv write version_info.
	venvVersion   = lazyregexp.Compile(`(?m)^version(?:_info)?\s*=\s*3\.(\d+)`)
	minimumPython = lazyregexp.Compile(`(?m)^MIN_PY_VERSION\s*=\s*\(\s*3\s*,\s*(\d+)`)
)

// minorIn reads the number that a pattern has captured. It is 0 if the pattern has not matched.
func minorIn(match [][]byte) int {
	if match == nil {
		return 0
	}
	minor, _ := strconv.Atoi(string(match[1]))
	return minor
}

// findPythonVersions reads from files which Python runs Odoo, and which is the oldest that could.
func (l *loader) findPythonVersions() {
	if l.OdooRoot != "" {
		for _, name := range []string{"release.py", "__init__.py"} {
			src, _ := text.ReadFile(filepath.Join(l.OdooRoot, "odoo", name))
			l.OldestPythonMinor = cmp.Or(l.OldestPythonMinor, minorIn(minimumPython.FindSubmatch(src)))
		}
	}
	runsElsewhere := l.Contained() || l.Layout != "" && !l.Configured(KeyPython)
	// A Python that was merely on the PATH may not be the one that runs Odoo.
	if l.Python == "" || runsElsewhere || l.Origins[KeyPython].How == FromEnvironment {
		return
	}
	named := func(path string) int { return minorIn(versionedPython.FindSubmatch([]byte(filepath.Base(path)))) }
	venvFile := filepath.Join(filepath.Dir(filepath.Dir(l.Python)), "pyvenv.cfg")
	venv, err := readSmallFile(venvFile)
	if err == nil {
		l.Files = append(l.Files, venvFile)
	}
	// The link's target comes first: pyvenv.cfg stays as it is when the system's Python is upgraded.
	l.PythonMinor = cmp.Or(named(paths.Real(l.Python)), minorIn(venvVersion.FindSubmatch(venv)), named(l.Python))
}
