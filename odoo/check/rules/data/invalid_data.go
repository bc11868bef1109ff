package data

import (
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/relaxng"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-data",
	Severity: check.Error,
	Summary:  "An element, an attribute or a text is not allowed in a data file.",
	Explanation: "Odoo holds each XML data file to its schema, `import_xml.rng`, before it loads any of it. The rule " +
		"reads that schema from the project's own Odoo, and judges all that it does: tags, attributes, which " +
		"attributes go together, their values and texts. The fix guesses the name that a wrong one is a slip for.",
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
	Fix:  check.UnsafeFix,
	File: checkAgainstSchema,
})

// schema is nil if the project has no Odoo to take it from.
var schema = check.PerProject(func(snapshot *index.Snapshot) *relaxng.Schema {
	compiled, _ := relaxng.Compile("import_xml.rng", func(file string) ([]byte, error) {
		return snapshot.Text(snapshot.OdooPath(filepath.FromSlash(file)))
	})
	return compiled
})

// misfits holds what the schema does not allow in a file.
type misfits struct {
	faults []relaxng.Fault
	at     map[*xml.Node]bool
}

var misfitsUnder = check.PerKey(func(p *check.Pass, top *xml.Node) (found misfits) {
	if schema(p) == nil || len(top.Children) == 0 {
		return found
	}
	found.faults, found.at = schema(p).Validate(top.Children[0]), map[*xml.Node]bool{}
	for _, fault := range found.faults {
		found.at[fault.Element] = true
		if isOutOfPlace(fault) && fault.Element.Parent.Tag == "field" {
			found.at[fault.Element.Parent] = true
		}
	}
	return found
})

func isOutOfPlace(fault relaxng.Fault) bool {
	return fault.Kind == relaxng.UnknownElement || fault.Kind == relaxng.MisplacedElement
}

// isMisfit reports whether the schema refuses an element. What else seems wrong with it is then mostly an effect.
func isMisfit(p *check.Pass, file *check.File, node *xml.Node) bool {
	return misfitsUnder(p, file.XML().Top).at[node]
}

func checkAgainstSchema(p *check.Pass) {
	if p.File.Extension != ".xml" || !facts.IsLoadable(p.File) {
		return
	}
	crowded := map[*xml.Node]bool{}
	for _, fault := range misfitsUnder(p, p.File.XML().Top).faults {
		node, parent := fault.Element, fault.Element.Parent
		// These two are the subjects of dropped-syntax and invalid-view, which know the remedy.
		isShortcut := facts.IsActionShortcut(node) && !p.On(series.ActionShortcuts) && isOutOfPlace(fault)
		isArch := facts.IsUntypedArch(parent) && len(parent.Attrs) == 1 &&
			parent.Parent.Get("model") == "ir.ui.view" && parent.Parent.Get("id") != ""
		// Markup in a field without a type is one fault, and none if an attribute of the field is at fault.
		isMarkup := isOutOfPlace(fault) && parent.Tag == "field"
		if !isShortcut && !isArch && !(isMarkup && crowded[parent]) {
			reportMisfit(p, fault, isMarkup)
		}
		crowded[node], crowded[parent] = true, crowded[parent] || isMarkup
	}
}

func reportMisfit(p *check.Pass, fault relaxng.Fault, isMarkup bool) {
	if namespace := fault.Element.Attr("xmlns"); namespace != nil && isOutOfPlace(fault) && !isMarkup {
		p.Report(namespace.Span, "the attribute xmlns puts <%s> into a namespace, where Odoo does not know it",
			fault.Element.Tag).Remedy("Remove it.")
		return
	}
	written, at := fault.Written()
	report := p.Report(at, "%s", fault.Message())
	allowed := slices.Concat(fault.Allowed, fault.Types)
	switch {
	case isMarkup:
		report.Remedy(`For markup, give the field type="xml" or type="html"; in text, write "<" as &lt;.`)
		return
	case fault.Element.Parent.Parent == nil && isOutOfPlace(fault):
		report.Remedy("Put the records inside <odoo>.")
	case fault.Kind == relaxng.MissingAttribute || fault.Kind == relaxng.MissingElement:
		report.Remedy("Add it.")
		return
	case fault.Kind == relaxng.ExcludedAttribute:
		report.Remedy("Remove one of them.")
		return
	case fault.Kind == relaxng.StrayText:
		report.Remedy("Remove it.")
		return
	case len(allowed) == 0:
		report.Remedy("Remove it.")
	default:
		report.Remedy("In its place Odoo takes " + strings.Join(allowed, ", ") + ".")
	}
	near := spelling.Closest(written, fault.Allowed)
	if len(near) == 0 && written == "name" && fault.Element.Attr("id") == nil && slices.Contains(fault.Allowed, "id") {
		near = []string{"id"}
	}
	for _, meant := range near {
		report.Remedy(spelling.DidYouMean(near))
		if isOutOfPlace(fault) {
			report.UnsafeFix("Write <"+meant+">", fix.RenameElement(fault.Element, meant)...)
		} else if fault.Kind != relaxng.UnknownAttribute || fault.Element.Attr(meant) == nil {
			report.UnsafeFix("Write "+meant, fix.Replace(at, meant))
		}
	}
}
