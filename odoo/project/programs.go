package project

import (
	"path/filepath"
	"slices"
)

// program resolves a configured program as a shell would, except that a bare
// name may also be a file of the project. It is empty if there is no such file.
func (l *loader) program(written string) string {
	if written == "" {
		return ""
	}
	if filepath.Base(written) == written {
		if found := l.host.lookPath(written); found != "" {
			return found
		}
	}
	if path := l.path(written); isFile(path) {
		return path
	}
	return ""
}

// findPrograms resolves no links: a virtual environment's python is a link to
// the system's, and works only under its own name.
func (l *loader) findPrograms() {
	venvs := slices.Concat(venvPythons(l.Root), venvPythons(l.OdooRoot))
	active := ""
	if venv := l.host.get("VIRTUAL_ENV"); filepath.IsAbs(venv) && isFile(venvPython(venv)) {
		active = venvPython(venv)
	}
	l.Python = l.choose(KeyPython, venvs, func() string {
		if active != "" {
			return active
		}
		return l.host.lookPath("python3", "python")
	})

	var launchers, coverage []string
	if l.OdooRoot != "" {
		launchers = []string{filepath.Join(l.OdooRoot, "odoo-bin")}
	}
	if l.Python != "" && l.OdooRoot == "" {
		launchers = []string{program(filepath.Dir(l.Python), "odoo")}
	}
	l.OdooBin = l.choose(KeyOdooBin, launchers, func() string { return l.host.lookPath("odoo", "odoo-bin") })
	if l.Python != "" {
		coverage = []string{program(filepath.Dir(l.Python), "coverage")}
	}
	l.CoverageBin = l.choose(KeyCoverage, coverage, func() string { return l.host.lookPath("coverage") })
}

// choose never puts another program in the place of a configured one.
func (l *loader) choose(key string, nearby []string, fromEnvironment func() string) string {
	if l.Configured(key) {
		return l.program(l.Options[key])
	}
	for _, path := range nearby {
		if isFile(path) {
			l.Origins[key] = Origin{How: Discovered, File: path}
			return path
		}
	}
	path := fromEnvironment()
	if path != "" {
		l.Origins[key] = Origin{How: FromEnvironment, File: path}
	}
	return path
}

func venvPython(venv string) string {
	if windows {
		return filepath.Join(venv, "Scripts", "python.exe")
	}
	return filepath.Join(venv, "bin", "python")
}

// venvPythons lists where a folder's own virtual environment may have its interpreter.
func venvPythons(dir string) (pythons []string) {
	for _, name := range []string{".venv", "venv", "env"} {
		if dir != "" {
			pythons = append(pythons, venvPython(filepath.Join(dir, name)))
		}
	}
	return pythons
}
