package data

import (
	"oduit-ls/odoo/check"
)

var _ = check.Register(&check.Rule{
	Code:     "ignored-value",
	Severity: check.Warning,
	Summary:  "Odoo silently drops a value of a data file, or takes it for another.",
	Explanation: "Of two values that a record gives to a field, and of two columns with one name, only the last " +
		"counts. A value for a computed field without an inverse is dropped, as is a command with an " +
		"unknown code, and the text of a one2many.\n\n" +
		"The text of a boolean, of `noupdate` and of `forcecreate` is true unless it is exactly `0`, " +
		"`false` or `off`; so `no`, `Flase` and an empty element are true. A template's `active` counts " +
		"only if it is `True` or `False`. A menu whose `web_icon` names no file has no icon.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="author" model="res.partner">
        <field name="active">no</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <record id="author" model="res.partner">
        <field name="active" eval="False"/>
    </record>
</odoo>
`,
	},
	Fix:    check.UnsafeFix,
	File:   reportFindings(true),
	Header: checkDoubledColumns,
})

func checkDoubledColumns(p *check.Pass, header *check.Header) {
	earlier := map[string]check.Column{}
	for _, column := range header.Columns {
		if first, twice := earlier[column.Name]; twice && column.Name != "" {
			p.Report(first.Span, "there is another column %s, and only the last counts", column.Name).
				Remedy("Remove one of the two, or correct its name.")
		}
		earlier[column.Name] = column
	}
}
