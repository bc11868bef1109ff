package usages

import (
	"context"
	"slices"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/paths"
)

// withTyped adds what OdooLS finds by inferring types, on the lines that have no certain usage.
// Such a usage takes the place of the possible ones on its line.
func withTyped(
	ctx context.Context, s *lookup.Source, everyone *scope.Scope, target navigate.Target,
	found []navigate.Usage, addons []*index.Addon,
) []navigate.Usage {
	if target.Kind == refs.Model || target.Kind.IsFrontEnd() {
		return found
	}
	places := navigate.Declared(everyone, target)
	if len(places) == 0 {
		return found
	}
	references, asked := s.Evidence.References(ctx, places[0])
	if asked {
		s.Used(op.FromOdooLS)
	}
	if len(references) == 0 {
		return found
	}
	type line struct {
		path   string
		number int
	}
	texts, hasCertain, typedLines := s.Texts(), map[line]bool{}, map[line]bool{}
	lineOf := func(place scope.Place) line {
		return line{paths.Real(place.Path), texts(place.Path).Line(int(place.Span.Start))}
	}
	for _, usage := range found {
		if usage.Certainty == refs.Certain {
			hasCertain[lineOf(usage.Place)] = true
		}
	}
	var typed []navigate.Usage
	for _, place := range references {
		at, addon := lineOf(place), s.AddonOf(place.Path)
		if slices.Contains(addons, addon) && !hasCertain[at] && !typedLines[at] {
			relative, _ := addon.Relative(place.Path)
			typedLines[at], place.Path = true, addon.Path(relative)
			typed = append(typed, navigate.Usage{Place: place, Addon: addon.Name, Use: "reference"})
		}
	}
	found = slices.DeleteFunc(found, func(usage navigate.Usage) bool { return typedLines[lineOf(usage.Place)] })
	return append(found, typed...)
}
