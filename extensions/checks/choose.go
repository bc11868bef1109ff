package checks

import (
	"os"
	"slices"
	"strings"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/paths"
)

// choice is what the caller's arguments stand for.
type choice struct {
	addons []*index.Addon // to be checked, in load order
	// wholeProject is true if nothing was named.
	wholeProject bool
	// These lie in the project or a named folder, and are not checked.
	switchedOff []*index.Addon
	passedOver  []roots.PassedOver
}

func choose(s *lookup.Source, names string) (*choice, error) {
	chosen := &choice{wholeProject: strings.Trim(names, ", ") == ""}
	if chosen.wholeProject {
		chosen.addOwn(s, func(string) bool { return true })
		if len(chosen.addons) == 0 {
			return nil, chosen.nothingIn("the project")
		}
	}
	for name := range strings.SplitSeq(names, ",") {
		if name = strings.TrimSpace(name); name != "" {
			if err := chosen.addNamed(s, name); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(chosen.addons, func(a, b *index.Addon) int { return s.Graph().Compare(a.Name, b.Name) })
	chosen.addons = slices.Compact(chosen.addons)
	chosen.switchedOff = slices.DeleteFunc(chosen.switchedOff, func(addon *index.Addon) bool {
		return slices.Contains(chosen.addons, addon)
	})
	return chosen, nil
}

// addNamed takes an addon's name, a path in an addon, or a folder that holds addons.
func (c *choice) addNamed(s *lookup.Source, name string) error {
	path, addon := s.Absolute(name), s.Addon(name)
	if addon == nil {
		if _, err := os.Stat(path); err != nil {
			return s.NoSuchAddon(name)
		}
		addon = s.AddonOf(path)
	}
	if addon != nil {
		c.addons = append(c.addons, addon)
		return nil
	}
	var inside choice
	isInside := func(dir string) bool { return paths.Within(path, dir) }
	inside.addOwn(s, isInside)
	if len(inside.addons) == 0 {
		// A folder that has none of the project's addons is meant for those of Odoo.
		inside.switchedOff = nil
		inside.add(s, s.Addons(), isInside)
	}
	if len(inside.addons) == 0 && len(inside.switchedOff)+len(inside.passedOver) > 0 {
		return inside.nothingIn(name)
	} else if len(inside.addons) == 0 {
		return s.NoSuchAddon(name)
	}
	c.addons = append(c.addons, inside.addons...)
	c.switchedOff = append(c.switchedOff, inside.switchedOff...)
	c.passedOver = append(c.passedOver, inside.passedOver...)
	return nil
}

func (c *choice) add(s *lookup.Source, candidates []*index.Addon, wanted func(dir string) bool) {
	for _, addon := range candidates {
		switch {
		case !wanted(addon.Dir):
		case !addon.Manifest().Installable && len(addons.Unparsable(s, addon)) == 0:
			// Such an addon is not the project's concern until it is named.
			c.switchedOff = append(c.switchedOff, addon)
		default:
			c.addons = append(c.addons, addon)
		}
	}
}

// addOwn adds what the project has of its own in the wanted folders.
func (c *choice) addOwn(s *lookup.Source, wanted func(dir string) bool) {
	c.add(s, s.OwnAddons(), wanted)
	for _, root := range s.Config.AddonRoots {
		if slices.Contains(s.Config.CoreRoots, root) {
			continue
		}
		for _, folder := range roots.PassedOverIn(root, s.Config.Picks, s.Series()) {
			if wanted(folder.Path) {
				c.passedOver = append(c.passedOver, folder)
			}
		}
	}
}

// nothingIn is the failure for a place that has no addon to check.
func (c *choice) nothingIn(place string) *op.Failure {
	failure := op.Fail("ModuleNotFoundError", "%s has no addon of its own to check", place).Remedy("Name an addon.")
	if len(c.switchedOff) > 0 {
		failure.Remedy("Addons that are not installable, such as %s, are checked only when named.", c.switchedOff[0].Name)
	}
	if len(c.passedOver) > 0 {
		failure.Remedy("Odoo passes over %s: %s.", c.passedOver[0].Path, c.passedOver[0].Why)
	}
	return failure
}
