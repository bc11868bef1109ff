package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/paths"
)

// loader fills in a Project step by step.
type loader struct {
	*Project
	host environ
	dir  string
	base string // what relative paths in the configuration start from
}

// Load reads the configuration, if there is one, and discovers the rest. Its
// errors are of type *Error.
func Load(request Request) (*Project, error) {
	if !filepath.IsAbs(request.Dir) || !isDir(request.Dir) {
		return nil, invalid("", 0, "Start in a folder of the project.", "%q is not the absolute path of a folder", request.Dir)
	}
	dir := filepath.Clean(request.Dir)
	l := &loader{
		Project: &Project{Options: map[string]string{}, Secrets: map[string]Secret{}, Origins: map[string]Origin{}},
		host:    request.Environ, dir: dir, base: dir,
	}
	if err := l.readSeriesFlag(request.Series); err != nil {
		return nil, err
	}
	if err := l.readConfiguration(strings.TrimSpace(request.Env)); err != nil {
		return nil, err
	}
	for _, step := range []func() error{l.adoptOdooConf, l.readDatabase, l.readPolicy, l.findSources} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.readSettings()
	l.findVersion()
	l.orderAddonRoots()
	l.findPrograms()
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
	entries, err := readConfig(path, l.Environment.Format)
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

// findSources settles OdooRoot and AddonsPath.
func (l *loader) findSources() error {
	l.readAddonsPath()
	l.OdooRoot = l.configuredOdoo()
	// A configured launcher is the user's Odoo, whatever checkout lies nearby.
	needOdoo := l.OdooRoot == "" && !l.Configured(KeyOdooBin)
	if !needOdoo && l.Configured(KeyAddonsPath) {
		return nil
	}
	search := newSearch(l.host, l.Series)
	start := l.dir
	if l.base == l.Root {
		start = l.Root
	}
	found, err := search.layout(start, l.OdooRoot, needOdoo)
	if err != nil {
		return err
	}
	if search.exhausted {
		l.warn("the search for addons stopped after %d folders; set addons_path in %s", maxFolders, LocalConfig)
	}
	if needOdoo && found.odooRoot != "" {
		l.OdooRoot, l.Origins[KeyOdooRoot] = found.odooRoot, Origin{How: Discovered, File: found.odooRoot}
	}
	if l.Environment.Source == SourceDiscovered {
		if l.Root = found.root; l.Root == "" {
			return &Error{
				Code: CodeEnvironmentMissing, Message: "no " + LocalConfig + ", Odoo checkout or addon was found from " + l.dir,
				Remedy: "Start inside an Odoo project, or name a configuration with --env.",
			}
		}
	}
	if !l.Configured(KeyAddonsPath) && found.root != "" {
		l.Origins[KeyAddonsPath] = Origin{How: Discovered, File: found.root}
		for _, folder := range found.addonFolders {
			l.AddonsPath = append(l.AddonsPath, AddonsPathEntry{folder, folder, true})
		}
	}
	return nil
}

func (l *loader) readAddonsPath() {
	for written := range strings.SplitSeq(l.Options[KeyAddonsPath], ",") {
		if written = strings.TrimSpace(written); written == "" {
			continue
		}
		path := l.path(written)
		entry := AddonsPathEntry{written, path, isDir(path)}
		l.AddonsPath = append(l.AddonsPath, entry)
		if !entry.Exists {
			l.warnAt(KeyAddonsPath, "addons_path names %s, which is not a folder", path)
		} else if isAddon(path) {
			l.warnAt(KeyAddonsPath, "addons_path names %s, which is an addon; name the folder that holds it", path)
		}
	}
}

// configuredOdoo returns the Odoo that odoo_bin or addons_path points into.
func (l *loader) configuredOdoo() string {
	holds := func(key, dir string) bool {
		if !isOdooRoot(dir) {
			return false
		}
		origin := l.Origins[key]
		l.Origins[KeyOdooRoot] = Origin{Discovered, origin.File, origin.Line}
		return true
	}
	if launcher := l.program(l.Options[KeyOdooBin]); launcher != "" {
		for _, dir := range []string{filepath.Dir(launcher), filepath.Dir(paths.Real(launcher))} {
			if holds(KeyOdooBin, dir) {
				return dir
			}
		}
	}
	// Odoo's own folders are addons and odoo/addons.
	for _, up := range []string{"..", filepath.Join("..", "..")} {
		for _, entry := range l.AddonsPath {
			if dir := filepath.Join(entry.Path, up); holds(KeyAddonsPath, dir) {
				return dir
			}
		}
	}
	return ""
}

// orderAddonRoots follows initialize_sys_path in Odoo's modules/module.py.
func (l *loader) orderAddonRoots() {
	var first, last []string
	if l.OdooRoot != "" {
		first = []string{filepath.Join(l.OdooRoot, "odoo", "addons")}
		// A packaged Odoo has all its addons in the first folder. What Debian
		// leaves beside that is incomplete copies of them.
		if !isAddon(filepath.Join(first[0], "web")) {
			last = []string{filepath.Join(l.OdooRoot, "addons")}
		}
	}
	roots := slices.Clone(first)
	if dataDir := l.Options["data_dir"]; dataDir != "" && l.Version != "" {
		roots = append(roots, filepath.Join(l.path(dataDir), "addons", l.Version))
	}
	for _, entry := range l.AddonsPath {
		roots = append(roots, entry.Path)
	}
	l.AddonRoots = distinct(slices.DeleteFunc(append(roots, last...), func(dir string) bool { return !isDir(dir) }))
	for _, core := range slices.Concat(first, last) {
		real := paths.Real(core)
		if i := slices.IndexFunc(l.AddonRoots, func(root string) bool { return paths.Real(root) == real }); i >= 0 {
			l.CoreRoots = append(l.CoreRoots, l.AddonRoots[i])
		}
	}
}
