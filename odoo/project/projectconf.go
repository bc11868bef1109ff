package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"oduit-ls/odoo/support/paths"
)

// findProjectConf returns the odoo.conf that a project without a configuration is run with.
func (l *loader) findProjectConf() string {
	if named := l.host.get("ODOO_RC"); filepath.IsAbs(named) && isFile(named) {
		return named
	}
	if mounted := l.HostPath("/etc/odoo/odoo.conf"); isFile(mounted) {
		return mounted
	}
	var candidates []string
	for _, name := range []string{"odoo.conf", ".odoorc", "config/odoo.conf", "conf/odoo.conf", "etc/odoo.conf"} {
		candidates = append(candidates, filepath.Join(l.Root, name))
	}
	if l.Layout == "" && l.host.home() != "" {
		candidates = append(candidates, filepath.Join(l.host.home(), ".odoorc"))
	}
	for _, candidate := range candidates {
		if isFile(candidate) {
			return candidate
		}
		l.Files = append(l.Files, candidate) // a client that is running must notice when it appears
	}
	return ""
}

// adoptProjectConf takes over that file. Its addons_path stands only if it
// names a folder that was discovered too: else it is some other machine's.
func (l *loader) adoptProjectConf(discovered []string) {
	conf := l.findProjectConf()
	if conf == "" {
		return
	}
	entries, err := l.readConfig(conf, FormatConf)
	if err != nil {
		l.Files = append(l.Files, conf)
		l.warn("%v; the file is ignored", err)
		return
	}
	l.OdooConf, l.base = conf, l.Root
	l.adopt(conf, entries)
	listed := slices.DeleteFunc(l.addonsPathEntries(), func(entry AddonsPathEntry) bool { return !entry.Exists })
	isListed := func(folder string) bool {
		return slices.ContainsFunc(listed, func(entry AddonsPathEntry) bool { return paths.Real(entry.Path) == paths.Real(folder) })
	}
	if !slices.ContainsFunc(discovered, isListed) {
		delete(l.Options, KeyAddonsPath)
		delete(l.Origins, KeyAddonsPath)
		return
	}
	for _, folder := range discovered {
		if !isListed(folder) && paths.Within(folder, l.dir) && folder != l.Root {
			l.warnAt(KeyAddonsPath, "addons_path does not name %s, so Odoo will not find the addons that you are in", folder)
			listed = append(listed, AddonsPathEntry{folder, folder, true})
		}
	}
	l.AddonsPath = listed
	l.OdooRoot = cmp.Or(l.configuredOdoo(), l.OdooRoot)
}
