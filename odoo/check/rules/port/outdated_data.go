package port

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/qweb"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file ports records.

func portDataElement(p *check.Pass, node *xml.Node) {
	if node.Tag == "template" && p.On(series.ManifestAssets) {
		portBundleTemplate(p, node)
	}
	if node.Tag != "field" || node.Parent.Tag != "record" || node.Attr("name") == nil {
		return
	}
	src, name, value := p.File.Source(), node.Attr("name"), cmp.Or(node.Get("eval"), strings.TrimSpace(node.Text))
	switch key := node.Parent.Get("model") + ":" + name.Value; {
	case (key == "ir.cron:doall" || key == "ir.cron:numbercall") && !p.On(series.CronsCountCalls):
		report := changed(p, series.CronsCountCalls, name.Span, name.Value, "Remove it: a cron now runs until it is switched off")
		if name.Value == "doall" || value == "-1" {
			report.SafeFix("Remove "+name.Value, fix.RemoveWithLine(src, node.Span))
		} else {
			report.PortFix("Remove "+name.Value, fix.RemoveWithLine(src, node.Span))
		}
	case key == "mail.template:report_template" && node.Get("ref") != "" && !p.On(series.OneReportInAMail):
		changed(p, series.OneReportInAMail, name.Span, name.Value, "Write report_template_ids").SafeFix("Write report_template_ids",
			fix.Replace(node.Span, fmt.Sprintf(`<field name="report_template_ids" eval="[(4, ref('%s'))]" />`, node.Get("ref"))))
	case key == "mail.template:report_name" && !p.On(series.OneReportInAMail):
		changed(p, series.OneReportInAMail, name.Span, name.Value, "Remove it, and give the report a print_report_name").
			PortFix("Remove report_name", fix.RemoveWithLine(src, node.Span))
	case node.Parent.Get("model") == "mail.template" && slices.Contains(qweb.InlineFields, name.Value):
		portMailField(p, node)
	case key == "account.account:company_id" && node.Get("ref") != "" && goneFrom(p, name.Value, name.Span.End) != "":
		isRewritten(p)[name.Span.End] = true
		p.Report(name.Span, "an account now has several companies").Remedy("Write company_ids.").SafeFix("Write company_ids",
			fix.Replace(node.Span, fmt.Sprintf(`<field name="company_ids" eval="[(4, ref('%s'))]" />`, node.Get("ref"))))
	case key == "account.tax:price_include" && hasPriceOverride(p):
		written := `<field name="price_include_override">` + taxModes[value != "False" && value != "0"] + "</field>"
		reportIncludedPrice(p, name.Span, fix.Replace(node.Span, written))
	case name.Value == "domain" || name.Value == "domain_force":
		portProductDomain(p, node.Span)
	case key == "ir.ui.view:type" && fieldOfRecord(node.Parent, "inherit_id") != nil:
		portTypeOfExtension(p, node)
	case key == "ir.actions.act_window:target" && node.Text == "inline" && !p.On(series.InlineTarget):
		changed(p, series.InlineTarget, node.TextSpan, "the target inline", "Write current").SafeFix("Write current", fix.Replace(node.TextSpan, "current"))
	case key == "res.groups:category_id" && node.Get("ref") != "" && !p.On(series.GroupsHaveCategories):
		portCategory(p, node)
	case isOfProduct(node.Parent.Get("model")) && strings.HasSuffix(name.Value, "type") && node.Text == "product" && !p.On(series.StorableIsAType):
		written := `<field name="type">consu</field>`
		if isStorableKnown(p) {
			written += separatorAt(src, node.Span.Start) + `<field name="is_storable" eval="True" />`
		}
		changed(p, series.StorableIsAType, node.TextSpan, "the type product", "Write consu, with is_storable").SafeFix("Write consu", fix.Replace(node.Span, written))
	case key == "ir.filters:user_id" && node.Get("ref") != "" && !p.On(series.FiltersHaveOneUser):
		changed(p, series.FiltersHaveOneUser, name.Span, "the one user of a filter", "Write user_ids").SafeFix("Write user_ids",
			fix.Replace(node.Span, fmt.Sprintf(`<field name="user_ids" eval="[(4, ref('%s'))]" />`, node.Get("ref"))))
	case (key == "ir.ui.view:groups_id" || key == "ir.ui.view:group_ids") && !p.On(series.ExtensionsHaveGroups):
		portGroupsOfExtension(p, node)
	default:
		portNeedless(p, node.Parent.Get("model"), name.Value, name.Span, fix.RemoveWithLine(src, node.Span))
	}
}

// portTypeOfExtension takes out a type that is not that of the view which is extended. Odoo once paid it no heed.
func portTypeOfExtension(p *check.Pass, field *xml.Node) {
	view := p.Views().View(index.Qualify(p.Addon.Name, field.Parent.Get("id")))
	if view == nil || p.Views().Root(view) == view {
		return
	}
	if kind := facts.TypeOfView(p, view); kind != "" && kind != field.Text && field.Text != "tree" && kind != "tree" {
		p.Report(field.TextSpan, "this extends a view of the type %s", kind).Remedy("Leave the type out.").
			SafeFix("Remove the type", fix.RemoveWithLine(p.File.Source(), field.Span))
	}
}

