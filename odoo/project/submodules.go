package project

import (
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

var submodulePath = lazyregexp.Compile(`(?m)^\s*path\s*=\s*"?([^"\r\n]+?)"?\s*$`)

// submoduleFolders finds the addons of submodules however deep they lie, as
// odoo.sh does. One in a hidden folder counts only through links to its addons.
func (l *loader) submoduleFolders(s *search) (folders []string) {
	list := filepath.Join(l.Root, ".gitmodules")
	src, err := readSmallFile(list)
	if err != nil {
		return nil
	}
	l.Files = append(l.Files, list)
	for _, match := range submodulePath.FindAllSubmatch(src, -1) {
		relative := string(match[1])
		dir := filepath.Join(l.Root, relative)
		switch entries, _ := os.ReadDir(dir); {
		case !filepath.IsLocal(relative) || isOdooRoot(dir) || s.isAddon(dir):
		case len(entries) == 0:
			l.warn("the submodule %s is empty, so its addons are unknown; run `git submodule update --init --recursive`", dir)
		case !strings.Contains("/"+relative, "/."):
			folders = append(folders, s.addonFolders(dir)...)
		}
	}
	return folders
}
