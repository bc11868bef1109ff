package compare

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

// elevation is a call that makes code run as the superuser.
type elevation struct {
	call     *ast.Call
	function string
	path     string
}

func isElevation(call *ast.Call) bool {
	switch ast.LastName(call.Func) {
	case "sudo":
		return len(call.Args) == 0 || !sameTree(call.Args[0], parsed("False"))
	case "with_user", "Environment":
		return slices.ContainsFunc(call.Args, func(argument ast.Expr) bool { return ast.LastName(argument) == "SUPERUSER_ID" })
	}
	return false
}

func parsed(expression string) ast.Expr {
	tree, _ := python.ParseExpression([]byte(expression))
	return tree
}

// elevations lists those in the changed files that Odoo imports with an addon.
func (c *comparison) elevations(side *index.Snapshot, name string) (found []elevation) {
	addon := side.Addon(name)
	if addon == nil {
		return nil
	}
	for _, relative := range c.Files[name] {
		path := addon.Path(relative)
		if !slices.Contains(side.Code(addon).Files, path) {
			continue
		}
		src, _ := side.Text(path)
		tree, _ := python.Parse(src)
		ast.Walk(tree, func(node ast.Node) bool {
			function, isFunction := node.(*ast.FunctionDef)
			if isFunction {
				ast.Walk(function, func(inner ast.Node) bool {
					if call, isCall := inner.(*ast.Call); isCall && isElevation(call) {
						found = append(found, elevation{call, function.Name.Name, path})
					}
					return true
				})
			}
			return !isFunction
		})
	}
	return found
}

// sudo reports the first new call in each function. One that has only moved or been reworded is not new.
func (c *comparison) sudo(addon string) {
	before, after := c.elevations(c.Before, addon), c.elevations(c.After, addon)
	for _, isSame := range []func(old, new elevation) bool{
		func(old, new elevation) bool { return old.function == new.function && sameTree(old.call, new.call) },
		func(old, new elevation) bool { return sameTree(old.call, new.call) },
		func(old, new elevation) bool { return old.function == new.function },
	} {
		after = slices.DeleteFunc(after, func(new elevation) bool {
			at := slices.IndexFunc(before, func(old elevation) bool { return isSame(old, new) })
			if at >= 0 {
				before = slices.Delete(before, at, at+1)
			}
			return at >= 0
		})
	}
	for _, new := range slices.CompactFunc(after, func(a, b elevation) bool { return a.function == b.function && a.path == b.path }) {
		c.report(newSudo, check.Warning, c.at(new.path, new.call.Func.Where().End), "Make sure that the user may do what follows.",
			"%s has a new call that passes over access rights and record rules", new.function)
	}
}

// openness ranks the values of a route's auth.
var openness = map[string]int{"public": 1, "none": 2}

func (c *comparison) routes() {
	hasRoutes := func(name string) bool {
		return c.After.Addon(name) != nil && len(routes.In(c.After, c.After.Addon(name))) > 0
	}
	if !slices.ContainsFunc(c.Changed, hasRoutes) {
		return
	}
	before := map[string][]*routes.Route{}
	for _, route := range routes.Map(c.Before, c.after.Set).Routes {
		before[route.Path] = append(before[route.Path], route)
	}
	reported := map[*routes.Method]bool{}
	for _, new := range routes.Map(c.After, c.after.Set).Routes {
		at := slices.IndexFunc(new.Chain, func(method *routes.Method) bool { return slices.Contains(c.Changed, method.Addon) })
		if how := opening(before[new.Path], new); at >= 0 && how != "" && !reported[new.Chain[at]] {
			reported[new.Chain[at]] = true
			c.report(widerRoute, check.Warning, place{new.Chain[at].File, new.Chain[at].Line}, confirm, "the route %s %s", new.Path, how)
		}
	}
}

// opening says how a route is more open than the earlier ones of its path, or is empty.
func opening(earlier []*routes.Route, new *routes.Route) string {
	auth, lacksToken := new.Text("auth"), func(route *routes.Route) bool {
		return route.Text("type") == "http" && !route.IsOn("csrf", true)
	}
	var changes []string
	isAsOpen := func(old *routes.Route) bool { return openness[old.Text("auth")] >= openness[auth] }
	switch {
	case openness[auth] == 0 || slices.ContainsFunc(earlier, isAsOpen):
	case len(earlier) == 0:
		changes = append(changes, "is new, and needs no login")
	default:
		changes = append(changes, "has auth "+auth+" in place of "+cmp.Or(earlier[0].Text("auth"), "another"))
	}
	if lacksToken(new) && !slices.ContainsFunc(earlier, lacksToken) {
		changes = append(changes, "takes a POST without a CSRF token")
	}
	return strings.Join(changes, ", and ")
}
