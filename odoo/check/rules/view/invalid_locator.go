package view

import (
	"cmp"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/support/lazyregexp"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-locator",
	Severity: check.Error,
	Summary:  "An xpath or another locator is one that Odoo refuses.",
	Explanation: "An xpath must be well-formed, and `position` must be `inside`, `before`, `after`, `replace` or " +
		"`attributes`. A locator must not select by an attribute that gets translated, such as `string`, " +
		"since it would then work in one language only.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <field name="name" position="afte"><field name="email"/></field>
        </field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <field name="name" position="after"><field name="email"/></field>
        </field>
    </record>
</odoo>
`,
	},
	Fix:         check.UnsafeFix,
	ViewElement: checkLabelInLocator,
	View:        checkInstruction,
})

// byLabel are the attributes that get translated, in every series.
var (
	byLabel      = []string{"string", "help", "sum", "avg", "confirm", "placeholder", "alt", "title", "aria-label"}
	labelInXPath = lazyregexp.Compile(`@(` + strings.Join(byLabel, "|") + `)\b`)
)

func checkLabelInLocator(p *check.Pass, element check.ViewElement) {
	if !element.Extends() || element.Attr("position") == nil {
		return
	}
	label, isSet := "", func(name string) bool { return element.Get(name) != "" }
	if match := labelInXPath.FindStringSubmatch(element.Get("expr")); match != nil {
		label = match[1]
	} else if at := slices.IndexFunc(byLabel, isSet); at >= 0 && element.Tag != "xpath" {
		label = byLabel[at]
	}
	if label != "" {
		p.Report(cmp.Or(element.Attr("expr"), element.Attr(label)).Span,
			"Odoo refuses %s in a locator, since it gets translated", label).
			Remedy("Select by name or id; explain-view --field gives anchors.")
	}
}

var positions = []string{"inside", "before", "after", "replace", "attributes"}

// checkInstruction looks past the view's first fault too, since these do not depend on what other views have added.
func checkInstruction(p *check.Pass, view *check.View) {
	if view.Fault == nil {
		return
	}
	for _, fault := range view.Combined().Faults {
		if fault.Unmatched || fault.Spec.Origin != &view.Origin {
			continue
		}
		if position := fault.Spec.Attr("position"); position != nil && strings.HasPrefix(fault.Message, "position") {
			p.Report(position.Span, "%s", fault.Message).Remedy("Correct the element.").
				Nearest(position.Value, position.Span, func() []string { return positions })
		} else {
			p.Report(facts.LocatorSpan(fault.Spec), "%s", fault.Message).Remedy("Correct the element.")
		}
	}
}
