package frontend

import (
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/refs"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-route",
	Severity: check.Error,
	Summary:  "A script calls a URL that no route serves.",
	Explanation: "The URL is the literal first argument of `rpc`, and no controller of the project has a pattern for it. " +
		"`list-routes` shows those that there are. Links in pages are not judged, since a website's pages are " +
		"in its database.",
	Example: check.Example{
		File: "static/src/shelf.js",
		Bad:  "import { rpc } from \"@web/core/network/rpc\";\n\nexport const load = () => rpc(\"/web/action/laod\");\n",
		Good: "import { rpc } from \"@web/core/network/rpc\";\n\nexport const load = () => rpc(\"/web/action/load\");\n",
	},
	Fix:       check.UnsafeFix,
	Reference: checkRoute,
})

func checkRoute(p *check.Pass, ref *refs.Reference) {
	if ref.Kind != refs.Route || facts.Judge(p, ref).Fault != facts.Unknown {
		return
	}
	p.Report(ref.Span, "no route serves %s", ref.Name).Remedy("Correct the URL, or add the route.").
		Nearest(ref.Name, ref.Span, func() (patterns []string) {
			for _, route := range routes.Map(p.Snapshot, p.Assets().Set).Routes {
				patterns = append(patterns, route.Path)
			}
			return patterns
		})
}
