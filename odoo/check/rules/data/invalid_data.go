package data

import (
	"path/filepath"
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/datagrammar"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-data",
	Severity: check.Error,
	Summary:  "An element, an attribute or a text is not allowed in a data file.",
	Explanation: "Odoo holds each XML data file to its schema, `import_xml.rng`, before it loads any of it. The rule " +
		"reads that schema from the project's own Odoo. It does not judge values, or the order and number " +
		"of elements.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="first_book" model="library.book" noupdate="1"/>
</odoo>
`,
		Good: `<odoo noupdate="1">
    <record id="first_book" model="library.book"/>
</odoo>
`,
	},
	Element: checkAgainstSchema,
})

// grammar is nil if the project has no Odoo to take it from.
var grammar = check.PerAddon(func(p *check.Pass) *datagrammar.Grammar {
	base := p.Snapshot.Addon("base")
	if base == nil {
		return nil
	}
	return datagrammar.Read(p.Open(filepath.Join(base.Real, "..", "..", "import_xml.rng")).Source())
})

// checkAgainstSchema takes the whole file at its root element, since what fits an element depends on those above.
func checkAgainstSchema(p *check.Pass, root *xml.Node) {
	if root.Parent.Parent != nil || grammar(p) == nil {
		return
	}
	for _, misfit := range grammar(p).Misfits(root.Parent) {
		// These two are the subjects of dropped-syntax and invalid-view, which know the remedy.
		isShortcut := slices.ContainsFunc(misfit.Node.Children, func(child *xml.Node) bool {
			return child.TagSpan == misfit.Span && facts.IsActionShortcut(child) && !p.On(series.ActionShortcuts)
		})
		parent := misfit.Node.Parent
		isArch := facts.IsUntypedArch(misfit.Node) && parent.Get("model") == "ir.ui.view" && parent.Get("id") != ""
		if !isShortcut && !isArch {
			p.Report(misfit.Span, "%s", misfit.Message).Remedy(misfit.Remedy)
		}
	}
}
