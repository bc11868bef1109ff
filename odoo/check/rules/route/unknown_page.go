package route

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "unknown-page",
	Severity: check.Error,
	Summary:  "A controller renders a template that does not exist.",
	Explanation: "`request.render` takes the full XML id of a template, or the key of one. The request fails " +
		"if there is none, or if the record is no view. A template of an addon that is not in the project is " +
		"not judged.",
	Example: check.Example{
		File: "models/extension.py",
		Bad: `from odoo.http import request


def books():
    return request.render("library.books_page")
`,
		Good: `from odoo.http import request


def books():
    return request.redirect("/odoo")
`,
	},
	Fix:    check.UnsafeFix,
	Python: []check.NodeHook{check.On(checkRendered)},
})

func checkRendered(p *check.Pass, call *ast.Call) {
	callee, isMethod := call.Func.(*ast.Attribute)
	if !isMethod || callee.Attr.Name != "render" || ast.LastName(callee.Value) != "request" || !p.Whole() {
		return
	}
	written := call.Argument("template", 0)
	id, isString := ast.StringValue(written)
	if !isString {
		return
	}
	owner, records := p.Owner(id), p.Records(id, p.Addon)
	switch {
	case len(records) > 0:
		if model := records[0].Model; model != "" && !strings.HasSuffix(model, "ir.ui.view") && !isKey(p, id) {
			p.Report(written.Where(), "%s is a record of %s, and no template", id, model).OnUse().
				Remedy("Name the template itself.")
		}
	case owner == nil && strings.Contains(id, ".") && !isNearOwnName(p, id), isKey(p, id):
	case facts.StraysByID(p)[id] != "":
		stray := facts.StraysByID(p)[id]
		listing := facts.ListingOf(p, stray)
		p.Report(written.Where(), "there is no template %s", id).OnUse().
			Remedy("It is in "+stray+": list that file in the manifest.").UnsafeFix(listing.Title, listing.Edits...)
	case owner == nil || !hasUnreadData(owner):
		reportPart(p, written, 0, id, "there is no template "+id, func() []string {
			return templatesOf(p, cmp.Or(owner, p.Addon))
		}).OnUse()
	}
}

// isNearOwnName reports whether the addon in an id is a slip for the one that is checked.
func isNearOwnName(p *check.Pass, id string) bool {
	addon, _, _ := strings.Cut(id, ".")
	return spelling.IsOneSlipFrom(addon, p.Addon.Name)
}

func hasUnreadData(addon *index.Addon) bool { return len(addon.Data().Problems) > 0 }

// isKey reports whether a view of the addon or of the id's owner may have the id as its key, whatever its own id is.
func isKey(p *check.Pass, id string) bool {
	return keysOf(p, p.Addon)[id] || p.Owner(id) != nil && keysOf(p, p.Owner(id))[id]
}

var (
	statedKey = lazyregexp.Compile(`(?:name=["']key["']\s*>|\skey=["'])\s*([\w.-]+)`)
	keysOf    = check.PerKey(func(p *check.Pass, addon *index.Addon) map[string]bool {
		keys := map[string]bool{}
		for _, file := range addon.Data().Files {
			src, _ := p.Text(file.Path)
			for _, match := range statedKey.FindAllSubmatch(src, -1) {
				keys[string(match[1])] = true
			}
		}
		return keys
	})
)

var templatesOf = check.PerKey(func(p *check.Pass, addon *index.Addon) []string {
	declared := p.Declarations(addon)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(id string) bool {
		return declared[id][0].Kind != datafile.KindTemplate
	})
})
