package successors

import (
	"fmt"

	"oduit-ls/odoo/index"
)

func declaredFields(classes []*index.Class) map[string]bool {
	names := map[string]bool{}
	for _, class := range classes {
		for _, field := range class.Fields {
			names[field.Name] = true
		}
	}
	return names
}

// Model is for a model that is gone.
func (f Finder) Model(name string) (s Successor) {
	now := f.Now.Schema()
	isListed := s.fromList("", name, func(name string) bool { return now.Model(name) != nil })
	if f.Earlier != nil && len(f.Earlier.Schema().Declarations(name)) > 0 {
		old := f.Earlier.Schema().Declarations(name)
		s.Was = placeOf(f.Earlier, old[0].Path, old[0].NameSpan)
		best, fields := 50, declaredFields(old)
		for _, other := range now.Models() {
			share := likeness(fields, declaredFields(now.Declarations(other)))
			if !isListed && share > best && len(f.Earlier.Registry().Declarations(other)) == 0 {
				best, s.Name, s.Evidence = share, other, fmt.Sprintf("it is new, and the two share %d%% of their fields", share)
			}
		}
	}
	if new := now.Declarations(s.Name); s.Name != "" && len(new) > 0 {
		s.Is = placeOf(f.Now, new[0].Path, new[0].NameSpan)
	}
	return s
}
