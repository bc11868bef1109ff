package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"oduit-ls/odoo/support/paths"
)

// layout is what discovery makes of a tree. The zero layout is no project.
type layout struct {
	root         string
	odooRoot     string
	addonFolders []string // without Odoo's own
}

// maxAscent is how far above a project's addons its Odoo is looked for.
const maxAscent = 3

// layout finds the project that dir is in. An Odoo that is known already, or
// is not wanted, leaves only the addons to find.
func (s *search) layout(dir, knownOdoo string, needOdoo bool) (layout, error) {
	levels := s.levels(dir)
	if i := slices.IndexFunc(levels, isOdooRoot); i >= 0 {
		return s.insideCheckout(levels[i], dir), nil
	}
	own := s.addonsOnly(dir, levels)
	for _, level := range levels {
		if own.root != "" && !paths.Within(level, own.root) {
			continue
		}
		checkouts := s.checkoutsIn(level)
		if len(checkouts) > 0 && !needOdoo {
			return s.around(level, knownOdoo, dir, own.addonFolders, len(checkouts) > 1), nil
		}
		if len(checkouts) > 0 {
			checkout, err := s.pick(checkouts, own.addonFolders)
			if err != nil {
				return layout{}, err
			}
			return s.around(level, checkout, dir, own.addonFolders, len(checkouts) > 1), nil
		}
		// A repository without addons is some other project, whatever lies beside it.
		if own.root == "" && isRepository(level) || own.root != "" && depthBelow(level, own.root) == maxAscent {
			return own, nil
		}
	}
	// The home folder is never listed, but ~/odoo is too common to miss.
	if home := s.host.home(); home != "" && own.root != "" && paths.Within(home, own.root) && depthBelow(home, own.root) <= maxAscent {
		if checkout := filepath.Join(home, "odoo"); isOdooRoot(checkout) {
			own.odooRoot = checkout
		}
	}
	return own, nil
}

func (s *search) insideCheckout(checkout, dir string) layout {
	alone := s.around(checkout, checkout, dir, nil, false)
	parent := filepath.Dir(checkout)
	if s.isBoundary(parent) {
		return alone
	}
	several := len(s.checkoutsIn(parent)) > 1
	if above := filepath.Dir(parent); filepath.Base(parent) == sourceFolder && !s.isBoundary(above) {
		parent = above
	}
	if wider := s.around(parent, checkout, dir, nil, several); len(wider.addonFolders) > len(alone.addonFolders) {
		return wider
	}
	return alone
}

// addonsOnly finds the addons that dir belongs with, leaving Odoo aside.
func (s *search) addonsOnly(dir string, levels []string) layout {
	// The outermost addon counts: tests may hold addons of their own.
	for i, level := range slices.Backward(levels) {
		if !isAddon(level) {
			continue
		}
		folder := filepath.Dir(level)
		above := levels[i+1:]
		if root := repositoryOf(above[:min(len(above), maxAscent+1)]); root != "" {
			return layout{root: root, addonFolders: reaching(level, s.addonFolders(root))}
		}
		if len(above) == 0 {
			return layout{root: level, addonFolders: []string{folder}}
		}
		return layout{root: folder, addonFolders: distinct(append(s.addonFolders(folder), folder))}
	}
	repository := repositoryOf(levels)
	for _, level := range levels {
		root := cmp.Or(repository, level)
		if root == repository || level == dir || s.holdsAddons(level) {
			if folders := s.addonFolders(root); len(folders) > 0 {
				return layout{root: root, addonFolders: folders}
			}
		}
		if root == repository {
			break
		}
	}
	return layout{}
}

// reaching adds the addon's folder, unless one of the folders links to the addon.
func reaching(addon string, folders []string) []string {
	if slices.ContainsFunc(folders, func(folder string) bool {
		return paths.Real(filepath.Join(folder, filepath.Base(addon))) == paths.Real(addon)
	}) {
		return folders
	}
	return append(folders, filepath.Dir(addon))
}

// around gathers the addon folders under root and in the checkout. Where root
// holds several checkouts, folders of another series belong to another.
func (s *search) around(root, checkout, dir string, own []string, several bool) layout {
	folders := slices.Concat(s.addonFolders(root), own)
	series := 0
	if checkout != "" {
		folders = append(folders, s.addonFolders(checkout)...)
		_, series = ReleaseOf(checkout)
	}
	folders = distinct(folders)
	if several && series != 0 {
		folders = slices.DeleteFunc(folders, func(folder string) bool {
			its, _ := s.seriesOf([]string{folder})
			return its != 0 && its != series && !paths.Within(folder, dir)
		})
	}
	// Of two copies of an addon, the user means the one that they are working on.
	for i, folder := range slices.Backward(folders) {
		if paths.Within(folder, dir) || paths.Within(dir, folder) && dir != root {
			if s.sharesAddon(folder, folders[:i]) {
				folders = slices.Insert(slices.Delete(folders, i, i+1), 0, folder)
				break
			}
		}
	}
	return layout{root, checkout, folders}
}

// sourceFolder is where many projects keep their checkouts.
const sourceFolder = "src"

func (s *search) checkoutsIn(dir string) []string {
	candidates := slices.Concat(s.subfolders(dir), s.subfolders(filepath.Join(dir, sourceFolder)))
	return distinct(slices.DeleteFunc(candidates, func(folder string) bool { return !isOdooRoot(folder) }))
}

// pick chooses among checkouts by the series asked for, or that of the addons.
func (s *search) pick(checkouts, own []string) (string, error) {
	if len(checkouts) == 1 {
		return checkouts[0], nil
	}
	wanted := s.series
	if wanted == 0 {
		wanted, _ = s.seriesOf(own)
	}
	matching := slices.DeleteFunc(slices.Clone(checkouts), func(checkout string) bool {
		_, series := ReleaseOf(checkout)
		return series != wanted
	})
	if len(matching) == 1 && wanted != 0 {
		return matching[0], nil
	}
	return "", &Error{
		Code: CodeInvalid, Message: "several Odoo checkouts could be this project's", Candidates: checkouts,
		Remedy: "Choose one: set odoo_bin under [binaries] in " + LocalConfig + ", or pass --odoo-series if their series differ.",
	}
}

func isOdooRoot(dir string) bool { return isFile(releaseFile(dir)) }

func isRepository(dir string) bool { return isDir(dir, ".git") || isFile(dir, ".git") }

// repositoryOf returns the first repository among levels, or the one that it
// is a submodule of.
func repositoryOf(levels []string) string {
	found := ""
	for _, level := range levels {
		if isRepository(level) && (found == "" || isFile(found, ".git") && isFile(level, ".gitmodules")) {
			found = level
		}
	}
	return found
}

func depthBelow(ancestor, dir string) int { return len(lineage(dir)) - len(lineage(ancestor)) }