// portGroupsOfExtension gives the groups of a view to each element that it adds. It has no fix for a view that does more.
func portGroupsOfExtension(p *check.Pass, field *xml.Node) {
	src, arch := p.File.Source(), fieldOfRecord(field.Parent, "arch")
	groups := strings.Join(facts.StringsIn(field.Get("eval")), ",")
	if fieldOfRecord(field.Parent, "inherit_id") == nil || fieldOfRecord(field.Parent, "mode") != nil || arch == nil || groups == "" {
		return
	}
	report := changed(p, series.ExtensionsHaveGroups, field.Attr("name").Span, "an extension with groups", "Put groups on the elements that it adds")
	edits, locators := []edit.Edit{fix.RemoveWithLine(src, field.Span)}, arch.Children
	if len(locators) == 1 && locators[0].Tag == "data" {
		locators = locators[0].Children
	}
	for _, locator := range locators {
		for _, added := range locator.Children {
			if position := locator.Get("position"); position == "replace" || position == "attributes" || added.Attr("position") != nil {
				return
			} else if added.Attr("groups") == nil {
				edits = append(edits, fix.AddAttribute(src, added, "groups", qualified(p, groups)))
			}
		}
	}
	report.PortFix("Move the groups into the arch", edits...)
}

func qualified(p *check.Pass, ids string) string {
	var all []string
	for id := range strings.SplitSeq(ids, ",") {
		all = append(all, index.Qualify(p.Addon.Name, id))
	}
	return strings.Join(all, ",")
}

// needless are the fields that Odoo has dropped with nothing in their place, and whose values it can do without.
var needless = strings.Fields(`stock.move:name product.product:uom_po_id product.template:uom_po_id mail.alias:alias_user_id
	ir.ui.view:field_parent ir.filters:user_id account.move.reversal:refund_method ir.actions.act_window:view_type
	account.move.reversal:date_mode account.analytic.plan:company_id`)

// portNeedless offers to remove the value that a record is given for such a field.
func portNeedless(p *check.Pass, model, field string, at text.Span, removal ...edit.Edit) {
	if slices.Contains(needless, model+":"+field) && p.Schema().Model(model) != nil && p.Schema().Model(model).Field(field) == nil {
		isRewritten(p)[at.End] = true
		p.Report(at, "%s:%s is gone, and needs no value", model, field).Remedy("Leave the value out.").PortFix("Remove the value", removal...)
	}
}

func isOfProduct(model string) bool { return model == "product.product" || model == "product.template" }

func isStorableKnown(p *check.Pass) bool {
	product := p.Schema().Model("product.template")
	return product != nil && product.Field("is_storable") != nil
}

// portCategory gives a group a privilege in its category. The first group of a category in a file declares it.
func portCategory(p *check.Pass, field *xml.Node) {
	src, category := p.File.Source(), field.Get("ref")
	report := changed(p, series.GroupsHaveCategories, field.Attr("name").Span, "the category of a group", "Give it a privilege that has the category")
	if category == "base.module_category_hidden" || category == "base.module_category_usability" {
		report.SafeFix("Remove the category", fix.RemoveWithLine(src, field.Span))
		return
	}
	local := category[strings.IndexByte(category, '.')+1:]
	id := "privilege_" + strings.TrimPrefix(local, "module_category_")
	edits := []edit.Edit{fix.Replace(field.Span, `<field name="privilege_id" ref="`+id+`" />`)}
	if len(p.Records(p.Addon.Name+"."+id, nil)) == 0 {
		if !p.First(id) {
			return
		}
		line := separatorAt(src, field.Parent.Span.Start)
		edits = append(edits, fix.Insert(field.Parent.Span.Start, strings.Join([]string{
			`<record id="` + id + `" model="res.groups.privilege">`,
			`    <field name="name">` + asText.Replace(p.Addon.Manifest().Name) + "</field>",
			`    <field name="category_id" ref="` + category + `" />`, "</record>", "",
		}, line)))
	}
	report.PortFix("Write a privilege", edits...)
}

// recordOfShortcut writes what <act_window> or <report> stood for.
func recordOfShortcut(p *check.Pass, node *xml.Node) []edit.Edit {
	model, renamed := "ir.actions.act_window", map[string]string{"binding_views": "binding_view_types"}
	bound := cmp.Or(node.Get("binding_model"), node.Get("src_model"))
	var fields []string
	if node.Tag == "report" {
		model = "ir.actions.report"
		renamed = map[string]string{"string": "name", "name": "report_name", "file": "report_file"}
		if menu := strings.ToLower(node.Get("menu")); menu != "false" && menu != "0" {
			bound, fields = node.Get("model"), []string{`<field name="binding_type">report</field>`}
		}
	}
	for _, attr := range node.Attrs {
		name := cmp.Or(renamed[attr.Name], attr.Name)
		switch name {
		case "id", "binding_model", "src_model", "menu", "key2", "multi", "view_type":
		case "view_id", "paperformat":
			fields = append(fields, fmt.Sprintf(`<field name="%s_id" %s />`, strings.TrimSuffix(name, "_id"), attribute("ref", attr.Value)))
		case "attachment_use":
			fields = append(fields, `<field name="attachment_use" `+attribute("eval", attr.Value)+" />")
		case "groups":
			links := "(4, ref('" + strings.ReplaceAll(strings.ReplaceAll(attr.Value, " ", ""), ",", "')), (4, ref('") + "'))"
			fields = append(fields, `<field name="groups_id" `+attribute("eval", "["+links+"]")+" />")
		default:
			fields = append(fields, `<field name="`+name+`">`+asText.Replace(attr.Value)+"</field>")
		}
	}
	if declared := p.Schema().Declarations(bound); len(declared) > 0 {
		fields = append(fields, `<field name="binding_model_id" ref="`+scope.ModelID(declared[0].Addon, bound)+`" />`)
	} else if bound != "" {
		return nil
	}
	line := "\n" + fix.Indentation(p.File.Source(), node.Span.Start)
	start := "<record " + attribute("id", node.Get("id")) + ` model="` + model + `">`
	return []edit.Edit{fix.Replace(node.Span, start+line+"    "+strings.Join(fields, line+"    ")+line+"</record>")}
}
