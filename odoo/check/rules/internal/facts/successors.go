package facts

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/loaded/successors"
)

// Finder compares what the addon's dependencies had with what they have.
var Finder = check.PerAddon(func(p *check.Pass) successors.Finder {
	found := successors.Finder{Now: p.Scope, CoreRoots: p.Project.CoreRoots}
	if earlier := p.Project.Earlier; earlier != nil {
		var names []string
		for _, member := range p.Members() {
			names = append(names, member.Name)
			for _, entry := range member.Manifest().Depends {
				names = append(names, entry.Text)
			}
		}
		found.Earlier = scope.Of(earlier, earlier.Graph().Closure(names...)).Share(p.Project.Shared, nil)
	}
	return found
})
