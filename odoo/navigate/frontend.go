package navigate

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/script"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/scss"
)

// inFrontEnd lists the places that declare a name of the front end.
func inFrontEnd(s *scope.Scope, target Target) (places []Place) {
	switch target.Kind {
	case refs.Asset:
		for _, file := range assets.Existing(s.Snapshot, target.Name) {
			places = append(places, Place{Path: file.Path()})
		}
	case refs.Bundle:
		return placesOfBundle(s, target.Name)
	case refs.Route:
		for _, route := range routesOf(s, target.Name) {
			for _, method := range route.Chain {
				places = append(places, Place{Path: method.File, Span: method.NameSpan})
			}
		}
	default:
		for _, declared := range declarationsOf(s, target) {
			places = append(places, Place{Path: declared.File.Path(), Span: declared.Span})
		}
	}
	return slices.Compact(places)
}

func declarationsOf(s *scope.Scope, target Target) []assets.Declaration {
	switch target.Kind {
	case refs.Entry:
		entries := assets.Registered(assets.Tables(s, assets.EntryKeys), target.Within, target.Name)
		// The entry itself goes before those for one type of view, and before a formatter.
		remoteness := func(entry assets.Declaration) int {
			if entry.Entry.Category != target.Within {
				return len(entry.Text) + 1000
			}
			return len(entry.Text)
		}
		slices.SortStableFunc(entries, func(a, b assets.Declaration) int { return remoteness(a) - remoteness(b) })
		return entries
	case refs.ClientTemplate:
		return assets.Find(assets.Tables(s, assets.TemplateNames), target.Name)
	case refs.StyleName:
		return assets.Find(assets.Tables(s, assets.StyleNames), scss.Key(target.Name))
	case refs.Module:
		if module, isKnown := assets.Module(s, target.Name); isKnown {
			return []assets.Declaration{module}
		}
	case refs.Export:
		if module, isKnown := assets.Module(s, target.Within); isKnown {
			if export, _ := assets.Exported(s.Snapshot, module.File, target.Name); export.File != nil {
				return []assets.Declaration{export}
			}
		}
	}
	return nil
}

// placesOfBundle lists the keys of manifests, the owner's first. In Odoo 14 a bundle is a template.
func placesOfBundle(s *scope.Scope, name string) (places []Place) {
	if !series.ManifestAssets.In(s.Series()) {
		return Declared(s, Target{Kind: refs.XMLID, Name: name})
	}
	for _, addon := range s.Addons() {
		for _, key := range assets.ManifestBundles(addon) {
			switch place := (Place{Path: addon.ManifestPath, Span: key.Span}); {
			case key.Text != name || !s.Has(addon.Name):
			case strings.HasPrefix(name, addon.Name+"."):
				places = slices.Insert(places, 0, place)
			default:
				places = append(places, place)
			}
		}
	}
	return places
}

// placeholder is a part of a URL that a template or a format fills in.
var placeholder = lazyregexp.Compile(`#\{.*?\}|\{\{.*?\}\}|\{\w*\}|%[sd]`)

// routesOf finds the routes with a pattern, or else the one that serves a URL.
func routesOf(s *scope.Scope, written string) []*routes.Route {
	return routesIn(routes.Map(s.Snapshot, s.Set), written)
}

func routesIn(table *routes.Table, written string) []*routes.Route {
	found := slices.DeleteFunc(slices.Clone(table.Routes), func(route *routes.Route) bool { return route.Path != written })
	if len(found) > 0 {
		return found
	}
	found = table.Serving(placeholder.ReplaceAllString(written, "1"))
	return slices.DeleteFunc(slices.Clone(found), func(route *routes.Route) bool { return route.Path != found[0].Path })
}

func (f *Found) describeFrontEnd() Description {
	d := Description{Name: f.Name, Traits: []string{f.Reference.Noun()}}
	switch f.Kind {
	case refs.Asset:
		return Description{}
	case refs.Route:
		route := routesOf(f.Scope, f.Name)[0]
		d.Name = route.Path
		d.Traits = append(d.Traits, "type "+route.Text("type"), "auth "+route.Text("auth"), strings.Join(route.Verbs(), " "))
	case refs.Entry:
		if types := assets.SupportedTypes(f.Scope.Snapshot, declarationsOf(f.Scope, f.Target)[0]); types != nil {
			d.Traits = append(d.Traits, "for "+strings.Join(types, ", "))
		}
	}
	d.Traits = append(d.Traits, "from "+f.Scope.AddonOf(f.Places[0].Path).Name)
	d.Traits = slices.DeleteFunc(d.Traits, func(trait string) bool { return trait == "" })
	return d
}

// tablesOfKinds says which of an addon's tables has the names of a kind.
var tablesOfKinds = map[refs.Kind]assets.Kind{
	refs.Entry: assets.EntryKeys, refs.Module: assets.ModuleNames, refs.Export: assets.ExportNames,
	refs.ClientTemplate: assets.TemplateNames, refs.StyleName: assets.StyleNames,
}

func offerFrontEnd(snapshot *index.Snapshot, asker *index.Addon, m refs.Reference, typed string, offer func(name, detail string)) {
	if asker == nil {
		return
	}
	catalog := assets.For(snapshot, asker)
	switch m.Kind {
	case refs.Bundle:
		for _, name := range catalog.BundleNames() {
			if name != m.Name { // The key that is being typed is a bundle too.
				offer(name, "")
			}
		}
	case refs.Asset:
		owner, _ := assets.Split(typed)
		if snapshot.Addon(owner) == nil {
			owner = asker.Name
		}
		for _, file := range assets.Existing(snapshot, owner+"/static/**") {
			offer(typed[:len(typed)-len(strings.TrimLeft(typed, "/"))]+file.URL(), "")
		}
	case refs.Route:
		for _, route := range routes.Map(snapshot, catalog.Set).Routes {
			offer(route.Path, route.Text("type"))
		}
	case refs.Export:
		if module, isKnown := assets.Module(catalog.Scope, m.Within); isKnown {
			exports, _ := assets.Exports(snapshot, module.File)
			for _, export := range exports {
				offer(export.Text, m.Within)
			}
		}
	default:
		for _, table := range assets.Tables(catalog.Scope, tablesOfKinds[m.Kind]) {
			for _, declared := range table.All {
				offerDeclared(declared, m, offer)
			}
		}
	}
}

func offerDeclared(declared assets.Declaration, m refs.Reference, offer func(name, detail string)) {
	name := declared.Text
	switch {
	case m.Kind == refs.Entry && declared.Entry.Category != m.Within:
		return
	case m.Kind == refs.StyleName && strings.HasPrefix(name, "$") != strings.HasPrefix(m.Name, "$"):
		return
	case m.Kind == refs.Entry && m.Within == script.Fields && m.Use == refs.View:
		name = name[strings.LastIndexByte(name, '.')+1:] // A view names list.text as text.
	}
	offer(name, declared.File.Addon.Name)
}
