package successors

import (
	"fmt"
	"maps"
	"slices"
)

// Addon is for a dependency that is gone. Its successor is the addon that now declares most of its fields.
func (f Finder) Addon(name string) (s Successor) {
	isListed := s.fromList("addon/", name, func(name string) bool { return f.Now.Snapshot.Addon(name) != nil })
	if f.Earlier == nil || f.Earlier.Snapshot.Addon(name) == nil {
		return s
	}
	old := f.Earlier.Snapshot.Addon(name)
	s.Was = lineOf(f.Earlier, old.ManifestPath, 1)
	total, holders := 0, map[string]int{}
	for _, class := range f.Earlier.Code(old).Classes {
		for _, field := range class.Fields {
			total++
			for _, new := range f.Now.Registry().Classes(class.Model) {
				if new.Field(field.Name) != nil {
					holders[new.Addon]++
				}
			}
		}
	}
	for _, holder := range slices.Sorted(maps.Keys(holders)) {
		if count := holders[holder]; !isListed && 2*count > total && count > holders[s.Name] {
			s.Name, s.IsCertain, s.Evidence = holder, count == total, fmt.Sprintf("it has %d of the %d fields", count, total)
		}
	}
	return s
}
