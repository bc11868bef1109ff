package navigate

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/parallel"
)

// frontEndKinds are those that a search finds in the front end.
var frontEndKinds = []refs.Kind{refs.Entry, refs.ClientTemplate, refs.Export, refs.Module, refs.Route, refs.Bundle, refs.StyleName}

// searchedRegistries are those whose entries a search finds.
var searchedRegistries = []string{script.Fields, script.Views, script.ViewWidgets, script.Actions, script.Services}

// searchFrontEnd reads only what can declare names of some kinds. The symbols have no Line, since that needs the text.
func (q *search) searchFrontEnd(addons []*index.Addon, kinds []refs.Kind) {
	for _, found := range parallel.Each(addons, func(addon *index.Addon) (found []Symbol) {
		for _, kind := range kinds {
			q.declaredIn(addon, kind, func(target Target, place func() Place) {
				if rank := rankOf(target.Name, q.written); rank >= 0 {
					found = append(found, Symbol{target, place(), addon.Name, "", 0, q.weighed(rank, addon)})
				}
			})
		}
		return found
	}) {
		q.found = append(q.found, found...)
	}
}

func (q *search) declaredIn(addon *index.Addon, kind refs.Kind, consider func(Target, func() Place)) {
	switch kind {
	case refs.Route:
		for _, method := range routes.In(q.Snapshot, addon) {
			for _, pattern := range method.Paths {
				consider(Target{Kind: kind, Name: pattern.Text}, func() Place { return Place{Path: method.File, Span: pattern.Span} })
			}
		}
	case refs.Bundle:
		for _, key := range assets.ManifestBundles(addon) {
			if strings.HasPrefix(key.Text, addon.Name+".") {
				consider(Target{Kind: kind, Name: key.Text}, func() Place { return Place{Path: addon.ManifestPath, Span: key.Span} })
			}
		}
	default:
		for _, declared := range assets.Declared(addon, tablesOfKinds[kind], q.Series()).All {
			target := Target{Kind: kind, Name: declared.Text, Within: declared.Module}
			if kind == refs.Entry {
				target.Within = declared.Entry.Category
			}
			if kind != refs.Entry || slices.Contains(searchedRegistries, target.Within) {
				consider(target, func() Place { return Place{Path: declared.File.Path(), Span: declared.Span} })
			}
		}
	}
}
