package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/support/paths"
)

// findSources settles OdooRoot and AddonsPath.
func (l *loader) findSources() error {
	l.readCompose()
	l.readAddonsPath()
	l.OdooRoot = cmp.Or(l.OdooRoot, l.configuredOdoo())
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
	if root := doodbaRoot(search.levels(start)); root != "" {
		return l.adoptDoodba(root, needOdoo)
	}
	found, err := search.layout(start, l.OdooRoot, needOdoo)
	if err != nil {
		return err
	}
	if search.exhausted {
		l.warn("the search for addons stopped after %d folders; set addons_path in %s", maxFolders, LocalConfig)
	}
	if needOdoo && found.odooRoot != "" {
		l.discoveredOdoo(found.odooRoot)
	}
	if l.Environment.Source == SourceDiscovered {
		if l.Root = cmp.Or(found.root, virtualenvProject(search.levels(start))); l.Root == "" && !l.adoptBareCompose(start) {
			return &Error{
				Code: CodeEnvironmentMissing, Message: "no " + LocalConfig + ", Odoo checkout or addon was found from " + l.dir,
				Remedy: "Start inside an Odoo project, or name a configuration with --env.",
			}
		}
		l.widenToCompose(search.levels(l.Root))
		l.adoptProjectConf(found.addonFolders)
	}
	if !l.Configured(KeyAddonsPath) && found.root != "" {
		l.discoveredAddons(found.root, distinct(append(found.addonFolders, l.submoduleFolders(search)...)))
	}
	return nil
}

func (l *loader) discoveredOdoo(root string) {
	l.OdooRoot, l.Origins[KeyOdooRoot] = root, Origin{How: Discovered, File: root}
}

func (l *loader) discoveredAddons(evidence string, folders []string) {
	l.Origins[KeyAddonsPath] = Origin{How: Discovered, File: evidence}
	for _, folder := range folders {
		l.AddonsPath = append(l.AddonsPath, AddonsPathEntry{folder, folder, true})
	}
}

func (l *loader) addonsPathEntries() (entries []AddonsPathEntry) {
	for written := range strings.SplitSeq(l.Options[KeyAddonsPath], ",") {
		if written = strings.TrimSpace(written); written != "" {
			path := cmp.Or(l.HostPath(written), l.path(written))
			entries = append(entries, AddonsPathEntry{written, path, isDir(path)})
		}
	}
	return entries
}

func (l *loader) readAddonsPath() {
	l.AddonsPath = l.addonsPathEntries()
	for _, entry := range l.AddonsPath {
		if !entry.Exists {
			l.warnAt(KeyAddonsPath, "addons_path names %s, which is not a folder", entry.Path)
		} else if isAddon(entry.Path) {
			l.warnAt(KeyAddonsPath, "addons_path names %s, which is an addon; name the folder that holds it", entry.Path)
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
	roots := slices.Concat(first, l.installed)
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
