package frontend

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/syntax/scss"
)

var _ = check.Register(&check.Rule{
	Code:     "undefined-style",
	Severity: check.Error,
	Summary:  "A style sheet uses a variable or a mixin that its bundle has not defined by then.",
	Explanation: "Odoo compiles the SCSS of a bundle as one text, in the bundle's order. If that fails, the page shows " +
		"\"A css error occured\" and keeps its old style.\n\n" +
		"In a mixin, a function or a condition, the compiler may never get to the name. There it is a warning, " +
		"and only if no style sheet defines it.",
	Example: check.Example{
		File: "static/src/shelf.scss",
		Bad:  ".o_shelf {\n    color: $o-brand-primry;\n}\n",
		Good: ".o_shelf {\n    color: $o-brand-primary;\n}\n",
	},
	Fix:     check.UnsafeFix,
	Bundled: checkStyle,
})

var stylesOf = check.PerKey(func(p *check.Pass, bundle *assets.Bundle) *assets.Styles { return p.Assets().Styles(bundle) })

func checkStyle(p *check.Pass) {
	if p.File.Extension != ".scss" || p.File.Asset.Style().Unpaired.End > 0 {
		return
	}
	for _, bundle := range p.Assets().Holders(p.File.Asset) {
		if !isCompiled(p, bundle) || stylesOf(p, bundle).IsPartial {
			continue
		}
		styles := stylesOf(p, bundle)
		for _, use := range styles.Undefined[p.File.Asset] {
			if (!use.IsUnsure || !styles.Has(use.Text) && isNowhere(p, use.Text)) && p.First(scss.Key(use.Text)) {
				reportStyle(p, bundle, use)
			}
		}
	}
}

// isNowhere reports whether no style sheet of the dependencies defines a name, and the pass's does not ask for it.
func isNowhere(p *check.Pass, name string) bool {
	isAsked := bytes.Contains(p.File.Source(), []byte("-exists("))
	return !isAsked && len(assets.Find(facts.OwnTables(p, assets.StyleNames), scss.Key(name))) == 0
}

// isCompiled reports whether a bundle is served by itself, and not only as a part of others.
func isCompiled(p *check.Pass, bundle *assets.Bundle) bool {
	isServed := func(name string) bool { return !assets.IsTestBundle(name) }
	isOutermost := !strings.Contains(bundle.Name, "._") && !slices.ContainsFunc(p.Assets().Includers(bundle.Name), isServed)
	return isOutermost || p.Assets().Page(bundle.Name).IsWhole
}

func reportStyle(p *check.Pass, bundle *assets.Bundle, use scss.Step) {
	noun, styles := "mixin", stylesOf(p, bundle)
	if use.Text[0] == '$' {
		noun = "variable"
	}
	report := p.Report(use.Span, "the %s %s is not defined in %s by this point", noun, use.Text, bundle.Name).
		WarningIf(use.IsUnsure).Remedy("Define it, or correct the name.")
	if later := styles.Defined[scss.Key(use.Text)]; later.File != nil {
		report.Remedy("It is defined later, in " + later.File.URL() + ". Move the definition before its use.")
	} else if others := assets.Find(facts.OwnTables(p, assets.StyleNames), scss.Key(use.Text)); len(others) > 0 {
		report.Remedy("It is defined in " + others[0].File.URL() + ", which that bundle does not hold.")
	} else {
		report.Nearest(use.Text, use.Span, func() (names []string) {
			for _, defined := range styles.Defined {
				names = append(names, defined.Text)
			}
			return names
		})
	}
}
