package roots

import (
	"os"
	"path/filepath"
	"strings"

	"oduit-ls/odoo/project/manifest"
)

// PassedOver is what may be meant as an addon, although Odoo and List do not take it for one.
type PassedOver struct {
	Path string // of the manifest, or else of the folder
	Why  string
	// Misspelt is set for a manifest whose name is in the wrong letter case.
	Misspelt bool
}

// PassedOverIn looks through the folders of one root that are no addons.
func PassedOverIn(root string, picks map[string]Pick, series int) (found []PassedOver) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return []PassedOver{{Path: root, Why: "it cannot be opened"}}
	}
	pick, narrowed := picks[root]
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		if !mayBeAddon(entry, pick, narrowed) || manifest.Find(dir, series) != "" {
			continue
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			continue // a link to a file
		}
		files, err := os.ReadDir(dir)
		if err != nil {
			found = append(found, PassedOver{Path: dir, Why: "it cannot be opened"})
		}
		for _, file := range files {
			switch path := filepath.Join(dir, file.Name()); {
			case file.Name() == manifest.FileName:
				found = append(found, PassedOver{Path: path, Why: "it is no file that can be opened"})
			case file.Name() == manifest.LegacyFileName:
				found = append(found, PassedOver{Path: path, Why: "this series reads only " + manifest.FileName})
			case strings.EqualFold(file.Name(), manifest.FileName):
				found = append(found, PassedOver{path, "the name must be " + manifest.FileName + ", in small letters", true})
			}
		}
	}
	return found
}
