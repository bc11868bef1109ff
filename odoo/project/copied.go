package project

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/support/paths"
)

// CopyOriginFile lies in a copy of Odoo, and holds the folder of the container that it was copied from.
const CopyOriginFile = "copied-from"

// findCopy takes the copy that `oduit-ls copy-odoo` made, if this machine has no other source of the container's Odoo.
func (l *loader) findCopy() {
	cache := l.host.get("XDG_CACHE_HOME")
	if !l.Contained() || !filepath.IsAbs(cmp.Or(cache, l.host.home())) {
		return
	}
	name := sha256.Sum256([]byte(paths.Real(l.Root)))
	l.Container.CopyFolder = filepath.Join(cmp.Or(cache, filepath.Join(l.host.home(), ".cache")), "oduit-ls", "odoo", fmt.Sprintf("%x", name[:8]))
	if l.OdooRoot != "" {
		return
	}
	originFile := filepath.Join(l.Container.CopyFolder, CopyOriginFile)
	l.Files = append(l.Files, originFile)
	if origin, err := readSmallFile(originFile); err == nil && isOdooRoot(l.Container.CopyFolder) {
		l.discoveredOdoo(l.Container.CopyFolder)
		l.Container.CopiedFrom = strings.TrimSpace(string(origin))
	}
}
