package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// This file ports the elements of views.

func portViewElement(p *check.Pass, element check.ViewElement) {
	portBootstrap(p, element.Node)
	if element.InQWeb() {
		return
	}
	if old := element.Attr("quick_add"); old != nil && element.Tag == "calendar" && !p.On(series.CalendarQuickAdd) {
		changed(p, series.CalendarQuickAdd, old.NameSpan, "quick_add", "Write quick_create").SafeFix("Write quick_create", fix.Replace(old.NameSpan, "quick_create"))
	}
	portTreeInXPath(p, element)
	portActiveRecord(p, element)
	portPeriods(p, element)
	portDomainInView(p, element)
	portEditable(p, element)
	portProductConditions(p, element)
	portFavourite(p, element)
	if domain := element.Attr("domain"); domain != nil {
		portProductDomain(p, domain.Span)
	} else if element.Tag == "attribute" && element.Get("name") == "domain" {
		portProductDomain(p, element.TextSpan)
	}
	name, value := text.Span{}, ""
	if static := element.Attr("invisible"); static != nil && !element.IsLocator() && element.Attr("attrs") == nil {
		name, value = static.NameSpan, static.Value
	} else if element.Tag == "attribute" && element.Get("name") == "invisible" {
		name, value = element.Attr("name").Span, element.Text
	}
	// A condition on the record has come from attrs, and was meant for the cell.
	if !crosses(p, series.InvisibleHidesColumns) || !staticCondition.MatchString(value) || !isInList(p, element) {
		return
	}
	report := changed(p, series.InvisibleHidesColumns, name, "hiding a column with invisible", "Write column_invisible")
	if own := element.Attr("column_invisible"); own == nil {
		report.SafeFix("Write column_invisible", fix.Replace(name, "column_invisible"))
	} else {
		report.SafeFix("Write column_invisible", fix.RemoveAttribute(p.File.Source(), element.Attr("invisible")),
			fix.Replace(wholeOf(own), attribute("column_invisible", "("+strings.TrimSpace(value)+") or ("+own.Value+")")))
	}
}

// portModifiersInCode is for the name of an attribute that code reads from an element of a view, or sets on it.
func portModifiersInCode(p *check.Pass, attribute ast.Expr) {
	if name, _ := facts.StringOf(attribute); name == "attrs" || name == "modifiers" {
		reportModifiersInCode(p, attribute.Where())
	}
}

func reportModifiersInCode(p *check.Pass, at text.Span) {
	if !p.On(series.AttrsAndStates) && p.First("modifiers in code") {
		changed(p, series.AttrsAndStates, at, "code for the attrs or the modifiers of a view",
			"Use the attributes invisible, readonly and required, which hold Python expressions")
	}
}

var treeStep = lazyregexp.Compile(`/tree\b`)

// portTreeInXPath does not ask what the xpath finds, so it also serves a view that cannot be combined.
func portTreeInXPath(p *check.Pass, element check.ViewElement) {
	expr := element.Attr("expr")
	if element.Tag == "xpath" && expr != nil && treeStep.MatchString(expr.Value) {
		rewrite(p, series.TreeViews, ast.Ident{Name: "the step tree", Span: expr.Span}, "list",
			fix.Replace(expr.Span, treeStep.ReplaceAllString(p.File.Written(expr.Span), "/list")))
	}
}

var favouriteCondition = lazyregexp.Compile(`'(priority)'\s*,\s*'!?='\s*,\s*('[01]')`)

// portFavourite rewrites the star of a product, whose field was a selection.
func portFavourite(p *check.Pass, field check.ViewElement) {
	name, widget, domain := field.Attr("name"), field.Attr("widget"), field.Attr("domain")
	if at := favouriteCondition.FindStringSubmatchIndex(field.Get("domain")); at != nil && p.File.Written(domain.Span) == domain.Value {
		inFile := func(i int) text.Span {
			return text.Span{Start: domain.Span.Start + int32(at[i]), End: domain.Span.Start + int32(at[i+1])}
		}
		if isOfProduct(goneFrom(p, "priority", inFile(2).End)) {
			replaceGone(p, ast.Ident{Name: "the priority of a product", Span: inFile(2)}, "is_favorite", fix.Replace(inFile(2), "is_favorite"),
				fix.Replace(inFile(4), map[string]string{"'0'": "False", "'1'": "True"}[p.File.Written(inFile(4))]))
		}
	}
	if field.Tag != "field" || field.Get("name") != "priority" || field.IsLocator() || !isOfProduct(goneFrom(p, name.Value, name.Span.End)) {
		return
	}
	edits := []edit.Edit{fix.Replace(name.Span, "is_favorite")}
	if widget != nil {
		edits = append(edits, fix.Replace(widget.Span, "boolean_favorite"))
	}
	replaceGone(p, ast.Ident{Name: "the priority of a product", Span: name.Span}, "is_favorite", edits...)
}

var activeRecord = lazyregexp.Compile(`(?:^|[^\w'".;])(active_(?:id|ids|model))\b`)

