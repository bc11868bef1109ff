package facts

import (
	"maps"
	"slices"

	"oduit-ls/odoo/check"
)

// DependsOnUs reports whether an addon depends on the one that is checked. Code may well be written for such an
// addon, and run only where that is installed.
func DependsOnUs(p *check.Pass, addon string) bool { return p.Closure(addon)[p.Addon.Name] }

// LoadedFirst holds the addons that Odoo installs by itself along with the dependencies, and before this addon.
var LoadedFirst = check.PerAddon(func(p *check.Pass) map[string]bool {
	glue := maps.Clone(p.Graph().Glue(p.Set))
	maps.DeleteFunc(glue, func(name string, _ bool) bool { return p.Graph().Compare(name, p.Addon.Name) >= 0 })
	return glue
})

// AmendedByAutoInstall is for a field that lacks its selection or its comodel in the addon and its dependencies.
// It names the addon among LoadedFirst that defines the field too, or is "".
func AmendedByAutoInstall(p *check.Pass, field *check.Field) string {
	joined := field.Joined
	isPartial := joined.Kind() == "selection" && Lacks(joined, "selection") ||
		joined.Relational() && Lacks(joined, "relation")
	if !isPartial || len(joined.Definitions) > 1 || !Lacks(joined, "related") {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(LoadedFirst(p))) {
		for _, class := range p.Code(p.Snapshot.Addon(name)).Classes {
			if class.Model == field.Class.Model && class.Field(field.Name) != nil {
				return name
			}
		}
	}
	return ""
}
