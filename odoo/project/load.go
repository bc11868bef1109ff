package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// loader fills in a Project step by step.
type loader struct {
	*Project
	host environ
	dir  string
	base string // what relative paths in the configuration start from

	lists          map[string][]string // the items of each configured key
	safetySettings []safetySetting
	statedMounts   []Mount
	installed      []string // folders of addons that Python finds by itself
}

// Load reads the configuration, if there is one, and discovers the rest. Its
// errors are of type *Error.
func Load(request Request) (*Project, error) {
	if !filepath.IsAbs(request.Dir) || !isDir(request.Dir) {
		return nil, invalid("", 0, "Start in a folder of the project.", "%q is not the absolute path of a folder", request.Dir)
	}
	dir := filepath.Clean(request.Dir)
	l := &loader{
		Project: &Project{Options: map[string]string{}, Literals: map[string]string{}, Secrets: map[string]Secret{}, Origins: map[string]Origin{}},
		host:    request.Environ, dir: dir, base: dir, lists: map[string][]string{},
	}
	if err := l.readSeriesFlag(request.Series); err != nil {
		return nil, err
	}
	if l.adoptStated(request.Stated); request.Stated.File == "" {
		if err := l.readConfiguration(strings.TrimSpace(request.Env)); err != nil {
			return nil, err
		}
	}
	for _, step := range []func() error{l.adoptOdooConf, l.refuseUnclearPolicy, l.readContainer, l.findSources} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.readPolicy()
	l.readSettings()
	l.readDataDir()
	l.findPrograms()
	l.findCopy()
	l.findInstalled()
	l.findVersion()
	l.findPythonVersions()
	l.orderAddonRoots()
	if err := l.readDatabase(); err != nil {
		return nil, err
	}
	return l.Project, nil
}

func (l *loader) readConfiguration(env string) (err error) {
	l.Environment = Environment{Name: cmp.Or(env, "local"), Source: SourceDiscovered}
	path := findLocal(l.dir)
	if path != "" {
		l.Environment.Source, l.Root = SourceLocal, filepath.Dir(path)
	}
	if env != "" {
		if path, err = findEnv(env, l.dir, l.host); err != nil {
			return err
		}
		l.Environment.Source, l.Root = SourceEnv, cmp.Or(l.Root, repositoryOf(lineage(l.dir)), l.dir)
	}
	if path == "" {
		return nil
	}
	if filepath.Base(path) == LocalConfig {
		l.base, l.Root = filepath.Dir(path), filepath.Dir(path)
	}
	l.Environment.ConfigPath, l.Environment.Format = path, formatOf(path)
	if l.Environment.Format == FormatConf {
		l.OdooConf = path
	}
	entries, err := l.readConfig(path, l.Environment.Format)
	l.adopt(path, entries)
	return err
}

func (l *loader) path(written string) string { return l.host.absolute(l.base, written) }

func (l *loader) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

// warnAt warns about the line that sets key.
func (l *loader) warnAt(key, format string, args ...any) {
	origin := l.Origins[key]
	l.warn("%s: %s", place(origin.File, origin.Line), fmt.Sprintf(format, args...))
}