// portActiveRecord rewrites the names by which the context of a button or a field has meant the record of its view.
func portActiveRecord(p *check.Pass, element check.ViewElement) {
	if p.On(series.ActiveIDInViews) || element.View == nil || facts.ViewType(p, element) == "search" {
		return
	}
	successors := map[string]string{"active_id": "id", "active_ids": "[id]", "active_model": "'" + element.View.Model + "'"}
	var spans []text.Span
	for _, name := range []string{"context", "domain"} {
		if attr := element.Attr(name); attr != nil {
			spans = append(spans, attr.Span)
		} else if element.Tag == "attribute" && element.Get("name") == name {
			spans = append(spans, element.TextSpan)
		}
	}
	for _, span := range spans {
		for _, at := range activeRecord.FindAllStringSubmatchIndex(p.File.Written(span), -1) {
			name := text.Span{Start: span.Start + int32(at[2]), End: span.Start + int32(at[3])}
			successor := successors[p.File.Written(name)]
			changed(p, series.ActiveIDInViews, name, p.File.Written(name), "Write "+successor).PortFix("Write "+successor, fix.Replace(name, successor))
		}
	}
}

var asRelativePeriods = strings.NewReplacer("this_year", "year", "last_year", "year-1", "antepenultimate_year", "year-2",
	"this_month", "month", "last_month", "month-1", "antepenultimate_month", "month-2")

func portPeriods(p *check.Pass, filter check.ViewElement) {
	if old := filter.Attr("default_period"); old != nil && !p.On(series.NamedPeriods) && asRelativePeriods.Replace(old.Value) != old.Value {
		successor := asRelativePeriods.Replace(old.Value)
		changed(p, series.NamedPeriods, old.Span, old.Value, "Write "+successor).SafeFix("Write "+successor, fix.Replace(old.Span, successor))
	}
}

func portEditable(p *check.Pass, list check.ViewElement) {
	if trimmed := strings.TrimSpace(list.Text); list.Tag == "attribute" && list.Get("name") == "editable" && trimmed != list.Text &&
		p.On(series.ListEditableIsChecked) {
		p.Report(list.TextSpan, "editable may no longer have blanks around it").Remedy("Remove them.").SafeFix("Remove the blanks", fix.Replace(list.TextSpan, trimmed))
	}
	editable := list.Attr("editable")
	if editable == nil || list.Tag != "list" || !p.On(series.ListEditableIsChecked) {
		return
	}
	const message, remedy = "editable no longer takes a truth value", "Write top or bottom, or leave it out."
	switch strings.ToLower(editable.Value) {
	case "1", "true":
		p.Report(editable.Span, message).Remedy(remedy).PortFix("Write bottom", fix.Replace(editable.Span, "bottom"))
	case "0", "false":
		p.Report(editable.Span, message).Remedy(remedy).PortFix("Remove editable", fix.RemoveAttribute(p.File.Source(), editable))
	}
}

var staticCondition = lazyregexp.Compile(`^\s*(?i:[01]|true|false|(?:not\s+)?context\.get\([^()]*\)(?:\s*[=!]=\s*'\w*')?)\s*$`)

var (
	bootstrapClass = lazyregexp.Compile(`(?:^|\s)((?:[mp][lr]|(?:text|float))(?:-(?:sm|md|lg|xl))?-(?:\d|auto|left|right)|` +
		`font-weight-(?:bold|normal|light)|font-italic|no-gutters|sr-only|badge-(?:pill|primary|secondary|success|danger|warning|info|light|dark))\b`)
	asBootstrap5 = strings.NewReplacer("ml-", "ms-", "mr-", "me-", "pl-", "ps-", "pr-", "pe-", "-left", "-start", "-right", "-end",
		"font-weight-", "fw-", "font-italic", "fst-italic", "no-gutters", "g-0", "sr-only", "visually-hidden",
		"badge-pill", "rounded-pill", "badge-", "text-bg-")
)

func portBootstrap(p *check.Pass, node *xml.Node) {
	if !crosses(p, series.Bootstrap4) || node.Attr("position") != nil {
		return
	}
	var edits []edit.Edit
	for _, attr := range node.Attrs {
		if slices.Contains([]string{"data-toggle", "data-dismiss"}, attr.Name) || attr.Name == "data-target" && node.Attr("data-toggle") != nil {
			edits = append(edits, fix.Replace(attr.NameSpan, strings.Replace(attr.Name, "-", "-bs-", 1)))
		} else if attr.Name != "class" && attr.Name != "t-attf-class" {
			continue
		}
		written := p.File.Written(attr.Span)
		for _, at := range bootstrapClass.FindAllStringSubmatchIndex(written, -1) {
			if class := written[at[2]:at[3]]; asBootstrap5.Replace(class) != class && strings.HasSuffix(attr.Name, "class") {
				edits = append(edits, fix.Replace(text.Span{Start: attr.Span.Start + int32(at[2]), End: attr.Span.Start + int32(at[3])}, asBootstrap5.Replace(class)))
			}
		}
	}
	if len(edits) > 0 {
		changed(p, series.Bootstrap4, edits[0].Span, "this name of Bootstrap 4", "Write that of Bootstrap 5").SafeFix("Write the names of Bootstrap 5", edits...)
	}
}
