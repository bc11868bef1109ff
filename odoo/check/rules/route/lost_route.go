package route

import (
	"bytes"
	"cmp"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "lost-route",
	Severity: check.Error,
	Summary:  "A controller is written so that Odoo does not serve a route, or mends it with a warning.",
	Explanation: "Odoo serves only the routes of classes that derive from `http.Controller`. An override of a route " +
		"needs `@http.route()` too: up to Odoo 15 the route is lost without it, and from 16 Odoo logs a " +
		"warning. An override cannot change the route's `type`. These are warnings.\n\n" +
		"A route without a path must override one that has a path. Up to Odoo 15, one that does not breaks " +
		"every request; from 16 it is a warning.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import http


class Catalog:
    @http.route("/books")
    def books(self):
        return ""
`,
		Good: `from odoo import http


class Catalog(http.Controller):
    @http.route("/books")
    def books(self):
        return ""
`,
	},
	Fix:    check.SafeFix,
	Python: []check.NodeHook{check.On(checkController)},
})

func checkController(p *check.Pass, class *ast.ClassDef) {
	found := controllerOf(p, class)
	if found == nil || len(found.endpoints) == 0 && len(found.above) == 0 {
		return
	}
	if len(found.endpoints) > 0 && found.whole && !found.isController {
		if len(class.Decorators) == 0 && !facts.IsNamedElsewhere(p, class) {
			p.Report(class.Name.Span, "%s does not derive from http.Controller, so Odoo does not serve its routes",
				class.Name.Name).WarningIf(true).Remedy("Give it that base, or the controller that it extends.")
		}
		return
	}
	for _, statement := range class.Body {
		if method, isMethod := statement.(*ast.FunctionDef); isMethod && found.isController {
			checkOverride(p, found, method)
		}
	}
}

func checkOverride(p *check.Pass, found *controller, method *ast.FunctionDef) {
	name, inherited := method.Name.Name, found.inherited(method.Name.Name)
	route := routeOf(found.In, method)
	switch {
	case route == nil && len(method.Decorators) == 0 && len(inherited) > 0:
		reportUndecorated(p, found, method)
	case route == nil:
	case len(inherited) > 0:
		own, isStated := ast.StringValue(route.Argument("type", -1))
		original := typeOf(p, inherited[len(inherited)-1])
		if isStated && original != "" && typeOf(p, route) != original {
			p.Report(route.Argument("type", -1).Where(), "Odoo keeps the type %s of the route that this overrides, "+
				"and ignores %s", original, own).WarningIf(true).Remedy("Remove the type.")
		}
	case len(route.Args) == 0 && !slices.ContainsFunc(route.Keywords, mayGivePaths) && found.whole:
		// Odoo joins all the subclasses of a controller, so the path may come from one that this does not derive from.
		if len(found.above) > 1 && isRoutedElsewhere(p, name) {
			return
		}
		p.Report(route.Where(), "%s has no path, and overrides no route", name).OnUse().
			WarningIf(p.On(series.RoutesSurviveOverrides)).
			Remedy("Give it a path, or the name of the method that it overrides.")
	}
}

func mayGivePaths(option *ast.Keyword) bool {
	return option.Arg.Name == "route" || option.Arg.Name == "routes" || option.Arg.Name == ""
}

// isRoutedElsewhere reports whether another file of the addon or of a dependency may have a route of that name.
func isRoutedElsewhere(p *check.Pass, method string) bool {
	return !p.Whole() || slices.ContainsFunc(facts.Members(p), func(addon *index.Addon) bool {
		return slices.ContainsFunc(facts.CodeOf(p, addon), func(src []byte) bool {
			return bytes.Contains(src, []byte("def "+method+"(")) && bytes.Contains(src, []byte("route(")) &&
				!bytes.Equal(src, p.File.Source())
		})
	})
}

// typeOf is empty if the type is computed.
func typeOf(p *check.Pass, route *ast.Call) string {
	given := route.Argument("type", -1)
	if given == nil {
		return "http"
	}
	name, _ := ast.StringValue(given)
	if odoo := dispatch(p); odoo != nil {
		return cmp.Or(odoo.aliases[name], name)
	}
	return name
}

func reportUndecorated(p *check.Pass, found *controller, method *ast.FunctionDef) {
	outcome := "Odoo no longer serves it"
	if p.On(series.RoutesSurviveOverrides) {
		outcome = "Odoo logs a warning"
	}
	name := method.Name
	report := p.Report(name.Span, "%s overrides a route without the decorator, so %s", name.Name, outcome).
		WarningIf(true).Remedy("Put @http.route() above it.")
	src, module := p.File.Source(), found.In.Names.Module
	line := "@http.route()\n" + fix.Indentation(src, method.Span.Start)
	if module.Bindings("http") != nil && fix.StartsLine(src, method.Span.Start) && p.On(series.RoutesSurviveOverrides) {
		report.SafeFix("Add @http.route()", fix.Insert(method.Span.Start, line))
	}
}
