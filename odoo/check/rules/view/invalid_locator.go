package view

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-locator",
	Severity: check.Error,
	Summary:  "An xpath or another locator is one that Odoo refuses.",
	Explanation: "An xpath must be well-formed, and `position` must be `inside`, `before`, `after`, `replace` or " +
		"`attributes`. A locator must not select by an attribute that gets translated, such as `string`, " +
		"since it would then work in one language only. An `<attribute>` needs a name; from Odoo 18 it has no " +
		"unknown attributes, and adds to a condition only with the separator `and` or `or`.\n\n" +
		"It is a warning if Odoo passes over an instruction: an `<attribute>` without " +
		"`position=\"attributes\"`, another element with it, an `<xpath>` inside a locator, and a misspelt " +
		"`position`. So is an xpath that tests `@class`, which Odoo logs.",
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
	ViewElement: checkWrittenInstruction,
	View:        checkInstruction,
})

var positions = []string{"inside", "before", "after", "replace", "attributes"}

var neededAttribute = map[string]string{"xpath": "expr", "attribute": "name"}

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
			report := p.Report(facts.LocatorSpan(fault.Spec), "%s", fault.Message).Remedy("Correct the element.")
			if needed := neededAttribute[fault.Spec.Tag]; needed != "" {
				suggestAttribute(report, fault.Spec, needed)
			}
		}
	}
}
