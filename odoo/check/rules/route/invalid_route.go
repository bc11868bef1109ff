package route

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-route",
	Severity: check.Error,
	Summary:  "A route has a path or an option that Odoo refuses or ignores.",
	Explanation: "A `type` that your Odoo lacks stops the install. A path without its leading slash, a malformed " +
		"placeholder or an unknown converter fails at the first request, and takes all other routes with it. " +
		"An unknown model in a converter, an `auth` for which `ir.http` has no `_auth_method_`, `methods` as a " +
		"string, and a placeholder that is spelt otherwise than the method's parameter fail when the route is " +
		"asked for. So do a dict as the result of a route of the type `http`, and `self.env` in a series whose " +
		"controllers have none.\n\n" +
		"A placeholder that the method does not take, a near miss of an option, an unknown HTTP method and a " +
		"`type` that is only an old alias are warnings.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo import http


class Catalog(http.Controller):
    @http.route("/books/<int:book_id>")
    def book(self, book):
        return str(book)
`,
		Good: `from odoo import http


class Catalog(http.Controller):
    @http.route("/books/<int:book>")
    def book(self, book):
        return str(book)
`,
	},
	Fix:    check.SafeAndUnsafeFix,
	Python: []check.NodeHook{check.On(checkRoutes)},
})

// dispatching is what Odoo's http.py says of routes.
type dispatching struct {
	types []string
	// aliases gives the type that an old name stands for.
	aliases map[string]string
	// takesTuples is set if several paths may come in a tuple.
	takesTuples bool
}

var (
	dispatcherType = lazyregexp.Compile(`(?m)^    routing_type = ['"](\w+)['"]`)
	assertedTypes  = lazyregexp.Compile(`routing\['type'\] in \(['"](\w+)['"], ['"](\w+)['"]\)`)
	aliasOfType    = lazyregexp.Compile(`(?s)routing\.get\('type'\) == '(\w+)':.{0,400}?routing\['type'\] = '(\w+)'`)
)

var dispatch = check.FromOdoo(func(src []byte) *dispatching {
	source := string(src)
	found := &dispatching{aliases: map[string]string{}}
	found.takesTuples = !strings.Contains(source, "isinstance(route, list)")
	for _, match := range dispatcherType.FindAllStringSubmatch(source, -1) {
		found.types = append(found.types, match[1])
	}
	if match := assertedTypes.FindStringSubmatch(source); match != nil {
		found.types = match[1:]
	}
	if match := aliasOfType.FindStringSubmatch(source); match != nil {
		found.aliases[match[1]] = match[2]
	}
	return found
}, "http.py")

func checkRoutes(p *check.Pass, class *ast.ClassDef) {
	found := controllerOf(p, class)
	if found == nil {
		return
	}
	for _, endpoint := range found.endpoints {
		checkPaths(p, endpoint)
		checkBody(p, found, endpoint)
		for _, option := range endpoint.route.Keywords {
			switch option.Arg.Name {
			case "type":
				checkType(p, option.Value)
			case "auth":
				checkAuth(p, option.Value)
			case "methods":
				checkMethods(p, option.Value)
			default:
				checkOptionName(p, endpoint.route, option.Arg)
			}
		}
	}
}

func checkType(p *check.Pass, written ast.Expr) {
	name, isString := ast.StringValue(written)
	odoo := dispatch(p)
	if !isString || odoo == nil || len(odoo.types) == 0 || slices.Contains(odoo.types, name) {
		return
	}
	if meant := odoo.aliases[name]; meant != "" {
		at, isExact := inside(p, written, 0, len(name))
		report := p.Report(at, "the type %s is a deprecated alias of %s", name, meant).WarningIf(true).
			Remedy("Write " + meant + ".")
		if isExact {
			report.SafeFix("Write "+meant, fix.Replace(at, meant))
		}
	} else if p.Whole() && !isInCode(p, `routing_type = "`+name+`"`) && !isInCode(p, `routing_type = '`+name+`'`) {
		reportPart(p, written, 0, name, "this Odoo has no route of the type "+name,
			func() []string { return odoo.types })
	}
}

func checkAuth(p *check.Pass, written ast.Expr) {
	const prefix = "_auth_method_"
	name, isString := ast.StringValue(written)
	if !isString || !p.Whole() {
		return
	}
	model := p.Schema().Model("ir.http")
	if model == nil || model.Chain(prefix+name) != nil || isInCode(p, prefix, "setattr(") {
		return
	}
	report := reportPart(p, written, 0, name, "ir.http has no method "+prefix+name, func() (known []string) {
		for _, method := range model.MethodNames() {
			if auth, isAuth := strings.CutPrefix(method, prefix); isAuth {
				known = append(known, auth)
			}
		}
		slices.Sort(known)
		return known
	}).OnUse()
	if wider := p.Everyone().Schema().Model("ir.http"); wider != nil && wider.Chain(prefix+name) != nil {
		report.WarningIf(true).Remedy("Add " + wider.Chain(prefix + name)[0].Addon + " to depends.")
	}
}

var verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"}

func checkMethods(p *check.Pass, written ast.Expr) {
	if _, isString := ast.StringValue(written); isString {
		at := written.Where()
		p.Report(at, "methods must be a list").OnUse().Remedy("Put it in square brackets.").
			SafeFix("Make it a list", fix.Insert(at.Start, "["), fix.Insert(at.End, "]"))
	}
	items, _ := ast.Items(written)
	for _, item := range items {
		verb, isString := ast.StringValue(item)
		// Protocols such as WebDAV add methods of their own, which are far from these.
		isSlip := len(spelling.Closest(verb, verbs)) > 0 || strings.ContainsAny(verb, ", ")
		if isString && !slices.Contains(verbs, strings.ToUpper(verb)) && isSlip {
			reportPart(p, item, 0, verb, "HTTP has no method "+verb, func() []string { return verbs }).WarningIf(true)
		}
	}
}

var options = []string{
	"route", "routes", "type", "auth", "methods", "cors", "csrf", "website", "sitemap", "multilang", "readonly",
	"save_session", "defaults", "captcha",
}

func checkOptionName(p *check.Pass, route *ast.Call, name ast.Ident) {
	at := slices.IndexFunc(options, func(option string) bool {
		return spelling.IsOneSlipFrom(strings.ToLower(name.Name), option) && route.Argument(option, -1) == nil
	})
	// Any addon may read an option of its own.
	if at < 0 || slices.Contains(options, name.Name) || name.Name != "method" && isReadAsOption(p, name.Name) {
		return
	}
	p.Report(name.Span, "a route has no option %s", name.Name).WarningIf(true).
		Nearest(name.Name, name.Span, func() []string { return options[at : at+1] })
}

func isReadAsOption(p *check.Pass, name string) bool {
	return isInCode(p, `routing.get("`+name+`"`) || isInCode(p, `routing.get('`+name+`'`)
}
