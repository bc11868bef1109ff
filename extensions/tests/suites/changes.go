package suites

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/runtime/git"
)

// change is a changed file of an addon.
type change struct {
	addon    *index.Addon
	relative string
	lines    []python.Lines // nil for all of it
	hunks    []git.Hunk
}

func (c change) path() string { return c.addon.Path(c.relative) }

func (c change) touches(lines python.Lines) bool {
	return c.lines == nil || slices.ContainsFunc(c.lines, func(changed python.Lines) bool {
		return changed.First <= lines.Last && lines.First <= changed.Last
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// changesAt resolves paths in the addon first, then from the caller's folder.
// A folder stands for its files.
func changesAt(s *lookup.Source, scope *index.Addon, written []string) (changes []change, err error) {
	for _, name := range written {
		path := s.Absolute(name)
		if scope != nil && !filepath.IsAbs(name) && exists(scope.Path(name)) {
			path = scope.Path(name)
		}
		info, err := os.Stat(path)
		if err != nil {
			failure := op.Fail("NotFoundError", "%s does not exist", name).Remedy("For a file that was deleted, use git_diff.")
			if scope != nil {
				failure.Suggest(name, scope.Files("."))
			}
			return nil, failure
		}
		addon := s.AddonOf(path)
		if addon == nil || scope != nil && addon != scope {
			return nil, op.Fail("ValidationError", "%s is not in %s", path, describeScope(scope))
		}
		relative, _ := addon.Relative(path)
		files := []string{relative}
		if info.IsDir() {
			files = addon.Files(relative)
		}
		for _, file := range files {
			changes = append(changes, change{addon: addon, relative: file})
		}
	}
	return changes, nil
}

func describeScope(scope *index.Addon) string {
	if scope == nil {
		return "any addon"
	}
	return scope.Name
}

// changesSince asks git in each folder of the project's own addons, which may
// lie in several repositories. It also names the addons that are gone.
func changesSince(ctx context.Context, s *lookup.Source, scope *index.Addon, revision string) (changes []change, deleted []string, err error) {
	if strings.HasPrefix(revision, "-") {
		return nil, nil, op.Usage("%q is not a revision", revision)
	}
	folders := map[string]bool{}
	for _, addon := range s.Addons() {
		switch {
		case scope != nil && addon != scope:
		case scope != nil || exists(filepath.Join(addon.Real, ".git")):
			folders[addon.Real] = true
		case !slices.Contains(s.Config.CoreRoots, addon.Root) || paths.Within(s.Config.OdooRoot, s.Dir):
			folders[filepath.Dir(addon.Real)] = true
		}
	}
	// The last addon of a folder may be the one that is gone.
	for _, entry := range s.Config.AddonsPath {
		hasAddons := slices.ContainsFunc(s.Addons(), func(addon *index.Addon) bool { return addon.Root == entry.Path })
		if scope == nil && entry.Exists && !hasAddons {
			folders[paths.Real(entry.Path)] = true
		}
	}
	var complaints []error
	asked := 0
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		found, err := git.Changes(ctx, folder, revision, s.Environ)
		if err == nil {
			asked++
		} else if !errors.Is(err, git.ErrNoRepository) {
			complaints = append(complaints, err)
		}
		for _, file := range found {
			if addon := s.AddonOf(file.Path); addon != nil && !strings.Contains(file.Path, "__pycache__") {
				relative, _ := addon.Relative(file.Path)
				changes = append(changes, change{addon, relative, file.Lines, file.Hunks})
			} else if name := deletedAddon(s, file.Path); name != "" {
				deleted = append(deleted, name)
			}
		}
	}
	if asked == 0 {
		cause := cmp.Or(append(complaints, errors.New("the addons are not in a git repository"))...)
		return nil, nil, op.Fail("ValidationError", "%v", cmp.Or(ctx.Err(), cause)).Remedy("Name a revision that exists, or give the changed files as paths.")
	}
	for _, complaint := range complaints {
		s.Warn("%v", complaint)
	}
	return changes, deleted, nil
}

// deletedAddon names the addon whose manifest this was, unless it has only moved. For any other file it is "".
func deletedAddon(s *lookup.Source, path string) string {
	name := filepath.Base(filepath.Dir(path))
	if filepath.Base(path) != "__manifest__.py" || exists(path) || s.Addon(name) != nil {
		return ""
	}
	return name
}

// inOrder keeps the first of a file's changes.
func inOrder(changes []change) []change {
	compare := func(a, b change) int {
		return cmp.Or(cmp.Compare(a.addon.Name, b.addon.Name), cmp.Compare(a.relative, b.relative))
	}
	slices.SortStableFunc(changes, compare)
	return slices.CompactFunc(changes, func(a, b change) bool { return compare(a, b) == 0 })
}
