package installs

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Shelf holds the folders of real addons by their names.
type Shelf map[string]string

// ShelfOf finds the addons in some folders. Of two with one name, the first counts.
func ShelfOf(roots ...string) Shelf {
	found := Shelf{}
	for _, root := range slices.Backward(roots) {
		manifests, _ := filepath.Glob(filepath.Join(root, "*", "__manifest__.py"))
		for _, manifest := range manifests {
			found[filepath.Base(filepath.Dir(manifest))] = filepath.Dir(manifest)
		}
	}
	return found
}

var (
	dependsList = regexp.MustCompile(`(?s)['"]depends['"]\s*:\s*\[(.*?)\]`)
	comment     = regexp.MustCompile(`(?m)^\s*#.*`)
	quotedName  = regexp.MustCompile(`['"](\w+)['"]`)
)

// Depends lists the addons that a manifest names as its dependencies.
func Depends(manifest string) (names []string) {
	if list := dependsList.FindStringSubmatch(comment.ReplaceAllString(manifest, "")); list != nil {
		for _, quoted := range quotedName.FindAllStringSubmatch(list[1], -1) {
			names = append(names, quoted[1])
		}
	}
	return names
}

// Needs lists, sorted, the addons on the shelf that a manifest depends on, directly or not.
func (s Shelf) Needs(manifest string) []string {
	needed := map[string]bool{}
	for manifests := []string{manifest}; len(manifests) > 0; manifests = manifests[1:] {
		for _, name := range Depends(manifests[0]) {
			if s[name] != "" && !needed[name] {
				needed[name], manifests = true, append(manifests, s.Manifest(name))
			}
		}
	}
	return slices.Sorted(maps.Keys(needed))
}

// Manifest is the text of an addon's.
func (s Shelf) Manifest(addon string) string {
	text, _ := os.ReadFile(filepath.Join(s[addon], "__manifest__.py"))
	return string(text)
}
