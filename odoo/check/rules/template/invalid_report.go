package template

import (
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/syntax/xml"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-report",
	Severity: check.Error,
	Summary:  "A report of QWeb cannot be printed.",
	Explanation: "Its `report_name` lacks the addon, or is the id of a record that is no template; or the model " +
		"that is named after it, `report.` and that name, has no method `_get_report_values`. Odoo installs the " +
		"report, and fails when it is printed. A name that is no XML id at all is left to `unknown-xmlid`.\n\n" +
		"It also fails if its template reads `doc`, `o`, `object` or `record`, and nothing gives it that variable. " +
		"Odoo gives the records as `docs`.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <template id="label"><p>Label</p></template>
    <record id="print_label" model="ir.actions.report">
        <field name="name">Label</field>
        <field name="model">library.book</field>
        <field name="report_name">label</field>
    </record>
</odoo>
`,
		Good: `<odoo>
    <template id="label"><p>Label</p></template>
    <record id="print_label" model="ir.actions.report">
        <field name="name">Label</field>
        <field name="model">library.book</field>
        <field name="report_name">library.label</field>
    </record>
</odoo>
`,
	},
	Fix:     check.UnsafeFix,
	Record:  checkReport,
	Element: checkReportVariables,
})

func checkReport(p *check.Pass, record *check.Record) {
	field := record.Field("report_name")
	if record.Model != "ir.actions.report" || field == nil || !p.Whole() || !isQWebReport(record.Field("report_type")) {
		return
	}
	name := strings.TrimSpace(field.Text)
	if facts.IsRenderedByCode(p, name) {
		return
	}
	if full := p.Addon.Name + "." + name; !strings.Contains(name, ".") && len(p.Records(full, p.Addon)) > 0 {
		p.Report(field.TextSpan, "report_name needs the id of a template with its addon").OnUse().
			Remedy("Write `"+full+"`.").UnsafeFix("Write "+full, fix.Replace(field.TextSpan, full))
		return
	}
	if named := p.Records(name, p.Addon); len(named) > 0 && !strings.HasSuffix(named[0].Model, "ir.ui.view") {
		p.Report(field.TextSpan, "%s is a record of %s, and no template", name, named[0].Model).OnUse().
			Remedy("Name the template that the report prints.")
	}
	values := p.Schema().Model("report." + name)
	if values != nil && values.Chain("_get_report_values") == nil && !facts.IsObscure(p, values) {
		p.Report(field.TextSpan, "%s has no method _get_report_values, which Odoo calls for this report", values.Name).
			OnUse().Remedy("Define it, with the parameters docids and data.")
	}
}

func isQWebReport(kind *xml.Node) bool {
	return kind == nil || strings.HasPrefix(strings.TrimSpace(kind.Text), "qweb-")
}
