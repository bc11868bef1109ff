package project

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/paths"
)

// The repositories that addons.yaml need not name.
const (
	doodbaPrivate = "private"
	doodbaCore    = "odoo/addons"
)

// Doodba lets a private addon replace any other, and a third party's replace Odoo's.
const (
	privateTier = iota + 1
	thirdPartyTier
	coreTier
)

// DoodbaSource is the folder of a Doodba project that holds its repositories.
func DoodbaSource(root string) string { return filepath.Join(root, "odoo", "custom", "src") }

// doodbaList returns the file that selects the addons, or "".
func doodbaList(root string) string {
	return firstFile(DoodbaSource(root), "addons.yaml", "addons.yml")
}

func doodbaRoot(levels []string) string {
	for _, level := range levels {
		if doodbaList(level) != "" {
			return level
		}
	}
	return ""
}

// adoptDoodba goes by addons.yaml. The links in odoo/auto are made from it at
// each start of the container, so they may be stale or absent.
func (l *loader) adoptDoodba(root string, needOdoo bool) error {
	source, list := DoodbaSource(root), doodbaList(root)
	if l.Environment.Source == SourceDiscovered {
		l.Root = root
	}
	l.discoveredMounts(Doodba, []string{"odoo"}, []Mount{{filepath.Join(root, "odoo", "custom"), "/opt/odoo/custom"}, {filepath.Join(root, "odoo", "auto"), "/opt/odoo/auto"}})
	if core := filepath.Join(source, "odoo"); needOdoo && isOdooRoot(core) {
		l.discoveredOdoo(core)
	}
	if l.Configured(KeyAddonsPath) {
		return nil
	}
	globs, err := l.readDoodbaList(root, list)
	if err != nil {
		return err
	}
	l.Picks = map[string]roots.Pick{}
	var folders []string
	for _, repository := range slices.Sorted(maps.Keys(globs)) {
		folder := filepath.Join(source, repository)
		if !isDir(folder) {
			if packaged := repository == doodbaCore && isDir(filepath.Join(source, "odoo", "odoo", "addons", "web")); repository != doodbaPrivate && !packaged {
				l.warn("%s: %s is not cloned, so its addons are unknown; run `invoke git-aggregate`", list, repository)
			}
			continue
		}
		tier := map[string]int{doodbaPrivate: privateTier, doodbaCore: coreTier}[repository]
		l.Picks[folder], folders = roots.Pick{Globs: globs[repository], Tier: cmp.Or(tier, thirdPartyTier)}, append(folders, folder)
	}
	slices.SortStableFunc(folders, func(a, b string) int { return l.Picks[a].Tier - l.Picks[b].Tier })
	l.discoveredAddons(list, folders)
	return nil
}

// readDoodbaList returns the globs that apply here, by repository.
func (l *loader) readDoodbaList(root, list string) (map[string][]string, error) {
	const remedy = "Correct the file: each document maps a repository to a list of addon names or globs."
	src, err := readSmallFile(list)
	if err != nil {
		return nil, err
	}
	l.Files = append(l.Files, list)
	globs := map[string][]string{}
	for decoder := yaml.NewDecoder(bytes.NewReader(src)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			problem := yamlProblem(err)
			return nil, invalid(list, problem.Line, remedy, "%s", problem.Message)
		} else if document.Content[0].Tag == "!!null" {
			continue
		}
		entries, problem := yamlEntries(&document)
		if problem != nil {
			return nil, invalid(list, problem.Line, remedy, "%s", problem.Message)
		}
		if !l.doodbaApplies(root, list, entries) {
			continue
		}
		for _, e := range entries {
			if len(e.key) == 1 && e.key[0] != "ONLY" && e.key[0] != "ENV" {
				repository := path.Clean(e.key[0])
				globs[repository] = append(globs[repository], e.items...)
			}
		}
	}
	for _, repository := range []string{doodbaPrivate, doodbaCore} {
		if _, named := globs[repository]; !named {
			globs[repository] = []string{"*"}
		}
	}
	return globs, nil
}

// doodbaApplies tests a document's ONLY. Its variables are the container's, so
// where ours do not have one, the links of the last start tell what it was.
func (l *loader) doodbaApplies(root, list string, entries []entry) bool {
	var unknown *entry
	for i, e := range entries {
		if len(e.key) != 2 || e.key[0] != "ONLY" {
			continue
		}
		if value := l.host.get(e.key[1]); value == "" {
			unknown = &entries[i]
		} else if !slices.Contains(e.items, value) {
			return false
		}
	}
	if unknown == nil {
		return true
	}
	links := filepath.Join(root, "odoo", "auto", "addons")
	linked := roots.List([]string{links}, nil, 0)
	if len(linked) == 0 {
		l.warn("%s: %s is not set, so the addons that need it are included", place(list, unknown.line), unknown.key[1])
		return true
	}
	isLinked := map[string]bool{}
	for _, addon := range linked {
		isLinked[addon.Real] = true
	}
	for _, e := range entries {
		folder := paths.Real(filepath.Join(DoodbaSource(root), e.key[0]))
		selected := roots.List([]string{folder}, map[string]roots.Pick{folder: {Globs: e.items}}, 0)
		if len(e.key) == 1 && slices.ContainsFunc(selected, func(addon *roots.Location) bool { return !isLinked[addon.Real] }) {
			return false
		}
	}
	return true
}
