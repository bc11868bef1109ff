package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// findInstalled finds what pip or Debian installed: addons in the namespace
// package odoo.addons, and Odoo itself if no checkout was found. The
// interpreter is not asked, since a .pth file would run code.
func (l *loader) findInstalled() {
	folders := importFolders(l.Python)
	if l.OdooRoot == "" {
		for _, folder := range slices.Concat(importFolders(l.OdooBin), folders) {
			if isOdooRoot(folder) && l.suitsAddons(folder) {
				l.discoveredOdoo(folder)
				break
			}
		}
	}
	for _, folder := range folders {
		// Those of some other Odoo are not this project's.
		if addons := filepath.Join(folder, "odoo", "addons"); isDir(addons) && !isOdooRoot(folder) {
			l.installed = append(l.installed, addons)
		}
	}
}

// suitsAddons keeps a machine's own Odoo from being taken for a project of another series.
func (l *loader) suitsAddons(odooRoot string) bool {
	wanted := l.Series
	if wanted == 0 {
		wanted, _ = l.seriesOfAddons()
	}
	_, series := ReleaseOf(odooRoot)
	return l.Configured(KeyOdooBin) || l.Configured(KeyPython) || l.Layout == "" && (wanted == 0 || wanted == series)
}

// importFolders lists where the Python that lies beside a program imports
// from: its folders of packages, and what editable installs add.
func importFolders(program string) (folders []string) {
	if program == "" {
		return nil
	}
	prefix := filepath.Dir(filepath.Dir(program))
	for _, pattern := range []string{"lib/python3*/site-packages", "lib/python3/dist-packages", "local/lib/python3*/dist-packages", "Lib/site-packages"} {
		for _, packages := range glob(prefix, pattern) {
			folders = append(folders, packages)
			for _, file := range glob(packages, "*.pth") {
				folders = append(folders, pathsIn(file)...)
			}
		}
	}
	return distinct(folders)
}

func pathsIn(pthFile string) (folders []string) {
	src, _ := readSmallFile(pthFile)
	for line := range strings.Lines(string(src)) {
		folder := environ(nil).absolute(filepath.Dir(pthFile), strings.TrimSpace(line))
		if isDir(folder, "odoo") {
			folders = append(folders, folder)
		}
	}
	return folders
}

// glob takes dir literally, whatever signs its name holds.
func glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}

// virtualenvProject is for a project whose Odoo and addons all come from pip.
func virtualenvProject(levels []string) string {
	for _, level := range levels {
		for _, python := range venvPythons(level) {
			if slices.ContainsFunc(importFolders(python), isOdooRoot) {
				return level
			}
		}
	}
	return ""
}
