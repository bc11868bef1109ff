package template

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/xml"
)

// usualRecordNames are what other templates call their record, and thus what is copied into a report.
var usualRecordNames = []string{"doc", "o", "object", "record"}

func checkReportVariables(p *check.Pass, template *xml.Node) {
	if template.Tag != "template" || template.Attr("inherit_id") != nil || !p.Whole() {
		return
	}
	id := index.Qualify(p.Addon.Name, template.Get("id"))
	if !printedTemplates(p)[id] || p.Schema().Model("report."+id) != nil {
		return
	}
	for _, use := range neededVariables(p, template) {
		if slices.Contains(usualRecordNames, use.Name) && p.First(id+" "+use.Name) && !mayBeGiven(p, use.Name) {
			p.Report(use.Span, "this report has no variable %s", use.Name).OnUse().
				Remedy(`Its records are docs. Use the name that t-as gives to each, as in t-foreach="docs" t-as="` +
					use.Name + `".`)
		}
	}
}

// printedTemplates holds the report_name of each of the addon's reports of QWeb.
var printedTemplates = check.PerAddon(func(p *check.Pass) map[string]bool {
	names := map[string]bool{}
	for _, file := range p.Addon.Data().Files {
		for i := range file.Records {
			if file.Records[i].Model != "ir.actions.report" {
				continue
			}
			element := p.Element(index.Record{Record: &file.Records[i], Path: file.Path})
			report := check.Record{Record: &file.Records[i], Element: element}
			if name := report.Field("report_name"); name != nil && isQWebReport(report.Field("report_type")) {
				names[strings.TrimSpace(name.Text)] = true
			}
		}
	}
	return names
})

// mayBeGiven reports whether the addon's code has a name as a string, which may be a key of the report's data.
func mayBeGiven(p *check.Pass, name string) bool {
	return slices.ContainsFunc(facts.CodeOf(p, p.Addon), func(src []byte) bool {
		return bytes.Contains(src, []byte(`"`+name+`"`)) || bytes.Contains(src, []byte("'"+name+"'"))
	})
}
